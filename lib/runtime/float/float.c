/* Emits one floating-point operation: as code in the block, or as a call. */
#include "qemu/osdep.h"
#include "tinsel/internal.h"
#include "exec/helper-head.h.inc"
#include "tcg/helper-info.h"
#include "tinsel/float-controls.h"
#include "tinsel/float-site.h"

static void emit_call(const Site *site)
{
    static __thread TCGHelperInfo last = {
        .name = "tinsel_float",
        .flags = TCG_CALL_NO_RWG,
        .typemask = dh_typemask(ptr, 1) | dh_typemask(i64, 2) |
                    dh_typemask(i64, 3) | dh_typemask(i64, 4) |
                    dh_typemask(i64, 5) | dh_typemask(ptr, 6)
    };
    const TinselFloat *operation = site->operation;
    /* `-d op` gives its name only if `func` is the function that is called. */
    TCGHelperInfo *info = memcpy(tcg_malloc(sizeof(last)), &last, sizeof(last));
    uint64_t a[TINSEL_SLOW_ARGUMENTS];

    list_arguments(site, a);
    info->func = operation->quick && tinsel_host_runs_routines()
                     ? operation->quick
                     : operation->soft;
    tcg_gen_call6(info->func, info, NULL, tcgv_ptr_temp(tcg_env),
                  constant(a[0]), constant(a[1]), constant(a[2]),
                  constant(a[3]), constant(a[4]));
    last = *info;
}

#ifdef CONFIG_TINSEL_TCG

#define XMM_BYTES 16

/* TCG loads 16 bytes only from an aligned place. */
static bool can_inline(const Site *site)
{
    bool can = site->operation->inlined && tinsel_host_is_native() &&
               tinsel_is_aligned(site->result, XMM_BYTES);

    for (unsigned i = 0; i < INPUTS; i++) {
        can &= site->inputs[i] == ABSENT || input_bytes(site, i) <= 8 ||
               tinsel_is_aligned(site->inputs[i], XMM_BYTES);
    }
    return can;
}

/* Whether the instruction has a result register whose parts are 8 bytes. */
static bool has_short_result(void)
{
    const Emitter *e = tinsel_emitter;
    const TinselForm *form = e->insn->form;

    for (unsigned i = 0; !e->scalable && i < form->operand_count; i++) {
        if (form->operands[i].direction & TINSEL_OUT &&
            e->operands[i].part_bytes == 8) {
            return true;
        }
    }
    return false;
}

static TV new_value(TCGType type)
{
    tinsel_emitter->type = type;

    TV value = tinsel_new_value();

    tinsel_emitter->type = TCG_TYPE_I64;
    return value;
}

/*
 * TCG forwards a store only to a load of its own size, and the host none to a
 * wider load. So a register is loaded whole, and anything else exactly.
 */
static TCGTemp *load_vector(const Site *site, unsigned input)
{
    const intptr_t offset = site->inputs[input];
    const unsigned whole = site->register_bytes[input];
    const unsigned bytes = MAX(
        input_bytes(site, input),
        whole <= XMM_BYTES && tinsel_is_aligned(offset, MAX(whole, 1)) ? whole
                                                                       : 0);
    TCGv_vec vector =
        tinsel_vec(new_value(bytes > 8 ? TCG_TYPE_V128 : TCG_TYPE_V64));

    if (bytes > 4) {
        tcg_gen_ld_vec(vector, tcg_env, offset);
    } else {
        tcg_gen_dup_mem_vec(ctz32(pow2ceil(bytes)), vector, tcg_env, offset);
    }
    return tcgv_vec_temp(vector);
}

static TCGTemp *load_word(intptr_t offset)
{
    return tinsel_load_scalar(tcg_env, offset, MO_64)->temp;
}

