/* Shows a percentage, and redraws it only when it changes. */
#include "compiler/support/progress.h"

#include <glib.h>
#include <stdint.h>
#include <stdio.h>

#define ERASE_LINE "\r\033[K"

static struct {
    GMutex lock;
    const char *activity; /* NULL if nothing is shown */
    unsigned done, total;
} progress;

void progress_begin(const char *activity, unsigned total)
{
    const gboolean is_terminal = g_log_writer_supports_color(fileno(stderr));

    progress.activity = is_terminal ? activity : NULL;
    progress.done = 0;
    progress.total = total;
}

static unsigned percent(void)
{
    return (unsigned)(UINT64_C(100) * progress.done / progress.total);
}

void progress_advance(void)
{
    if (progress.activity) {
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker =
            g_mutex_locker_new(&progress.lock);
        const unsigned before = percent();

        if (progress.done++ == 0 || percent() != before) {
            fprintf(stderr, ERASE_LINE "%s: %u%%", progress.activity,
                    percent());
        }
    }
}

void progress_end(void)
{
    if (progress.activity) {
        fputs(ERASE_LINE, stderr);
    }
    progress.activity = NULL;
}
