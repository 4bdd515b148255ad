/*
 * Rewrites a wrapper's accesses to the CPU state. Fields and vectors become
 * operands, which are private copies, unless the wrapper is in order. Then each
 * access stays where C has it. Either way, nothing is stored where C stores
 * nothing.
 */
#include "compiler/helpers/helpers.h"

#include <inttypes.h>

typedef struct Scan {
    const Translation *t;
    Wrapper *wrapper;
    Stores stores;
    GArray *vector_accesses; /* of Access, while vectors may be private */
    LLVMValueRef copies[TINSEL_MAX_HELPER_OPERANDS]; /* of fields */
} Scan;

typedef struct Access {
    LLVMValueRef instruction;
    bool is_store;
    Pointer pointer;
    LLVMTypeRef type;
    unsigned bytes;
} Access;

/* The operand for these bytes of `env`, or -1. */
static int field_at(const Scan *scan, int64_t offset, unsigned bytes)
{
    Wrapper *wrapper = scan->wrapper;

    if (offset != (int32_t)offset || bytes > 8 || bytes & (bytes - 1)) {
        return -1;
    }
    for (unsigned i = 0; i < wrapper->operand_count; i++) {
        const TinselHelperOperand *old = &wrapper->operands[i];

        if (old->kind == TINSEL_HELPER_FIELD && old->value < offset + bytes &&
            offset < old->value + old->bytes) {
            return old->value == offset && old->bytes == bytes ? (int)i : -1;
        }
    }
    return wrapper_add_operand(
        wrapper, arena_printf(scan->t->arena, "env%+" PRId64, offset),
        (TinselHelperOperand){ TINSEL_HELPER_FIELD, DIRECTION_IN,
                               (uint16_t)bytes, 0, (int32_t)offset });
}

static void copy_field(Scan *scan, const Access *access)
{
    const Translation *t = scan->t;
    LLVMValueRef function = scan->wrapper->function;
    LLVMValueRef offset = access->pointer.offset;
    const int operand =
        is_small(offset)
            ? field_at(scan, LLVMConstIntGetSExtValue(offset), access->bytes)
            : -1;

    if (operand < 0) {
        wrapper_refuse(t, scan->wrapper, access->instruction,
                       "it cannot have a copy of this part of env");
        return;
    }
    if (!scan->copies[operand]) {
        LLVMTypeRef type = LLVMIntTypeInContext(t->context, access->bytes * 8);

        scan->copies[operand] = new_local(t, function, type);
        LLVMBuildStore(t->builder,
                       LLVMBuildLoad2(t->builder, type,
                                      LLVMGetParam(function, (unsigned)operand),
                                      ""),
                       scan->copies[operand]);
    }
    if (access->is_store) {
        scan->wrapper->operands[operand].direction |= DIRECTION_OUT;
        stores_add(&scan->stores, access->instruction, (unsigned)operand, 0,
                   access->bytes);
    }
    LLVMSetOperand(access->instruction, access->is_store,
                   scan->copies[operand]);
}

/* Moves `size` bytes, from `at` on, between the CPU state and `copy`. */
static void move_piece(const Translation *t, const Access *access,
                       unsigned base, LLVMValueRef copy, unsigned at,
                       unsigned size)
{
    LLVMBuilderRef builder = t->builder;
    LLVMTypeRef type = LLVMIntTypeInContext(t->context, size * 8);
    LLVMValueRef skip = integer_of(t, 64, at);
    LLVMValueRef piece = LLVMBuildGEP2(
        builder, LLVMInt8TypeInContext(t->context), copy, &skip, 1, "");
    LLVMValueRef offset =
        LLVMBuildAdd(builder, access->pointer.offset, skip, "");
    const HelperStep step = { TINSEL_HELPER_ACCESS, size, base };

    if (access->is_store) {
        build_put(t, step, offset, LLVMBuildLoad2(builder, type, piece, ""));
    } else {
        LLVMBuildStore(builder, build_get(t, step, offset, type), piece);
    }
}

static void access_in_order(const Scan *scan, const Access *access,
                            unsigned base)
{
    const Translation *t = scan->t;
    LLVMValueRef copy = new_local(t, scan->wrapper->function, access->type);
    LLVMValueRef instruction = access->instruction;

    LLVMSetOperand(instruction, access->is_store, copy);
    LLVMPositionBuilderBefore(
        t->builder,
        access->is_store ? LLVMGetNextInstruction(instruction) : instruction);
    for (unsigned at = 0, size; at < access->bytes; at += size) {
        size = 1U << (g_bit_storage(MIN(access->bytes - at, 8)) - 1);
        move_piece(t, access, base, copy, at, size);
    }
}

static void access_operand(const Scan *scan, const Access *access,
                           unsigned index)
{
    Wrapper *wrapper = scan->wrapper;
    TinselHelperOperand *operand = &wrapper->operands[index];
    LLVMValueRef offset = access->pointer.offset;

    if (is_small(offset) &&
        (access->bytes > operand->bytes ||
         LLVMConstIntGetZExtValue(offset) > operand->bytes - access->bytes)) {
        wrapper_refuse(scan->t, wrapper, access->instruction,
                       "it reaches outside the %u bytes of '%s'",
                       operand->bytes, wrapper->operand_names[index]);
    } else if (operand->kind == TINSEL_HELPER_VECTOR && wrapper->is_in_order) {
        access_in_order(scan, access, index);
    } else if (operand->kind == TINSEL_HELPER_VECTOR) {
        operand->direction |= access->is_store ? DIRECTION_INOUT : DIRECTION_IN;
        g_array_append_vals(scan->vector_accesses, access, 1);
        if (access->is_store && is_small(offset)) {
            stores_add(&scan->stores, access->instruction, index,
                       (unsigned)LLVMConstIntGetZExtValue(offset),
                       access->bytes);
        }
    }
}

