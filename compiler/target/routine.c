/*
 * Routines as C: hooks, and the rows of `signals`. They run between blocks, so
 * they need not be quick. lib/target/cpu/routine.h has what they call.
 */
#include "compiler/target/target.h"

#include <inttypes.h>

enum {
    WORD_BITS = 64,
    WIDE_BITS = 128,
    MOST_VARIABLE_BYTES = 1 << 16, /* they lie on a thread's stack */
};

typedef struct Printer {
    TargetWriter *w;
    GString *out;
    int indent;
} Printer;

#define text(p, ...) arena_printf((p)->w->pool.arena, __VA_ARGS__)

static const char *print_value(Printer *p, const Expr *expr);
static void print_statements(Printer *p, const Stmt *stmt);

static G_GNUC_PRINTF(2, 3) void line(Printer *p, const char *format, ...)
{
    va_list arguments;

    g_string_append_printf(p->out, "%*s", 4 * p->indent, "");
    va_start(arguments, format);
    g_string_append_vprintf(p->out, format, arguments);
    va_end(arguments);
    g_string_append_c(p->out, '\n');
}

static unsigned words_of(const Storage *storage)
{
    return (storage->type->bits + WORD_BITS - 1) / WORD_BITS;
}

/* The arguments `words, first_bit, bits`. */
static const char *print_place(Printer *p, const Place *place)
{
    return text(p, "storage_%1$u, %2$s * %3$u, %3$u", place->storage->index,
                print_value(p, place->index), place->type->bits);
}

/* How an operation is written beyond 63 bits, or NULL if C has no way. */
static const char *wide_format(Op op)
{
    return op == OP_DIV   ? "wide_quotient(%s, %s)"
           : op == OP_MOD ? "wide_remainder(%s, %s)"
           : op == OP_SHL ? "(%s << MIN(%s, 127))"
           : op == OP_SHR ? "(%s >> MIN(%s, 127))"
           : op == OP_MIN ? "MIN(%s, %s)"
           : op == OP_MAX ? "MAX(%s, %s)"
           : op == OP_ABS ? "ABS(%s)"
                          : NULL;
}

static bool fits_word(const Expr *operand, Op op)
{
    return !operand ||
           range_fits(operand->range, WORD_BITS, !op_has(op, TRAIT_NATURAL));
}

/* Whether the table of operations gives C that is exact for it. */
static bool is_narrow_operation(const Expr *expr)
{
    return expr->is_narrow && fits_word(expr->a, expr->op) &&
           fits_word(expr->b, expr->op);
}

static const char *print_operation(Printer *p, const Expr *expr)
{
    const char *a = print_value(p, expr->a);
    const char *b = expr->b ? print_value(p, expr->b) : "0";

    if (wide_format(expr->op)) {
        return text(p, wide_format(expr->op), a, b);
    }
    return op_sign(expr->op)
               ? text(p, "(Wide)(%s %s %s)", a, op_sign(expr->op), b)
               : text(p, "(Wide)%s",
                      pool_operation(&p->w->pool, expr,
                                     text(p, "(int64_t)%s", a),
                                     text(p, "(int64_t)%s", b)));
}

static const char *print_block(Printer *p, const Expr *expr)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Printer inner = { p->w, out, p->indent + 1 };

    print_statements(&inner, expr->body);
    line(&inner, "%s;", print_value(&inner, expr->a));
    return text(p, "({\n%s%*s})", out->str, 4 * p->indent, "");
}

/* Its type is Wide. */
static const char *print_value(Printer *p, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return mpz_fits_sint_p(expr->range.lo)
                   ? text(p, "(Wide)%ld", mpz_get_si(expr->range.lo))
                   : text(p, "wide_of(%#" PRIx64 ", %#" PRIx64 ")",
                          int_bits(expr->range.lo, 0),
                          int_bits(expr->range.lo, WORD_BITS));
    case EXPR_LOCAL:
        return text(p, "local[%u]", expr->local->index);
    case EXPR_MODE:
        return text(p, "(Wide)mode[%u]", expr->mode->index);
    case EXPR_FIELD:
        return text(p, "(Wide)%" PRId64, expr->operand->bias);
    case EXPR_PC:
        return "(Wide)pc";
    case EXPR_READ:
        return text(p, "read_bits(%s, %d)", print_place(p, expr->place),
                    expr->place->type->is_signed);
    case EXPR_OP:
        return print_operation(p, expr);
    case EXPR_WRAP:
        return text(p, "wide_wrap(%s, %u, %d)", print_value(p, expr->a),
                    expr->type->bits, expr->type->is_signed);
    case EXPR_SELECT: {
        const char *condition = print_value(p, expr->a);
        const char *yes = print_value(p, expr->b);

        return text(p, "(%s ? %s : %s)", condition, yes,
                    print_value(p, expr->c));
    }
    case EXPR_BLOCK:
        return print_block(p, expr);
    default:
        g_assert_not_reached();
    }
}

