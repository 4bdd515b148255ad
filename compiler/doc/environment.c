/*
 * Finds which flags a floating-point instruction can raise. Each built-in is
 * tried on the extremes of its format, which gives its events. Its environment
 * is then run on those events in every state that it reads. So the interpreter
 * stays the only definition of either.
 */
#include "compiler/doc/notes.h"

#include "compiler/harness/image.h"
#include "lang/interpret/machine.h"

#include <string.h>

enum {
    /* An environment that reads more is tried on a sample of that size. */
    MOST_STATE_BITS = 10,
    EVENT_SETS = 256,
    EXTREMES = 7,
};

/* For each operand of an environment, the bits that went from 0 to 1. */
typedef struct Gains {
    uint64_t bits[MAX_OPERANDS];
} Gains;

/* The states in which an environment chooses the same settings. */
typedef struct Regime {
    FloatSettings settings;
    GArray *states;
    const Gains *gains[EVENT_SETS]; /* by set of events, once worked out */
} Regime;

struct Survey {
    Arena *arena;
    const Form *form;
    Machine *machine;
    Notes contents;
    unsigned state_bits;
    Gains seen; /* in any state that was tried */
    GPtrArray *regimes;
    GHashTable *events; /* by built-in: a byte for each regime */
};

/*
 * A state is a number that gives the environment's inputs their values. If they
 * are few, it is their bits side by side. Otherwise it is a random seed.
 */
typedef struct Draw {
    uint64_t rest;
    bool is_random;
} Draw;

static uint64_t draw_bits(Draw *draw, unsigned bits)
{
    uint64_t value = draw->rest;

    if (draw->is_random) {
        draw->rest = draw->rest * 6364136223846793005 + 1442695040888963407;
        value = draw->rest >> 40;
    } else {
        draw->rest >>= bits;
    }
    return value & ((UINT64_C(1) << bits) - 1);
}

/* Chance alone would not meet a test such as `CONTROL == 0x1234`. */
static void draw_register(const Survey *s, Draw *draw, const Type *type,
                          uint8_t *bytes)
{
    const GPtrArray *constants = s->contents.constants;

    for (unsigned bit = 0; bit < type->bits; bit += 8) {
        bytes[bit / 8] = (uint8_t)draw_bits(draw, MIN(type->bits - bit, 8));
    }
    if (draw->is_random && constants->len && draw_bits(draw, 2) == 0) {
        bytes_set_int(bytes, 0, type->bits,
                      constants->pdata[draw_bits(draw, 24) % constants->len]);
    }
}

static bool is_input(const Operand *operand)
{
    return operand->file && operand->direction & DIRECTION_IN &&
           !operand->file->is_sticky;
}

static void run_in_state(const Survey *s, unsigned state, unsigned events,
                         Gains *gains)
{
    const Form *form = s->form;
    const unsigned count = form->operand_count;
    const GPtrArray *modes = s->contents.modes;
    Draw draw = { state, s->state_bits > MOST_STATE_BITS };
    uint8_t before[MAX_OPERANDS][MAX_REGISTER_BYTES];
    uint8_t after[MAX_REGISTER_BYTES];

    FOR_LIST (const Symbol, mode, modes) {
        const int64_t least =
            mode->type->is_signed ? -(1 << (mode->type->bits - 1)) : 0;

        machine_set_mode(s->machine, mode,
                         least + (int64_t)draw_bits(&draw, mode->type->bits));
    }
    /* The first operand is the events. */
    for (unsigned i = 1; i < count; i++) {
        const Operand *operand = form->operands[i];

        memset(before[i], 0, type_bytes(operand->type));
        if (is_input(operand)) {
            draw_register(s, &draw, operand->type, before[i]);
        }
        machine_write(s->machine, operand->file, (unsigned)operand->bias,
                      before[i]);
    }
    for (unsigned i = 1; i < count; i++) {
        machine_read(s->machine, form->operands[i]->file,
                     (unsigned)form->operands[i]->bias, before[i]);
    }
    const Instruction instruction = { form,
                                      { events },
                                      machine_modes(s->machine) };

    run_on_copies(s->machine, &instruction);
    write_results(s->machine, &instruction);
    for (unsigned i = 1; i < count; i++) {
        const Operand *operand = form->operands[i];

        machine_read(s->machine, operand->file, (unsigned)operand->bias, after);
        for (unsigned k = 0; k < type_bytes(operand->type) &&
                             operand->direction & DIRECTION_OUT;
             k++) {
            gains->bits[i] |= (uint64_t)(after[k] & ~before[i][k]) << k % 8 * 8;
        }
    }
}

