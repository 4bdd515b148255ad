/*
 * Scalable results are written in place, where the language says that they are
 * private copies. This finds what such a write could spoil, so that the runtime
 * makes a copy only if registers really overlap.
 */
#include "compiler/strips/splitter.h"

/* What some statements, and all that can follow them, do. */
typedef struct Future {
    OperandSet reads;
    bool may_fault; /* and leave the registers as they were */
    /* A caught fault has the runtime start the instruction again. */
    bool may_restart;
} Future;

typedef struct Need {
    OperandSet later; /* read after the statement */
    bool may_fault;
    OperandSet again; /* read once more after a restart */
} Need;

typedef struct Order {
    Arena *arena;
    GHashTable *needed;
    OperandSet all_reads;
} Order;

static void note_read(const Place *place, bool is_written, void *future)
{
    if (!is_written && is_scalable(place->storage)) {
        ((Future *)future)->reads |=
            OPERAND_BIT(place->storage->operand->index);
    }
}

static bool note_fault(const Stmt *stmt, void *future)
{
    ((Future *)future)->may_fault |=
        stmt->kind == STMT_LOAD || stmt->kind == STMT_STORE ||
        stmt->kind == STMT_ATOMIC || stmt->kind == STMT_RAISE ||
        stmt->kind == STMT_CHECK;
    return true;
}

static Future joined(Future a, Future b)
{
    return (Future){ a.reads | b.reads, a.may_fault || b.may_fault,
                     a.may_restart || b.may_restart };
}

static Future future_of_one(Stmt stmt)
{
    Future own = { 0, false, false };

    stmt.next = NULL;
    visit_block(&(Visitor){ note_fault, NULL, &own, note_read }, &stmt);
    if (stmt.kind == STMT_SCALABLE_FOR && stmt.place) {
        own = (Future){ own.reads, false, own.may_fault };
    }
    return own;
}

static Future note_block(const Order *order, const Stmt *stmt, Future after)
{
    if (!stmt) {
        return after;
    }
    after = note_block(order, stmt->next, after);
    if (stmt->kind == STMT_IF) {
        return joined(
            joined(note_block(order, stmt->body, after),
                   note_block(order, stmt->otherwise, after)),
            future_of_one((Stmt){ STMT_EVALUATE, .value = stmt->value }));
    }
    const Future all = joined(future_of_one(*stmt), after);

    if (stmt->kind == STMT_SCALABLE_FOR ||
        (stmt->place && is_scalable(stmt->place->storage))) {
        g_hash_table_insert(order->needed, (void *)stmt,
                            ARENA_MAKE(order->arena, Need, after.reads,
                                       all.may_fault,
                                       all.may_restart ? order->all_reads : 0));
    }
    return all;
}

void note_order(Arena *arena, const Form *form, GHashTable *needed)
{
    Future whole = { 0, false, false };

    visit_block(&(Visitor){ .place = note_read, .data = &whole }, form->body);
    note_block(&(Order){ arena, needed, whole.reads }, form->body,
               (Future){ 0, false, false });
}

/* A statement inside a loop or an expression is not noted, and needs all. */
OperandSet needed_after(const Strips *strips, const Stmt *stmt,
                        const Operand *result)
{
    const Need *need = g_hash_table_lookup(strips->needed, stmt);

    if (!need || need->may_fault) {
        return ~(OperandSet)0;
    }
    return (need->later & ~OPERAND_BIT(result->index)) | need->again;
}
