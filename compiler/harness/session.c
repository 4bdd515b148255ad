/* Seeds, threads and TAP output for `test` and `prove`. */
#include "compiler/harness/session.h"

#include "compiler/support/progress.h"

#include <stdio.h>
#include <unistd.h>

GRand *session_rand(const Session *session, const char *name)
{
    const guint32 seeds[] = { session->seed, g_str_hash(name) };
    return g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
}

typedef struct Task {
    GFunc work;
    void *context;
} Task;

static void run_task(void *item, void *data)
{
    const Task *task = data;

    task->work(item, task->context);
    progress_advance();
}

void session_spread(const Session *session, GFunc work, GPtrArray *items,
                    void *context)
{
    unsigned jobs = session->jobs ? session->jobs : g_get_num_processors();
    Task task = { work, context };
    GThreadPool *pool =
        g_thread_pool_new(run_task, &task, (int)jobs, true, NULL);

    /* On a terminal the results themselves show how far it is. */
    if (!isatty(STDOUT_FILENO)) {
        progress_begin("running", items->len);
    }
    for (unsigned i = 0; i < items->len; i++) {
        g_thread_pool_push(pool, items->pdata[i], NULL);
    }
    g_thread_pool_free(pool, false, true);
    progress_end();
}

Tap *tap_begin(Heap *heap, unsigned count)
{
    Tap *tap = HEAP_NEW(heap, Tap, 1);

    *tap = (Tap){ HEAP_NEW(heap, TapLine, count), .count = count };
    for (unsigned i = 0; i < count; i++) {
        tap->lines[i].notes = g_string_new(NULL);
    }
    printf("1..%u\n", count);
    return tap;
}

void tap_finish(Tap *tap, TapLine *first, unsigned count)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

    for (unsigned i = 0; i < count; i++) {
        first[i].is_done = true;
    }
    while (tap->printed < tap->count && tap->lines[tap->printed].is_done) {
        const TapLine *line = &tap->lines[tap->printed++];
        const char *skip = line->skip_reason;
        g_autofree char *notes = g_string_free(line->notes, false);

        printf("%s %u - %s%s%s%s%s\n", line->has_failed ? "not ok" : "ok",
               tap->printed, line->name, line->status ? " " : "",
               line->status ? line->status : "", skip ? " # SKIP " : "",
               skip ? skip : "");
        for (char *rest = notes; rest && *rest;) {
            printf("# %s\n", strsep(&rest, "\n"));
        }
        tap->failures += line->has_failed;
    }
    (void)fflush(stdout);
}
