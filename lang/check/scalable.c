/* Registers whose length depends on modes, and groups of them. */
#include "lang/check/checker.h"
#include "lang/interpret/interpret.h"
#include "lang/model/visit.h"
#include "lib/abi/scalable.h"

enum {
    LENGTH_UNIT = 64,
    /* Indices are cut down to this, which is far outside any operand. */
    FAR_INDEX = 1 << 20,
};

typedef struct ModeList {
    const Symbol *modes[MAX_MODES];
    unsigned count, bits;
} ModeList;

static void list_mode(const Expr *expr, void *data)
{
    ModeList *list = data;

    if (expr->kind != EXPR_MODE) {
        return;
    }
    FOR_POINTERS (const Symbol, mode, list->modes, list->count) {
        if (mode == expr->mode) {
            return;
        }
    }
    list->modes[list->count++] = expr->mode;
    list->bits += expr->mode->type->bits;
}

static ModeList modes_of(const Expr *expr)
{
    ModeList list = { .count = 0 };

    visit_expression(&(Visitor){ .expression = list_mode, .data = &list },
                     expr);
    return list;
}

/* Tries each value of the modes, and gives the greatest length. */
static unsigned check_lengths(Checker *c, Location at, const Expr *length)
{
    const ModeList list = modes_of(length);
    int64_t modes[MAX_MODES] = { 0 };
    unsigned most = 0;

    if (length->depends & ~DEPENDS_ON_MODE || list.bits > MAX_CHOOSING_BITS ||
        !term_is_all_narrow(length)) {
        fail(c, at,
             "a length depends only on parameters and modes, of at most %d "
             "bits together",
             MAX_CHOOSING_BITS);
    }
    for (unsigned all = 0; all < 1U << list.bits; all++) {
        unsigned rest = all;

        FOR_POINTERS (const Symbol, mode, list.modes, list.count) {
            modes[mode->index] = mpz_get_si(type_range(c, mode->type).lo) +
                                 rest % (1U << mode->type->bits);
            rest >>= mode->type->bits;
        }
        const int64_t bits =
            instruction_evaluate(&(Instruction){ .modes = modes }, length);

        if (bits <= 0 || bits % LENGTH_UNIT ||
            bits > 8 * TINSEL_SCALABLE_BYTES) {
            fail(c, at,
                 "a length is a multiple of %d, from %d to %d, but this can be "
                 "%" G_GINT64_FORMAT,
                 LENGTH_UNIT, LENGTH_UNIT, 8 * TINSEL_SCALABLE_BYTES, bits);
        }
        most = MAX(most, (unsigned)bits);
    }
    return most;
}

static const Type *type_scalable(Checker *c, unsigned most, const Expr *length)
{
    return NEW(c, Type, .kind = TYPE_BITS, .bits = most, .length = length,
               .name = arena_printf(c->arena, "scalable(up to %u)", most));
}

static Value call_scalable(Checker *c, const Call *call)
{
    const Expr *length = int_argument(c, call, 0);

    if (c->now.draft) {
        fail(c, call->at, "only a register file is scalable; declare one");
    }
    return value_type(
        type_scalable(c, check_lengths(c, call->places[0], length), length));
}

static Value call_group(Checker *c, const Call *call)
{
    Value file = as_kind(c, call->places[0], call->values[0], VALUE_FILE);
    Selection *among = arena_copy(c->arena, file.selection, sizeof(*among));
    const Type *type = among->file->type;
    const Expr *count = int_argument(c, call, 1);
    const unsigned most =
        MIN(among->file->count, 8 * TINSEL_SCALABLE_BYTES / type->bits);

    if (!type->length || among->group || !is_of_parameters(type->length)) {
        fail(c, call->places[0],
             "a group is of a scalable file whose length depends only on "
             "parameters");
    }
    if (count->depends & ~DEPENDS_ON_MODE || !term_is_all_narrow(count)) {
        fail(c, call->places[1], "the size of a group depends only on modes");
    }
    if (mpz_sgn(count->range.lo) <= 0 ||
        mpz_cmp_ui(count->range.hi, most) > 0) {
        fail(c, call->places[1],
             "a group has 1 to %u of these registers, but this %s", most,
             describe_range(c, count->range));
    }
    among->group = count;
    file.selection = among;
    return file;
}

void declare_scalable_builtins(Checker *c)
{
    static const Builtin builtins[] = {
        { "group", 2, 2, call_group, 0 },
        { "scalable", 1, 1, call_scalable, 0 },
    };

    declare_builtins(c, builtins, G_N_ELEMENTS(builtins));
}

void scale_operand(Checker *c, Location at, Operand *operand, const Expr *group)
{
    const RegisterFile *file = operand->file;

    if (c->now.draft->has_decoders || operand->number) {
        fail(c, at,
             "a scalable register is an operand or has a constant index, in an "
             "instruction with no operand decoder");
    }
    if (operand->direction == DIRECTION_OUT) {
        fail(c, at,
             "a scalable result keeps the lanes that are not assigned; mark it "
             "'inout'");
    }
    add_effect(c, at, EFFECT_SCALABLE);
    if (group) {
        const Expr *last =
            term_op(c, at, OP_SUB, term_small(c, at, file->count), group);

        operand->number =
            term_op(c, at, OP_MIN, term_field(c, at, operand), last);
        operand->type = type_scalable(
            c, file->type->bits * (unsigned)mpz_get_ui(group->range.hi),
            term_op(c, at, OP_MUL, file->type->length, group));
    }
}

const Expr *scalable_index(Checker *c, Location at, const Type *lane,
                           const Expr *index)
{
    if (lane->kind == TYPE_MASK || lane->length ||
        lane->bits & (lane->bits - 1) ||
        lane->bits > 8 * TINSEL_MAX_WINDOW_BYTES) {
        fail(c, at,
             "a lane of a scalable register is a power of two of bits, up to "
             "%d, and no mask",
             8 * TINSEL_MAX_WINDOW_BYTES);
    }
    return term_op_small(c, OP_MIN, term_op_small(c, OP_MAX, index, -FAR_INDEX),
                         FAR_INDEX);
}

void require_fixed(Checker *c, Location at, const Type *type)
{
    if (type && type->length) {
        fail(c, at,
             "a scalable register is used a lane at a time, as in x.u8[i]; a "
             "function takes a result as 'inout'");
    }
}

void finish_scalable(Checker *c)
{
    const Form *form = c->now.draft->form;
    unsigned count = 0;

    if (!(form->effects & EFFECT_SCALABLE)) {
        return;
    }
    FOR_OPERANDS (operand, form) {
        count += operand->type->length != NULL;
    }
    if (count > TINSEL_SCALABLE_OPERANDS) {
        fail(c, form->at, "an instruction has at most %d scalable operands",
             TINSEL_SCALABLE_OPERANDS);
    }
    if (c->isa->has_whole_stores && form->effects & EFFECT_STORE) {
        fail(c, form->at,
             "scalable registers and loops do not go with stores under "
             "'whole_stores'");
    }
    if (form->reports_to) {
        fail(c, form->at,
             "scalable registers and loops do not go with an environment that "
             "assigns or raises");
    }
}
