/*
 * Rebuilds a circuit from its inputs up. Trial inputs suggest which earlier
 * gate a gate equals, but only the SAT solver's proof merges them. Inputs that
 * it finds to tell two apart become further trials.
 */
#include "compiler/prove/sweep.h"

#define RANDOM_WORDS 12
#define FOUND_WORDS 12
#define WORDS (RANDOM_WORDS + FOUND_WORDS)
#define MAX_CONFLICTS 300
/* Questions that may go unanswered before the rest is only rebuilt. */
#define MAX_FAILURES 24

/* What is known of a gate of the original circuit. */
typedef struct Probe {
    uint64_t values[WORDS]; /* a bit for each trial */
    Wire rebuilt;
    struct Probe *older; /* one that the random trials do not tell from it */
} Probe;

typedef struct Sweep {
    Circuit *circuit;
    Sat *sat;
    unsigned count; /* of original gates */
    const bool *is_needed;
    Probe *probes;
    GHashTable *newest; /* probes, by the hash of their random trials */
    unsigned found, failures;
} Sweep;

static uint64_t values_of(const Sweep *s, Wire wire, unsigned word)
{
    return s->probes[wire / 2].values[word] ^ -(uint64_t)(wire & 1);
}

static void simulate(Sweep *s, unsigned word)
{
    for (unsigned i = 0; i < s->count; i++) {
        const Gate *gate = s->circuit->gates->pdata[i];
        if (!s->is_needed[i] || gate->kind <= GATE_INPUT) {
            continue;
        }
        uint64_t a = values_of(s, gate->in[0], word);
        uint64_t b = values_of(s, gate->in[1], word);
        s->probes[i].values[word] =
            gate->kind == GATE_AND ? a & b
            : gate->kind == GATE_XOR
                ? a ^ b
                : (a & b) | (~a & values_of(s, gate->in[2], word));
    }
}

/* Each input follows the last more or less closely, which makes long carries.
 */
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
            s->probes[i].values[word] = last ^= changes;
        }
    }
    for (unsigned word = 0; word < WORDS; word++) {
        simulate(s, word);
    }
}

static void add_found_trial(Sweep *s)
{
    unsigned word = RANDOM_WORDS + s->found / 64 % FOUND_WORDS;
    uint64_t bit = UINT64_C(1) << s->found++ % 64;

    for (unsigned i = 0; i < s->count; i++) {
        if (circuit_gate(s->circuit, 2 * i)->kind == GATE_INPUT) {
            uint64_t *values = &s->probes[i].values[word];
            *values = sat_value(s->sat, 2 * i) ? *values | bit : *values & ~bit;
        }
    }
    simulate(s, word);
}

/* A gate and its inverse are filed together, as false in the first trial. */
static uint64_t inversion(const Probe *probe)
{
    return -(probe->values[0] & 1);
}

static void *hash_of(const Probe *probe)
{
    uint64_t hash = 0;

    for (unsigned i = 0; i < RANDOM_WORDS; i++) {
        hash = (hash ^ hash >> 32 ^ probe->values[i] ^ inversion(probe)) *
               UINT64_C(0x9e3779b97f4a7c15);
    }
    return GSIZE_TO_POINTER(hash);
}

static bool look_alike(const Probe *a, const Probe *b)
{
    for (unsigned i = WORDS; i--;) {
        if ((a->values[i] ^ inversion(a)) != (b->values[i] ^ inversion(b))) {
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
                        ? sat_solve(s->sat, &differ, 1, MAX_CONFLICTS)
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
    Probe *newest = g_hash_table_lookup(s->newest, hash_of(probe));

    for (const Probe *other = newest; other; other = other->older) {
        if (!look_alike(probe, other)) {
            continue;
        }
        Wire twin = other->rebuilt ^ (inversion(probe) != inversion(other));
        Answer answer = compare(s, probe->rebuilt, twin);
        if (answer == ANSWER_EQUAL) {
            probe->rebuilt = twin;
        }
        if (answer != ANSWER_DIFFERENT) {
            return;
        }
    }
    probe->older = newest;
    g_hash_table_insert(s->newest, hash_of(probe), probe);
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

Wire sweep(Circuit *circuit, Sat *sat, Wire root)
{
    g_autofree bool *is_needed = find_cone(circuit, root);
    g_autofree Probe *probes = g_new0(Probe, root / 2 + 1);
    g_autoptr(GHashTable) newest = g_hash_table_new(NULL, NULL);
    Sweep s = { circuit, sat, root / 2 + 1, is_needed, probes, newest, 0, 0 };

    run_random_trials(&s);
    for (unsigned i = 0; i < s.count; i++) {
        if (is_needed[i]) {
            probes[i].rebuilt = rebuild(&s, circuit->gates->pdata[i]);
            merge_or_file(&s, &probes[i]);
        }
    }
    return rebuilt(&s, root);
}