/* The slow path finds the result, and then each input, in a slot of its own. */
static TinselGuard guard_of(const Site *site)
{
    const TinselFloat *operation = site->operation;
    const FloatDescriptor d = descriptor_unpack(operation->descriptor);
    TinselGuard guard = {
        .code = operation->inlined,
        .slow_path = operation->thorough ?: operation->soft,
        .slots = tinsel_emitter->frontend->scratch +
                 (intptr_t)offsetof(TinselScratch, slots),
        .input_bits =
            format_is_integer(d.source)
                ? 0
                : MAX(format_bits(d.source), float_argument_width(d, 1)),
        .output_bits = format_is_integer(d.result) ? 0 : format_bits(d.result),
    };
    Site slow = *site;

    slow.result = guard.slots;
    for (unsigned i = 0; i < INPUTS; i++) {
        if (site->inputs[i] != ABSENT) {
            slow.inputs[i] = slow.result += XMM_BYTES;
        }
    }
    slow.result = guard.slots;
    list_arguments(&slow, guard.arguments);
    return guard;
}

static bool emit_inline(const Site *site)
{
    if (!can_inline(site)) {
        return false;
    }
    Emitter *e = tinsel_emitter;
    const TinselFloat *operation = site->operation;
    const TinselGuard guard = guard_of(site);
    /* Then the emitter stores and loads whole words, which TCG forwards. */
    const bool uses_words = guard.code->output_count == 2;
    const unsigned result_bits =
        operation->lanes *
        format_bits(descriptor_unpack(operation->descriptor).result);
    const unsigned scope = tinsel_open_scope();
    TCGTemp *inputs[1 + INPUTS] = { load_word(site->status) };
    unsigned count = 1;

    for (unsigned i = 0; i < INPUTS; i++) {
        if (site->inputs[i] != ABSENT) {
            inputs[count++] =
                uses_words ? load_word(site->inputs[i]) : load_vector(site, i);
        }
    }
    /* It is likely to be loaded as wide as a result register. */
    const TV vector =
        new_value(uses_words || (result_bits <= 64 && has_short_result())
                      ? TCG_TYPE_V64
                      : TCG_TYPE_V128);
    const TV word = tinsel_new_scalar();

    tcg_gen_tinsel_guarded(&guard, (TCGTemp *[]){ vector->temp, word->temp },
                           inputs);
    tinsel_store_temp(uses_words ? word->temp : vector->temp, tcg_env,
                      site->result, tcg_type_size(vector->temp->type));
    tinsel_close_scope(scope, uses_words ? NULL : vector);
    if (!uses_words) {
        /* Reusing its temp would end the forwarding of the store. */
        vector->next = e->held_scalars;
        e->held_scalars = vector;
    }
    return true;
}

#else
#define emit_inline(site) false
#endif

void tv_float(uintptr_t operation, unsigned environment, unsigned span,
              TinselPlace result, TinselPlace active, TinselPlace a,
              TinselPlace b, TinselPlace c, TinselPlace d, bool is_in_loop)
{
    static TCGHelperInfo reset = { tinsel_reset_float_controls,
                                   "tinsel_reset_float_controls",
                                   .flags = TCG_CALL_NO_RWG };
    Emitter *e = tinsel_emitter;
    const TinselPlace places[INPUTS] = { a, b, c, d, active };
    Site site = {
        .operation = (const TinselFloat *)operation,
        .status = e->frontend->environment(e->context, (int)environment),
        .result = tinsel_locate(result, true),
    };

    g_assert(!tinsel_host_runs_routines() || tinsel_float_status_is_known());
    if (tinsel_is_watched()) {
        tcg_gen_call0(reset.func, &reset, NULL);
    }
    for (unsigned i = 0; i < INPUTS; i++) {
        const unsigned part = tinsel_part_bytes(places[i]);
        const unsigned offset = places[i] % TV_SCRATCH;
        unsigned bytes = span;

        if (part) {
            const OperandState *operand =
                &e->operands[places[i] / TV_SCRATCH - 2];

            bytes = MIN(span, part * operand->parts->count - offset);
            site.register_bytes[i] = offset ? 0 : part;
        }
        site.inputs[i] =
            places[i] ? tinsel_join_parts(places[i], bytes) : ABSENT;
    }
    tinsel_note_float(&site, is_in_loop);
    /* TCG does not see a slow path read the status, which a trial run copies.
     */
    if (e->is_probing || !emit_inline(&site)) {
        emit_call(&site);
    }
    for (unsigned i = 0; i < INPUTS; i++) {
        if (places[i]) {
            tinsel_note_read(site.inputs[i], span);
        }
    }
    e->joined_bytes = 0;
}
