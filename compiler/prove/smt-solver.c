/* Asks an SMT solver, in a new process for each query. */
#include "compiler/prove/decide.h"

#include "compiler/harness/runner.h"

#include <signal.h>
#include <string.h>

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

static char *run_solver(const SmtSolver *solver, const char *query,
                        GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher = limited_launcher_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
            G_SUBPROCESS_FLAGS_STDERR_SILENCE,
        solver->cpu_seconds);
    char *output = NULL;
    g_autoptr(GSubprocess) child = g_subprocess_launcher_spawnv(
        launcher, (const char **)solver->argv, error);
    if (child) {
        /* If the solver dies early, writing to it must not end tinsel too. */
        sigset_t broken_pipe;
        sigset_t before;

        sigemptyset(&broken_pipe);
        sigaddset(&broken_pipe, SIGPIPE);
        pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
        g_subprocess_communicate_utf8(child, query, NULL, &output, NULL, error);
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){ 0 });
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    return output;
}

SmtSolver smt_solver_open(Arena *arena, const char *command, unsigned seconds)
{
    SmtSolver solver = { .cpu_seconds = seconds };
    GError *error = NULL;
    g_autofree char *output =
        g_shell_parse_argv(command, NULL, &solver.argv, &error)
            ? run_solver(&solver, "(set-logic QF_BV)\n(check-sat)\n", &error)
            : NULL;

    NEED(g_strcmp0(output, "sat\n") == 0, "cannot use the solver '%s': %s",
         command, error ? error->message : "it does not answer SMT-LIB");
    ARENA_OWN(arena, solver.argv, g_strfreev);
    return solver;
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

Answer smt_solver_decide(const SmtSolver *solver, const Formula *differ,
                         GArray *witnesses)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_autofree char *query = write_query(differ, variables);
    g_autofree char *output = run_solver(solver, query, NULL);

    if (output && g_str_has_prefix(output, "sat\n")) {
        if (witnesses) {
            read_witnesses(output, variables, witnesses);
        }
        return ANSWER_DIFFERENT;
    }
    return output && g_str_has_prefix(output, "unsat\n") ? ANSWER_EQUAL
                                                         : ANSWER_UNKNOWN;
}
