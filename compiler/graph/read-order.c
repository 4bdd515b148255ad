/* Putting blocks in order, and seeing which run once, which loop. */
#include "compiler/graph/reader.h"

static bool is_dead_end(LLVMBasicBlockRef block)
{
    return LLVMIsAUnreachableInst(LLVMGetFirstInstruction(block));
}

/*
 * An edge that is never taken, such as the default of an exhaustive choice, may
 * as well go where the last other one does.
 */
SourceBlock *successor(const Reader *r, LLVMValueRef end, unsigned index)
{
    LLVMBasicBlockRef block = LLVMGetSuccessor(end, index);

    for (unsigned i = LLVMGetNumSuccessors(end); is_dead_end(block) && i--;) {
        block = LLVMGetSuccessor(end, i);
    }
    return g_hash_table_lookup(r->blocks, block);
}

static bool is_number(LLVMValueRef value, uint64_t *number)
{
    if (!is_small(value)) {
        return false;
    }
    *number = LLVMConstIntGetZExtValue(value);
    return true;
}

/* How far an address moves when `counter` grows by one, or -1 if unclear. */
static int64_t stride(const Reader *r, LLVMValueRef value, LLVMValueRef counter)
{
    uint64_t factor;

    if (value == counter) {
        return 1;
    }
    if (!LLVMIsAInstruction(value) ||
        LLVMGetInstructionParent(value) != LLVMGetInstructionParent(counter)) {
        return 0;
    }
    if (LLVMIsAGetElementPtrInst(value) && LLVMGetNumOperands(value) == 2) {
        int64_t base = stride(r, LLVMGetOperand(value, 0), counter);
        int64_t index = stride(r, LLVMGetOperand(value, 1), counter);

        factor =
            LLVMABISizeOfType(r->layout, LLVMGetGEPSourceElementType(value));
        return base < 0 || index < 0 ? -1 : base + index * (int64_t)factor;
    }
    if (LLVMGetInstructionOpcode(value) == LLVMShl &&
        LLVMGetOperand(value, 0) == counter &&
        is_number(LLVMGetOperand(value, 1), &factor)) {
        return INT64_C(1) << factor;
    }
    return -1;
}

static bool is_lanewise(const Reader *r, LLVMValueRef instruction,
                        LLVMValueRef counter, uint64_t step)
{
    const bool is_store = LLVMIsAStoreInst(instruction);
    LLVMValueRef vector = instruction;

    if (LLVMIsAGetElementPtrInst(instruction) ||
        stride(r, instruction, counter) > 0) {
        return true;
    }
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVoidTypeKind) {
        vector = LLVMGetOperand(instruction, 0);
    }
    if (vector_size(vector) != step || LLVMIsAPHINode(instruction) ||
        LLVMIsAShuffleVectorInst(instruction) ||
        LLVMIsAInsertElementInst(instruction)) {
        return false;
    }
    return !(is_store || LLVMIsALoadInst(instruction)) ||
           stride(r, LLVMGetOperand(instruction, is_store), counter) * 8 ==
               type_bits(vector);
}

/* How often a loop that the vectorizer made of one lane loop runs, or 1. */
static unsigned widening(const Reader *r, LLVMBasicBlockRef block)
{
    LLVMValueRef counter = LLVMGetFirstInstruction(block);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    LLVMValueRef test;
    LLVMValueRef next;
    uint64_t step;
    uint64_t end;
    uint64_t start;

    if (!LLVMIsAPHINode(counter) || LLVMCountIncoming(counter) != 2 ||
        !LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
        LLVMGetSuccessor(branch, 1) != block ||
        !LLVMIsAICmpInst(LLVMGetCondition(branch))) {
        return 1;
    }
    const unsigned back = LLVMGetIncomingBlock(counter, 1) == block;

    test = LLVMGetCondition(branch);
    next = LLVMGetIncomingValue(counter, back);
    if (LLVMGetICmpPredicate(test) != LLVMIntEQ ||
        LLVMGetOperand(test, 0) != next || !is_op(next, LLVMAdd) ||
        LLVMGetOperand(next, 0) != counter ||
        !is_number(LLVMGetOperand(next, 1), &step) ||
        !is_number(LLVMGetOperand(test, 1), &end) ||
        !is_number(LLVMGetIncomingValue(counter, !back), &start) || start ||
        step < 2 || end % step) {
        return 1;
    }
    for (LLVMValueRef i = LLVMGetNextInstruction(counter); i != branch;
         i = LLVMGetNextInstruction(i)) {
        if (i != next && i != test && !is_lanewise(r, i, counter, step)) {
            return 1;
        }
    }
    return (unsigned)(end / step);
}

