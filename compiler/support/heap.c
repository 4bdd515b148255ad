/* Keeps a list of what a heap must release. */
#include "compiler/support/heap.h"

typedef struct Owned {
    void *object;
    GDestroyNotify release;
    struct Owned *older;
} Owned;

Heap *heap_new(void)
{
    Arena *arena = arena_new();

    return arena_copy(arena, &(Heap){ arena, NULL }, sizeof(Heap));
}

void heap_free(Heap *heap)
{
    for (const Owned *owned = heap->newest; owned; owned = owned->older) {
        owned->release(owned->object);
    }
    arena_free(heap->arena);
}

void *heap_own(Heap *heap, void *object, GDestroyNotify release)
{
    const Owned owned = { object, release, heap->newest };

    if (object) {
        heap->newest = arena_copy(heap->arena, &owned, sizeof(owned));
    }
    return object;
}

char *heap_text(Heap *heap, const char *text)
{
    return heap_own(heap, g_strdup(text), g_free);
}

GPtrArray *heap_list(Heap *heap)
{
    return HEAP_OWN(heap, g_ptr_array_new(), g_ptr_array_unref);
}

GHashTable *heap_table(Heap *heap)
{
    return HEAP_OWN(heap, g_hash_table_new(NULL, NULL), g_hash_table_unref);
}

GHashTable *heap_text_table(Heap *heap)
{
    return HEAP_OWN(
        heap, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        g_hash_table_unref);
}
