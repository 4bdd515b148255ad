/* Adds statements, storages, operands and locals to the form being built. */
#include "lang/check/checker.h"

enum {
    MAX_STORAGES = 16384,
    /* In nodes. A larger translation-time value gets a local of its own. */
    LARGEST_REPEATED = 32,
};

Draft *require_draft(Checker *c, Location at)
{
    if (!c->now.draft && c->now.awaits_member) {
        c->is_deferring = true;
        abandon(c);
    }
    if (!c->now.draft) {
        fail(c, at, "this needs run time, which only an instruction has");
    }
    return c->now.draft;
}

void emit_block(Checker *c, Block block)
{
    Block *current = c->now.block;

    if (!block.first) {
        return;
    }
    require_draft(c, block.first->at);
    if (c->now.forbids_statements) {
        fail(c, block.first->at,
             "this needs run time, but only fields are known here");
    }
    if (current->last) {
        current->last->next = block.first;
    } else {
        current->first = block.first;
    }
    current->last = block.last;
}

void emit(Checker *c, Stmt stmt)
{
    Stmt *kept = arena_copy(c->arena, &stmt, sizeof(stmt));

    emit_block(c, (Block){ kept, kept });
}

void add_effect(Checker *c, Location at, Effect effect)
{
    Draft *draft = require_draft(c, at);
    bool faults = effect & (EFFECT_LOAD | EFFECT_STORE | EFFECT_RAISE);
    bool is_float = effect == EFFECT_FLOAT;
    bool is_in_loop = c->now.loop_entered_at != 0;

    /*
     * Floating point raises its flags at once, but a fault must leave all flags
     * as they were. In a loop, each of the two comes after the other.
     */
    if ((faults && draft->is_after_float) ||
        (is_in_loop && ((faults && draft->floats_in_loop) ||
                        (is_float && draft->faults_in_loop)))) {
        fail(c, at, "an instruction may not fault after floating point");
    }
    draft->faults_in_loop |= faults && is_in_loop;
    draft->floats_in_loop |= is_float && is_in_loop;
    draft->is_after_float |= is_float;
    draft->form->effects |= effect;
}

Cell *cell_of(const Place *place)
{
    return (Cell *)place->storage;
}

Cell *new_cell(Checker *c, Location at, Storage storage)
{
    GPtrArray *cells = require_draft(c, at)->cells;

    if (cells->len == MAX_STORAGES) {
        fail(c, at, "an instruction expands to at most %d variables",
             MAX_STORAGES);
    }
    Cell *cell = NEW(c, Cell, .storage = storage);

    cell->storage.index = cells->len;
    g_ptr_array_add(cells, cell);
    return cell;
}

Cell *find_cell(Checker *c, Location at, const void *origin)
{
    require_draft(c, at);
    FOR_LIST (Cell, cell, c->now.draft->cells) {
        if (cell->origin == origin) {
            return cell;
        }
        c->work++;
    }
    return NULL;
}

Value whole_place(Checker *c, Location at, Cell *cell)
{
    return (Value){ .kind = VALUE_PLACE,
                    .is_writable = !cell->is_fixed,
                    .type = cell->storage.type,
                    .operand = cell->storage.operand,
                    .place = NEW(c, Place, &cell->storage, cell->storage.type,
                                 term_small(c, at, 0)) };
}

Value new_temporary(Checker *c, Location at, const char *name, const Type *type)
{
    Cell *cell = new_cell(
        c, at,
        (Storage){ .kind = STORAGE_VARIABLE, .name = name, .type = type });

    cell->is_fixed = true;
    return whole_place(c, at, cell);
}

Operand *new_operand(Checker *c, Location at, Operand operand)
{
    Draft *draft = require_draft(c, at);

    if (draft->form->operand_count == MAX_OPERANDS) {
        fail(c, at,
             "an instruction has at most %d operands, counting the registers "
             "that it names",
             MAX_OPERANDS);
    }
    operand.index = draft->form->operand_count++;
    draft->operands[operand.index] =
        arena_copy(c->arena, &operand, sizeof(operand));
    return draft->operands[operand.index];
}

Cell *new_register_operand(Checker *c, Location at, Operand operand,
                           Selection among)
{
    operand.file = among.file;
    operand.type = among.file->type;
    operand.bias = among.first;
    operand.field_range.lo = int_of(c->arena, among.first);
    operand.field_range.hi = int_of(c->arena, among.first + among.count - 1);

    Cell *cell = new_cell(c, at,
                          (Storage){ .kind = STORAGE_OPERAND,
                                     .name = operand.name,
                                     .type = operand.type,
                                     .operand = new_operand(c, at, operand),
                                     .file = operand.file });
    cell->is_fixed = operand.direction == DIRECTION_IN && !operand.is_implicit;
    return cell;
}

void finish_draft(Checker *c, const Draft *draft)
{
    Form *form = draft->form;

    form->operands = arena_copy(c->arena, (const void *)draft->operands,
                                form->operand_count * sizeof(void *));
    form->storage_count = draft->cells->len;
    form->storages = arena_copy(c->arena, (const void *)draft->cells->pdata,
                                draft->cells->len * sizeof(void *));
}

const Expr *define_local(Checker *c, Location at, const char *name, Range range,
                         const Expr *value)
{
    Definition *made = NEW(c, Definition, .value = value);

    made->local = (Local){ name, require_draft(c, at)->form->local_count++,
                           range, range_fits(range, 64, true) };
    /* A value with effects may assign what it read, so it is stale at once. */
    made->made_at = value && value->depends & DEPENDS_ON_EFFECT ? 0 : c->clock;
    return NEW(c, Expr, .kind = EXPR_LOCAL, .depends = DEPENDS_ON_RUN,
               .is_narrow = made->local.is_narrow, .size = 1, .at = at,
               .range = range, .local = &made->local);
}

const Expr *bind_local(Checker *c, const Expr *expr, const char *name)
{
    bool is_cheap = expr->depends & DEPENDS_ON_RUN
                        ? expr->kind == EXPR_LOCAL
                        : expr->size <= LARGEST_REPEATED || !c->now.is_body;

    if (is_cheap ||
        (c->now.forbids_statements && !(expr->depends & DEPENDS_ON_EFFECT))) {
        return expr;
    }
    const Expr *use = define_local(c, expr->at, name, expr->range, expr);
    EMIT(c, STMT_LET, expr->at, .local = use->local, .value = expr);
    return range_is_constant(use->range)
               ? term_constant(c, use->at, use->range.lo)
               : use;
}

const Expr *bind_before(Checker *c, const Expr *expr, const Ast *later)
{
    return later && later->has_call && expr->depends & DEPENDS_ON_WRITES
               ? bind_local(c, expr, "earlier")
               : expr;
}