static void print_nested(Printer *p, const Stmt *body)
{
    p->indent++;
    print_statements(p, body);
    p->indent--;
}

static void print_access(Printer *p, const Stmt *stmt, const char *address)
{
    const bool is_store = stmt->kind == STMT_STORE;
    const Place *place = is_store ? stmt->source : stmt->place;

    line(p, "if (!%s_bits(env, %s, %s, %u, %u)) return false;",
         is_store ? "store" : "load", print_place(p, place), address,
         type_element_bytes(place->type), MAX(stmt->alignment, 1));
}

static void print_statement(Printer *p, const Stmt *stmt)
{
    const char *value = stmt->value ? print_value(p, stmt->value) : "0";

    switch (stmt->kind) {
    case STMT_LET:
        line(p, "local[%u] = %s;", stmt->local->index, value);
        break;
    case STMT_EVALUATE:
        line(p, "(void)%s;", value);
        break;
    case STMT_ASSIGN:
    case STMT_CLEAR:
        line(p, "value = %s;", value);
        line(p, "write_bits(%s, value);", print_place(p, stmt->place));
        break;
    case STMT_COPY: {
        const char *to = print_place(p, stmt->place);

        line(p, "copy_bits(%s, %s);", to, print_place(p, stmt->source));
        break;
    }
    case STMT_IF:
        line(p, "if (%s) {", value);
        print_nested(p, stmt->body);
        if (stmt->otherwise) {
            line(p, "} else {");
            print_nested(p, stmt->otherwise);
        }
        line(p, "}");
        break;
    case STMT_FOR: {
        const Range range = stmt->local->range;
        const Expr first = expr_constant(stmt->at, range.lo);
        const Expr last = expr_constant(stmt->at, range.hi);

        line(p,
             "for (local[%1$u] = %2$s; local[%1$u] <= %3$s; local[%1$u]++) {",
             stmt->local->index, print_value(p, &first), print_value(p, &last));
        print_nested(p, stmt->body);
        line(p, "}");
        break;
    }
    case STMT_LOAD:
    case STMT_STORE:
        print_access(p, stmt, value);
        break;
    case STMT_JUMP:
        line(p, "next_pc = extract64(%s, 0, %u);", value,
             p->w->isa->address_bits);
        break;
    case STMT_FENCE:
        line(p, "smp_mb();");
        break;
    default:
        g_assert_not_reached();
    }
}

static void print_statements(Printer *p, const Stmt *stmt)
{
    for (; stmt; stmt = stmt->next) {
        print_statement(p, stmt);
    }
}

/* The modes choose its register once, before the routine assigns any. */
static void declare_operand(Printer *p, const Storage *storage)
{
    const Operand *operand = storage->operand;
    const Range numbers = operand->number->range;
    const unsigned first = (unsigned)mpz_get_ui(numbers.lo);
    const unsigned count = (unsigned)mpz_get_ui(numbers.hi) - first + 1;
    RegisterFile all_banks = *operand->file;
    g_autofree AbiRegister *choices = g_new(AbiRegister, count);

    all_banks.bank = NULL;
    for (unsigned i = 0; i < count; i++) {
        choices[i] = (AbiRegister){ operand->name, .files = { &all_banks },
                                    .numbers = { first + i }, .count = 1 };
    }
    line(p, "const Slot *slot_%u = &(Slots)%s.items[%s - %u];", storage->index,
         target_slots(p->w, (AbiRegisters){ choices, .count = count }),
         pool_expression(&p->w->pool, operand->number), first);
    line(p, "uint64_t storage_%1$u[] = { slot_get(env, slot_%1$u) };",
         storage->index);
}

