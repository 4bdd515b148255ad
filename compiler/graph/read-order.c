/* Putting blocks in order, and seeing which run once, which loop. */
#include "compiler/graph/reader.h"

#include <llvm-c/Target.h>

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
    if (!LLVMIsAConstantInt(value) || type_bits(value) > 64) {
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

        factor = LLVMABISizeOfType(
            LLVMGetModuleDataLayout(LLVMGetGlobalParent(r->function)),
            LLVMGetGEPSourceElementType(value));
        return base < 0 || index < 0 ? -1 : base + index * (int64_t)factor;
    }
    if (LLVMGetInstructionOpcode(value) == LLVMShl &&
        LLVMGetOperand(value, 0) == counter &&
        is_number(LLVMGetOperand(value, 1), &factor)) {
        return INT64_C(1) << factor;
    }
    return -1;
}

static bool has_lanes(LLVMValueRef value, uint64_t lanes)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind &&
           LLVMGetVectorSize(LLVMTypeOf(value)) == lanes;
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
    if (!has_lanes(vector, step) || LLVMIsAPHINode(instruction) ||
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
        LLVMGetOperand(test, 0) != next || !LLVMIsAInstruction(next) ||
        LLVMGetInstructionOpcode(next) != LLVMAdd ||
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
    for (unsigned i = 0; i < successors->len; i++) {
        if (!((const SourceBlock *)successors->pdata[i])->widening) {
            visit(r, successors->pdata[i]);
        }
    }
    g_ptr_array_insert(r->order, 0, source);
}

static void mark_spanned(const Reader *r, const SourceBlock *from,
                         const SourceBlock *to)
{
    const bool is_loop = to->index <= from->index;

    if (from == to && from->widening > 1) {
        return;
    }
    for (unsigned i = is_loop ? to->index : from->index + 1;
         i < (is_loop ? from->index + 1 : to->index); i++) {
        SourceBlock *spanned = r->order->pdata[i];

        spanned->runs_once = false;
        spanned->is_in_loop |= is_loop;
    }
}

static void find_runs(const Reader *r)
{
    g_autofree bool *starts_run = g_new0(bool, r->order->len + 1);

    for (unsigned i = 0; i < r->order->len; i++) {
        const SourceBlock *source = r->order->pdata[i];
        LLVMValueRef end = LLVMGetBasicBlockTerminator(source->block);

        for (unsigned k = 0; k < LLVMGetNumSuccessors(end); k++) {
            const unsigned to = successor(r, end, k)->index;

            if (to != i + 1 && (to != i || source->widening == 1)) {
                starts_run[to] = starts_run[i + 1] = true;
            }
        }
    }
    for (unsigned i = 0, run = 0; i < r->order->len; i++) {
        run += starts_run[i];
        ((SourceBlock *)r->order->pdata[i])->run = run;
    }
}

void order_blocks(Reader *r)
{
    unsigned count = 0;

    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(r->function); block;
         block = LLVMGetNextBasicBlock(block)) {
        SourceBlock source = { block, count++, .runs_once = true };

        g_hash_table_insert(
            r->blocks, block,
            arena_copy(r->graph->arena, &source, sizeof(source)));
    }
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(r->function);

    /* The exit goes last, even if a loop is left from its middle. */
    for (LLVMBasicBlockRef block = LLVMGetNextBasicBlock(entry); block;
         block = LLVMGetNextBasicBlock(block)) {
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
            visit(r, g_hash_table_lookup(r->blocks, block));
        }
    }
    visit(r, g_hash_table_lookup(r->blocks, entry));
    for (unsigned i = 0; i < r->order->len; i++) {
        ((SourceBlock *)r->order->pdata[i])->index = i;
    }
    for (unsigned i = 0; i < r->order->len; i++) {
        const SourceBlock *source = r->order->pdata[i];
        LLVMValueRef end = LLVMGetBasicBlockTerminator(source->block);

        if (!LLVMIsAReturnInst(end) != (i + 1 < r->order->len)) {
            refuse(r, end, "control flow without one last exit");
        }
        for (unsigned k = 0; k < LLVMGetNumSuccessors(end); k++) {
            mark_spanned(r, source, successor(r, end, k));
        }
    }
    find_runs(r);
}
