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

void print_comments(const char *text)
{
    while (*text) {
        int length = (int)strcspn(text, "\n");
        printf("# %.*s\n", length, text);
        text += length + (text[length] != '\0');
    }
}
