/*
 * The lane graph knows a pointer only as an offset into one object. A pointer
 * that C steps or chooses becomes two integers: which object, and where in it.
 */
#include "compiler/helpers/helpers.h"

/* To be compared, objects are taken to lie 2 to this power bytes apart. */
#define OBJECT_SPACING 40

/* A pointer as two integers. */
typedef struct Choice {
    LLVMValueRef object, offset;
} Choice;

typedef struct Resolver {
    const Translation *t;
    const Wrapper *wrapper;
    GPtrArray *objects;  /* an object's number is its index here */
    GHashTable *choices; /* of the phis and selects met so far */
} Resolver;

Pointer pointer_follow(const Translation *t, LLVMValueRef value,
                       LLVMValueRef before)
{
    LLVMTypeRef i64 = LLVMInt64TypeInContext(t->context);
    LLVMValueRef variable = NULL;
    uint64_t fixed = 0;

    LLVMPositionBuilderBefore(t->builder, before);
    for (; is_op(value, LLVMGetElementPtr); value = LLVMGetOperand(value, 0)) {
        LLVMTypeRef type = LLVMGetGEPSourceElementType(value);

        for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(value); i++) {
            const OffsetStep step = offset_step(t->layout, &type, value, i);
            LLVMValueRef index = LLVMBuildIntCast2(
                t->builder, LLVMGetOperand(value, i), i64, true, "");

            fixed += (uint64_t)step.fixed;
            if (is_small(index)) {
                fixed += LLVMConstIntGetZExtValue(index) * (uint64_t)step.scale;
                continue;
            }
            index = LLVMBuildMul(t->builder, index,
                                 integer_of(t, 64, (uint64_t)step.scale), "");
            variable = variable ? LLVMBuildAdd(t->builder, variable, index, "")
                                : index;
        }
    }
    LLVMValueRef offset = integer_of(t, 64, fixed);

    return (Pointer){ value,
                      variable ? LLVMBuildAdd(t->builder, variable, offset, "")
                               : offset };
}

static bool is_chosen(LLVMValueRef root)
{
    return LLVMIsAPHINode(root) || LLVMIsASelectInst(root);
}

static void find_objects(LLVMValueRef pointer, GPtrArray *objects,
                         GHashTable *seen)
{
    LLVMValueRef root = root_of(pointer);

    if (!g_hash_table_add(seen, root) || LLVMIsUndef(root) ||
        LLVMIsAConstantPointerNull(root)) {
        return;
    }
    if (!is_chosen(root)) {
        g_ptr_array_add(objects, root);
        return;
    }
    for (unsigned i = LLVMIsASelectInst(root) != NULL;
         i < (unsigned)LLVMGetNumOperands(root); i++) {
        find_objects(LLVMGetOperand(root, i), objects, seen);
    }
}

/* What two pointers may point into, or NULL if that is not known. */
static GPtrArray *objects_of(LLVMValueRef a, LLVMValueRef b)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) objects = g_ptr_array_new();

    find_objects(a, objects, seen);
    find_objects(b, objects, seen);
    FOR_LIST (void, object, objects) {
        if (!LLVMIsAArgument(object) && !LLVMIsAAllocaInst(object) &&
            !LLVMIsAGlobalVariable(object)) {
            return NULL;
        }
    }
    return objects->len ? g_steal_pointer(&objects) : NULL;
}

static LLVMValueRef number_of(const Resolver *r, LLVMValueRef object)
{
    guint index = r->objects->len;

    if (!g_ptr_array_find(r->objects, object, &index)) {
        g_ptr_array_add(r->objects, object);
    }
    return integer_of(r->t, 16, index);
}

static Choice choice_of(const Resolver *r, LLVMValueRef pointer,
                        LLVMValueRef before);

static void resolve_phi(const Resolver *r, LLVMValueRef phi, Choice *choice)
{
    const Translation *t = r->t;

    LLVMPositionBuilderBefore(t->builder, phi);
    choice->object =
        LLVMBuildPhi(t->builder, LLVMInt16TypeInContext(t->context), "");
    choice->offset =
        LLVMBuildPhi(t->builder, LLVMInt64TypeInContext(t->context), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        unsigned first = 0;

        /* Two edges from one switch must bring the same values. */
        while (LLVMGetIncomingBlock(phi, first) != from) {
            first++;
        }
        Choice incoming =
            first < i ? (Choice){ LLVMGetIncomingValue(choice->object, first),
                                  LLVMGetIncomingValue(choice->offset, first) }
                      : choice_of(r, LLVMGetIncomingValue(phi, i),
                                  LLVMGetBasicBlockTerminator(from));

        LLVMAddIncoming(choice->object, &incoming.object, &from, 1);
        LLVMAddIncoming(choice->offset, &incoming.offset, &from, 1);
    }
}

