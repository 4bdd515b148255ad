#include "compiler/pipeline/generate.h"

#include "compiler/pipeline/compile.h"
#include "compiler/support/progress.h"
#include "compiler/tables/tables.h"

typedef struct Work {
    const Isa *isa;
    Code *codes;
    GMutex lock;
    unsigned next;
} Work;

typedef struct Worker {
    Work *work;
    Compiler compiler;
    GThread *thread;
} Worker;

/* A family goes to one worker, as its members are the likeliest to be equal. */
static bool take_family(Work *work, unsigned *first, unsigned *end)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&work->lock);
    const Form *const *forms = work->isa->forms;

    *first = work->next;
    while (work->next < work->isa->form_count &&
           forms[work->next]->at.source == forms[*first]->at.source &&
           forms[work->next]->at.line == forms[*first]->at.line) {
        work->next++;
    }
    *end = work->next;
    return *first < *end;
}

static gpointer run_worker(gpointer data)
{
    Worker *worker = data;
    Work *work = worker->work;

    for (unsigned i, end; take_family(work, &i, &end);) {
        for (; i < end; i++) {
            work->codes[i] =
                compile_form(&worker->compiler, work->isa->forms[i]);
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

bool generate_isa(const Isa *isa, bool makes_fragments, GHashTable *files)
{
    const unsigned count = g_get_num_processors();
    g_autofree Code *codes = g_new0(Code, isa->form_count + 1);
    g_autofree Worker *workers = g_new0(Worker, count);
    Work work = { isa, codes, .next = 0 };
    bool is_good = true;

    progress_begin("compiling", isa->form_count);
    for (unsigned i = 0; i < count; i++) {
        workers[i] =
            (Worker){ &work, compiler_new(isa, makes_fragments), NULL };
        workers[i].thread = g_thread_new("compile", run_worker, &workers[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        g_thread_join(workers[i].thread);
    }
    progress_end();
    for (unsigned i = 0; i < isa->form_count; i++) {
        is_good &= check_code(isa->forms[i], &codes[i]);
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
