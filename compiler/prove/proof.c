/*
 * Runs the ops on the variables that the description has been run on, and
 * compares every register lane by lane.
 */
#include "compiler/prove/proof.h"

#include "compiler/prove/expected.h"
#include "compiler/prove/sat.h"
#include "compiler/prove/tcg.h"

#include <inttypes.h>

/* A word may take as long as this many queries that reach their limit. */
#define QUERIES_PER_WORD 10
/* The solvers recurse through a formula. */
#define MAX_DEPTH 50000

struct Proof {
    const Target *target;
    Solver *solver;
    Expected expected;
    const char *obstacle; /* why it cannot be proved, or NULL */
    unsigned lane_bits;
    uint64_t next_pc;
    double deadline;      /* in thread_seconds() */
    const Layout *layout; /* of the emulator being checked */
};

/* An integer in memory is zero-extended to a word, as one in a global is. */
static bool is_scalar(const RegisterFile *file)
{
    return file->type->kind == TYPE_INT && !file->is_sticky;
}

static unsigned home_bytes(const RegisterFile *file)
{
    return is_scalar(file) ? sizeof(uint64_t) : cell_count(file);
}

static bool is_hidden(const Proof *proof, const Home *home)
{
    return proof->target->file_regions[home->file->index]->is_hidden;
}

const char *proof_obstacle(const Isa *isa, const Instruction *instruction,
                           uint64_t pc)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Formulas) terms = formulas_new();

    return expected_run(arena,
                        &(Expected){ isa, terms, instruction, NULL, NULL }, pc);
}

Proof *proof_new(Arena *arena, const Target *target, Solver *solver,
                 const Step *step, uint64_t pc, const Layout *layout)
{
    const Form *form = step->instruction.form;
    Proof *proof = ARENA_NEW(arena, Proof, 1);
    Formulas *terms = ARENA_OWN(arena, formulas_new(), formulas_free);

    *proof = (Proof){ .target = target,
                      .solver = solver,
                      .expected = { target->isa, terms, &step->instruction,
                                    layout->fixed_files, NULL },
                      .lane_bits = 8,
                      .layout = layout,
                      .deadline = thread_seconds() +
                                  QUERIES_PER_WORD * solver->smt.cpu_seconds,
                      .next_pc = pc + form->encoding.bits / 8 };
    proof->obstacle = expected_run(arena, &proof->expected, pc);
    FOR_OPERANDS (operand, form) {
        if (operand->direction & DIRECTION_OUT) {
            proof->lane_bits =
                MAX(proof->lane_bits,
                    target->usages[form->index].lane_bits[operand->index]);
        }
    }
    return proof;
}

static const Formula *initial_word(const Proof *proof, const Home *home)
{
    return formula_resize(
        initial_register(&proof->expected, home->file, home->number), 64,
        false);
}

static const Formula *initial_byte(void *context, uint64_t address)
{
    const Proof *proof = context;
    const Layout *layout = proof->layout;
    void *word;

    FOR_ARRAY (const Home, home, layout->homes) {
        uint64_t cell = address - home->address;
        if (cell < home_bytes(home->file)) {
            /* A bit of a mask fills its byte. */
            return is_scalar(home->file)
                       ? formula_extract(initial_word(proof, home), 8 * cell, 8)
                       : formula_resize(initial_cell(&proof->expected,
                                                     home->file, home->number,
                                                     cell),
                                        8, true);
        }
    }
    if (g_hash_table_lookup_extended(layout->constants,
                                     GSIZE_TO_POINTER(address & ~UINT64_C(7)),
                                     NULL, &word)) {
        return formula_constant(proof->expected.terms, 8,
                                GPOINTER_TO_SIZE(word) >> address % 8 * 8);
    }
    return NULL;
}

static const Formula *initial_global(void *context, const char *name)
{
    const Proof *proof = context;
    Home home;

    return layout_find_global(proof->target, name, &home)
               ? initial_word(proof, &home)
               : NULL;
}

