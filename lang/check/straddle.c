/*
 * An access that passes the end of a small memory goes on at its start. No
 * later stage knows that, so such an access is made here a byte at a time.
 */
#include "lang/check/checker.h"

static Value value_of(const Place *place)
{
    return (Value){ .kind = VALUE_PLACE, .type = place->type, .place = place };
}

static const Type *moved_type(const Stmt *access)
{
    return (access->kind == STMT_LOAD ? access->place : access->source)->type;
}

/* Which of the value's bytes is at an offset in memory. */
static const Expr *byte_at(Checker *c, const Type *type, const Expr *offset)
{
    const unsigned element = c->is_big_endian ? type_element_bytes(type) : 1;
    const Expr *last = term_op_small(
        c, OP_ADD,
        term_op_small(c, OP_MUL, term_op_small(c, OP_DIV, offset, element),
                      element),
        element - 1);

    return term_op(c, offset->at, OP_SUB, last,
                   term_op_small(c, OP_MOD, offset, element));
}

static Value emit_if_true(Checker *c, const Ast *node G_GNUC_UNUSED, bool truth,
                          const void *access)
{
    if (truth) {
        emit(c, *(const Stmt *)access);
    }
    return (Value){ .kind = VALUE_NONE };
}

static void move_byte(Checker *c, const Ast *node, const Stmt *access,
                      Value bytes, const Expr *offset)
{
    const Location at = access->at;
    const Type *u8 = type_int(c, 8, false);
    const int64_t start = (int64_t)access->memory->start;
    const Expr *index = byte_at(c, moved_type(access), offset);
    const Value lane = select_lane(c, at, bytes, u8, index);
    const Value byte = fresh_variable(c, at, "byte", u8);
    const Expr *distance = term_op(
        c, at, OP_ADD, term_op_small(c, OP_SUB, access->value, start), offset);
    /* A Memory of 63 bits is too large for term_small(). */
    const Expr *size = term_constant(
        c, at, int_of_unsigned(c->arena, memory_bytes(access->memory)));
    Stmt move = {
        .kind = access->kind,
        .at = at,
        .value = term_op_small(c, OP_ADD,
                               term_op(c, at, OP_MOD, distance, size), start),
        .memory = access->memory,
        .alignment = 1,
    };

    if (access->kind == STMT_LOAD) {
        move.place = byte.place;
        emit(c, move);
        assign(c, at, lane, byte);
        return;
    }
    move.source = byte.place;
    assign(c, at, byte, lane);
    branch(c, node,
           access->mask ? as_int(c, at,
                                 select_lane(c, at, value_of(access->mask),
                                             type_bool(c), index))
                        : term_small(c, at, true),
           emit_if_true, &move);
}

static Value emit_either_way(Checker *c, const Ast *node, bool straddles,
                             const void *data)
{
    const Stmt *access = data;

    if (!straddles) {
        return emit_if_true(c, node, true, access);
    }
    const Location at = access->at;
    const Type *type = moved_type(access);
    const Type *array = type_array(c, type_int(c, 8, false), type->bits / 8);
    const Value bytes = fresh_variable(c, at, "bytes", array);
    const Range offsets = { int_of(c->arena, 0),
                            int_of(c->arena, type->bits / 8 - 1) };
    Arm loop;

    assign(c, at, bytes,
           access->kind == STMT_LOAD
               ? value_small(c, at, 0)
               : cast(c, at, array, value_of(access->source)));
    const Expr *offset = loop_begin(c, &loop, node, offsets);

    move_byte(c, node, access, bytes, offset);
    loop_end(c, at, &loop, offset);
    if (access->kind == STMT_LOAD) {
        assign(c, at, value_of(access->place), cast(c, at, type, bytes));
    }
    return (Value){ .kind = VALUE_NONE };
}

void emit_wrapping(Checker *c, Stmt access)
{
    const Memory *memory = access.memory;
    const unsigned bytes = moved_type(&access)->bits / 8;

    if (!memory || bytes <= memory->word_bytes ||
        (bytes <= access.alignment &&
         memory_bytes(memory) % access.alignment == 0)) {
        emit(c, access);
        return;
    }
    access.value = bind_local(c, access.value, "address");

    const Location at = access.at;
    const Expr *is_late = term_op(
        c, at, OP_LT, term_small(c, at, (int64_t)(memory_end(memory) - bytes)),
        access.value);
    /* One that is misaligned faults before it gets anywhere. */
    const Expr *is_aligned = term_op_small(
        c, OP_EQ, term_op_small(c, OP_AND, access.value, access.alignment - 1),
        0);
    const Ast *counter =
        NEW(c, Ast, AST_NAME, at, .name = name_intern(c->reader, "_", 1));

    branch(c, counter, term_op(c, at, OP_AND, is_late, is_aligned),
           emit_either_way, &access);
}
