/*
 * SAT sweeping: finds the places inside two circuits where they compute the
 * same. It rebuilds the circuit from its inputs up. Trial inputs suggest which
 * earlier gate a gate equals, but only the SAT solver's proof merges them.
 * Inputs that it finds to tell two apart become further trials.
 */
#include "compiler/prove/sat.h"

/* A word holds 64 trials. */
#define RANDOM_WORDS 12
#define FOUND_WORDS 12
#define WORDS (RANDOM_WORDS + FOUND_WORDS)
#define MAX_CONFLICTS 300
/* Questions that may go unanswered before the rest is only rebuilt. */
#define MAX_FAILURES 24

/* What is known of a gate of the original circuit. */
typedef struct Probe {
    Wire rebuilt;
    struct Probe *older; /* an earlier one with the same random trials */
} Probe;

typedef struct Sweep {
    Circuit *circuit;
    Sat *sat;
    unsigned count;          /* of original gates */
    uint64_t *values[WORDS]; /* as circuit_simulate() has them */
    Probe *probes;
    GHashTable *newest; /* probes, by the hash of their random trials */
    unsigned found, failures;
} Sweep;

/* Each input tends to repeat the one before it, which makes long carries. */
static void run_random_trials(Sweep *s)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);

    for (unsigned word = 0; word < RANDOM_WORDS; word++) {
        uint64_t last = UINT64_C(0x5555555555555555);
        for (unsigned i = 0; i < s->count; i++) {
            if (circuit_gate(s->circuit, 2 * i)->kind != GATE_INPUT) {
                continue;
            }
            uint64_t changes = UINT64_MAX;
            for (unsigned j = 0; j <= word / 3; j++) {
                uint64_t high = g_rand_int(rand);
                changes &= high << 32 | g_rand_int(rand);
            }
            s->values[word][i] = last ^= changes;
        }
    }
    for (unsigned word = 0; word < WORDS; word++) {
        circuit_simulate(s->circuit, s->values[word], s->count);
    }
}

static void add_found_trial(Sweep *s)
{
    unsigned word = RANDOM_WORDS + s->found / 64 % FOUND_WORDS;
    uint64_t bit = UINT64_C(1) << s->found++ % 64;

    for (unsigned i = 0; i < s->count; i++) {
        if (circuit_gate(s->circuit, 2 * i)->kind == GATE_INPUT) {
            uint64_t *values = &s->values[word][i];
            *values = sat_value(s->sat, 2 * i) ? *values | bit : *values & ~bit;
        }
    }
    circuit_simulate(s->circuit, s->values[word], s->count);
}

static bool is_inverted(const Sweep *s, const Probe *probe)
{
    return s->values[0][probe - s->probes] & 1;
}

/* A gate and its inverse are filed together, as false in the first trial. */
static uint64_t trials_of(const Sweep *s, const Probe *probe, unsigned word)
{
    return wire_value(s->values[word],
                      2 * (probe - s->probes) + is_inverted(s, probe));
}

static void *hash_of(const Sweep *s, const Probe *probe)
{
    uint64_t hash = 0;

    for (unsigned i = 0; i < RANDOM_WORDS; i++) {
        hash = (hash ^ hash >> 32 ^ trials_of(s, probe, i)) *
               UINT64_C(0x9e3779b97f4a7c15);
    }
    return GSIZE_TO_POINTER(hash);
}

static bool look_alike(const Sweep *s, const Probe *a, const Probe *b)
{
    for (unsigned i = 0; i < WORDS; i++) {
        unsigned word = (RANDOM_WORDS + i) % WORDS;
        if (trials_of(s, a, word) != trials_of(s, b, word)) {
            return false;
        }
    }
    return true;
}

static Answer compare(Sweep *s, Wire a, Wire b)
{
    Wire differ = circuit_xor(s->circuit, a, b);
    if (differ == WIRE_FALSE) {
        return ANSWER_EQUAL;
    }
    Answer answer = s->failures < MAX_FAILURES
                        ? sat_solve(s->sat, differ, MAX_CONFLICTS)
                        : ANSWER_UNKNOWN;
    if (answer == ANSWER_EQUAL) {
        sat_learn(s->sat, wire_not(differ));
    } else if (answer == ANSWER_DIFFERENT) {
        add_found_trial(s);
    } else {
        s->failures++;
    }
    return answer;
}

static void merge_or_file(Sweep *s, Probe *probe)
{
    Probe *newest = g_hash_table_lookup(s->newest, hash_of(s, probe));

    for (const Probe *other = newest; other; other = other->older) {
        if (!look_alike(s, probe, other)) {
            continue;
        }
        Wire twin =
            other->rebuilt ^ (is_inverted(s, probe) != is_inverted(s, other));
        Answer answer = compare(s, probe->rebuilt, twin);
        if (answer == ANSWER_EQUAL) {
            probe->rebuilt = twin;
        }
        if (answer != ANSWER_DIFFERENT) {
            return;
        }
    }
    probe->older = newest;
    g_hash_table_insert(s->newest, hash_of(s, probe), probe);
}

static Wire rebuilt(const Sweep *s, Wire wire)
{
    return s->probes[wire / 2].rebuilt ^ (wire & 1);
}

static Wire rebuild(const Sweep *s, const Gate *gate)
{
    Wire a = rebuilt(s, gate->in[0]), b = rebuilt(s, gate->in[1]);

    switch (gate->kind) {
    case GATE_AND:
        return circuit_and(s->circuit, a, b);
    case GATE_XOR:
        return circuit_xor(s->circuit, a, b);
    case GATE_MUX:
        return circuit_mux(s->circuit, a, b, rebuilt(s, gate->in[2]));
    default:
        return gate->out;
    }
}

/* For each gate, whether `root` depends on it. */
static bool *find_cone(const Circuit *circuit, Wire root)
{
    bool *is_needed = g_new0(bool, circuit->gates->len);

    is_needed[root / 2] = true;
    for (unsigned i = root / 2; i > 0; i--) {
        const Gate *gate = circuit->gates->pdata[i];
        for (size_t j = 0; is_needed[i] && j < G_N_ELEMENTS(gate->in); j++) {
            is_needed[gate->in[j] / 2] = true;
        }
    }
    return is_needed;
}

Wire merge_equal_gates(Circuit *circuit, Sat *sat, Wire root)
{
    g_autofree bool *is_needed = find_cone(circuit, root);
    const unsigned count = root / 2 + 1;
    Probe *probes = ARENA_NEW(circuit->arena, Probe, count);
    Sweep s = { .circuit = circuit,
                .sat = sat,
                .count = count,
                .probes = probes,
                .newest = arena_table(circuit->arena) };

    for (unsigned i = 0; i < WORDS; i++) {
        s.values[i] = ARENA_NEW(circuit->arena, uint64_t, count);
    }
    run_random_trials(&s);
    for (unsigned i = 0; i < s.count; i++) {
        if (is_needed[i]) {
            probes[i].rebuilt = rebuild(&s, circuit->gates->pdata[i]);
            merge_or_file(&s, &probes[i]);
        }
    }
    return rebuilt(&s, root);
}
