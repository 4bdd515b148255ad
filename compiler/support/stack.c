/* Runs work on a thread of its own, whose stack has a size that we choose. */
#include "compiler/support/stack.h"

#include <glib.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* Only the pages that are touched take memory. */
#define STACK_MEBIBYTES 256

/* GLib's threads have no way to ask for a size. */
void *call_on_deep_stack(DeepWork *work, void *data)
{
    pthread_attr_t attributes;
    pthread_t thread;
    void *result;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)STACK_MEBIBYTES << 20);

    const int error = pthread_create(&thread, &attributes, work, data);

    if (error) {
        g_printerr("%s: cannot start a thread with a stack of %d MiB: %s\n",
                   g_get_prgname(), STACK_MEBIBYTES, g_strerror(error));
        /* exit() would take LLVM apart under the other threads. */
        _exit(EXIT_FAILURE);
    }
    pthread_attr_destroy(&attributes);
    pthread_join(thread, &result);
    return result;
}
