#include "lang/model/arena.h"

#include <stdalign.h>
#include <string.h>

enum {
    FIRST_CHUNK = 4 << 10,
    LARGEST_CHUNK = 1 << 20,
};

typedef struct Owned {
    void *object;
    GDestroyNotify release;
    const struct Owned *older;
} Owned;

struct Arena {
    GPtrArray *chunks;
    const Owned *newest;
    char *next;
    size_t left, chunk_size, size;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);

    arena->chunks = g_ptr_array_new_with_free_func(g_free);
    arena->chunk_size = FIRST_CHUNK;
    return arena;
}

void arena_free(Arena *arena)
{
    if (arena) {
        for (const Owned *owned = arena->newest; owned; owned = owned->older) {
            owned->release(owned->object);
        }
        g_ptr_array_unref(arena->chunks);
        g_free(arena);
    }
}

size_t arena_size(const Arena *arena)
{
    return arena->size;
}

static char *add_chunk(Arena *arena, size_t size)
{
    char *chunk = g_malloc0(size);

    g_ptr_array_add(arena->chunks, chunk);
    arena->size += size;
    return chunk;
}

void *arena_alloc(Arena *arena, size_t size)
{
    const size_t alignment = alignof(max_align_t);

#ifdef TINSEL_SANITIZED
    /* ASan sees only the ends of what malloc gives. */
    return add_chunk(arena, MAX(size, 1));
#endif
    size = (MAX(size, 1) + alignment - 1) & ~(alignment - 1);
    if (size > arena->left) {
        if (size > arena->chunk_size / 4) {
            return add_chunk(arena, size);
        }
        arena->next = add_chunk(arena, arena->chunk_size);
        arena->left = arena->chunk_size;
        arena->chunk_size = MIN(arena->chunk_size * 2, LARGEST_CHUNK);
    }
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);

    return size ? memcpy(copy, data, size) : copy;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);

    return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *arena_strndup(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

void *arena_own(Arena *arena, void *object, GDestroyNotify release)
{
    if (object) {
        arena->newest =
            ARENA_MAKE(arena, Owned, object, release, arena->newest);
    }
    return object;
}

GPtrArray *arena_list(Arena *arena)
{
    return ARENA_OWN(arena, g_ptr_array_new(), g_ptr_array_unref);
}

GHashTable *arena_table(Arena *arena)
{
    return ARENA_OWN(arena, g_hash_table_new(NULL, NULL), g_hash_table_unref);
}

GHashTable *arena_text_table(Arena *arena)
{
    return ARENA_OWN(
        arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        g_hash_table_unref);
}
