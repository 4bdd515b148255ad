/*
 * Each floating-point built-in's formula equals the interpreter, in its result
 * and its events. Formulas are run as circuits, on 64 cases at a time.
 */
#include "compiler/prove/blast.h"
#include "compiler/smt/float.h"
#include "compiler/harness/values.h"
#include "tests/float/operations.h"

#define BATCHES 12
#define BATCH_CASES 64
#define HEX(bits) word_text(bits, 128).digits

typedef struct Case {
    FloatBits arguments[FLOAT_MAX_ARGUMENTS];
    uint64_t settings;
} Case;

static const Type *integer_type(unsigned bits)
{
    static const Type types[] = { { .bits = 8 },
                                  { .bits = 16 },
                                  { .bits = 32 },
                                  { .bits = 64 },
                                  { .bits = 128 } };
    return &types[__builtin_ctz(bits / 8)];
}

static FloatCall call_of(FloatDescriptor d)
{
    FloatCall call = { .descriptor = descriptor_pack(d),
                       .result_type =
                           integer_type(format_lane_bits(d.result)) };

    for (unsigned bits;
         (bits = float_argument_width(d, call.argument_count));) {
        call.argument_types[call.argument_count++] = integer_type(bits);
    }
    return call;
}

static Case random_case(GRand *rand, const FloatCall *call)
{
    FloatDescriptor d = descriptor_unpack(call->descriptor);
    Case test = { .settings = random_bits(rand) };
    uint8_t *bytes = (uint8_t *)test.arguments;

    for (size_t i = 0; i < call->argument_count; i++) {
        unsigned bits = call->argument_types[i]->bits;
        bool is_scale =
            d.options & OPTION_SCALED && i + 1 == call->argument_count;
        Theme theme = { is_scale || format_is_integer(d.source)
                            ? FLAVOUR_INTEGERS
                        : one_in(rand, 4) ? FLAVOUR_NOISE
                                          : FLAVOUR_FLOATS,
                        d.op == FLOAT_DOT && i < 2 ? 8 : MIN(bits, 64),
                        one_in(rand, 2) };
        if (bits > 64) {
            fill_wide_floats(rand, format_fraction_bits(d.source),
                             bytes + 16 * i, 16);
        } else {
            fill_lanes(rand, theme, bytes + 16 * i, bits / 8);
        }
        if (i && one_in(rand, 5)) {
            echo_lanes(rand, theme, bytes + 16 * i, bytes, bits / 8);
        }
    }
    return test;
}

static FloatSettings settings_of(uint64_t bits)
{
    return (FloatSettings){ bits & 7,       bits >> 3 & 1,  bits >> 4 & 1,
                            bits >> 5 & 1,  bits >> 6 & 1,  bits >> 7 & 1,
                            bits >> 8 & 1,  bits >> 9 & 1,  bits >> 10 & 1,
                            bits >> 11 & 1, bits >> 12 & 1, bits >> 13 & 1 };
}

/* `values` has a word for each gate, with a bit for each case. */
static void put(uint64_t *values, const Wire *wires, unsigned count,
                unsigned test, FloatBits number)
{
    for (unsigned i = 0; i < count; i++) {
        values[wires[i] / 2] |= (uint64_t)(number >> i & 1) << test;
    }
}

static FloatBits get(const uint64_t *values, const Wire *wires, unsigned count,
                     unsigned test)
{
    FloatBits number = 0;

    for (unsigned i = 0; i < count; i++) {
        number |= (FloatBits)(wire_value(values, wires[i]) >> test & 1) << i;
    }
    return number;
}

typedef struct Bench {
    FloatCall call;
    const Circuit *circuit;
    const Wire *settings, *arguments, *outcome;
} Bench;