static Choice resolve_select(const Resolver *r, LLVMValueRef select)
{
    LLVMBuilderRef builder = r->t->builder;
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    const Choice a = choice_of(r, LLVMGetOperand(select, 1), select);
    const Choice b = choice_of(r, LLVMGetOperand(select, 2), select);

    return (Choice){
        LLVMBuildSelect(builder, condition, a.object, b.object, ""),
        LLVMBuildSelect(builder, condition, a.offset, b.offset, ""),
    };
}

/* Leaves the builder at `before`. */
static Choice choice_of(const Resolver *r, LLVMValueRef pointer,
                        LLVMValueRef before)
{
    LLVMValueRef root = root_of(pointer);
    Choice *choice = g_hash_table_lookup(r->choices, root);

    if (!choice) {
        choice = g_new(Choice, 1);
        if (LLVMIsASelectInst(root)) {
            *choice = resolve_select(r, root);
        } else if (!LLVMIsAPHINode(root)) {
            *choice = (Choice){ number_of(r, root), integer_of(r->t, 64, 0) };
        }
        g_hash_table_insert(r->choices, root, choice);
        if (LLVMIsAPHINode(root)) {
            resolve_phi(r, root, choice);
        }
    }
    const Choice start = *choice;
    LLVMValueRef offset = pointer_follow(r->t, pointer, before).offset;

    return (Choice){ start.object,
                     LLVMBuildAdd(r->t->builder, start.offset, offset, "") };
}

/* Masks the offset to the access's alignment, which makes a read cheaper. */
static LLVMValueRef address_in(const Translation *t, LLVMValueRef object,
                               LLVMValueRef offset, LLVMValueRef access)
{
    const uint64_t alignment =
        MIN(LLVMGetAlignment(access), LLVMIsAArgument(object)
                                          ? OPERAND_ALIGNMENT
                                          : MAX(LLVMGetAlignment(object), 1));

    offset =
        LLVMBuildAnd(t->builder, offset, integer_of(t, 64, -alignment), "");
    return LLVMBuildGEP2(t->builder, LLVMInt8TypeInContext(t->context), object,
                         &offset, 1, "");
}

/*
 * Replaces an access through a chosen pointer by one to every object that it
 * may point into. Those not chosen are accessed at their start, to no effect. A
 * local is given its old value back. The CPU state must not be, as another
 * thread may be changing it, so a store to that is put under a condition.
 */
static void access_each(const Resolver *r, LLVMValueRef access, Choice choice,
                        const GPtrArray *objects)
{
    LLVMBuilderRef builder = r->t->builder;
    LLVMValueRef stored =
        LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : NULL;
    LLVMValueRef loaded = NULL;

    for (unsigned i = 0; i < objects->len; i++) {
        LLVMPositionBuilderBefore(builder, access);

        LLVMValueRef object = objects->pdata[i];
        LLVMValueRef is_it = LLVMBuildICmp(builder, LLVMIntEQ, choice.object,
                                           number_of(r, object), "");
        LLVMValueRef address =
            address_in(r->t, object,
                       LLVMBuildSelect(builder, is_it, choice.offset,
                                       integer_of(r->t, 64, 0), ""),
                       access);

        if (stored && !LLVMIsAAllocaInst(object)) {
            if (!is_known_table(object)) {
                guard_instruction(
                    r->t, LLVMBuildStore(builder, stored, address), is_it);
            }
            continue;
        }
        LLVMValueRef old = LLVMBuildLoad2(
            builder, LLVMTypeOf(stored ? stored : access), address, "");

        if (stored) {
            LLVMBuildStore(builder,
                           LLVMBuildSelect(builder, is_it, stored, old, ""),
                           address);
        } else {
            loaded =
                loaded ? LLVMBuildSelect(builder, is_it, old, loaded, "") : old;
        }
    }
    if (loaded) {
        LLVMReplaceAllUsesWith(access, loaded);
    }
    LLVMInstructionEraseFromParent(access);
}