/* The other settings only choose among NaNs, or add a way to be invalid. */
static bool same_settings(const FloatSettings *a, const FloatSettings *b)
{
    return a->rounding == b->rounding && a->flush_inputs == b->flush_inputs &&
           a->flush_outputs == b->flush_outputs &&
           a->tiny_before_rounding == b->tiny_before_rounding &&
           a->lone_nan_signals == b->lone_nan_signals &&
           a->legacy_nans == b->legacy_nans &&
           a->exact_underflow == b->exact_underflow;
}

static void add_state(Survey *s, unsigned state)
{
    Regime *regime = NULL;

    run_in_state(s, state, EVENT_SETS - 1, &s->seen);
    run_in_state(s, state, 0, &s->seen);

    const FloatSettings settings = float_settings(s->machine->storages);

    FOR_LIST (Regime, old, s->regimes) {
        regime = same_settings(&old->settings, &settings) ? old : regime;
    }
    if (!regime) {
        regime = ARENA_MAKE(s->arena, Regime, .settings = settings,
                            .states = ARENA_ARRAY(s->arena, unsigned));
        g_ptr_array_add(s->regimes, regime);
    }
    g_array_append_val(regime->states, state);
}

Survey *survey_new(Manual *manual, const Environment *environment)
{
    Arena *arena = manual->arena;
    const Form *form = &environment->form;
    Survey *s = ARENA_MAKE(
        arena, Survey, .arena = arena, .form = form,
        .machine = ARENA_OWN(arena, machine_new(manual->isa, NULL, NULL),
                             machine_free),
        .contents = find_contents(arena, form), .regimes = arena_list(arena),
        .events = arena_text_table(arena));

    FOR_LIST (const Symbol, mode, s->contents.modes) {
        s->state_bits += mode->type->bits;
    }
    FOR_OPERANDS (operand, form) {
        s->state_bits += is_input(operand) ? operand->type->bits : 0;
    }
    for (unsigned i = 0; i < 1U << MIN(s->state_bits, MOST_STATE_BITS); i++) {
        add_state(s, i);
    }
    return s;
}

/* These and their negatives cause every event that any input can. */
static FloatBits extreme(FloatFormat format, unsigned index, bool legacy_nans)
{
    const FloatBits sign = wide_sign(format);
    const bool is_integer = format_is_integer(format);
    const FloatBits least =
        is_integer ? 2 : (FloatBits)1 << format_fraction_bits(format);
    const FloatBits greatest = is_integer ? sign - 1 : greatest_finite(format);
    const FloatBits one =
        is_integer ? 4 : (FloatBits)format_bias(format) * least;
    /* A NaN, signalling if it can be, or an integer's other end. */
    const FloatBits beyond = is_integer    ? sign
                             : legacy_nans ? sign - 1
                                           : MIN(greatest + 2, sign - 1);
    const FloatBits extremes[EXTREMES] = {
        0, 1, least, least + 1, one + 1, greatest, beyond,
    };

    return extremes[index % EXTREMES] ^ (index < EXTREMES ? 0
                                         : is_integer     ? 2 * sign - 1
                                                          : sign);
}

/* The one argument whose range matters, as the others count as unknown. */
static const Expr *steering_argument(const FloatCall *call)
{
    const FloatDescriptor d = descriptor_unpack(call->descriptor);

    return d.op == FLOAT_RAISE ||
                   (d.op == FLOAT_CONVERT && d.options & OPTION_SCALED)
               ? call->arguments[call->argument_count - 1]
               : NULL;
}