static void append_register(const Proof *proof, const Home *home,
                            const GArray *witnesses, GString *report)
{
    const RegisterFile *file = home->file;
    mpz_t value;

    mpz_init(value);
    FOR_ARRAY (const Witness, witness, witnesses) {
        uint64_t index =
            witness->variable->value - key_of(file, home->number, 0);
        for (unsigned bit = 0; index < cell_count(file) && bit < 8; bit++) {
            if (witness->value >> bit & 1) {
                mpz_setbit(value,
                           file->is_sticky ? 0 : index * cell_bits(file) + bit);
            }
        }
    }
    if (mpz_sgn(value) && !is_hidden(proof, home)) {
        g_autofree char *digits = g_malloc(mpz_sizeinbase(value, 16) + 2);
        g_string_append_printf(report, " %s=0x%s",
                               file->registers[home->number].name,
                               mpz_get_str(digits, 16, value));
    }
    mpz_clear(value);
}

/* Appends the arguments with which `tinsel run` shows the counterexample. */
static void append_replay(const Proof *proof, const GArray *witnesses,
                          GString *report)
{
    const Isa *isa = proof->target->isa;
    const Instruction *instruction = proof->expected.instruction;
    const Form *form = instruction->form;

    g_string_append_printf(report, "run: %s", form->name);
    FOR_OPERANDS (operand, form) {
        if (!operand->is_implicit) {
            g_string_append_printf(report, " %s%s=%" PRId64, operand->name,
                                   operand->file ? ".number" : "",
                                   instruction->field[operand->index]);
        }
    }
    FOR_FILES (file, isa) {
        for (unsigned n = 0; !file->is_alias && n < file->count; n++) {
            append_register(proof, &(Home){ file, n, 0 }, witnesses, report);
        }
    }
    append_modes(isa, instruction->modes, report);
    g_string_append_c(report, '\n');
}

/* `lane` is -1 for a whole register. */
static Verdict compare(const Proof *proof, const Home *home, int lane,
                       const Formula *wanted, const Formula *found,
                       GString *report)
{
    g_autoptr(GArray) witnesses = g_array_new(false, false, sizeof(Witness));
    uint64_t value;
    Answer answer =
        wanted != found && thread_seconds() > proof->deadline
            ? ANSWER_UNKNOWN
            : solver_compare(proof->solver, wanted, found, witnesses);

    if (answer == ANSWER_EQUAL) {
        return VERDICT_PROVED;
    }
    g_string_append(report, home->file->registers[home->number].name);
    if (lane >= 0) {
        g_string_append_printf(report, ".u%u[%d]", wanted->bits, lane);
    }
    if (answer == ANSWER_UNKNOWN) {
        g_string_append(report, " is beyond the solver in the time allowed\n");
        return VERDICT_UNKNOWN;
    }
    g_string_append(report, " differs from the description");
    if (bits_evaluate(wanted, witnesses, &value)) {
        g_string_append_printf(report, ", which gives %#" PRIx64, value);
    }
    g_string_append_c(report, '\n');
    append_replay(proof, witnesses, report);
    return VERDICT_REFUTED;
}

static const Formula *read_home(Host *host, const Home *home, unsigned first,
                                unsigned bytes)
{
    const Formula *parts[FLAG_BYTES];

    for (unsigned i = 0; i < bytes; i++) {
        parts[i] = host_byte(host, home->address + first + i);
    }
    return formula_join(parts, bytes);
}

static bool is_touched(const Proof *proof, const Host *host, const Home *home)
{
    bool touched = result_in(&proof->expected, home->file, home->number);

    for (unsigned i = 0; i < home_bytes(home->file) && !touched; i++) {
        touched = g_hash_table_contains(host->bytes,
                                        GSIZE_TO_POINTER(home->address + i));
    }
    return touched;
}

