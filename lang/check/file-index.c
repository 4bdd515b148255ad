/*
 * Registers that the body reaches through their file. One whose index is known
 * by translation time is an implicit operand. If any index of a file is known
 * only at run time, the form has the whole file as one place.
 */
#include "lang/check/checker.h"

enum {
    /* Beyond these, a file that can be is indexed at run time. */
    MOST_UNROLLED = 32,
    MOST_INDEXED_BYTES = 1024,
};

static bool stores_bits(const RegisterFile *file)
{
    return !file->is_alias && file->type->kind == TYPE_BITS;
}

/* The one file of which its registers are whole registers, or NULL. */
static const RegisterFile *storing_file(Checker *c, const RegisterFile *file)
{
    const RegisterFile *storing =
        file->registers->part_count ? file->registers->parts->file : NULL;

    c->work += file->is_alias ? file->count * file->bank_count : 0;
    FOR_REGISTERS (reg, file) {
        if (!file->is_alias) {
            break;
        }
        if (reg->part_count != 1 || reg->parts->file != storing ||
            reg->parts->bits != storing->type->bits) {
            return NULL;
        }
    }
    return file->type->kind == TYPE_MASK || !storing || storing->is_single
               ? NULL
               : storing;
}

static bool is_whole(Checker *c, const RegisterFile *file)
{
    const Needs *needs = c->now.needs;

    return needs && needs->whole_files &&
           g_slist_find(needs->whole_files, storing_file(c, file));
}

static bool is_in_whole_file(Checker *c, const Register *reg)
{
    return reg->part_count && is_whole(c, reg->parts->file);
}

/* Starts again with the file as one place, unless it cannot be one. */
static void try_whole(Checker *c, const RegisterFile *file)
{
    const RegisterFile *storing = storing_file(c, file);

    if (storing && c->now.needs) {
        note_need(c, &c->now.needs->whole_files, storing);
        c->now.needs->unrolled = NULL;
        retry(c);
    }
}

const Expr *banked_number(Checker *c, const RegisterFile *file,
                          const Expr *index)
{
    const Fact *facts = c->now.facts;

    c->now.facts = NULL;
    if (file->bank) {
        index =
            term_op(c, index->at, OP_ADD,
                    term_op_small(c, OP_MUL, file->bank, file->count), index);
    }
    c->now.facts = facts;
    return index;
}

/* Which register of the storing file it is. */
static const Expr *stored_number(Checker *c, const RegisterFile *alias,
                                 const Expr *index)
{
    const unsigned count = alias->count * alias->bank_count;
    Value *numbers = ARENA_NEW(c->arena, Value, count);

    for (unsigned i = 0; i < count; i++) {
        spend(c, index->at);
        numbers[i] =
            value_small(c, index->at, alias->registers[i].parts->number);
    }
    return table_item(c, index->at, NEW(c, List, numbers, count, 0),
                      alias->name, banked_number(c, alias, index));
}

static Value in_whole_file(Checker *c, Location at, const RegisterFile *file,
                           const Expr *index)
{
    const RegisterFile *storing = storing_file(c, file);
    const bool is_int = storing->type->kind == TYPE_INT;
    const Type *lane = is_int ? type_int(c, 64, false) : storing->type;
    Cell *cell = find_cell(c, at, storing);

    add_effect(c, at, EFFECT_INDEX_FILE);
    if (!cell) {
        cell = new_cell(c, at,
                        (Storage){ .kind = STORAGE_FILE,
                                   .name = storing->name,
                                   .type = type_array(c, lane, storing->count),
                                   .file = storing });
        cell->origin = storing;
    }
    const Value place =
        select_lane(c, at, whole_place(c, at, cell), lane,
                    file->is_alias ? stored_number(c, file, index) : index);

    return is_int && file->type->bits < 64
               ? select_bits(c, at, place, term_small(c, at, 0), file->type)
               : retype(c, place, file->type);
}

static bool is_in_order(const Checker *c)
{
    return c->now.draft->has_decoders ||
           (c->now.needs && c->now.needs->indexes_registers);
}

/*
 * From its first index on, a form's named registers act in order too. An index
 * of a storing file of bits does not count, as it did not in release 0.1.
 */