static void resolve_access(const Resolver *r, LLVMValueRef access)
{
    const bool is_store = LLVMIsAStoreInst(access);
    LLVMValueRef pointer = LLVMGetOperand(access, is_store);
    LLVMValueRef data = is_store ? LLVMGetOperand(access, 0) : access;
    g_autoptr(GPtrArray) objects = objects_of(pointer, pointer);

    if (!objects || !is_chosen(root_of(pointer)) || is_pointer(data)) {
        return;
    }
    const Choice choice = choice_of(r, pointer, access);

    if (objects->len > 1) {
        access_each(r, access, choice, objects);
    } else {
        LLVMSetOperand(
            access, is_store,
            address_in(r->t, objects->pdata[0], choice.offset, access));
    }
}

/*
 * A number that compares and subtracts as the pointer does. Arguments may point
 * into each other, so theirs is the offset in env. Other objects lie far apart.
 */
static LLVMValueRef position_of(const Resolver *r, LLVMValueRef pointer,
                                const GPtrArray *objects, LLVMValueRef before)
{
    const Translation *t = r->t;
    const Choice choice = choice_of(r, pointer, before);
    LLVMTypeRef i64 = LLVMTypeOf(choice.offset);
    LLVMValueRef start = LLVMBuildShl(
        t->builder, LLVMBuildZExt(t->builder, choice.object, i64, ""),
        integer_of(t, 64, OBJECT_SPACING), "");

    for (unsigned i = 0; objects->len > 1 && i < objects->len; i++) {
        const int parameter = wrapper_parameter(r->wrapper, objects->pdata[i]);

        if (parameter >= 0) {
            LLVMValueRef is_it =
                LLVMBuildICmp(t->builder, LLVMIntEQ, choice.object,
                              number_of(r, objects->pdata[i]), "");
            LLVMValueRef place = build_get(
                t, (HelperStep){ TINSEL_HELPER_LOCATE, 0, base_of(parameter) },
                integer_of(t, 64, UINT64_C(1) << (OBJECT_SPACING - 1)), i64);

            start = LLVMBuildSelect(t->builder, is_it, place, start, "");
        }
    }
    return LLVMBuildAdd(t->builder, start, choice.offset, "");
}

static void resolve_comparison(const Resolver *r, LLVMValueRef test)
{
    LLVMValueRef sides[] = { LLVMGetOperand(test, 0), LLVMGetOperand(test, 1) };
    g_autoptr(GPtrArray) objects = objects_of(sides[0], sides[1]);

    for (unsigned i = 0; objects && i < G_N_ELEMENTS(sides); i++) {
        LLVMSetOperand(test, i, position_of(r, sides[i], objects, test));
    }
}

/* The pointer whose address `value` is, or NULL. */
static LLVMValueRef pointer_in(LLVMValueRef value)
{
    return is_op(value, LLVMPtrToInt) && is_pointer(LLVMGetOperand(value, 0))
               ? LLVMGetOperand(value, 0)
               : NULL;
}

static void resolve_difference(const Resolver *r, LLVMValueRef difference)
{
    LLVMValueRef sides[] = { pointer_in(LLVMGetOperand(difference, 0)),
                             pointer_in(LLVMGetOperand(difference, 1)) };
    g_autoptr(GPtrArray) objects =
        sides[0] && sides[1] ? objects_of(sides[0], sides[1]) : NULL;

    /* Only within the CPU state is the distance between two objects known. */
    for (unsigned i = 0; objects && objects->len > 1 && i < objects->len; i++) {
        if (!LLVMIsAArgument(objects->pdata[i])) {
            return;
        }
    }
    for (unsigned i = 0; objects && i < G_N_ELEMENTS(sides); i++) {
        LLVMValueRef position = position_of(r, sides[i], objects, difference);

        LLVMSetOperand(difference, i,
                       LLVMBuildIntCast2(r->t->builder, position,
                                         LLVMTypeOf(difference), true, ""));
    }
}

void resolve_pointers(const Translation *t, const Wrapper *wrapper)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    g_autoptr(GHashTable) choices =
        g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const Resolver r = { t, wrapper, objects, choices };

    /* No object is number 0, so that a pointer before one stays below it. */
    g_ptr_array_add(objects,
                    LLVMConstNull(LLVMPointerTypeInContext(t->context, 0)));
    FOR_INSTRUCTIONS (instruction, wrapper->function) {
        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
            resolve_access(&r, instruction);
        } else if (LLVMIsAICmpInst(instruction) &&
                   is_pointer(LLVMGetOperand(instruction, 0))) {
            resolve_comparison(&r, instruction);
        } else if (LLVMGetInstructionOpcode(instruction) == LLVMSub) {
            resolve_difference(&r, instruction);
        }
    }
}