static bool is_from_c(const Reader *r)
{
    return LLVMGetStringAttributeAtIndex(
        r->function, LLVMAttributeFunctionIndex, ATTRIBUTE_FROM_C,
        sizeof(ATTRIBUTE_FROM_C) - 1);
}

static gint by_index_descending(gconstpointer a, gconstpointer b)
{
    return (int)(*(const SourceBlock *const *)b)->index -
           (int)(*(const SourceBlock *const *)a)->index;
}

/* Later successors first, which keeps LLVM's layout where that is valid. */
static void visit(Reader *r, SourceBlock *source)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(source->block);
    g_autoptr(GPtrArray) successors = g_ptr_array_new();

    source->widening = is_from_c(r) ? 1 : widening(r, source->block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
        g_ptr_array_add(successors, successor(r, end, i));
    }
    g_ptr_array_sort(successors, by_index_descending);
    FOR_LIST (SourceBlock, next, successors) {
        if (!next->widening) {
            visit(r, next);
        }
    }
    g_ptr_array_insert(r->order, 0, source);
}

/* Notes what an edge says of the blocks that it skips or repeats. */
static void note_edge(const Reader *r, const SourceBlock *from,
                      const SourceBlock *to, bool *starts_run)
{
    const bool is_loop = to->index <= from->index;

    if (to->index == from->index + 1 || (from == to && from->widening > 1)) {
        return;
    }
    starts_run[to->index] = starts_run[from->index + 1] = true;
    for (unsigned i = is_loop ? to->index : from->index + 1;
         i < (is_loop ? from->index + 1 : to->index); i++) {
        SourceBlock *spanned = r->order->pdata[i];

        spanned->runs_once = false;
        spanned->is_in_loop |= is_loop;
    }
}

void order_blocks(Reader *r)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(r->function);
    bool *starts_run =
        ARENA_NEW(r->graph->arena, bool, LLVMCountBasicBlocks(r->function) + 1);
    unsigned count = 0, run = 0;

    FOR_BLOCKS (block, r->function) {
        g_hash_table_insert(r->blocks, block,
                            ARENA_MAKE(r->graph->arena, SourceBlock, block,
                                       count++, .runs_once = true));
    }
    /* The exit goes last, even if a loop is left from its middle. */
    FOR_BLOCKS (block, r->function) {
        if (block != entry &&
            LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
            visit(r, g_hash_table_lookup(r->blocks, block));
        }
    }
    visit(r, g_hash_table_lookup(r->blocks, entry));
    for (unsigned i = 0; i < r->order->len; i++) {
        ((SourceBlock *)r->order->pdata[i])->index = i;
    }
    FOR_LIST (const SourceBlock, source, r->order) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(source->block);

        if (!LLVMIsAReturnInst(end) != (source->index + 1 < r->order->len)) {
            refuse(r, end, "control flow without one last exit");
        }
        for (unsigned k = 0; k < LLVMGetNumSuccessors(end); k++) {
            note_edge(r, source, successor(r, end, k), starts_run);
        }
    }
    FOR_LIST (SourceBlock, source, r->order) {
        run += starts_run[source->index];
        source->run = run;
    }
}
