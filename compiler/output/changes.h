/*
 * Changes to files that are made all together. Each new file is first written
 * under a temporary name, and none is renamed until all have been written.
 */
#pragma once

#include "lang/model/arena.h"
#include "compiler/support/invocation.h"

typedef struct Changes {
    Arena *arena;
    GError **error; /* is set by each function here that gives false */
    GArray *list;
    GPtrArray *new_folders;
    GHashTable *claimed;
} Changes;

Changes changes_new(Arena *arena, GError **error);
/* Makes it at once, with its parents. */
bool changes_make_folder(Changes *changes, const char *folder);
/* Fails if the same file has been claimed already, however it was spelt. */
bool changes_claim(Changes *changes, const char *path);
/* NULL `bytes` remove the file. `mode` is as for open(). */
void changes_add(Changes *changes, const char *path, GBytes *bytes, int mode,
                 bool keeps_old_mode);
/* If this fails, or they are abandoned, the new folders are removed again. */
bool changes_apply(Changes *changes);
void changes_abandon(Changes *changes);

/* The contents of a regular file, read only as far as they are looked at. */
GBytes *map_file(const char *path, GError **error);
/* Sets "cannot ACTION PATH: REASON", and gives false. */
bool fail_with_errno(GError **error, const char *action, const char *path);
