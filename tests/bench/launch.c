/*
 * Usage: launch COMMAND...
 * Prints the least CPU microseconds and peak kilobytes of several runs.
 */
#include <glib.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define RUNS 20

static gint64 microseconds_of(struct timeval time)
{
    return time.tv_sec * G_USEC_PER_SEC + time.tv_usec;
}

int main(int argc, char **argv)
{
    const GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD |
                              G_SPAWN_STDOUT_TO_DEV_NULL |
                              G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    gint64 microseconds = G_MAXINT64;
    long kilobytes = G_MAXLONG;

    if (argc < 2) {
        g_printerr("usage: launch COMMAND...\n");
        return 2;
    }
    for (int i = 0; i < RUNS; i++) {
        struct rusage usage;
        GPid child;
        int status;

        if (!g_spawn_async(NULL, argv + 1, NULL, flags, NULL, NULL, &child,
                           NULL) ||
            wait4(child, &status, 0, &usage) < 0 || status != 0) {
            g_printerr("launch: %s failed\n", argv[1]);
            return 1;
        }
        gint64 taken =
            microseconds_of(usage.ru_utime) + microseconds_of(usage.ru_stime);
        microseconds = MIN(microseconds, taken);
        kilobytes = MIN(kilobytes, usage.ru_maxrss);
    }
    printf("%" G_GINT64_FORMAT " %ld\n", microseconds, kilobytes);
    return 0;
}