static void declare_storage(Printer *p, const Storage *storage)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();

    switch (storage->kind) {
    case STORAGE_OPERAND:
        declare_operand(p, storage);
        break;
    case STORAGE_VARIABLE:
        line(p, "uint64_t storage_%u[%u] = { 0 };", storage->index,
             words_of(storage));
        break;
    case STORAGE_TABLE:
        for (unsigned i = 0; i < words_of(storage); i++) {
            pool_add(&p->w->pool, words, "%#" PRIx64,
                     int_bits(storage->contents, i * WORD_BITS));
        }
        line(p, "const uint64_t *storage_%u = %s;", storage->index,
             pool_define_array(&p->w->pool, "const uint64_t", "words", words));
        break;
    case STORAGE_FILE:
        line(p, "uint64_t *storage_%u = &env->state[%u];", storage->index,
             p->w->files[storage->file->index].word);
        break;
    }
    line(p, "(void)storage_%u;", storage->index);
}

const char *target_routine(TargetWriter *w, const Form *form)
{
    g_autoptr(GString) out = g_string_new(
        "(CPUArchState *env, const int64_t *mode, uint64_t *parameter)\n{\n");
    Printer *p = &(Printer){ w, out, 1 };

    if (!form) {
        return "NULL";
    }
    line(p, "uint64_t pc = env->state[PC_WORD], next_pc = pc;");
    line(p, "G_GNUC_UNUSED Wide value, local[%u];", MAX(form->local_count, 1));
    FOR_STORAGES (storage, form) {
        declare_storage(p, storage);
    }
    for (unsigned i = 0; i < form->parameter_count; i++) {
        line(p, "storage_%1$u[0] = parameter[%1$u];", i);
    }
    print_statements(p, form->body);
    for (unsigned i = 0; i < form->parameter_count; i++) {
        line(p, "parameter[%1$u] = storage_%1$u[0];", i);
    }
    /* Backwards, so that the first result listed wins. */
    for (unsigned i = form->storage_count; i-- > 0;) {
        const Storage *storage = form->storages[i];

        if (storage->kind == STORAGE_OPERAND &&
            storage->operand->direction & DIRECTION_OUT) {
            line(p, "slot_set(env, slot_%1$u, storage_%1$u[0]);", i);
        }
    }
    line(p, "env->state[PC_WORD] = next_pc;");
    line(p, "return true;");
    return pool_define(&w->pool, "bool", "routine",
                       g_string_append(out, "}\n")->str);
}

static bool refuse(Location at, const char *rule)
{
    report_error(at, "outside an instruction, %s", rule);
    return false;
}

static bool can_run(const Stmt *stmt);

static bool can_compute(const Expr *expr)
{
    if (!expr) {
        return true;
    }
    if (!range_fits(expr->range, WIDE_BITS, true)) {
        return refuse(expr->at, "each value must fit s128: wrap this sooner");
    }
    if (expr->kind == EXPR_OP && !wide_format(expr->op) && !op_sign(expr->op) &&
        !is_narrow_operation(expr)) {
        return refuse(expr->at, "this function works within 64 bits");
    }
    return (expr->kind != EXPR_BLOCK || can_run(expr->body)) &&
           can_compute(expr->kind == EXPR_READ ? expr->place->index
                                               : expr->a) &&
           can_compute(expr->b) && can_compute(expr->c);
}

static bool can_reach(const Place *place, Location at)
{
    if (place && place->storage->kind == STORAGE_FILE &&
        place->storage->file->type->kind != TYPE_INT) {
        return refuse(at, "only integer registers can be used");
    }
    return !place || can_compute(place->index);
}

static bool can_run(const Stmt *stmt)
{
    bool can = true;

    for (; can && stmt; stmt = stmt->next) {
        can = stmt->kind == STMT_ATOMIC || stmt->mask
                  ? refuse(stmt->at, "use only 'load' and 'store' for memory")
                  : can_compute(stmt->value) &&
                        can_reach(stmt->place, stmt->at) &&
                        can_reach(stmt->source, stmt->at) &&
                        can_run(stmt->body) && can_run(stmt->otherwise);
    }
    return can;
}

bool target_check_routine(const Form *form)
{
    uint64_t bytes = 0;

    if (!form) {
        return true;
    }
    FOR_STORAGES (storage, form) {
        bytes += storage->kind == STORAGE_VARIABLE
                     ? words_of(storage) * sizeof(uint64_t)
                     : 0;
    }
    return bytes > MOST_VARIABLE_BYTES
               ? refuse(form->at, "variables have at most 64 KiB together")
               : can_run(form->body);
}
