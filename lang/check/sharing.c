/*
 * To the model every register operand is a private copy. But `R[a]` and `R[b]`
 * must act as one register if a and b are equal. So an assignment to one is
 * followed by `if a == b { R[b] = R[a]; }`, which costs nothing at run time.
 * These statements are added last, when all the form's registers are known.
 */
#include "lang/check/checker.h"

typedef struct SharedWrite {
    Stmt *stmt;
    const Place *place;
    unsigned since; /* by the clock: a read from then on may follow it */
} SharedWrite;

/* For telling where registers lie, this many bits stand for each file. */
#define FILE_SHIFT 24

/* The one register that it is for every word and mode, or NULL. */
static const Register *fixed_register(const Cell *cell)
{
    const RegisterFile *file = cell->storage.file;

    return cell->index && cell->index->kind == EXPR_CONSTANT && !file->bank
               ? &file->registers[mpz_get_ui(cell->index->range.lo)]
               : NULL;
}

static bool have_same_part(const Register *a, const Register *b)
{
    FOR_EACH (const RegisterPart, x, a->parts, a->part_count) {
        FOR_EACH (const RegisterPart, y, b->parts, b->part_count) {
            if (x->file == y->file && x->number == y->number) {
                return true;
            }
        }
    }
    return false;
}

static bool may_overlap(Checker *c, const Cell *a, const Cell *b)
{
    if (fixed_register(a) && fixed_register(b)) {
        return have_same_part(fixed_register(a), fixed_register(b));
    }
    const RegisterFile *files[] = { a->storage.file, b->storage.file };
    bool is_used[MAX_FILES] = { false };

    for (unsigned i = 0; i < 2 && files[0] != files[1]; i++) {
        FOR_REGISTERS (reg, files[i]) {
            c->work++;
            FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
                if (i == 1 && is_used[part->file->index]) {
                    return true;
                }
                is_used[part->file->index] |= i == 0;
            }
        }
    }
    return files[0] == files[1];
}

static bool are_shared(Checker *c, const Cell *a, const Cell *b)
{
    return a != b && a->sharing == SHARED_ALWAYS &&
           b->sharing == SHARED_ALWAYS && may_overlap(c, a, b);
}

void share_write(Checker *c, const Place *place)
{
    const Draft *draft = c->now.draft;
    const Cell *written = cell_of(place);

    if (written->sharing != SHARED_ALWAYS) {
        return;
    }
    FOR_LIST (Cell, cell, draft->cells) {
        c->work++;
        if (are_shared(c, written, cell)) {
            cell->written_at = c->clock;
        }
    }
    g_ptr_array_add(draft->shared_writes,
                    NEW(c, SharedWrite, c->now.block->last, place,
                        c->now.repeats ? c->now.loops_entered_at : c->clock));
}

/* Its first bit among those of all files. -1 if it is not in one piece. */
static int64_t first_bit_of(const Register *reg)
{
    int64_t first = -1;
    int64_t bits = 0;

    FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
        const int64_t at = ((int64_t)part->file->index << FILE_SHIFT) +
                           (int64_t)part->number * part->file->type->bits +
                           part->first_bit;

        if (bits && at != first + bits) {
            return -1;
        }
        first = at - bits;
        bits += part->bits;
    }
    return first;
}

/* The part of an integer register that starts at that bit, alone. */
static Register part_at(const Register *reg, unsigned offset)
{
    FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
        if (offset == 0) {
            return (Register){ .parts = part, .part_count = 1 };
        }
        offset -= part->bits;
    }
    return (Register){ .part_count = 0 };
}

/*
 * Where the register starts, or its part at `*offset`, in units of `bits`. A
 * constant register lies at `nowhere`, as does a part that it lacks. NULL if
 * some register that it can be has no such place.
 */
static const Expr *position_of(Checker *c, Location at, const Cell *cell,
                               const unsigned *offset, unsigned bits,
                               int64_t nowhere)
{
    const RegisterFile *file = cell->storage.file;
    const unsigned count = file->count * file->bank_count;
    Value *positions = ARENA_NEW(c->arena, Value, count);
    const Expr *number = banked_number(c, file, cell->index);
    const size_t first = mpz_get_ui(number->range.lo);
    const size_t last = mpz_get_ui(number->range.hi);

    for (size_t i = 0; i < count; i++) {
        Register reg = file->registers[CLAMP(i, first, last)];

        if (offset) {
            reg = part_at(&reg, *offset);
            reg.part_count = reg.part_count && reg.parts->bits == bits;
        }
        const int64_t bit = first_bit_of(&reg);
        const int64_t within = bit % (INT64_C(1) << FILE_SHIFT);

        spend(c, at);
        if (reg.part_count && (bit < 0 || within % bits != 0)) {
            return NULL;
        }
        positions[i] = value_small(
            c, at, reg.part_count ? bit - within + within / bits : nowhere);
    }
    return first == last ? positions[first].expr
                         : table_item(c, at, NEW(c, List, positions, count, 0),
                                      file->name, number);
}

