/* One process for each query, bounded in CPU time so that load does not count.
 */
#include "compiler/prove/solver.h"

#include "compiler/prove/algebra.h"
#include "compiler/prove/products.h"
#include "compiler/test/target.h"

#include <gio/gio.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

struct Solver {
    char **argv;
    unsigned cpu_seconds;
    GMutex lock;
    GHashTable *outputs; /* by the checksum of the query */
};

static void name_by_order(void *context, const Formula *variable, GString *text)
{
    GPtrArray *variables = context;
    unsigned index = variables->len;

    if (!g_ptr_array_find(variables, variable, &index)) {
        g_ptr_array_add(variables, (void *)variable);
    }
    g_string_append_printf(text, "x%u", index);
}

static char *write_query(const Formula *bit, GPtrArray *variables)
{
    g_autoptr(GString) formula = g_string_new(NULL);
    GString *query = g_string_new("(set-option :produce-models true)\n"
                                  "(set-logic QF_BV)\n");

    formula_print(bit, false, name_by_order, variables, formula);
    for (unsigned i = 0; i < variables->len; i++) {
        g_string_append_printf(query, "(declare-const x%u (_ BitVec %u))\n", i,
                               ((const Formula *)variables->pdata[i])->bits);
    }
    g_string_append_printf(query, "(assert (= #b1 %s))\n(check-sat)\n",
                           formula->str);
    for (unsigned i = 0; i < variables->len; i++) {
        if (((const Formula *)variables->pdata[i])->kind == FORMULA_VARIABLE) {
            g_string_append_printf(query, "(get-value (x%u))\n", i);
        }
    }
    return g_string_free(query, false);
}

static void limit_child(void *data)
{
    const Solver *solver = data;

    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
    setrlimit(RLIMIT_CPU,
              &(struct rlimit){ solver->cpu_seconds, solver->cpu_seconds });
}

static char *run_solver(Solver *solver, const char *query, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
        G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    char *output = NULL;

    g_subprocess_launcher_set_child_setup(launcher, limit_child, solver, NULL);
    g_autoptr(GSubprocess) child = g_subprocess_launcher_spawnv(
        launcher, (const char **)solver->argv, error);
    if (child) {
        g_subprocess_communicate_utf8(child, query, NULL, &output, NULL, error);
    }
    return output;
}

Solver *solver_new(const char *command, unsigned cpu_seconds, GError **error)
{
    g_autoptr(Solver) solver = g_new0(Solver, 1);

    g_mutex_init(&solver->lock);
    solver->cpu_seconds = cpu_seconds;
    solver->outputs =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    /* A solver that dies early must not take us along. */
    (void)signal(SIGPIPE, SIG_IGN);
    g_autofree char *output =
        g_shell_parse_argv(command, NULL, &solver->argv, error)
            ? run_solver(solver, "(set-logic QF_BV)\n(check-sat)\n", error)
            : NULL;
    if (output && g_str_equal(output, "sat\n")) {
        return g_steal_pointer(&solver);
    }
    if (output) {
        g_set_error(error, TEST_ERROR, 0, "it does not answer SMT-LIB");
    }
    g_prefix_error(error, "cannot use the solver '%s': ", command);
    return NULL;
}

void solver_free(Solver *solver)
{
    g_strfreev(solver->argv);
    g_hash_table_unref(solver->outputs);
    g_mutex_clear(&solver->lock);
    g_free(solver);
}

unsigned solver_query_count(Solver *solver)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&solver->lock);
    return g_hash_table_size(solver->outputs);
}

/* Keeps `output` unless it is NULL or another thread was first. */
static const char *recall(Solver *solver, const char *key, const char *output)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&solver->lock);

    if (output && !g_hash_table_contains(solver->outputs, key)) {
        g_hash_table_insert(solver->outputs, g_strdup(key), g_strdup(output));
    }
    return g_hash_table_lookup(solver->outputs, key);
}

/* Each value is printed as `((x1 #b101))` or `((x1 #x5))`. */
static void read_witnesses(const char *output, const GPtrArray *variables,
                           GArray *witnesses)
{
    while ((output = strstr(output, "((x"))) {
        char *end = NULL;
        uint64_t index = g_ascii_strtoull(output + 3, &end, 10);
        if (index < variables->len && g_str_has_prefix(end, " #") && end[2]) {
            Witness witness = { variables->pdata[index],
                                g_ascii_strtoull(end + 3, NULL,
                                                 end[2] == 'x' ? 16 : 2) };
            g_array_append_val(witnesses, witness);
        }
        output = end;
    }
}

static Answer decide(Solver *solver, const Formula *a, const Formula *b,
                     const Formula *differ, GArray *witnesses);

/* Gives the solver's output, or as good. */
static char *work_out(Solver *solver, const Formula *a, const Formula *b,
                      const Formula *differ, const char *query)
{
    const Formula *vaguer = a ? hide_products(differ) : differ;

    if ((a && algebra_shows_equal(a, b)) ||
        (vaguer != differ &&
         decide(solver, NULL, NULL, vaguer, NULL) == ANSWER_EQUAL)) {
        return g_strdup("unsat\n");
    }
    char *output = run_solver(solver, query, NULL);
    if (output && g_str_has_prefix(output, "unsat\n")) {
        /* Complaints about get-value follow. */
        output[strlen("unsat\n")] = '\0';
    }
    return output ? output : g_strdup("");
}

/* `a`, `b` and `witnesses` are NULL to ask only the solver. */
static Answer decide(Solver *solver, const Formula *a, const Formula *b,
                     const Formula *differ, GArray *witnesses)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_autofree char *query = write_query(differ, variables);
    g_autofree char *key =
        g_compute_checksum_for_string(G_CHECKSUM_SHA1, query, -1);
    const char *output = recall(solver, key, NULL);

    if (!output) {
        g_autofree char *found = work_out(solver, a, b, differ, query);
        output = recall(solver, key, found);
    }
    if (witnesses && g_str_has_prefix(output, "sat\n")) {
        read_witnesses(output, variables, witnesses);
        return ANSWER_DIFFERENT;
    }
    return g_str_equal(output, "unsat\n") ? ANSWER_EQUAL : ANSWER_UNKNOWN;
}

Answer solver_compare(Solver *solver, const Formula *a, const Formula *b,
                      GArray *witnesses)
{
    const Formula *differ = formula_not(formula_binary(FORMULA_EQ, a, b));

    if (differ->kind == FORMULA_CONSTANT) {
        return differ->value ? ANSWER_DIFFERENT : ANSWER_EQUAL;
    }
    return decide(solver, a, b, differ, witnesses);
}