static void begin_indexing(Checker *c)
{
    c->now.needs->indexes_registers = true;
    FOR_LIST (const Cell, cell, c->now.draft->cells) {
        c->work++;
        if (cell->sharing == SHARED_IF_INDEXING) {
            retry(c);
        }
    }
}

Value named_register(Checker *c, Location at, const RegisterFile *file,
                     unsigned number)
{
    const bool is_private =
        file->is_sticky ||
        (file->type->kind == TYPE_BITS && !c->now.draft->has_decoders &&
         (stores_bits(file) || is_in_whole_file(c, &file->registers[number])));

    if (!is_private && is_whole(c, file)) {
        return in_whole_file(c, at, file, term_small(c, at, number));
    }
    Cell *cell = find_cell(c, at, &file->registers[number]);

    if (!cell) {
        const Operand operand = {
            .name = file->is_single
                        ? file->name
                        : arena_printf(c->arena, "%s%u", file->name, number),
            .direction = file->is_sticky ? DIRECTION_OUT : DIRECTION_IN,
            .is_implicit = true,
            .is_indexed =
                c->now.is_unrolling && is_in_order(c) && !file->is_single,
        };

        if (c->now.is_unrolling &&
            c->now.draft->form->operand_count == MAX_OPERANDS) {
            try_whole(c, file);
        }
        cell = new_register_operand(c, at, operand,
                                    (Selection){ file, number, 1, 0, NULL });
        cell->origin = &file->registers[number];
        cell->sharing = is_private       ? SHARED_NEVER
                        : is_in_order(c) ? SHARED_ALWAYS
                                         : SHARED_IF_INDEXING;
    }
    return whole_place(c, at, cell);
}

Value shared_register(Checker *c, Location at, Cell *cell)
{
    const RegisterFile *file = cell->storage.file;

    if (is_whole(c, file)) {
        Value place = in_whole_file(c, at, file, cell->index);

        c->now.draft->operands[cell->storage.operand->index]->direction =
            DIRECTION_IN;
        place.operand = cell->storage.operand;
        return place;
    }
    cell->sharing = SHARED_ALWAYS;
    cell->is_fixed = false;
    return whole_place(c, at, cell);
}

/* `index` is of fields and modes alone. */
static Value indexed_operand(Checker *c, Location at, const RegisterFile *file,
                             const Expr *index)
{
    const Draft *draft = c->now.draft;
    const unsigned first = (unsigned)mpz_get_ui(index->range.lo);
    const unsigned count = (unsigned)mpz_get_ui(index->range.hi) - first + 1;
    unsigned bytes = file->type->bits / 8;

    FOR_LIST (Cell, cell, draft->cells) {
        c->work++;
        if (cell->sharing == SHARED_ALWAYS && cell->storage.file == file &&
            cell->storage.operand->is_implicit) {
            if (same_term(cell->index, index)) {
                return whole_place(c, at, cell);
            }
            bytes += file->type->bits / 8;
        }
    }
    if (draft->form->operand_count == MAX_OPERANDS ||
        bytes > MOST_INDEXED_BYTES) {
        try_whole(c, file);
    }
    const Operand operand = {
        .name = arena_printf(c->arena, "%s_at%u", file->name,
                             draft->form->operand_count),
        .direction = DIRECTION_IN,
        .is_implicit = true,
        .is_indexed = true,
        .number = banked_number(c, file, index),
    };
    Cell *cell = new_register_operand(
        c, at, operand, (Selection){ file, first, count, 0, NULL });

    cell->index = index;
    return shared_register(c, at, cell);
}

/*
 * Notes as needs the loops whose counters `expr` reads, and gives how many
 * turns they have together. Gives 0 if it also reads what only run time knows.
 */
static uint64_t note_counters(Checker *c, const Expr *expr)
{
    if (!expr || !(expr->depends & DEPENDS_ON_RUN)) {
        return 1;
    }
    spend(c, expr->at);
    if (expr->kind == EXPR_LOCAL) {
        const Definition *local = (const Definition *)expr->local;
        const Range turns = local->local.range;

        if (local->value || must_unroll(c, local->counter)) {
            return note_counters(c, local->value);
        }
        note_need(c, &c->now.needs->unrolled, local->counter);
        return (uint64_t)(mpz_get_si(turns.hi) - mpz_get_si(turns.lo) + 1);
    }
    if (expr->kind == EXPR_READ) {
        return expr->place->storage->kind == STORAGE_TABLE
                   ? note_counters(c, expr->place->index)
                   : 0;
    }
    if (expr->kind == EXPR_PC || expr->depends & DEPENDS_ON_EFFECT) {
        return 0;
    }
    const uint64_t turns =
        note_counters(c, expr->a) * note_counters(c, expr->b);

    return turns * note_counters(c, expr->c);
}

