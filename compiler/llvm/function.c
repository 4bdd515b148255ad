/* The function of a form: its parameters, private copies and results. */
#include "compiler/llvm/lowering.h"
#include "lang/model/visit.h"

/* With modes of more bits than this, a plain form has no variant for each. */
#define FEW_MODE_BITS 6

static bool is_parameter(const Storage *storage)
{
    return (storage->kind == STORAGE_OPERAND && !is_flag(storage) &&
            !is_scalable(storage)) ||
           storage->kind == STORAGE_FILE;
}

static unsigned most_parts(const RegisterFile *file)
{
    unsigned most = 1;

    FOR_REGISTERS (reg, file) {
        most = MAX(most, reg->part_count);
    }
    return most;
}

static LLVMValueRef open_parameter(const Lowering *l, unsigned index,
                                   const Storage *storage)
{
    static const ParameterKind kinds[] = {
        [TYPE_INT] = PARAMETER_SCALAR,
        [TYPE_BITS] = PARAMETER_VECTOR,
        [TYPE_MASK] = PARAMETER_MASK,
    };
    const Type *type = storage->type;
    const bool is_file = storage->kind == STORAGE_FILE;
    const Operand *operand = storage->operand;
    const unsigned bits =
        type->kind == TYPE_INT ? type->bits : storage_bytes(storage) * 8;
    LLVMValueRef parameter = LLVMGetParam(l->function, index);

    LLVMSetValueName2(parameter, storage->name, strlen(storage->name));
    set_attribute(l->function, index + 1, "noalias", 0);
    describe_parameter(
        l->function, index,
        is_file
            ? (ParameterUse){ PARAMETER_FILE, storage->file->index,
                              DIRECTION_INOUT, bits, 1 }
            : (ParameterUse){
                  kinds[type->kind], operand->index, operand->direction, bits,
                  type->kind == TYPE_INT ? 1 : most_parts(operand->file) });
    return parameter;
}

static LLVMValueRef new_table(const Lowering *l, const Storage *storage)
{
    const unsigned bytes = storage_bytes(storage);
    char *contents = ARENA_NEW(l->arena, char, bytes);
    LLVMValueRef table = LLVMAddGlobal(
        l->module, LLVMArrayType2(int_type(l, 8), bytes), "table");

    for (unsigned i = 0; i < bytes; i++) {
        contents[i] = (char)int_bits(storage->contents, 8 * i);
    }
    LLVMSetInitializer(
        table, LLVMConstStringInContext2(l->context, contents, bytes, true));
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    return table;
}

/* Volatile, so that it stays at the entry and needs no keep_apart(). */
static LLVMValueRef load_input(const Lowering *l, unsigned bits,
                               LLVMValueRef parameter)
{
    LLVMValueRef value = load(l->builder, int_type(l, bits), parameter);

    LLVMSetVolatile(value, true);
    return value;
}

/* Integers get a variable of their own, which LLVM can keep in a register. */
static LLVMValueRef open_storage(Lowering *l, const Storage *storage,
                                 LLVMValueRef parameter)
{
    const unsigned bytes = storage_bytes(storage);
    const bool starts_zero = storage->kind == STORAGE_OPERAND &&
                             storage->operand->direction == DIRECTION_OUT;
    LLVMValueRef pointer = parameter;

    if (is_scalable(storage)) {
        return NULL;
    }
    if (storage->kind == STORAGE_TABLE) {
        return new_table(l, storage);
    }
    if (is_flag(storage)) {
        if (!(l->form->effects & (EFFECT_LOAD | EFFECT_STORE | EFFECT_RAISE))) {
            return NULL;
        }
        pointer = new_variable(l, 1, storage->name);
        store(l->builder, number(l, 1, 0), pointer);
    } else if (storage->type->kind == TYPE_INT &&
               storage->kind != STORAGE_FILE) {
        pointer = new_variable(l, bytes * 8, storage->name);
        store(l->builder,
              parameter && !starts_zero ? load_input(l, bytes * 8, parameter)
                                        : number(l, bytes * 8, 0),
              pointer);
    } else if (!parameter) {
        pointer = new_bytes(l, bytes, storage->name);
    } else if (storage->operand &&
               storage->operand->direction == DIRECTION_IN &&
               l->is_written[storage->index]) {
        /* It follows another operand that may be the same register. */
        pointer = new_bytes(l, bytes, storage->name);
        store(
            l->builder,
            load(l->builder, LLVMVectorType(int_type(l, 8), bytes), parameter),
            pointer);
    } else if (starts_zero) {
        store(l->builder, LLVMConstNull(LLVMVectorType(int_type(l, 8), bytes)),
              pointer);
    }
    return pointer;
}

static void close_storage(Lowering *l, const Storage *storage,
                          LLVMValueRef parameter)
{
    LLVMValueRef copy = l->storages[storage->index];

    if (is_flag(storage) && copy) {
        CALL_EFFECT(l, CALL_FLAG, number(l, 32, storage->operand->index),
                    load(l->builder, int_type(l, 1), copy));
    } else if (parameter && copy != parameter &&
               storage->operand->direction & DIRECTION_OUT) {
        store(l->builder,
              load(l->builder, int_type(l, storage_bytes(storage) * 8), copy),
              parameter);
    }
}

