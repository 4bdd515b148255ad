/*
 * Which bytes of its operands a wrapper stores on every path. Another thread
 * may own the others, so not even their old values may be put back.
 */
#include "compiler/helpers/helpers.h"

#include "lib/abi/emitter-limits.h"

/* A bit for each byte of each operand. */
static Int bytes_in(Arena *arena, unsigned operand, unsigned first,
                    unsigned count)
{
    return op_evaluate(
        arena, OP_SHL, range_of_type(arena, count, false).hi,
        int_of(arena, (int64_t)operand * TINSEL_MAX_OPERAND_BYTES + first));
}

static Int stored_by(const Stores *stores, GHashTable *table,
                     LLVMBasicBlockRef block, int otherwise)
{
    Int known = g_hash_table_lookup(table, block);

    return known ? known : int_of(stores->arena, otherwise);
}

void stores_add(const Stores *stores, LLVMValueRef store, unsigned operand,
                unsigned first, unsigned count)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(store);

    g_hash_table_insert(
        stores->blocks, block,
        (gpointer)op_evaluate(stores->arena, OP_OR,
                              stored_by(stores, stores->blocks, block, 0),
                              bytes_in(stores->arena, operand, first, count)));
}

/*
 * What every path from the block's start stores. A block that has not been seen
 * yet, or that never returns, counts as storing everything.
 */
static Int stored_from(const Stores *stores, GHashTable *ahead,
                       LLVMBasicBlockRef block)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    Int later = int_of(stores->arena, LLVMIsAReturnInst(end) ? 0 : -1);

    for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
        later =
            op_evaluate(stores->arena, OP_AND, later,
                        stored_by(stores, ahead, LLVMGetSuccessor(end, i), -1));
    }
    return op_evaluate(stores->arena, OP_OR, later,
                       stored_by(stores, stores->blocks, block, 0));
}

unsigned stores_find_whole(const Stores *stores, const Wrapper *wrapper)
{
    g_autoptr(GHashTable) ahead = g_hash_table_new(NULL, NULL);
    unsigned whole = 0;

    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(wrapper->function);
             block; block = LLVMGetPreviousBasicBlock(block)) {
            Int now = stored_from(stores, ahead, block);

            has_changed |=
                mpz_cmp(now, stored_by(stores, ahead, block, -1)) != 0;
            g_hash_table_insert(ahead, block, (gpointer)now);
        }
    }
    Int always =
        g_hash_table_lookup(ahead, LLVMGetEntryBasicBlock(wrapper->function));

    for (unsigned i = 0; i < wrapper->operand_count; i++) {
        const mp_bitcnt_t first = (mp_bitcnt_t)i * TINSEL_MAX_OPERAND_BYTES;

        if (mpz_scan0(always, first) >= first + wrapper->operands[i].bytes) {
            whole |= 1U << i;
        }
    }
    return whole;
}
