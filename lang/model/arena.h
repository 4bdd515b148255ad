/* Pool allocation: everything in an arena is freed at once. */
#pragma once

#include <glib.h>
#include <stddef.h>

/* One thread uses an arena at a time. */
typedef struct Arena Arena;

Arena *arena_new(void);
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

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)
