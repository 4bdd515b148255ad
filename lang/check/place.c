/* Places: their lanes and bits, casts, and assignment. */
#include "lang/check/checker.h"

bool is_flag(Value value)
{
    return value.kind == VALUE_FILE && value.selection->file->is_sticky;
}

Value single_register(Value value)
{
    if (value.kind == VALUE_FILE && value.selection->file->is_single &&
        !is_flag(value)) {
        value.kind = VALUE_REGISTER;
        value.type = value.selection->file->type;
    }
    return value;
}

Value resolve(Checker *c, Location at, Value value)
{
    if (value.kind == VALUE_MEMORY) {
        return load_from(c, value);
    }
    if (!c->now.draft || single_register(value).kind != VALUE_REGISTER) {
        return value;
    }
    const Selection *selection = value.selection;
    Value whole = named_register(c, at, selection->file, selection->first);
    if (value.kind == VALUE_FILE || value.type == selection->file->type) {
        return whole;
    }
    return select_lane(
        c, at, whole, value.type,
        term_small(c, at, selection->first_bit / value.type->bits));
}

static Value with_place(Checker *c, Value whole, const Type *type,
                        const Expr *index)
{
    return (Value){ .kind = VALUE_PLACE,
                    .is_writable = whole.is_writable,
                    .type = type,
                    .place = NEW(c, Place, whole.place->storage, type, index) };
}

Value retype(Checker *c, Value place, const Type *type)
{
    require_fixed(c, place.place->index->at, place.type);
    require_fixed(c, place.place->index->at, type);
    return with_place(c, place, type, place.place->index);
}

Value fix_index(Checker *c, Value place)
{
    const Expr *index = place.place->index;

    if (index->depends & DEPENDS_ON_WRITES) {
        place.place = NEW(c, Place, place.place->storage, place.place->type,
                          bind_local(c, index, "index"));
    }
    if (place.shift && place.shift->depends & DEPENDS_ON_WRITES) {
        place.shift = bind_local(c, place.shift, "shift");
    }
    return place;
}

void require_index(Checker *c, Location at, const Expr *index, unsigned count,
                   const char *item)
{
    if (mpz_sgn(index->range.lo) < 0 ||
        mpz_cmp_ui(index->range.hi, count) >= 0) {
        fail(c, at, "the index %s, but there %s %u %s%s",
             describe_range(c, index->range),
             count == 1 ? "is only" : "are only", count, item,
             count == 1 ? "" : "s");
    }
}

Value select_bits(Checker *c, Location at, Value whole, const Expr *shift,
                  const Type *type)
{
    if (whole.kind != VALUE_PLACE) {
        const Expr *moved = term_op(c, at, OP_SHR, as_int(c, at, whole), shift);

        return value_int(term_wrap(c, moved, type), type);
    }
    whole.shift =
        whole.shift ? term_op(c, at, OP_ADD, whole.shift, shift) : shift;
    whole.type = type;
    whole.operand = NULL;
    return whole;
}

static void require_view(Checker *c, Location at, const Type *whole,
                         const Type *lane)
{
    bool is_mask = whole && whole->kind == TYPE_MASK;

    require_lane_type(c, at, lane);
    if (is_mask && lane->kind != TYPE_MASK && lane->bits != 1) {
        fail(c, at, "a lane of a mask is a bool or a shorter mask, not %s",
             lane->name);
    }
    if (!is_mask && lane->kind == TYPE_MASK) {
        fail(c, at, "only a mask has lanes of type %s", lane->name);
    }
    if (whole && whole->bits % lane->bits != 0) {
        fail(c, at, "%s does not divide into lanes of %s, which has %u bits",
             whole->name, lane->name, lane->bits);
    }
}

Value select_lane(Checker *c, Location at, Value whole, const Type *lane,
                  const Expr *index)
{
    bool is_int = value_is_int(whole);
    unsigned count =
        (whole.type ? whole.type->bits : MAX_VALUE_BITS) / lane->bits;

    if (whole.kind == VALUE_PLACE && whole.type && whole.type->length) {
        return with_place(c, whole, lane, scalable_index(c, at, lane, index));
    }
    require_fixed(c, at, whole.type);
    require_fixed(c, at, lane);
    require_view(c, at, whole.type, lane);
    require_index(c, at, index, count,
                  is_int && lane->bits == 1 ? "bit" : "lane");
    if (whole.kind == VALUE_REGISTER) {
        Selection *part = arena_copy(c->arena, whole.selection, sizeof(*part));

        part->first_bit += lane->bits * as_count(c, at, value_int(index, NULL),
                                                 0, count, "the index");
        return (
            Value){ .kind = VALUE_REGISTER, .type = lane, .selection = part };
    }
    /* A lane that is no place of its own is reached by shifting and masking. */
    if (is_int &&
        (whole.kind != VALUE_PLACE || whole.shift || lane->bits < 8)) {
        const Expr *shift = term_op_small(c, OP_MUL, index, lane->bits);

        if (lane->kind != TYPE_INT) {
            fail(c, at, "the lanes of this integer must be integers, not %s",
                 lane->name);
        }
        return select_bits(c, at, whole, shift, lane);
    }
    const Expr *first = whole.place->index;
    if (!term_is(first, 0)) {
        index = term_op(c, at, OP_ADD, term_op_small(c, OP_MUL, first, count),
                        index);
    }
    return with_place(c, whole, lane, index);
}