/* Whether each of its registers, bar constants, has bits of its own. */
static bool has_distinct_registers(Checker *c, const RegisterFile *file)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    for (unsigned i = 0; file->is_alias && i < file->count * file->bank_count;
         i++) {
        const Register *reg = &file->registers[i];

        c->work += WORK_OF_STEP;
        if (i % file->count == 0) {
            g_hash_table_remove_all(seen);
        }
        FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
            const Register alone = { .parts = part, .part_count = 1 };

            if (!g_hash_table_add(seen,
                                  GSIZE_TO_POINTER(first_bit_of(&alone)))) {
                return false;
            }
        }
    }
    return true;
}

static bool can_hold(Checker *c, const Expr *condition)
{
    Word word = 0;

    return !term_is(condition, 0) &&
           find_word_where(c, c->now.draft->form, condition, &word) !=
               FOUND_NONE;
}

/* Emits `if condition { to = from; }`, which makes no operand a result. */
static void copy_if(Checker *c, Location at, const Expr *condition,
                    const Place *to, const Place *from)
{
    Stmt *copy = NEW(c, Stmt, .kind = STMT_COPY, .at = at, .place = to);

    if (to->type->kind == TYPE_INT) {
        copy->kind = STMT_ASSIGN;
        copy->value = term_read(c, at, from, type_range(c, from->type));
    } else {
        copy->source = from;
    }
    if (can_hold(c, condition)) {
        EMIT(c, STMT_IF, at, .value = condition, .body = copy);
    }
}

/* For each bit at which a part of its register can start, the part's widths. */
static void find_part_widths(Checker *c, const Cell *cell, uint64_t widths[64])
{
    FOR_REGISTERS (reg, cell->storage.file) {
        unsigned offset = 0;

        c->work += reg->part_count;
        FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
            widths[offset] |= UINT64_C(1) << (part->bits - 1);
            offset += part->bits;
        }
    }
}

/* Emits `if they are one register { to[at_to] = from[at_from]; }` for a part.
 */
static void pass_on_part(Checker *c, Location at, Cell *const cells[2],
                         const unsigned offsets[2], unsigned bits)
{
    const Expr *is_same = term_op(
        c, at, OP_EQ, position_of(c, at, cells[0], &offsets[0], bits, -1),
        position_of(c, at, cells[1], &offsets[1], bits, -2));
    const Expr *values[2];
    const Expr *parts[2];

    if (!can_hold(c, is_same)) {
        return;
    }
    for (int i = 0; i < 2; i++) {
        const Place *whole = whole_place(c, at, cells[i]).place;

        values[i] = term_read(c, at, whole, type_range(c, whole->type));
        parts[i] = term_wrap(c, term_op_small(c, OP_SHR, values[i], offsets[i]),
                             type_int(c, bits, false));
    }
    const Expr *changes = term_op_small(
        c, OP_SHL, term_op(c, at, OP_XOR, parts[0], parts[1]), offsets[1]);

    EMIT(c, STMT_IF, at, .value = is_same,
         .body = NEW(c, Stmt, .kind = STMT_ASSIGN, .at = at,
                     .place = whole_place(c, at, cells[1]).place,
                     .value = term_op(c, at, OP_XOR, values[1], changes)));
}

/* The parts of integers are whole registers, which are the same or are apart.
 */
static void pass_on_parts(Checker *c, Location at, Cell *own, Cell *other)
{
    uint64_t widths[2][64] = { { 0 } };

    find_part_widths(c, own, widths[0]);
    find_part_widths(c, other, widths[1]);
    for (unsigned from = 0; from < 64; from++) {
        for (unsigned to = 0; widths[0][from] && to < 64; to++) {
            for (uint64_t both = widths[0][from] & widths[1][to]; both;
                 both &= both - 1) {
                pass_on_part(c, at, (Cell *[]){ own, other },
                             (unsigned[]){ from, to },
                             1 + (unsigned)__builtin_ctzll(both));
            }
        }
    }
}

static void pass_on(Checker *c, Location at, const Place *written, Cell *other)
{
    Cell *own = cell_of(written);
    const bool is_smaller = own->storage.type->bits < other->storage.type->bits;
    Cell *small = is_smaller ? own : other;
    Cell *large = is_smaller ? other : own;
    const Type *lane = small->storage.type;
    const unsigned lanes = large->storage.type->bits / lane->bits;
    const Place *same =
        NEW(c, Place, &other->storage, written->type, written->index);

    if (own->storage.file == other->storage.file &&
        has_distinct_registers(c, own->storage.file)) {
        copy_if(c, at, term_op(c, at, OP_EQ, own->index, other->index), same,
                written);
        return;
    }
    if (lane->kind == TYPE_INT) {
        pass_on_parts(c, at, own, other);
        return;
    }
    const Expr *inner = position_of(c, at, small, NULL, lane->bits, -2 * lanes);
    const Expr *outer = position_of(c, at, large, NULL, lane->bits, -lanes);

    if (!inner || !outer || lanes * lane->bits != large->storage.type->bits) {
        fail(c, at,
             "this may change a register of '%s' that is used too, but the two "
             "do not line up; reach both through the file that stores them",
             other->storage.file->name);
    }
    const Expr *offset = term_op(c, at, OP_SUB, inner, outer);
    const Expr *index = term_op_small(
        c, OP_MIN, term_op_small(c, OP_MAX, offset, 0), lanes - 1);
    const Expr *is_inside = term_op(c, at, OP_EQ, offset, index);
    const Place *part = NEW(c, Place, &large->storage, lane, index);
    const Place *whole = whole_place(c, at, small).place;

    if (lanes == 1) {
        copy_if(c, at, is_inside, same, written);
    } else {
        copy_if(c, at, is_inside, is_smaller ? part : whole,
                is_smaller ? whole : part);
    }
}

