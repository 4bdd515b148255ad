/* What a wrapper reads and writes: fields of `env` become operands. */
#include "compiler/helpers/helpers.h"

#include "compiler/graph/read.h"
#include "compiler/llvm/interface.h"

#include <inttypes.h>
#include <llvm-c/Target.h>

typedef struct Scan {
    const Translation *t;
    Wrapper *wrapper;
    LLVMTargetDataRef layout;
    LLVMValueRef copies[MAX_OPERANDS]; /* of fields */
    GPtrArray *state_stores;
} Scan;

typedef struct Pointer {
    LLVMValueRef root;
    int64_t offset;
    bool is_constant;
} Pointer;

static Pointer follow(const Scan *scan, LLVMValueRef value)
{
    Pointer pointer = { value, 0, true };

    for (; is_offset(pointer.root);
         pointer.root = LLVMGetOperand(pointer.root, 0)) {
        LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer.root);

        for (int i = 1; i < LLVMGetNumOperands(pointer.root); i++) {
            LLVMValueRef index = LLVMGetOperand(pointer.root, (unsigned)i);
            const OffsetStep step =
                offset_step(scan->layout, &type, pointer.root, (unsigned)i);

            pointer.offset += step.fixed;
            if (LLVMIsAConstantInt(index)) {
                pointer.offset += LLVMConstIntGetSExtValue(index) * step.scale;
            } else {
                pointer.is_constant = false;
            }
        }
    }
    return pointer;
}

/* The operand for these bytes of `env`, or -1 after a refusal. */
static int field_at(Scan *scan, LLVMValueRef access, int64_t offset,
                    unsigned bytes)
{
    Wrapper *wrapper = scan->wrapper;

    for (unsigned i = 0; i < wrapper->operand_count; i++) {
        const TinselHelperOperand *old = &wrapper->operands[i];

        if (old->kind != TINSEL_HELPER_FIELD || offset + bytes <= old->value ||
            old->value + old->bytes <= offset) {
            continue;
        }
        if (old->value == offset && old->bytes == bytes) {
            return (int)i;
        }
        wrapper_refuse(scan->t, wrapper, access,
                       "it accesses one field of env in two sizes");
        return -1;
    }
    const int operand = wrapper_add_operand(
        wrapper, arena_printf(scan->t->arena, "env%+" PRId64, offset),
        (TinselHelperOperand){ TINSEL_HELPER_FIELD, DIRECTION_IN,
                               (uint16_t)bytes, 0, (int32_t)offset });

    if (operand < 0) {
        wrapper_refuse(scan->t, wrapper, access,
                       "it needs more than %d arguments and fields of env",
                       MAX_OPERANDS);
    }
    return operand;
}

static void rewrite_field(Scan *scan, LLVMValueRef access, Pointer pointer,
                          unsigned bytes)
{
    const Translation *t = scan->t;
    LLVMValueRef function = scan->wrapper->function;
    const bool is_store = LLVMIsAStoreInst(access);

    if (!pointer.is_constant || pointer.offset != (int32_t)pointer.offset) {
        wrapper_refuse(t, scan->wrapper, access,
                       "it indexes env by a value that is no immediate");
        return;
    }
    if (bytes > 8 || bytes & (bytes - 1)) {
        wrapper_refuse(t, scan->wrapper, access,
                       "it accesses %u bytes of env at once", bytes);
        return;
    }
    const int operand = field_at(scan, access, pointer.offset, bytes);

    if (operand < 0) {
        return;
    }
    if (!scan->copies[operand]) {
        LLVMTypeRef type = LLVMIntTypeInContext(t->context, bytes * 8);

        scan->copies[operand] = new_local(t, function, type);
        LLVMBuildStore(t->builder,
                       LLVMBuildLoad2(t->builder, type,
                                      LLVMGetParam(function, (unsigned)operand),
                                      ""),
                       scan->copies[operand]);
    }
    scan->wrapper->operands[operand].direction |= is_store ? DIRECTION_OUT : 0;
    LLVMSetOperand(access, is_store, scan->copies[operand]);
}

static void note_operand(Scan *scan, LLVMValueRef access, Pointer pointer,
                         unsigned bytes)
{
    Wrapper *wrapper = scan->wrapper;
    unsigned index = 0;

    while (LLVMGetParam(wrapper->function, index) != pointer.root) {
        index++;
    }
    TinselHelperOperand *operand = &wrapper->operands[index];

    if (operand->kind == TINSEL_HELPER_VECTOR) {
        operand->direction |=
            LLVMIsAStoreInst(access) ? DIRECTION_INOUT : DIRECTION_IN;
    }
    if (pointer.is_constant &&
        (pointer.offset < 0 || pointer.offset + bytes > operand->bytes)) {
        wrapper_refuse(scan->t, wrapper, access,
                       "it reaches outside the %u bytes of '%s'",
                       operand->bytes, wrapper->operand_names[index]);
    }
}