static void build_function(Lowering *l)
{
    const Form *form = l->form;
    LLVMTypeRef *types = ARENA_NEW(l->arena, LLVMTypeRef, form->storage_count);
    LLVMValueRef *parameters =
        ARENA_NEW(l->arena, LLVMValueRef, form->storage_count);
    LLVMTypeRef nothing = LLVMVoidTypeInContext(l->context);
    LLVMBasicBlockRef entry;
    LLVMBasicBlockRef start;
    unsigned count = 0;

    for (unsigned i = 0; i < form->storage_count; i++) {
        types[i] = LLVMPointerTypeInContext(l->context, 0);
        count += is_parameter(form->storages[i]);
    }
    l->function =
        LLVMAddFunction(l->module, FUNCTION_NAME,
                        LLVMFunctionType(nothing, types, count, false));
    entry = LLVMAppendBasicBlockInContext(l->context, l->function, "entry");
    start = LLVMAppendBasicBlockInContext(l->context, l->function, "start");
    LLVMPositionBuilderAtEnd(l->entry, entry);
    LLVMPositionBuilderAtEnd(l->builder, start);

    count = 0;
    for (unsigned i = 0; i < form->storage_count; i++) {
        if (is_parameter(form->storages[i])) {
            parameters[i] = open_parameter(l, count++, form->storages[i]);
        }
        l->storages[i] = open_storage(l, form->storages[i], parameters[i]);
    }
    if (form->effects & EFFECT_JUMP) {
        l->jump_taken = new_variable(l, 1, "taken");
        l->jump_target = new_variable(l, 64, "target");
        store(l->builder, number(l, 1, 0), l->jump_taken);
        store(l->builder, LLVMGetPoison(int_type(l, 64)), l->jump_target);
    }
    l->end = NULL;
    l->scalable_loops = arena_list(l->arena);
    lower_statements(l, form->body);
    if (l->end) {
        LLVMBuildBr(l->builder, l->end);
        LLVMAppendExistingBasicBlock(l->function, l->end);
        LLVMPositionBuilderAtEnd(l->builder, l->end);
    }
    FOR_STORAGES (storage, form) {
        close_storage(l, storage, parameters[storage->index]);
    }
    if (l->jump_taken) {
        CALL_EFFECT(l, CALL_JUMP,
                    load(l->builder, int_type(l, 1), l->jump_taken),
                    load(l->builder, int_type(l, 64), l->jump_target));
    }
    LLVMBuildRetVoid(l->builder);
    LLVMBuildBr(l->entry, start);
}

static void note_mode(const Expr *expr, void *bits)
{
    if (expr->kind == EXPR_MODE &&
        expr->mode->type->bits <= MAX_SELECTOR_BITS) {
        ((unsigned *)bits)[expr->mode->index] = expr->mode->type->bits;
    }
}

/* Loops and floating point gain from constants. The runtime folds the rest. */
static bool has_many_modes(const Form *form, const Survey *survey)
{
    unsigned bits[MAX_MODES] = { 0 };
    unsigned sum = 0;

    visit_block(&(Visitor){ .expression = note_mode, .data = bits },
                form->body);
    FOR_TABLE (own, bits) {
        sum += *own;
    }
    return form->effects & EFFECT_SCALABLE ||
           (sum > FEW_MODE_BITS && !survey->longest_loop && !survey->has_float);
}

Lowered lower_form(Arena *arena, LLVMContextRef context, const Isa *isa,
                   const Form *form, const Variant *variant)
{
    Lowering l = {
        .arena = arena,
        .isa = isa,
        .form = form,
        .variant = variant,
        .context = context,
        .entry = LLVMCreateBuilderInContext(context),
        .builder = LLVMCreateBuilderInContext(context),
        .storages = ARENA_NEW(arena, LLVMValueRef, form->storage_count),
        .mentions = ARENA_NEW(arena, unsigned, form->storage_count),
        .is_written = ARENA_NEW(arena, bool, form->storage_count),
        .locals = ARENA_NEW(arena, Term, form->local_count + 1),
        .notes = ARENA_ARRAY(arena, LoopNote),
    };
    bool is_wanting, is_too_long;
    Survey survey = { .mentions = l.mentions, .is_written = l.is_written };

    survey_statements(&survey, form->body);
    l.has_many_modes = has_many_modes(form, &survey);
    l.outside = l.builder;
    do {
        l.must_restart = false;
        l.size = 0;
        l.module = LLVMModuleCreateWithNameInContext("tinsel", context);
        LLVMSetDataLayout(l.module, "e-i64:64-i128:128-n8:16:32:64");
        build_function(&l);
        is_wanting = l.wanted.mode || l.wanted.field;
        is_too_long = !has_room(&l, 0);
        if (l.must_restart || is_wanting || is_too_long) {
            LLVMDisposeModule(l.module);
            l.module = NULL;
        }
    } while (l.must_restart && !is_wanting && !is_too_long);
    LLVMDisposeBuilder(l.entry);
    LLVMDisposeBuilder(l.builder);
    return (Lowered){ l.module,     is_too_long,
                      l.wanted,     (LoopNote *)l.notes->data,
                      l.notes->len, l.scalable_loops };
}
