/* How a translated C helper reaches the CPU state, and other functions. */
#include "qemu/osdep.h"
#include "accel/tcg/getpc.h"
#include "qemu/error-report.h"
#include "tinsel/helper-call.h"

TCGTemp *tinsel_helper_find_global(intptr_t offset, intptr_t bytes)
{
    for (int i = 0; i < tcg_ctx->nb_globals; i++) {
        TCGTemp *global = &tcg_ctx->temps[i];

        if (global->kind == TEMP_GLOBAL &&
            global->mem_base == tcgv_ptr_temp(tcg_env) &&
            offset < global->mem_offset + tcg_type_size(global->type) &&
            global->mem_offset < offset + bytes) {
            return global;
        }
    }
    return NULL;
}

TCGTemp *tinsel_helper_global(TCGType type, intptr_t offset, const char *name)
{
    const TCGTemp *old = tinsel_helper_find_global(offset, tcg_type_size(type));

    if (old) {
        error_report("the TCG global %s overlaps %s", name, old->name);
        exit(EXIT_FAILURE);
    }
    return type == TCG_TYPE_I32
               ? tcgv_i32_temp(tcg_global_mem_new_i32(tcg_env, offset, name))
               : tcgv_i64_temp(tcg_global_mem_new_i64(tcg_env, offset, name));
}

/* Moves a place to the global that holds it. False if one holds only a part. */
static bool move_to_global(Place *place, unsigned bytes)
{
    TCGTemp *global =
        place->temp ? NULL : tinsel_helper_find_global(place->offset, bytes);

    if (global) {
        const intptr_t at = place->offset - global->mem_offset;

        if (at < 0 || at + bytes > tcg_type_size(global->type)) {
            return false;
        }
        *place = (Place){ global, at };
    }
    return true;
}

void tinsel_helper_read(Place place, unsigned bytes, TCGv_i64 value)
{
    if (!move_to_global(&place, bytes)) {
        TCGv_i64 high = tcg_temp_ebb_new_i64();

        tinsel_helper_read(place, bytes / 2, value);
        tinsel_helper_read((Place){ NULL, place.offset + bytes / 2 }, bytes / 2,
                           high);
        tcg_gen_deposit_i64(value, value, high, bytes * 4, bytes * 4);
        tcg_temp_free_i64(high);
    } else if (!place.temp) {
        TV loaded =
            tinsel_load_scalar(tcg_env, place.offset, size_memop(bytes));

        tcg_gen_mov_i64(value, tinsel_i64(loaded));
        tinsel_use(loaded);
    } else if (place.temp->type == TCG_TYPE_I32) {
        tcg_gen_extu_i32_i64(value, temp_tcgv_i32(place.temp));
        tcg_gen_extract_i64(value, value, place.offset * 8, bytes * 8);
    } else {
        tcg_gen_extract_i64(value, temp_tcgv_i64(place.temp), place.offset * 8,
                            bytes * 8);
    }
}

/* An unwanted store goes to the scratch space, which needs no branch. */
static void store_if(TCGv_i64 condition, intptr_t offset, unsigned bytes,
                     TCGv_i64 value)
{
    TCGv_i64 address = tcg_temp_ebb_new_i64();

    tcg_gen_movcond_i64(TCG_COND_NE, address, condition, tcg_constant_i64(0),
                        tcg_constant_i64(offset),
                        tcg_constant_i64(tinsel_emitter->frontend->scratch));
    tcg_gen_add_i64(address, address, temp_tcgv_i64(tcgv_ptr_temp(tcg_env)));
    tinsel_store_temp(tcgv_i64_temp(value),
                      temp_tcgv_ptr(tcgv_i64_temp(address)), 0, bytes);
    tcg_temp_free_i64(address);
}

/*
 * A global is written whatever the condition. TCG keeps it in a host register,
 * so no other thread can be changing it.
 */
