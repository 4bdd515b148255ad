/*
 * Emits a translated C helper. It poses as an instruction, with a frontend of
 * its own that takes the operands from the arguments of the call.
 */
#include "qemu/osdep.h"
#include "tinsel/helper-call.h"

/* Once an instruction has so many ops, only small emitters are used. */
#define CROWDED_OPS 1000

static bool writes(const TCGOp *op, const TCGTemp *temp)
{
    for (int i = 0; i < tinsel_result_count(op); i++) {
        if (arg_temp(op->args[i]) == temp) {
            return true;
        }
    }
    return false;
}

/* Whether `pointer` was last set, in this basic block, to env + `offset`. */
static bool find_offset(const TCGTemp *pointer, intptr_t *offset)
{
    const TCGOp *op;

    QTAILQ_FOREACH_REVERSE(op, &tcg_ctx->ops, link)
    {
        if (op->opc == INDEX_op_set_label) {
            break;
        }
        if (writes(op, pointer)) {
            if (op->opc != INDEX_op_add ||
                arg_temp(op->args[1]) != tcgv_ptr_temp(tcg_env) ||
                arg_temp(op->args[2])->kind != TEMP_CONST) {
                break;
            }
            *offset = arg_temp(op->args[2])->val;
            return *offset % 8 == 0;
        }
    }
    return false;
}

static bool bind_operand(const Call *call, const TinselHelperOperand *operand,
                         TCGTemp *const *temps, Place *place)
{
    TCGTemp *argument = operand->kind == TINSEL_HELPER_FIELD
                            ? NULL
                            : temps[operand->kind == TINSEL_HELPER_RESULT
                                        ? 0
                                        : 1 + operand->argument];

    *place = (Place){ 0 };
    switch (operand->kind) {
    case TINSEL_HELPER_VECTOR:
        return find_offset(argument, &place->offset) &&
               !tinsel_helper_find_global(place->offset, operand->bytes);
    case TINSEL_HELPER_FIELD:
        place->offset = operand->value;
        return true;
    case TINSEL_HELPER_ENV:
        return argument == tcgv_ptr_temp(tcg_env);
    case TINSEL_HELPER_EQUALS:
        return argument->kind == TEMP_CONST && argument->val == operand->value;
    default:
        /* The emitter may place labels, and a TEMP_EBB is lost at a label. */
        place->temp = argument;
        return argument->kind != TEMP_EBB &&
               !(argument->kind == TEMP_CONST &&
                 call->variant->size == TINSEL_HELPER_LARGE);
    }
}

/* Overlap matters, as an emitter reads all before it writes and C does not. */
static bool overlaps_a_write(const Call *call, unsigned a, unsigned b)
{
    const TinselHelperOperand *operands = call->variant->operands;
    const Place *places = call->places;

    return !places[a].temp && !places[b].temp &&
           ((operands[a].direction | operands[b].direction) & TINSEL_OUT) &&
           places[a].offset < places[b].offset + operands[b].bytes &&
           places[b].offset < places[a].offset + operands[a].bytes;
}

/* QEMU aborts if an instruction or packet outgrows TCG. A call is smaller. */
static bool is_crowded(void)
{
    unsigned count = 0;

    for (const TCGOp *op = tcg_last_op();
         op && op->opc != INDEX_op_insn_start && count < CROWDED_OPS;
         op = QTAILQ_PREV(op, link)) {
        count++;
    }
    return count == CROWDED_OPS;
}

static bool bind_call(Call *call, TCGTemp *const *temps)
{
    if (call->variant->size != TINSEL_HELPER_SMALL && is_crowded()) {
        return false;
    }
    for (const TinselHelperOperand *operand = call->variant->operands;
         operand->kind != TINSEL_HELPER_END; operand++) {
        Place place;

        if (!bind_operand(call, operand, temps, &place)) {
            return false;
        }
        if (operand->kind == TINSEL_HELPER_ENV ||
            operand->kind == TINSEL_HELPER_EQUALS) {
            continue;
        }
        call->places[call->operand_count] = place;
        for (unsigned i = 0; i < call->operand_count; i++) {
            if (overlaps_a_write(call, i, call->operand_count)) {
                return false;
            }
        }
        call->operand_count++;
    }
    return true;
}

static intptr_t locate(void *context, int operand,
                       TinselRegister reg G_GNUC_UNUSED,
                       bool is_write G_GNUC_UNUSED)
{
    return ((const Call *)context)->places[operand].offset;
}