static Verdict check_home(const Proof *proof, Host *host, const Home *home,
                          GString *report)
{
    const RegisterFile *file = home->file;
    const Formula *wanted =
        final_register(&proof->expected, file, home->number);

    if (file->is_sticky) {
        const Formula *found = flag_of(read_home(host, home, 0, FLAG_BYTES));
        return flags_agree_by_parts(proof->solver, wanted, found)
                   ? VERDICT_PROVED
                   : compare(proof, home, -1, wanted, found, report);
    }
    if (is_scalar(file)) {
        return compare(proof, home, -1, formula_resize(wanted, 64, false),
                       read_home(host, home, 0, home_bytes(file)), report);
    }
    bool is_mask = file->type->kind == TYPE_MASK;
    unsigned bytes =
        is_mask || wanted->bits % proof->lane_bits ? 1 : proof->lane_bits / 8;
    unsigned bits = is_mask ? 1 : 8 * bytes;
    Verdict verdict = VERDICT_PROVED;

    for (unsigned i = 0; i < wanted->bits / bits && verdict == VERDICT_PROVED;
         i++) {
        verdict =
            compare(proof, home, (int)i,
                    formula_resize(formula_extract(wanted, i * bits, bits),
                                   8 * bytes, true),
                    read_home(host, home, i * bytes, bytes), report);
    }
    return verdict;
}

/* Counts in `checked` the results that it comes across. */
static Verdict check_registers(const Proof *proof, Host *host,
                               unsigned *checked, GString *report)
{
    Verdict verdict = VERDICT_PROVED;
    g_autoptr(GArray) homes = g_array_copy(proof->layout->homes);
    GHashTableIter globals;
    void *name, *value;

    for (unsigned i = 0; i < homes->len && verdict == VERDICT_PROVED; i++) {
        const Home *home = &g_array_index(homes, Home, i);
        if (is_touched(proof, host, home) && !is_hidden(proof, home)) {
            verdict = check_home(proof, host, home, report);
        }
    }
    g_hash_table_iter_init(&globals, host->values);
    while (verdict == VERDICT_PROVED &&
           g_hash_table_iter_next(&globals, &name, &value)) {
        Home home;
        if (layout_find_global(proof->target, name, &home)) {
            const Formula *found = value;
            const Formula *wanted =
                final_register(&proof->expected, home.file, home.number);
            unsigned bits = MAX(wanted->bits, found->bits);
            verdict =
                compare(proof, &home, -1, formula_resize(wanted, bits, false),
                        formula_resize(found, bits, false), report);
            g_array_append_val(homes, home);
        }
    }
    FOR_ARRAY (const Home, home, homes) {
        *checked += !is_hidden(proof, home) &&
                    result_in(&proof->expected, home->file, home->number);
    }
    return verdict;
}

Verdict proof_check(Proof *proof, const Layout *layout, const GPtrArray *ops,
                    GString *report)
{
    if (proof->obstacle) {
        g_string_append_printf(report, "%s\n", proof->obstacle);
        return VERDICT_UNKNOWN;
    }
    if (!ops) {
        g_string_append(report, "the emulator does not run it\n");
        return VERDICT_UNKNOWN;
    }
    g_autoptr(Arena) arena = arena_new();
    Host host = { .terms = proof->expected.terms,
                  .initial_byte = initial_byte,
                  .initial_global = initial_global,
                  .context = proof,
                  .next_pc = proof->next_pc };
    unsigned checked = 0;

    proof->layout = layout;
    const char *line = host_run(arena, &host, ops);
    if (line) {
        g_string_append_printf(report, "cannot follow the op `%s`\n", line);
        return VERDICT_UNKNOWN;
    }
    if (formulas_depth(proof->expected.terms) > MAX_DEPTH) {
        g_string_append(report,
                        "its formula has too long a chain of terms, and the "
                        "limit is " G_STRINGIFY(MAX_DEPTH) "\n");
        return VERDICT_UNKNOWN;
    }
    Verdict verdict = check_registers(proof, &host, &checked, report);
    if (verdict == VERDICT_PROVED &&
        checked < g_hash_table_size(proof->expected.results)) {
        g_string_append(report, "the log does not show where a result goes\n");
        return VERDICT_UNKNOWN;
    }
    return verdict;
}
