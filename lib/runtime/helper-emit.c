/* Emits a translated C helper, as an instruction whose frontend is its call. */
#include "qemu/osdep.h"
#include "tinsel/helper-emit.h"
#include "tinsel/internal.h"

/* Some bytes of a TCG value, or else of the CPU state. */
typedef struct Place {
    TCGTemp *temp;
    intptr_t offset;
} Place;

typedef struct Call {
    const TinselHelperVariant *variant;
    unsigned operand_count;
    Place places[TINSEL_MAX_OPERANDS];
} Call;

static bool writes(const TCGOp *op, const TCGTemp *temp)
{
    const int outputs = op->opc == INDEX_op_call
                            ? TCGOP_CALLO(op)
                            : tcg_op_defs[op->opc].nb_oargs;

    for (int i = 0; i < outputs; i++) {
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

/* Moves a place in the CPU state to the TCG global that holds it, if any. */
static bool find_global(Place *place, unsigned bytes)
{
    for (int i = 0; i < tcg_ctx->nb_globals; i++) {
        TCGTemp *global = &tcg_ctx->temps[i];
        const intptr_t size = tcg_type_size(global->type);

        if (global->kind == TEMP_GLOBAL &&
            global->mem_base == tcgv_ptr_temp(tcg_env) &&
            place->offset < global->mem_offset + size &&
            global->mem_offset < place->offset + bytes) {
            *place = (Place){ global, place->offset - global->mem_offset };
            return place->offset >= 0 && place->offset + bytes <= size;
        }
    }
    return true;
}

static bool bind_operand(const TinselHelperOperand *operand,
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
               find_global(place, operand->bytes) && !place->temp;
    case TINSEL_HELPER_FIELD:
        place->offset = operand->value;
        return find_global(place, operand->bytes);
    case TINSEL_HELPER_ENV:
        return argument == tcgv_ptr_temp(tcg_env);
    case TINSEL_HELPER_EQUALS:
        return argument->kind == TEMP_CONST && argument->val == operand->value;
    default:
        /* The emitter may place labels, which such a temp does not outlive. */
        place->temp = argument;
        return argument->kind != TEMP_EBB;
    }
}

/* An emitter reads all before it writes, which C does not. */
static bool overlaps_a_write(const Call *call, unsigned a, unsigned b)
{
    const TinselHelperOperand *operands = call->variant->operands;
    const Place *places = call->places;

    return !places[a].temp && !places[b].temp &&
           ((operands[a].direction | operands[b].direction) & TINSEL_OUT) &&
           places[a].offset < places[b].offset + operands[b].bytes &&
           places[b].offset < places[a].offset + operands[a].bytes;
}

static bool bind_call(Call *call, TCGTemp *const *temps)
{
    for (const TinselHelperOperand *operand = call->variant->operands;
         operand->kind != TINSEL_HELPER_END; operand++) {
        Place place;

        if (!bind_operand(operand, temps, &place)) {
            return false;
        }
        if (operand->kind >= TINSEL_HELPER_ENV) {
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
    static void (*const loads[])(TCGv_i64, TCGv_ptr, tcg_target_long) = {
        tcg_gen_ld8u_i64,
        tcg_gen_ld16u_i64,
        tcg_gen_ld32u_i64,
        tcg_gen_ld_i64,
    };
    const Call *call = context;
    const Place place = call->places[reg.number];
    const unsigned bytes = call->variant->operands[reg.number].bytes;

    if (!place.temp) {
        loads[ctz32(bytes)](value, tcg_env, place.offset);
        return;
    }
    if (place.temp->type == TCG_TYPE_I32) {
        tcg_gen_extu_i32_i64(value, temp_tcgv_i32(place.temp));
    } else {
        tcg_gen_mov_i64(value, temp_tcgv_i64(place.temp));
    }
    if (bytes < (unsigned)tcg_type_size(place.temp->type)) {
        tcg_gen_extract_i64(value, value, place.offset * 8, bytes * 8);
    }
}

static void write_scalar(void *context, TinselRegister reg, TCGv_i64 value)
{
    static void (*const stores[])(TCGv_i64, TCGv_ptr, tcg_target_long) = {
        tcg_gen_st8_i64,
        tcg_gen_st16_i64,
        tcg_gen_st32_i64,
        tcg_gen_st_i64,
    };
    const Call *call = context;
    const Place place = call->places[reg.number];
    const unsigned bytes = call->variant->operands[reg.number].bytes;

    if (!place.temp) {
        stores[ctz32(bytes)](value, tcg_env, place.offset);
    } else if (place.temp->type == TCG_TYPE_I32) {
        TCGv_i32 whole = temp_tcgv_i32(place.temp);
        TCGv_i32 part = tcg_temp_ebb_new_i32();

        tcg_gen_extrl_i64_i32(part, value);
        tcg_gen_deposit_i32(whole, whole, part, place.offset * 8, bytes * 8);
        tcg_temp_free_i32(part);
    } else {
        TCGv_i64 whole = temp_tcgv_i64(place.temp);

        tcg_gen_deposit_i64(whole, whole, value, place.offset * 8, bytes * 8);
    }
}

static void describe_access(void *context, TinselAccess *access)
{
    access->flags = MO_LE;
    access->mmu_index = ((const Call *)context)->variant->mmu_index;
}

/* Each operand is the one register of a file of its own. */
static void emit(const TinselHelpers *helpers, unsigned index, Call *call)
{
    TinselRegisterParts registers[TINSEL_MAX_OPERANDS];
    TinselFile files[TINSEL_MAX_OPERANDS];
    TinselOperand operands[TINSEL_MAX_OPERANDS];
    const TinselForm form = { .operands = operands,
                              .operand_count = call->operand_count };
    const TinselIsa isa = { .forms = &form, .code = &helpers->code[index] };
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

        registers[i] = (TinselRegisterParts){ .count = 1, .part[0].number = i };
        files[i] = (TinselFile){ operand->kind == TINSEL_HELPER_VECTOR
                                     ? TINSEL_FILE_VECTOR
                                     : TINSEL_FILE_SCALAR,
                                 1, operand->bytes, &registers[i] };
        operands[i] = (TinselOperand){ &files[i], operand->direction };
    }
    tinsel_emit(&frontend, call, &block, &(TinselInsn){ &isa, &form, { 0 } });
    for (unsigned i = 0; i < TINSEL_RECENT_RESULTS; i++) {
        if (block.recent[i].temp) {
            tcg_temp_free_internal(block.recent[i].temp);
        }
    }
}

bool tinsel_helper_emit(const TinselHelpers *helpers, unsigned first,
                        unsigned count, TCGTemp *const *temps)
{
    for (unsigned i = first; i < first + count; i++) {
        Call call = { .variant = &helpers->variants[i] };

        if (bind_call(&call, temps)) {
            emit(helpers, i, &call);
            return true;
        }
    }
    return false;
}
