/* Puts guarded floating point into the block, and runs what it refuses. */
#include "qemu/osdep.h"
#include "tinsel/internal.h"
#include "tinsel/native.h"
#include "tinsel/float.h"
#include "tinsel/float-call.h"
#include "tinsel/float-guarded.h"

#ifdef CONFIG_TINSEL_TCG

#define XMM_BYTES 16

/* Made once for each kind of site, and never freed. */
typedef struct Guarded {
    FloatSite site;
    FloatRoutine *routine;
    bool has_result;
    Assembly assembly;
} Guarded;

/* The routines take offsets, so the operands are gathered under one base. */
typedef struct Operands {
    uint8_t inputs[FLOAT_INPUTS][XMM_BYTES];
    uint8_t result[XMM_BYTES];
    float_status status;
} Operands;

static void run_slowly(CPUArchState *env, TinselFrame *frame)
{
    const Guarded *guarded = (const Guarded *)(uintptr_t)frame->argument;
    const FloatSite *site = &guarded->site;
    const TinselInline *code = &guarded->assembly.inlined;
    float_status *status = at_first(env, site->status);
    Operands QEMU_UNINITIALIZED o;

    o.status = *status;
    for (unsigned i = 0; i < code->input_count; i++) {
        memcpy(o.inputs[i], frame->vector[code->inputs[i] - TINSEL_XMM0],
               XMM_BYTES);
    }
    guarded->routine(
        &o, pair_of(offsetof(Operands, status), offsetof(Operands, result)),
        pair_of(0, XMM_BYTES), pair_of(2 * XMM_BYTES, 3 * XMM_BYTES),
        pair_of(site->descriptor, site->lanes),
        site->is_masked ? site->argument_count * XMM_BYTES : -1);
    memcpy(frame->vector[code->outputs[0] - TINSEL_XMM0], o.result, XMM_BYTES);
    float_raise(get_float_exception_flags(&o.status), status);
}

static const Guarded *find_guarded(const FloatSite *site)
{
    static GMutex lock;
    static GHashTable *known;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autoptr(GBytes) key = g_bytes_new_static(site, sizeof(*site));
    Guarded *guarded;

    if (!known) {
        known = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    }
    guarded = g_hash_table_lookup(known, key);
    if (!guarded) {
        guarded = g_new0(Guarded, 1);
        guarded->site = *site;
        guarded->routine =
            tinsel_float_routine(site->descriptor, site->lanes, site->is_masked)
                ->func;
        guarded->has_result = tinsel_float_assemble(&guarded->assembly, site);
        g_hash_table_insert(
            known, g_bytes_new_static(&guarded->site, sizeof(*site)), guarded);
    }
    return guarded;
}

static unsigned element_bytes(const FloatDescriptor *d, unsigned input)
{
    if (input == FLOAT_ACTIVE) {
        return 1;
    }
    if (d->op == FLOAT_DOT) {
        return input < 2 ? 1U << d->log2_terms : format_bits(d->result) / 8;
    }
    bool is_scale = (d->op == FLOAT_CONVERT && input == 1) ||
                    (d->op == FLOAT_FMA && input == 3);

    return format_bits(is_scale ? d->result : d->source) / 8;
}

/*
 * TCG forwards a store only to a load of its own size, and the host none to a
 * wider load. So a register is loaded whole, and anything else exactly.
 */
static TCGTemp *load_input(intptr_t offset, unsigned bytes,
                           unsigned register_bytes)
{
    unsigned size =
        register_bytes <= XMM_BYTES ? MAX(bytes, register_bytes) : bytes;
    TCGv_vec vector = tcg_temp_new_vec(size > 8 ? TCG_TYPE_V128 : TCG_TYPE_V64);

    if (size > 4) {
        tcg_gen_ld_vec(vector, tcg_env, offset);
    } else {
        tcg_gen_dup_mem_vec(ctz32(pow2ceil(size)), vector, tcg_env, offset);
    }
    return tcgv_vec_temp(vector);
}

/* A guess at how the result will be loaded: as wide as a result register. */
static TCGType result_type(unsigned bytes)
{
    const Emitter *e = tinsel_emitter;
    const TinselForm *form = e->insn->form;

    for (unsigned i = 0; i < form->operand_count; i++) {
        if (form->operands[i].direction & TINSEL_OUT &&
            e->operands[i].part_bytes == 8 && bytes <= 8) {
            return TCG_TYPE_V64;
        }
    }
    return TCG_TYPE_V128;
}

/* The temp is held, since its reuse would end the forwarding of the store. */
static TCGTemp *new_result(unsigned bytes)
{
    Emitter *e = tinsel_emitter;
    TV result;

    e->type = result_type(bytes);
    result = tinsel_new_value();
    result->next = e->held_scalars;
    e->held_scalars = result;
    e->type = TCG_TYPE_I64;
    return result->temp;
}

static bool fits_register(intptr_t offset, unsigned bytes)
{
    return bytes <= 8 ||
           (bytes <= XMM_BYTES && tinsel_is_aligned(offset, XMM_BYTES));
}

bool tinsel_float_emit_guarded(const FloatPlaces *p)
{
    const FloatDescriptor d = descriptor_unpack(p->descriptor);
    const unsigned result_bytes = p->lanes * format_bits(d.result) / 8;
    FloatSite site = { .descriptor = p->descriptor,
                       .status = p->status,
                       .lanes = p->lanes,
                       .is_masked = p->inputs[FLOAT_ACTIVE] != -1 };
    bool fits =
        result_bytes <= XMM_BYTES && tinsel_is_aligned(p->result, XMM_BYTES);
    TCGTemp *inputs[FLOAT_INPUTS], *result;
    unsigned count = 0;
    const Guarded *guarded;

    for (unsigned i = 0; i < FLOAT_INPUTS; i++) {
        if (p->inputs[i] != -1) {
            site.argument_count += i != FLOAT_ACTIVE;
            fits &=
                fits_register(p->inputs[i], p->lanes * element_bytes(&d, i));
        }
    }
    if (!fits || !tinsel_host_is_native()) {
        return false;
    }
    guarded = find_guarded(&site);
    if (!guarded->has_result && !site.is_masked) {
        return false;
    }
    for (unsigned i = 0; i < FLOAT_INPUTS; i++) {
        if (p->inputs[i] != -1) {
            inputs[count++] =
                load_input(p->inputs[i], p->lanes * element_bytes(&d, i),
                           tinsel_is_aligned(p->inputs[i], XMM_BYTES)
                               ? p->register_bytes[i]
                               : 0);
        }
    }
    result = new_result(result_bytes);
    tcg_gen_tinsel_guarded(&guarded->assembly.inlined, &result, inputs,
                           run_slowly, (uintptr_t)guarded);
    tcg_gen_st_vec(temp_tcgv_vec(result), tcg_env, p->result);
    while (count--) {
        tcg_temp_free_internal(inputs[count]);
    }
    return true;
}

#else

bool tinsel_float_emit_guarded(const FloatPlaces *p G_GNUC_UNUSED)
{
    return false;
}

#endif