static void run_batch(const Bench *bench, GRand *rand)
{
    const FloatCall *call = &bench->call;
    const unsigned bits = call->result_type->bits;
    g_autofree uint64_t *values = g_new0(uint64_t, bench->circuit->gates->len);
    Case cases[BATCH_CASES];

    for (unsigned n = 0; n < BATCH_CASES; n++) {
        cases[n] = random_case(rand, call);
        put(values, bench->settings, FLOAT_SETTING_BITS, n, cases[n].settings);
        for (unsigned i = 0, at = 0; i < call->argument_count; i++) {
            unsigned count = call->argument_types[i]->bits;
            put(values, bench->arguments + at, count, n, cases[n].arguments[i]);
            at += count;
        }
    }
    circuit_simulate(bench->circuit, values, bench->circuit->gates->len);
    for (unsigned n = 0; n < BATCH_CASES && !g_test_failed(); n++) {
        const FloatBits *x = cases[n].arguments;
        unsigned events;
        FloatBits result = float_evaluate(
            call->descriptor, settings_of(cases[n].settings), x, &events);
        FloatBits found = get(values, bench->outcome, bits, n);
        FloatBits raised = get(values, bench->outcome + bits, EVENT_BITS, n);
        if (found != result || raised != events) {
            g_test_fail_printf(
                "%#x under %#x of %s %s %s %s: %s with %#x, not %s with %#x",
                call->descriptor, (unsigned)cases[n].settings & 0x3fff,
                HEX(x[0]), HEX(x[1]), HEX(x[2]), HEX(x[3]), HEX(found),
                (unsigned)raised, HEX(result), events);
        }
    }
}

/* As it is, and with random options. */
static void check(GRand *rand, FloatDescriptor d)
{
    for (unsigned pass = 0; pass < 2; pass++) {
        d.rounding = pass ? random_below(rand, ROUND_AS_ENVIRONMENT + 1)
                          : ROUND_AS_ENVIRONMENT;
        if (pass) {
            d.options =
                (random_below(rand, OPTION_SCALED) & ~OPTION_NO_EVENTS) |
                (float_op_info(d.op).can_be_scaled ? OPTION_SCALED : 0);
        }
        g_autoptr(Formulas) terms = formulas_new();
        g_auto(Blast) blast = blast_new();
        Bench bench = { .call = call_of(d), .circuit = blast.circuit };
        const Formula *settings =
            formula_variable(terms, FLOAT_SETTING_BITS, 0);
        const Formula *arguments =
            formula_variable(terms, float_argument_bits(&bench.call), 1);

        bench.settings = blast_term(&blast, settings);
        bench.arguments = blast_term(&blast, arguments);
        bench.outcome =
            blast_term(&blast, float_formula(&bench.call, settings, arguments));
        for (unsigned i = 0; i < BATCHES; i++) {
            run_batch(&bench, rand);
        }
    }
}

static const FloatFormat formats[] = { FORMAT_HALF,     FORMAT_BFLOAT,
                                       FORMAT_SINGLE,   FORMAT_DOUBLE,
                                       FORMAT_EXTENDED, FORMAT_QUAD };

static void test_arithmetic(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);

    for (FloatOp op = 0; operation_name(op); op++) {
        for (size_t i = 0;
             i < G_N_ELEMENTS(formats) && float_op_info(op).inputs &&
             !(op == FLOAT_DOT2 && format_is_wide(formats[i]));
             i++) {
            check(rand, (FloatDescriptor){ .op = op,
                                           .result = formats[i],
                                           .source = formats[i] });
        }
    }
}

static void test_conversions(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(2);

    for (FloatFormat to = 0; to < FORMAT_COUNT; to++) {
        for (FloatFormat from = 0; from < FORMAT_COUNT; from++) {
            if (!format_is_integer(to) || !format_is_integer(from)) {
                check(rand, (FloatDescriptor){ .op = FLOAT_CONVERT,
                                               .result = to,
                                               .source = from });
            }
        }
    }
}

static void test_dot_products(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(3);

    for (size_t i = 0; i < 2; i++) {
        check(rand, (FloatDescriptor){ .op = FLOAT_DOT2,
                                       .result = FORMAT_SINGLE,
                                       .source = formats[i] });
    }
    for (unsigned n = 0; n < 32; n++) {
        check(rand, (FloatDescriptor){
                        .op = FLOAT_DOT,
                        .result = n & 1 ? FORMAT_SINGLE : FORMAT_HALF,
                        .source = n & 2 ? FORMAT_E5M2 : FORMAT_E4M3,
                        .second_source = n & 4 ? FORMAT_E5M2 : FORMAT_E4M3,
                        .log2_terms = n / 8 });
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/arithmetic", test_arithmetic);
    g_test_add_func("/conversions", test_conversions);
    g_test_add_func("/dot-products", test_dot_products);
    return g_test_run();
}
