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

static void run_share(void *data, void *work)
{
    g_autoptr(Arena) arena = arena_new();
    Share *share = data;

    share->arena = arena;
    (*(void (**)(Share *))work)(share);
    progress_advance();
}

void session_spread(const Session *session, void (*work)(Share *share),
                    void *context, unsigned count, const unsigned *weights,
                    unsigned limit)
{
    unsigned jobs = session->jobs ? session->jobs : g_get_num_processors();
    GThreadPool *pool =
        g_thread_pool_new(run_share, (void *)&work, (int)jobs, true, NULL);
    g_autofree Share *shares = g_new(Share, count);
    unsigned share_count = 0;

    for (unsigned i = 0, total = 0; i < count; i++) {
        const unsigned weight = weights ? weights[i] : 1;

        if (i == 0 || total + weight > limit) {
            shares[share_count++] = (Share){ context, .first = i };
            total = 0;
        }
        total += weight;
        shares[share_count - 1].end = i + 1;
    }
    /* On a terminal the results themselves show how far it is. */
    if (!isatty(STDOUT_FILENO)) {
        progress_begin("running", share_count);
    }
    for (unsigned i = 0; i < share_count; i++) {
        g_thread_pool_push(pool, &shares[i], NULL);
    }
    g_thread_pool_free(pool, false, true);
    progress_end();
}

Tap *tap_begin(Arena *arena, unsigned count)
{
    Tap *tap = ARENA_MAKE(arena, Tap, ARENA_NEW(arena, TapLine, count),
                          .count = count);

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