static unsigned events_under(const FloatCall *call, FloatSettings settings)
{
    const FloatDescriptor d = descriptor_unpack(call->descriptor);
    const Expr *steering = steering_argument(call);
    const unsigned seconds = steering                         ? 2
                             : float_op_info(d.op).inputs > 1 ? EXTREMES
                                                              : 1;
    unsigned all = 0;

    for (unsigned i = 0; i < 2 * EXTREMES * seconds && float_shown_events(d);
         i++) {
        FloatBits arguments[FLOAT_MAX_ARGUMENTS] = {
            extreme(d.source, i / seconds, settings.legacy_nans),
            extreme(d.source, i % seconds, settings.legacy_nans)
        };
        unsigned events = 0;

        if (steering) {
            arguments[call->argument_count - 1] =
                int_bits(i % 2 ? steering->range.hi : steering->range.lo, 0);
        }
        float_evaluate(call->descriptor, settings, arguments, &events);
        all |= events;
    }
    return all;
}

/* A byte for each regime. */
static const uint8_t *events_of(const Survey *s, const FloatCall *call)
{
    const Expr *steering = steering_argument(call);
    g_autofree char *key =
        g_strdup_printf("%u %ld %ld", call->descriptor,
                        steering ? mpz_get_si(steering->range.lo) : 0,
                        steering ? mpz_get_si(steering->range.hi) : 0);
    uint8_t *events = g_hash_table_lookup(s->events, key);

    if (!events) {
        events = ARENA_NEW(s->arena, uint8_t, s->regimes->len);
        for (unsigned i = 0; i < s->regimes->len; i++) {
            events[i] = (uint8_t)events_under(
                call, ((const Regime *)s->regimes->pdata[i])->settings);
        }
        g_hash_table_insert(s->events, g_steal_pointer(&key), events);
    }
    return events;
}

static void add_gains(uint64_t *bits, const Gains *gains)
{
    for (unsigned i = 0; i < MAX_OPERANDS; i++) {
        bits[i] |= gains->bits[i];
    }
}

/* What the environment sets for these events, or for any subset of them. */
static const Gains *gains_from(const Survey *s, Regime *regime, unsigned events)
{
    if (!regime->gains[events]) {
        Gains *gains = ARENA_NEW(s->arena, Gains, 1);

        for (unsigned i = 0; i < regime->states->len; i++) {
            run_in_state(s, g_array_index(regime->states, unsigned, i), events,
                         gains);
        }
        for (unsigned event = 1; event <= events; event *= 2) {
            if (events & event) {
                add_gains(gains->bits, gains_from(s, regime, events ^ event));
            }
        }
        regime->gains[events] = gains;
    }
    return regime->gains[events];
}

const GPtrArray *survey_find_gains(const Survey *s, const GPtrArray *calls,
                                   uint64_t bits[MAX_OPERANDS])
{
    g_autofree uint8_t *events = g_new0(uint8_t, s->regimes->len);

    FOR_LIST (const FloatCall, call, calls) {
        const uint8_t *own =
            &call->environment->form == s->form ? events_of(s, call) : NULL;

        for (unsigned k = 0; own && k < s->regimes->len; k++) {
            events[k] |= own[k];
        }
    }
    bool has_events = false;

    for (unsigned k = 0; k < s->regimes->len; k++) {
        add_gains(bits, gains_from(s, s->regimes->pdata[k], events[k]));
        has_events |= events[k];
    }
    /* A flag set only in states which the sample missed is still listed. */
    for (unsigned i = 0; has_events && i < s->form->operand_count; i++) {
        if (s->state_bits > MOST_STATE_BITS && s->contents.written >> i & 1 &&
            !s->seen.bits[i]) {
            bits[i] = ANY_BITS;
        }
    }
    return s->contents.names[NOTE_MODE];
}
