/*
 * Floating-point operations report events, such as overflow, and an environment
 * turns those into flags. It is much faster to run it once on the events of
 * many instructions, and once more on those of the last. That is right only if
 * it sets for the union of events just what it sets for each, and if what it
 * assigns follows from the last events alone. This file checks that.
 */
#include "compiler/target/target.h"
#include "lib/abi/float-descriptor.h"

/* What a value may depend on. */
typedef enum Origin {
    FROM_EVENTS = 1,
    /* For a union of events it may not be the `|` of its values for each. */
    FROM_EVENTS_TOGETHER = 2,
    FROM_ACCRUED = 4,   /* a register in which some environment sets bits */
    FROM_ASSIGNED = 8,  /* what this one assigned for an earlier instruction */
    FROM_RUN_TIME = 16, /* a register that is not in a block's flags */
} Origin;

typedef struct Trace {
    const Environment *environment;
    unsigned *locals, *storages; /* of Origin */
    unsigned trap;               /* the same, for whether it raises */
    bool can_wait;
} Trace;

static bool is_constant(const Expr *expr, long value)
{
    return expr->kind == EXPR_CONSTANT &&
           mpz_cmp_si(expr->range.lo, value) == 0;
}

static bool op_distributes(const Expr *expr, bool a_sees, bool b_sees)
{
    switch (expr->op) {
    case OP_OR:
        return true;
    case OP_AND:
        return !a_sees || !b_sees;
    case OP_SHL:
    case OP_SHR:
        return !b_sees;
    case OP_MUL:
        return (!b_sees && range_fits(expr->a->range, 1, false)) ||
               (!a_sees && range_fits(expr->b->range, 1, false));
    case OP_NE:
        return is_constant(expr->b, 0);
    default:
        return false;
    }
}

/* Given which of its operands see events, of which one does. */
static bool distributes(const Expr *expr, bool a_sees, bool b_sees)
{
    if (expr->kind == EXPR_OP) {
        return op_distributes(expr, a_sees, b_sees);
    }
    /* Events may choose only as in `a && other` and `a || b`. */
    if (expr->kind == EXPR_SELECT && a_sees) {
        return (is_constant(expr->c, 0) && !b_sees) ||
               (is_constant(expr->b, 1) &&
                range_fits(expr->c->range, 1, false));
    }
    return expr->kind != EXPR_READ;
}

static unsigned origins(const Trace *t, const Expr *expr)
{
    if (!expr || expr->kind == EXPR_FIELD) {
        return expr ? FROM_EVENTS : 0;
    }
    if (expr->kind == EXPR_LOCAL) {
        return t->locals[expr->local->index];
    }
    const bool is_read = expr->kind == EXPR_READ;
    const unsigned a = origins(t, is_read ? expr->place->index : expr->a);
    const unsigned b = origins(t, expr->b);
    unsigned all = a | b | origins(t, expr->c);

    if (all & FROM_EVENTS &&
        !distributes(expr, a & FROM_EVENTS, b & FROM_EVENTS)) {
        all |= FROM_EVENTS_TOGETHER;
    }
    return all | (is_read ? t->storages[expr->place->storage->index] : 0);
}

static bool is_assigned(const Environment *environment, const Operand *operand)
{
    return environment->assigned & OPERAND_BIT(operand->index);
}

/* Marks statements that some `if` holds, whatever it depends on. */
#define IS_CONDITIONAL 32

/* `chosen` has the origins of what decides whether the statement runs. */
static void trace_write(Trace *t, const Stmt *stmt, unsigned chosen)
{
    const Storage *target = stmt->place->storage;
    unsigned *held = &t->storages[target->index];
    unsigned value = origins(t, stmt->value);

    value |= value & chosen & FROM_EVENTS ? FROM_EVENTS_TOGETHER : 0;
    value |= chosen & ~IS_CONDITIONAL;
    if (target->operand && !is_assigned(t->environment, target->operand)) {
        t->can_wait &= !(value & (FROM_EVENTS_TOGETHER | FROM_ASSIGNED));
    } else {
        *held = value | (chosen ? *held : 0);
        *held |= chosen & FROM_EVENTS ? FROM_EVENTS_TOGETHER : 0;
    }
}

static void trace(Trace *t, const Stmt *stmt, unsigned chosen);

/* Flags only wait while nothing can raise, so such an arm counts for nothing.
 */
static void trace_if(Trace *t, const Stmt *stmt, unsigned chosen)
{
    const unsigned condition = origins(t, stmt->value);
    unsigned inside = chosen | condition | IS_CONDITIONAL;

    if (always_raises(stmt->body) || always_raises(stmt->otherwise)) {
        t->trap |= inside;
        trace(t, always_raises(stmt->body) ? stmt->otherwise : stmt->body,
              chosen);
        return;
    }
    if (condition & FROM_EVENTS && (chosen & FROM_EVENTS || stmt->otherwise)) {
        inside |= FROM_EVENTS_TOGETHER;
    }
    trace(t, stmt->body, inside);
    trace(t, stmt->otherwise, inside);
}

static void trace(Trace *t, const Stmt *stmt, unsigned chosen)
{
    for (; stmt; stmt = stmt->next) {
        if (stmt->kind == STMT_LET) {
            t->locals[stmt->local->index] = origins(t, stmt->value);
        } else if (stmt->kind == STMT_IF) {
            trace_if(t, stmt, chosen);
        } else if (stmt->place) {
            trace_write(t, stmt, chosen);
        }
    }
}

static unsigned first_origins(const TargetWriter *w,
                              const Environment *environment,
                              const Operand *operand)
{
    const Register *reg = &operand->file->registers[operand->bias];
    unsigned all = is_assigned(environment, operand) ? FROM_ASSIGNED : 0;

    FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
        const FilePlan *plan = &w->files[part->file->index];

        all |= (plan->is_float_result ? FROM_ACCRUED : 0) |
               (plan->flag_bit < 0 ? FROM_RUN_TIME : 0);
    }
    return all;
}

/* Whether another operand of some environment has bits of this one. */
static bool is_shared(const Isa *isa, const Operand *operand)
{
    for (unsigned i = 0; i < isa->environments.count; i++) {
        FOR_OPERANDS (other, environment_form(isa, i)) {
            if (other != operand && other->file &&
                registers_overlap(&other->file->registers[other->bias],
                                  &operand->file->registers[operand->bias],
                                  OVERLAP_IN_BITS)) {
                return true;
            }
        }
    }
    return false;
}

EventPlan target_plan_events(const TargetWriter *w,
                             const Environment *environment)
{
    const Form *form = &environment->form;
    g_autofree unsigned *locals = g_new0(unsigned, form->local_count);
    g_autofree unsigned *storages = g_new0(unsigned, form->storage_count);
    Trace t = { environment, locals, storages, .can_wait = true };

    FOR_STORAGES (storage, form) {
        if (storage->operand) {
            storages[storage->index] =
                first_origins(w, environment, storage->operand);
        }
    }
    trace(&t, form->body, 0);
    FOR_STORAGES (storage, form) {
        const unsigned last = storages[storage->index];

        if (storage->index < SETTING_COUNT) {
            t.can_wait &= !(last & (FROM_EVENTS | FROM_ASSIGNED));
        } else if (storage->operand &&
                   is_assigned(environment, storage->operand)) {
            t.can_wait &= !(last & (FROM_ACCRUED | FROM_ASSIGNED)) &&
                          !is_shared(w->isa, storage->operand);
        }
    }
    return (EventPlan){ t.can_wait, !(t.trap & FROM_RUN_TIME) };
}