void tinsel_helper_write(Place place, unsigned bytes, TCGv_i64 value,
                         TCGv_i64 condition)
{
    if (!move_to_global(&place, bytes)) {
        TCGv_i64 high = tcg_temp_ebb_new_i64();

        tcg_gen_shri_i64(high, value, (int64_t)bytes * 4);
        tinsel_helper_write(place, bytes / 2, value, condition);
        tinsel_helper_write((Place){ NULL, place.offset + bytes / 2 },
                            bytes / 2, high, condition);
        tcg_temp_free_i64(high);
    } else if (!place.temp && condition) {
        store_if(condition, place.offset, bytes, value);
    } else if (!place.temp) {
        tinsel_store_temp(tcgv_i64_temp(value), tcg_env, place.offset, bytes);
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

void tinsel_helper_copy_operand(Call *call, unsigned index)
{
    TCGv_i64 copy = tcg_temp_new_i64();

    tinsel_helper_read(call->places[index],
                       call->variant->operands[index].bytes, copy);
    call->sources[index] = (Place){ tcgv_i64_temp(copy), 0 };
}

static bool is_in_global(const Call *call, unsigned index)
{
    Place place = call->places[index];

    return move_to_global(&place, call->variant->operands[index].bytes) &&
           place.temp;
}

static Call *current_call(void)
{
    return tinsel_emitter->context;
}

static intptr_t base_offset(unsigned base)
{
    return base == TINSEL_HELPER_BASE_ENV ? 0
                                          : current_call()->places[base].offset;
}

/* An offset that does not fit lies on a path that is never taken. */
static Place known_place(unsigned base, TV offset)
{
    return (Place){ NULL, (int32_t)(base_offset(base) + tv_known(offset)) };
}

static TV address_of(unsigned base, TV offset)
{
    TV address = tinsel_new_scalar();

    tcg_gen_add_i64(tinsel_i64(address), temp_tcgv_i64(tcgv_ptr_temp(tcg_env)),
                    tinsel_i64(offset));
    tcg_gen_addi_i64(tinsel_i64(address), tinsel_i64(address),
                     base_offset(base));
    tinsel_use(offset);
    return address;
}

static uintptr_t return_address(void)
{
    return GETPC();
}

/* Gives an address in the host code of this guest instruction. */
static TV call_back(TCGHelperInfo *info)
{
    TV address = tinsel_new_scalar();

    tcg_gen_call0(info->func, info, address->temp);
    return address;
}

#define CALL_BACK(call_flags)                                                  \
    { .func = return_address,                                                  \
      .name = "tinsel_return_address",                                         \
      .typemask = dh_typecode_i64,                                             \
      .flags = (call_flags) }
static TCGHelperInfo ignores_globals = CALL_BACK(TCG_CALL_NO_RWG);
static TCGHelperInfo reads_globals = CALL_BACK(TCG_CALL_NO_WG);
static TCGHelperInfo writes_globals = CALL_BACK(0);

/*
 * An address at a variable offset. If it may lie in a global, TCG must first
 * store its globals to memory, and only a call makes it do that.
 */
static TV open_address(unsigned base, TV offset, TCGHelperInfo *use_of_globals)
{
    const TinselHelperVariant *variant = current_call()->variant;
    const intptr_t span =
        (intptr_t)variant->most_offset - variant->least_offset + 8;
    TV address = address_of(base, offset);

    if (base == TINSEL_HELPER_BASE_ENV &&
        tinsel_helper_find_global(variant->least_offset, span)) {
        tinsel_use(call_back(use_of_globals));
    }
    return address;
}

static TV load(unsigned bytes, unsigned base, TV offset)
{
    TV value;

    if (offset->temp) {
        TV address = open_address(base, offset, &reads_globals);

        value = tinsel_load_scalar(temp_tcgv_ptr(address->temp), 0,
                                   size_memop(bytes));
        tinsel_use(address);
    } else {
        value = tinsel_new_scalar();
        tinsel_helper_read(known_place(base, offset), bytes, tinsel_i64(value));
    }
    return value;
}

static void store(unsigned bytes, unsigned base, TV offset, TCGv_i64 value)
{
    if (offset->temp) {
        TV address = open_address(base, offset, &writes_globals);

        tinsel_store_temp(tcgv_i64_temp(value), temp_tcgv_ptr(address->temp), 0,
                          bytes);
        tinsel_use(address);
    } else {
        tinsel_helper_write(known_place(base, offset), bytes, value, NULL);
    }
}

static void call_out(unsigned callee, TCGTemp *result)
{
    Call *call = current_call();
    TCGHelperInfo *info = &call->variant->callees[callee];
    TCGTemp *temps[TINSEL_HELPER_MAX_ARGUMENTS];

    for (size_t i = 0; i < ARRAY_SIZE(temps); i++) {
        temps[i] =
            call->passed[i] ? tcgv_i64_temp(tinsel_i64(call->passed[i])) : NULL;
    }
    tcg_gen_call7(info->func, info, result, temps[0], temps[1], temps[2],
                  temps[3], temps[4], temps[5], temps[6]);
    for (size_t i = 0; i < ARRAY_SIZE(temps); i++) {
        tinsel_use(g_steal_pointer(&call->passed[i]));
    }
}

TV tv_helper_get(unsigned step, unsigned number, unsigned base, TV a)
{
    if (step == TINSEL_HELPER_ACCESS) {
        return load(number, base, a);
    }
    if (step == TINSEL_HELPER_LOCATE) {
        return tv_add(64, tv_const(base_offset(base)), a);
    }
    TV result = tinsel_new_scalar();

    call_out(number, result->temp);
    tinsel_use(a);
    return result;
}

void tv_helper_put(unsigned step, unsigned number, unsigned base, TV a, TV b)
{
    Call *call = current_call();
    TV *passed = call->passed;

    switch (step) {
    case TINSEL_HELPER_ACCESS:
        store(number, base, a, tinsel_i64(b));
        break;
    case TINSEL_HELPER_PASS:
        passed[number] = a;
        break;
    case TINSEL_HELPER_PASS_POINTER:
        passed[number] = address_of(base, a);
        break;
    case TINSEL_HELPER_PASS_RETURN_ADDRESS:
        passed[number] = call_back(&ignores_globals);
        tinsel_use(a);
        break;
    case TINSEL_HELPER_STORE_IF_CHANGED:
        /* Another thread may change it, so it is read only once. */
        if (!is_in_global(call, number)) {
            tinsel_helper_copy_operand(call, number);
        }
        tinsel_use(a);
        break;
    default:
        call_out(number, NULL);
        tinsel_use(a);
        break;
    }
    tinsel_use(b);
}
