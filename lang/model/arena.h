/*
 * Pool allocation: everything in an arena is freed at once, with the containers
 * and other objects that it owns. A structure that is built in an arena needs
 * no function of its own to take it apart.
 */
#pragma once

#include "lang/model/each.h"

#include <glib.h>
#include <stddef.h>

/* One thread uses an arena at a time. */
typedef struct Arena Arena;

Arena *arena_new(void);
/* Releases its objects, the newest first, and then its memory. */
void arena_free(Arena *arena);
/* The bytes it has taken from the system. */
size_t arena_size(const Arena *arena);

/* Zeroed memory, aligned for any type. */
void *arena_alloc(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
    G_GNUC_PRINTF(2, 0);
char *arena_strndup(Arena *arena, const char *text, size_t length);

#define ARENA_NEW(arena, T, count)                                             \
    ((T *)arena_alloc(arena, sizeof(T) * (size_t)(count)))
/* A new object, from its initializers. */
#define ARENA_MAKE(arena, T, ...)                                              \
    ((T *)arena_copy(arena, &(T){ __VA_ARGS__ }, sizeof(T)))

/* Has the arena call `release` on the object, unless it is NULL. Gives it. */
void *arena_own(Arena *arena, void *object, GDestroyNotify release);
#define ARENA_OWN(arena, object, release)                                      \
    arena_own(arena, object, (GDestroyNotify)(release))

/* GLib's containers. A table's keys are pointers, or strings that it frees. */
#define ARENA_ARRAY(arena, T)                                                  \
    ARENA_OWN(arena, g_array_new(FALSE, TRUE, sizeof(T)), g_array_unref)
GPtrArray *arena_list(Arena *arena);
GHashTable *arena_table(Arena *arena);
GHashTable *arena_text_table(Arena *arena);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)
