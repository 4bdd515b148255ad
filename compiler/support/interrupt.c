/*
 * Any thread may get a signal, and a handler can do little. So the handler only
 * wakes a thread, which waits for held work, tidies up and ends the program.
 */
#include "compiler/support/interrupt.h"

#include <errno.h>
#include <ftw.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

#define OPEN_FOLDERS 16

static atomic_int caught;
static sem_t wake_up;
/* The lock guards the count and the list of temporary folders. */
static GRecMutex lock;
static unsigned hold_count;
static GSList *folders;

static int remove_entry(const char *path,
                        G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path) != 0 && errno != ENOENT ? errno : 0;
}

static void remove_folder(void *path, G_GNUC_UNUSED void *unused)
{
    /* Other threads may still be adding to it. */
    while (nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) ==
           ENOTEMPTY) {
    }
}

void interrupt_check(void)
{
    if (!caught) {
        return;
    }
    g_rec_mutex_lock(&lock);
    if (hold_count == 0) {
        g_slist_foreach(folders, remove_folder, NULL);
        (void)signal(caught, SIG_DFL);
        (void)raise(caught);
    }
    g_rec_mutex_unlock(&lock);
}

static void *await_signal(G_GNUC_UNUSED void *unused)
{
    while (sem_wait(&wake_up) != 0) {
    }
    interrupt_check();
    return NULL;
}

static void catch_signal(int number)
{
    caught = number;
    sem_post(&wake_up);
}

static void *start_catching(G_GNUC_UNUSED void *unused)
{
    static const int numbers[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,
                                   SIGALRM, SIGTERM, SIGXCPU, SIGXFSZ };
    const struct sigaction action = { .sa_handler = catch_signal,
                                      .sa_flags = SA_RESTART };

    sem_init(&wake_up, 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction old;

        /* What is ignored, as under nohup, stays ignored. */
        sigaction(numbers[i], NULL, &old);
        if (old.sa_handler != SIG_IGN) {
            sigaction(numbers[i], &action, NULL);
        }
    }
    return g_thread_new("interrupt", await_signal, NULL);
}

void interrupt_hold(void)
{
    static GOnce once = G_ONCE_INIT;

    g_once(&once, start_catching, NULL);
    g_rec_mutex_lock(&lock);
    hold_count++;
}

void interrupt_release(void)
{
    hold_count--;
    g_rec_mutex_unlock(&lock);
    interrupt_check();
}

TemporaryFolder *temporary_folder_new(GError **error)
{
    interrupt_hold();

    char *folder = g_dir_make_tmp("tinsel-XXXXXX", error);

    if (folder) {
        folders = g_slist_prepend(folders, folder);
    }
    interrupt_release();
    return folder;
}

void temporary_folder_free(TemporaryFolder *folder)
{
    interrupt_hold();
    folders = g_slist_remove(folders, folder);
    remove_folder(folder, NULL);
    g_free(folder);
    interrupt_release();
}
