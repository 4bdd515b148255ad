/*
 * An arena that also frees GLib's containers and other objects. A structure
 * that is built in a heap needs no function of its own to take it apart.
 */
#pragma once

#include "lang/model/arena.h"

/* One thread uses it at a time. */
typedef struct Heap {
    Arena *arena;
    struct Owned *newest;
} Heap;

Heap *heap_new(void);
/* Releases its objects, the newest first, and then its arena. */
void heap_free(Heap *heap);

/* Has the heap call `release` on the object, unless it is NULL. Gives it. */
void *heap_own(Heap *heap, void *object, GDestroyNotify release);
#define HEAP_OWN(heap, object, release)                                        \
    heap_own(heap, object, (GDestroyNotify)(release))

#define HEAP_NEW(heap, T, count) ARENA_NEW((heap)->arena, T, count)
#define HEAP_ARRAY(heap, T)                                                    \
    HEAP_OWN(heap, g_array_new(FALSE, TRUE, sizeof(T)), g_array_unref)
char *heap_text(Heap *heap, const char *text);
GPtrArray *heap_list(Heap *heap);
/* A table whose keys are pointers. */
GHashTable *heap_table(Heap *heap);
/* A table whose keys are strings, which it frees. */
GHashTable *heap_text_table(Heap *heap);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heap, heap_free)