static void scan_access(Scan *scan, LLVMValueRef access)
{
    const bool is_store = LLVMIsAStoreInst(access);
    const Pointer pointer = follow(scan, LLVMGetOperand(access, is_store));
    LLVMTypeRef type =
        LLVMTypeOf(is_store ? LLVMGetOperand(access, 0) : access);
    const unsigned bytes = (unsigned)LLVMStoreSizeOfType(scan->layout, type);
    LLVMValueRef root = pointer.root;
    Wrapper *wrapper = scan->wrapper;

    if (LLVMGetVolatile(access) ||
        LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic) {
        wrapper_refuse(scan->t, wrapper, access,
                       "it has a volatile or atomic access");
    } else if (root == LLVMGetParam(wrapper->function, ENV_PARAMETER)) {
        rewrite_field(scan, access, pointer, bytes);
    } else if (LLVMIsAArgument(root)) {
        note_operand(scan, access, pointer, bytes);
    } else if (LLVMIsAGlobalVariable(root) &&
               (!LLVMIsGlobalConstant(root) || LLVMIsDeclaration(root))) {
        wrapper_refuse(scan->t, wrapper, access, "it uses %s, which %s",
                       name_of(root),
                       LLVMIsGlobalConstant(root) ? "no input file defines"
                                                  : "is not constant");
    } else if (!LLVMIsAGlobalVariable(root) && !LLVMIsAAllocaInst(root)) {
        wrapper_refuse(scan->t, wrapper, access,
                       "it follows a pointer that is chosen at run time");
    }
    if (is_store && LLVMIsAArgument(root)) {
        g_ptr_array_add(scan->state_stores, access);
    }
}

/* Whether a guest access may run at or after `instruction`. */
static bool reaches_fault(LLVMValueRef instruction, GHashTable *seen)
{
    LLVMValueRef end =
        LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(instruction));

    for (; instruction != end;
         instruction = LLVMGetNextInstruction(instruction)) {
        if (is_call_to(instruction, CALL_LOAD) ||
            is_call_to(instruction, CALL_STORE)) {
            return true;
        }
    }
    for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(end, i);

        if (g_hash_table_add(seen, next) &&
            reaches_fault(LLVMGetFirstInstruction(next), seen)) {
            return true;
        }
    }
    return false;
}

static void write_fields_back(const Scan *scan, LLVMValueRef exit)
{
    LLVMBuilderRef builder = scan->t->builder;

    LLVMPositionBuilderBefore(builder, exit);
    for (unsigned i = 0; i < MAX_OPERANDS; i++) {
        LLVMValueRef copy = scan->copies[i];

        if (copy && scan->wrapper->operands[i].direction & DIRECTION_OUT) {
            LLVMBuildStore(
                builder,
                LLVMBuildLoad2(builder, LLVMGetAllocatedType(copy), copy, ""),
                LLVMGetParam(scan->wrapper->function, i));
        }
    }
}

void rewrite_state(const Translation *t, Wrapper *wrapper)
{
    g_autoptr(GPtrArray) instructions = instructions_of(wrapper->function);
    g_autoptr(GPtrArray) stores = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Scan scan = { t, wrapper,
                  LLVMGetModuleDataLayout(
                      LLVMGetGlobalParent(wrapper->function)),
                  .state_stores = stores };

    for (unsigned i = 0; i < instructions->len && !wrapper->refusal; i++) {
        LLVMValueRef instruction = instructions->pdata[i];

        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
            scan_access(&scan, instruction);
        }
    }
    /* An emitter writes its results last, so a fault would lose this store. */
    for (unsigned i = 0; i < stores->len && wrapper->mmu_index >= 0; i++) {
        if (reaches_fault(stores->pdata[i], seen)) {
            wrapper_refuse(t, wrapper, stores->pdata[i],
                           "it changes the CPU state before an access that "
                           "may fault");
        }
    }
    for (unsigned i = 0; i < instructions->len; i++) {
        if (LLVMIsAReturnInst(instructions->pdata[i])) {
            write_fields_back(&scan, instructions->pdata[i]);
        }
    }
}
