#include "compiler/pipeline/generate.h"

#include "compiler/pipeline/compile.h"
#include "compiler/support/progress.h"
#include "compiler/tables/tables.h"

typedef struct Worker {
    Compiler compiler;
    Code *codes;
    gint *next; /* the first form that no worker has looked at */
    GThread *thread;
} Worker;

static bool starts_family(const Isa *isa, unsigned i)
{
    return i == 0 || i == isa->translated_count ||
           isa->forms[i]->at.source != isa->forms[i - 1]->at.source ||
           isa->forms[i]->at.line != isa->forms[i - 1]->at.line;
}

/* A family goes to one worker, as its members are the likeliest to be equal. */
static gpointer run_worker(gpointer data)
{
    Worker *worker = data;
    const Isa *isa = worker->compiler.isa;
    unsigned i;

    while ((i = (unsigned)g_atomic_int_add(worker->next, 1)) <
           isa->translated_count) {
        for (bool goes_on = starts_family(isa, i); goes_on;
             goes_on = !starts_family(isa, ++i)) {
            worker->codes[i] = compile_form(&worker->compiler, isa->forms[i]);
            progress_advance();
        }
    }
    return NULL;
}

static void add_tables(const Isa *isa, GHashTable *files)
{
    GString *header = g_string_new(NULL);
    GString *source = g_string_new(NULL);

    tables_write(isa, header, source);
    g_hash_table_insert(files, g_strconcat(isa->name, ".h", NULL),
                        g_string_free(header, false));
    g_hash_table_insert(files, g_strconcat(isa->name, "-tables.c", NULL),
                        g_string_free(source, false));
}

static bool check_wholes(const Isa *isa, const Code *codes)
{
    g_autoptr(Arena) arena = arena_new();
    bool is_good = true;

    FOR_FORMS (form, isa) {
        const char *refusal = check_whole_instruction(arena, isa, form, codes);

        if (refusal) {
            report_error(
                form->at, "cannot compile '%s' with its registers%s: %s",
                form->name,
                isa->translated_count > isa->form_count ? " and the hooks" : "",
                refusal);
            is_good = false;
        }
    }
    return is_good;
}

bool generate_isa(const Isa *isa, bool makes_fragments, GHashTable *files)
{
    const unsigned count = g_get_num_processors();
    g_autofree Code *codes = g_new0(Code, isa->translated_count + 1);
    g_autofree Worker *workers = g_new0(Worker, count);
    gint next = 0;
    bool is_good = true;

    progress_begin("compiling", isa->translated_count);
    for (unsigned i = 0; i < count; i++) {
        workers[i] =
            (Worker){ compiler_new(isa, makes_fragments), codes, &next, NULL };
        workers[i].thread = g_thread_new("compile", run_worker, &workers[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        g_thread_join(workers[i].thread);
    }
    progress_end();
    for (unsigned i = 0; i < isa->translated_count; i++) {
        is_good &= check_code(isa->forms[i], &codes[i]);
    }
    if (is_good) {
        is_good = check_wholes(isa, codes);
    }
    if (is_good) {
        add_tables(isa, files);
        write_emitters(isa, codes, files);
    }
    for (unsigned i = 0; i < count; i++) {
        compiler_clear(&workers[i].compiler);
    }
    return is_good;
}