/* A constant register reads as its constant, whatever was assigned to it. */
static void undo_for_constants(Checker *c, Location at, Cell *cell)
{
    const RegisterFile *file = cell->storage.file;
    const Expr *number = banked_number(c, file, cell->index);

    for (size_t i = mpz_get_ui(number->range.lo);
         i <= mpz_get_ui(number->range.hi); i++) {
        const Register *reg = &file->registers[i];
        const Expr *is_it = reg->part_count
                                ? NULL
                                : term_op_small(c, OP_EQ, number, (int64_t)i);

        if (is_it && can_hold(c, is_it)) {
            EMIT(c, STMT_IF, at, .value = is_it,
                 .body = NEW(c, Stmt, .kind = STMT_ASSIGN, .at = at,
                             .place = whole_place(c, at, cell).place,
                             .value = term_constant(c, at, reg->constant)));
        }
    }
}

/* A copy cannot follow a file that is indexed at run time. */
static void refuse_copies_of(Checker *c, const Cell *whole)
{
    FOR_LIST (const Cell, cell, c->now.draft->cells) {
        c->work++;
        if (cell->sharing == SHARED_ALWAYS &&
            (whole->written_at ||
             cell->storage.operand->direction & DIRECTION_OUT) &&
            may_overlap(c, whole, cell)) {
            fail(c, c->now.draft->form->at,
                 "'%s' is indexed at run time here, which its alias '%s' "
                 "cannot follow; reach both through '%s'",
                 whole->storage.name, cell->storage.file->name,
                 whole->storage.name);
        }
    }
}

/* A private copy is written back over an indexed register, whichever is first.
 */
static void let_copies_win(Checker *c, unsigned cell_count)
{
    const GPtrArray *cells = c->now.draft->cells;
    const Location at = c->now.draft->form->at;

    for (unsigned i = 0; i < cell_count; i++) {
        Cell *earlier = cells->pdata[i];
        const Operand *indexed = earlier->storage.operand;

        if (!indexed || !indexed->is_indexed ||
            !(indexed->direction & DIRECTION_OUT)) {
            continue;
        }
        for (unsigned k = cell_count - 1; k > i; k--) {
            Cell *cell = cells->pdata[k];
            const Operand *copy = cell->storage.operand;

            c->work++;
            if (copy && copy->direction & DIRECTION_OUT &&
                cell->sharing != SHARED_ALWAYS &&
                may_overlap(c, cell, earlier)) {
                pass_on(c, at, whole_place(c, at, cell).place, earlier);
            }
        }
    }
}

void finish_sharing(Checker *c)
{
    const Context before = c->now;
    const Draft *draft = c->now.draft;
    const unsigned cell_count = draft->cells->len;
    unsigned *read_at = ARENA_NEW(c->arena, unsigned,
                                  draft->shared_writes->len ? cell_count : 0);

    FOR_LIST (const Cell, cell, draft->cells) {
        if (cell->storage.kind == STORAGE_FILE) {
            refuse_copies_of(c, cell);
        }
    }
    /* What is added here reads them too, and must not count. */
    for (unsigned i = 0; draft->shared_writes->len && i < cell_count; i++) {
        read_at[i] = ((const Cell *)draft->cells->pdata[i])->read_at;
    }
    c->now.facts = NULL;
    FOR_LIST (const SharedWrite, write, draft->shared_writes) {
        Cell *written = cell_of(write->place);
        const Location at = write->stmt->at;
        Block added = { NULL, NULL };

        c->now.block = &added;
        undo_for_constants(c, at, written);
        for (unsigned i = 0; i < cell_count; i++) {
            Cell *other = draft->cells->pdata[i];

            c->work++;
            if (other->sharing == SHARED_ALWAYS &&
                (read_at[i] >= write->since ||
                 other->storage.operand->direction & DIRECTION_OUT) &&
                are_shared(c, written, other)) {
                pass_on(c, at, write->place, other);
            }
        }
        if (added.first) {
            added.last->next = write->stmt->next;
            write->stmt->next = added.first;
        }
    }
    c->now.block = before.block;
    let_copies_win(c, cell_count);
    c->now = before;
}