Value cast(Checker *c, Location at, const Type *type, Value value)
{
    value = resolve(c, at, value);
    if (type->kind == TYPE_INT &&
        (value.kind != VALUE_PLACE || value_is_int(value))) {
        return value_int(term_wrap(c, as_int(c, at, value), type), type);
    }
    if (type->kind == TYPE_BITS && value_is_int(value)) {
        Value result = new_temporary(c, at, "bits", type);

        if (type->bits > MAX_VALUE_BITS) {
            fail(c, at, "an integer has at most %d bits", MAX_VALUE_BITS);
        }
        assign(c, at, retype(c, result, type_int(c, type->bits, false)), value);
        return result;
    }
    value = as_lanes(c, at, value);
    if (value.type->bits != type->bits ||
        (value.type->kind == TYPE_MASK) != (type->kind == TYPE_MASK)) {
        fail(c, at, "cannot read %s as %s", value.type->name, type->name);
    }
    return retype(c, value, type);
}

Value as_writable(Checker *c, Location at, Value value)
{
    if (value.mode && value.mode->property) {
        fail(c, at, "the CPU model fixes '%s'; declare a mode to assign one",
             value.mode->name);
    }
    value = resolve(c, at, value.mode ? mode_register(c, value.mode) : value);
    if (value.is_writable || value.kind == VALUE_PC || is_flag(value)) {
        return value;
    }
    const Operand *operand =
        value.kind == VALUE_PLACE ? value.place->storage->operand : NULL;
    if (operand && operand->direction == DIRECTION_IN) {
        fail(c, at, "'%s' is only an input; mark it 'out' or 'inout'",
             operand->name);
    }
    if (value.kind == VALUE_INT && value.expr->depends == DEPENDS_ON_MODE) {
        fail(c, at,
             "a mode is assigned whole and by its name, as in 'MODE = MODE | "
             "1;'");
    }
    if (value.kind == VALUE_INT || value.kind == VALUE_PLACE) {
        fail(c, at,
             "this is a value, not a place; only a result, a 'var' or an "
             "'inout' parameter can be assigned");
    }
    fail_expected(c, at, "a place", value);
}

/* Ends the facts about the place, and has the write reach what it stands for.
 */
static void note_write(Checker *c, Location at, const Place *place)
{
    const Operand *operand = place->storage->operand;

    cell_of(place)->written_at = ++c->clock;
    if (operand) {
        c->now.draft->operands[operand->index]->direction |= DIRECTION_OUT;
        share_write(c, place);
    } else if (place->storage->kind == STORAGE_FILE) {
        add_deeds(c, at, DEED_WRITE_FILE);
    } else if (cell_of(place)->access) {
        write_through(c, at, cell_of(place));
    }
}

/* The whole integer, with the bits of `place` replaced. */
static const Expr *insert_bits(Checker *c, Location at, Value place,
                               const Expr *value)
{
    const Type *type = type_int(c, place.type->bits, false);
    const Expr *shift = bind_local(c, place.shift, "shift");
    const Expr *ones = term_constant(c, at, type_range(c, type).hi);
    const Expr *hole =
        term_op_small(c, OP_XOR, term_op(c, at, OP_SHL, ones, shift), -1);
    const Expr *old =
        term_read(c, at, place.place, type_range(c, place.place->type));

    return term_op(c, at, OP_OR, term_op(c, at, OP_AND, old, hole),
                   term_op(c, at, OP_SHL, term_wrap(c, value, type), shift));
}

void set_flag(Checker *c, Location at, Value flag, const Expr *condition)
{
    if (!is_flag(flag)) {
        fail_expected(c, at, "a sticky flag", flag);
    }
    condition = term_truth(c, condition);
    if (!term_is(condition, 0)) {
        Value operand = named_register(c, at, flag.selection->file, 0);

        EMIT(c, STMT_SET_FLAG, at, .place = operand.place, .value = condition);
    }
}

void assign(Checker *c, Location at, Value place, Value value)
{
    value = resolve(c, at, value);
    /* Another copy of the register is given the same lane afterwards. */
    if (place.kind == VALUE_PLACE &&
        cell_of(place.place)->sharing != SHARED_NEVER) {
        place = fix_index(c, place);
    }
    Stmt stmt = { .at = at, .place = place.place };
    if (is_flag(place)) {
        if (!value_is_constant(value) || !term_is(value.expr, 1)) {
            fail(c, at, "a sticky flag can only be set: use '|=' or '= 1'");
        }
        set_flag(c, at, place, value.expr);
        return;
    }
    if (place.kind == VALUE_PC) {
        if (require_draft(c, at)->returns_by_jump) {
            fail(c, at,
                 "'before' cannot jump; 'return;' passes over the instruction");
        }
        add_effect(c, at, EFFECT_JUMP);
        EMIT(c, STMT_JUMP, at,
             .value = term_wrap(c, as_int(c, at, value), c->address_type));
        return;
    }
    if (value_is_int(place)) {
        stmt.kind = STMT_ASSIGN;
        stmt.value = as_int(c, at, value);
        if (place.shift) {
            stmt.value = insert_bits(c, at, place, stmt.value);
        }
    } else if (value_is_constant(value) && term_is(value.expr, 0)) {
        stmt.kind = STMT_CLEAR;
    } else if (value.kind == VALUE_PLACE &&
               value.type->kind == place.type->kind &&
               value.type->bits == place.type->bits) {
        stmt.kind = STMT_COPY;
        stmt.source = value.place;
    } else {
        fail(c, at, "cannot assign %s to a place of type %s",
             describe(c, value), place.type->name);
    }
    emit(c, stmt);
    note_write(c, at, place.place);
}
