/* Adds statements, storages, operands and locals to the form being built. */
#include "lang/check/checker.h"

enum {
    MAX_STORAGES = 16384,
    /* In nodes. A larger translation-time value gets a local of its own. */
    LARGEST_REPEATED = 32,
};

void begin_draft(Checker *c, Draft *draft, Form *form)
{
    GPtrArray *cells = draft->cells ? draft->cells : arena_list(c->arena);
    GPtrArray *writes =
        draft->cells ? draft->shared_writes : arena_list(c->arena);

    g_ptr_array_set_size(cells, 0);
    g_ptr_array_set_size(writes, 0);
    *draft = (Draft){ form, .cells = cells, .shared_writes = writes };
    form->operands = (const Operand *const *)draft->operands;
    c->now.draft = draft;
    c->now.block = ARENA_NEW(c->arena, Block, 1);
}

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

    require_fixed(c, stmt.at, stmt.place ? stmt.place->type : NULL);
    require_fixed(c, stmt.at, stmt.source ? stmt.source->type : NULL);
    emit_block(c, (Block){ kept, kept });
    if (stmt.source) {
        cell_of(stmt.source)->read_at = c->clock;
    }
    if (stmt.mask) {
        cell_of(stmt.mask)->read_at = c->clock;
    }
}

/*
 * A fault must leave registers and flags as they were. A trap comes once the
 * body has ended, and is found by a trial run that writes nothing.
 */
static void note_order(Checker *c, Location at, unsigned earlier,
                       unsigned later)
{
    if (earlier & DEED_WRITE_FILE && later & DEED_FAULT) {
        fail(c, at,
             "an instruction may not fault after it writes a file that is "
             "indexed at run time");
    }
    if ((earlier | later) & DEED_WRITE_FILE && (earlier | later) & DEED_TRAP) {
        fail(c, at,
             "floating point that can trap may not go with a write to a file "
             "that is indexed at run time; index it by fields and modes");
    }
    if (earlier & DEED_STORE && later & DEED_TRAP) {
        fail(c, at,
             "floating point that can trap may not follow a store; compute "
             "into variables first, and then store those");
    }
    if (earlier & DEED_SCALABLE_FLOAT && later & DEED_FAULT) {
        fail(c, at,
             "an instruction may not fault during or after a scalable loop "
             "that has floating point");
    }
    if (earlier & DEED_FLOAT && later & DEED_FAULT) {
        c->now.draft->form->effects |= EFFECT_FAULT_AFTER_FLOAT;
    }
}

/* In a loop, each of two deeds comes after the other. */
void add_deeds(Checker *c, Location at, unsigned deeds)
{
    Draft *draft = c->now.draft;

    note_order(c, at, draft->deeds, deeds);
    draft->deeds |= deeds;
    if (c->now.repeats) {
        draft->loop_deeds |= deeds;
        note_order(c, at, draft->loop_deeds, draft->loop_deeds);
    }
}

void add_effect(Checker *c, Location at, Effect effect)
{
    require_draft(c, at)->form->effects |= effect;
    if (effect & (EFFECT_LOAD | EFFECT_STORE | EFFECT_RAISE)) {
        add_deeds(c, at, DEED_FAULT | (effect & EFFECT_STORE ? DEED_STORE : 0));
    }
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

Value fresh_variable(Checker *c, Location at, const char *name,
                     const Type *type)
{
    const Storage storage = { STORAGE_VARIABLE, name, .type = type };

    return whole_place(c, at, new_cell(c, at, storage));
}

Value new_temporary(Checker *c, Location at, const char *name, const Type *type)
{
    Value variable = fresh_variable(c, at, name, type);

    cell_of(variable.place)->is_fixed = true;
    variable.is_writable = false;
    return variable;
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

    Operand *kept = new_operand(c, at, operand);

    if (kept->type->length) {
        scale_operand(c, at, kept, among.group);
    }
    Cell *cell = new_cell(c, at,
                          (Storage){ .kind = STORAGE_OPERAND,
                                     .name = operand.name,
                                     .type = kept->type,
                                     .operand = kept,
                                     .file = operand.file });

    cell->is_fixed = operand.direction == DIRECTION_IN && !operand.is_implicit;
    if (!operand.number) {
        cell->index = term_field(c, at, kept);
    }
    if (!operand.number && among.file->bank) {
        kept->number = banked_number(c, among.file, cell->index);
    }
    return cell;
}

void finish_draft(Checker *c)
{
    const Draft *draft = c->now.draft;
    Form *form = draft->form;

    finish_sharing(c);
    finish_environments(c);
    finish_scalable(c);
    form->body = c->now.block->first;
    form->operands = arena_copy(c->arena, (const void *)draft->operands,
                                form->operand_count * sizeof(void *));
    form->storage_count = draft->cells->len;
    form->storages = arena_copy(c->arena, (const void *)draft->cells->pdata,
                                draft->cells->len * sizeof(void *));
    FOR_STORAGES (storage, form) {
        if (storage->kind == STORAGE_FILE && !draft->is_routine) {
            ((RegisterFile *)storage->file)->is_indexed = true;
        }
    }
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