static void read_scalar(void *context, TinselRegister reg, TCGv_i64 value)
{
    const Call *call = context;

    tinsel_helper_read(call->sources[reg.number],
                       call->variant->operands[reg.number].bytes, value);
}

/* A field with a copy of its old value is stored only if it has changed. */
static void write_scalar(void *context, TinselRegister reg, TCGv_i64 value)
{
    const Call *call = context;
    const Place place = call->places[reg.number];
    const unsigned bytes = call->variant->operands[reg.number].bytes;
    TCGTemp *old = place.temp ? NULL : call->sources[reg.number].temp;
    TCGv_i64 changes = old ? temp_tcgv_i64(old) : NULL;

    if (changes) {
        tcg_gen_xor_i64(changes, changes, value);
        tcg_gen_extract_i64(changes, changes, 0, bytes * 8);
    }
    tinsel_helper_write(place, bytes, value, changes);
}

static void describe_access(void *context, TinselAccess *access)
{
    access->flags = MO_LE;
    access->mmu_index = ((const Call *)context)->variant->mmu_index;
}

static TinselRegisterParts open_operand(Call *call, unsigned index)
{
    const TinselHelperOperand *operand = &call->variant->operands[index];
    const Place *place = &call->places[index];
    const bool is_argument = operand->kind == TINSEL_HELPER_SCALAR;

    if (is_argument && place->temp->kind == TEMP_CONST) {
        return (TinselRegisterParts){ .constant =
                                          (uint64_t)place->temp->val &
                                          lane_ones(operand->bytes * 8) };
    }
    call->sources[index] = *place;
    /* The helper may change the global that it was given. */
    if (is_argument && place->temp->kind == TEMP_GLOBAL &&
        call->variant->is_in_order) {
        tinsel_helper_copy_operand(call, index);
    }
    return (TinselRegisterParts){ .count = 1, .part[0].number = index };
}

/* Each operand is the one register of a file of its own. */
static void emit(const TinselHelpers *helpers, unsigned index, Call *call)
{
    TinselRegisterParts registers[TINSEL_MAX_HELPER_OPERANDS];
    TinselFile files[TINSEL_MAX_HELPER_OPERANDS];
    TinselOperand operands[TINSEL_MAX_HELPER_OPERANDS];
    const TinselForm form = { .operands = operands,
                              .operand_count = call->operand_count };
    const TinselCode code = { helpers->code->units,
                              &helpers->code->forms[index] };
    const TinselIsa isa = { .forms = &form, .code = &code };
    const TinselFrontend frontend = {
        .scratch = helpers->scratch,
        .locate = locate,
        .read_scalar = read_scalar,
        .write_scalar = write_scalar,
        .access = describe_access,
    };
    TinselBlock block = { 0 };

    for (unsigned i = 0; i < call->operand_count; i++) {
        const TinselHelperOperand *operand = &call->variant->operands[i];

        registers[i] = open_operand(call, i);
        files[i] =
            (TinselFile){ operand->kind == TINSEL_HELPER_VECTOR
                              ? TINSEL_FILE_VECTOR
                              : TINSEL_FILE_SCALAR,
                          1, operand->bytes, .registers = &registers[i] };
        operands[i] =
            (TinselOperand){ &files[i], .direction = operand->direction };
    }
    tinsel_emit(&frontend, call, &block, &(TinselInsn){ &isa, &form, { 0 } });
    for (unsigned i = 0; i < TINSEL_RECENT_RESULTS; i++) {
        if (block.recent[i].temp) {
            tcg_temp_free_internal(block.recent[i].temp);
        }
    }
}

static bool is_worth_narrowing(const Call *call)
{
    bool has_word = false;

    for (unsigned i = 0; i < call->operand_count; i++) {
        const TinselHelperOperand *operand = &call->variant->operands[i];

        if (operand->kind == TINSEL_HELPER_VECTOR) {
            return false;
        }
        has_word |= operand->bytes == 4;
    }
    return has_word && call->variant->size == TINSEL_HELPER_SMALL;
}

bool tinsel_helper_emit(const TinselHelpers *helpers, unsigned first,
                        unsigned count, TCGTemp *const *temps)
{
    for (unsigned i = first; i < first + count; i++) {
        Call call = { .variant = &helpers->variants[i] };

        if (bind_call(&call, temps)) {
            const TCGOp *last = tcg_last_op();

            emit(helpers, i, &call);
            if (is_worth_narrowing(&call)) {
                tinsel_helper_narrow(last);
            }
            return true;
        }
    }
    return false;
}