static void rewrite_access(Scan *scan, LLVMValueRef instruction)
{
    const Translation *t = scan->t;
    const bool is_store = LLVMIsAStoreInst(instruction);
    LLVMValueRef data = is_store ? LLVMGetOperand(instruction, 0) : instruction;
    const Access access = {
        instruction,
        is_store,
        pointer_follow(t, LLVMGetOperand(instruction, is_store), instruction),
        LLVMTypeOf(data),
        (unsigned)LLVMStoreSizeOfType(t->layout, LLVMTypeOf(data)),
    };
    LLVMValueRef root = access.pointer.root;
    Wrapper *wrapper = scan->wrapper;
    const int parameter = wrapper_parameter(wrapper, root);

    if (parameter == ENV_PARAMETER && wrapper->is_in_order) {
        access_in_order(scan, &access, TINSEL_HELPER_BASE_ENV);
    } else if (parameter == ENV_PARAMETER) {
        copy_field(scan, &access);
    } else if (parameter >= 0) {
        access_operand(scan, &access, (unsigned)parameter);
    } else if (LLVMIsAGlobalVariable(root) && !is_known_table(root)) {
        wrapper_refuse(t, wrapper, instruction, "it uses %s, which %s",
                       name_of(root),
                       LLVMIsGlobalConstant(root) ? "no input file defines"
                                                  : "is not constant");
    } else if (!LLVMIsAGlobalVariable(root) && !LLVMIsAAllocaInst(root)) {
        wrapper_refuse(t, wrapper, instruction,
                       "it follows a pointer of unknown origin");
    }
}

/* How far into a vector C may reach, in whole words. */
static unsigned bytes_reached(const Scan *scan, unsigned index)
{
    uint64_t end = OPERAND_ALIGNMENT;

    FOR_ARRAY (const Access, access, scan->vector_accesses) {
        LLVMValueRef offset = access->pointer.offset;

        if (wrapper_parameter(scan->wrapper, access->pointer.root) !=
            (int)index) {
            continue;
        }
        if (!is_small(offset)) {
            return scan->wrapper->operands[index].bytes;
        }
        end = MAX(end, LLVMConstIntGetZExtValue(offset) + access->bytes);
    }
    return (unsigned)(end + OPERAND_ALIGNMENT - 1) & -OPERAND_ALIGNMENT;
}

/* A result that fills only the start of its vector can still have a copy. */
static void trim_results(const Scan *scan)
{
    Wrapper *wrapper = scan->wrapper;

    for (unsigned i = 0; i < wrapper->operand_count && !wrapper->is_in_order;
         i++) {
        TinselHelperOperand *operand = &wrapper->operands[i];

        if (operand->kind == TINSEL_HELPER_VECTOR &&
            operand->direction & DIRECTION_OUT) {
            operand->bytes = (uint16_t)bytes_reached(scan, i);
            set_attribute(wrapper->function, i + 1, "dereferenceable",
                          operand->bytes);
        }
    }
}

/* A copy is written back whole, so only a vector that C fills may have one. */
static void leave_vectors_in_place(const Scan *scan, unsigned whole)
{
    Wrapper *wrapper = scan->wrapper;

    FOR_ARRAY (const Access, access, scan->vector_accesses) {
        const unsigned index =
            (unsigned)wrapper_parameter(wrapper, access->pointer.root);

        if (wrapper->operands[index].direction & DIRECTION_OUT &&
            !(whole >> index & 1)) {
            wrapper->in_place |= 1U << index;
            access_in_order(scan, access, index);
        }
    }
}

/*
 * A field that only some paths store is written back only if it has changed.
 * That is cheaper than keeping track of the path.
 */
static void guard_fields(const Scan *scan, unsigned whole)
{
    const Wrapper *wrapper = scan->wrapper;

    position_at_start(scan->t, wrapper->function);
    for (unsigned i = 0; i < TINSEL_MAX_HELPER_OPERANDS; i++) {
        if (scan->copies[i] && wrapper->operands[i].direction & DIRECTION_OUT &&
            !(whole >> i & 1)) {
            build_put(scan->t,
                      (HelperStep){ TINSEL_HELPER_STORE_IF_CHANGED, i, 0 },
                      NULL, NULL);
        }
    }
}

static void write_fields_back(const Scan *scan, LLVMValueRef exit)
{
    LLVMBuilderRef builder = scan->t->builder;

    LLVMPositionBuilderBefore(builder, exit);
    for (unsigned i = 0; i < TINSEL_MAX_HELPER_OPERANDS; i++) {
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
    g_autoptr(Arena) arena = arena_new();
    Scan scan = { t,
                  wrapper,
                  { arena, arena_table(arena) },
                  .vector_accesses = ARENA_ARRAY(arena, Access) };

    FOR_INSTRUCTIONS (instruction, wrapper->function) {
        if (wrapper->refusal) {
            return;
        }
        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
            rewrite_access(&scan, instruction);
        } else if (is_call_to(instruction, CALL_TABLE) &&
                   LLVMIsAArgument(LLVMGetOperand(instruction, 0))) {
            const int table =
                wrapper_parameter(wrapper, LLVMGetOperand(instruction, 0));

            wrapper->operands[table].direction |= DIRECTION_IN;
        }
    }
    trim_results(&scan);

    const unsigned whole = stores_find_whole(&scan.stores, wrapper);

    leave_vectors_in_place(&scan, whole);
    guard_fields(&scan, whole);
    FOR_INSTRUCTIONS (instruction, wrapper->function) {
        if (LLVMIsAReturnInst(instruction)) {
            write_fields_back(&scan, instruction);
        }
    }
}