/* The index for every word and mode, even where control would not reach it. */
static const Expr *early_index(Checker *c, const Expr *index, unsigned count)
{
    const Fact *facts = c->now.facts;

    c->now.facts = NULL;
    index = term_rebuild(c, index);
    if (index) {
        index = term_op_small(c, OP_MIN, term_op_small(c, OP_MAX, index, 0),
                              count - 1);
    }
    c->now.facts = facts;
    return index && term_is_all_narrow(index) ? index : NULL;
}

static Value indexed_register(Checker *c, Location at, const RegisterFile *file,
                              const Expr *index)
{
    require_draft(c, at);
    if (!c->now.needs || file->type->length) {
        fail(c, at, "the index must be known at compile time");
    }
    if (!is_in_order(c) && !stores_bits(file)) {
        begin_indexing(c);
    }
    if (is_whole(c, file)) {
        return in_whole_file(c, at, file, index);
    }
    const Expr *early = early_index(c, index, file->count);

    if (early) {
        Value place = indexed_operand(c, at, file, early);

        place.operand = NULL; /* it has no field of its own */
        return place;
    }
    const uint64_t turns = note_counters(c, index);

    if (turns <= 1 || turns > MOST_UNROLLED) {
        try_whole(c, file);
    }
    if (turns <= 1) {
        fail(
            c, at,
            "only fields, modes and loop counters can index '%s'; at run time, "
            "index a storing file of integers or bits",
            file->name);
    }
    retry(c);
}

/* In a `syntax`, a register that fields index stands for its name. */
static Value indexed_name(Checker *c, const Selection *among, const Expr *index)
{
    const char **names = ARENA_NEW(c->arena, const char *, among->count + 1);

    for (unsigned i = 0; i < among->count; i++) {
        names[i] = among->file->registers[among->first + i].name;
    }
    c->work += among->count;
    return value_piece(
        c, (SyntaxPiece){ .kind = SYNTAX_CHOICE,
                          .text = among->first ? NULL : among->file->name,
                          .value = index,
                          .choices = names });
}

Value index_file(Checker *c, const Ast *node, const Selection *base)
{
    Selection *part = arena_copy(c->arena, base, sizeof(*base));
    Location at = node->b->at;

    if (node->b->kind == AST_RANGE) {
        Range range;

        part->count = evaluate_bounds(c, node->b, &range);
        if (part->count == 0) {
            fail(c, at, "this range holds no register");
        }
        require_index(c, at, &(Expr){ .range = range }, base->count,
                      "register");
        part->first += (unsigned)mpz_get_ui(range.lo);
        return (Value){ .kind = VALUE_FILE, .selection = part };
    }
    const unsigned derivations = c->derivations;
    const Expr *index = evaluate_int(c, node->b);
    /* As in `if a == 3 { V[a] }`, which does not name V[3] outright. */
    const bool is_settled = c->derivations != derivations && c->now.is_body &&
                            c->now.needs && !c->now.forbids_statements;

    if (c->now.is_alias) {
        ask_for_constant(c, at, index);
    }
    require_index(c, at, index, base->count, "register");
    if (index->kind != EXPR_CONSTANT && c->now.forbids_statements) {
        return indexed_name(c, base, index);
    }
    if (index->kind != EXPR_CONSTANT ||
        (is_settled && base->file->type->kind == TYPE_BITS &&
         !base->file->type->length)) {
        return indexed_register(c, at, base->file,
                                term_op_small(c, OP_ADD, index, base->first));
    }
    if (is_settled && !is_in_order(c) && !base->file->type->length) {
        begin_indexing(c);
    }
    part->first += (unsigned)mpz_get_ui(index->range.lo);
    part->count = 1;
    return (Value){ .kind = VALUE_REGISTER,
                    .type = base->file->type,
                    .selection = part };
}
