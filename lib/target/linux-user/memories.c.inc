/* Under Linux, all of each named memory but the code's can be used at once. */
#include "user-mmap.h"

/* It keeps what the program's file has put there. */
static void make_usable(abi_ulong start, abi_ulong bytes)
{
    const int usable = PROT_READ | PROT_WRITE;
    const abi_ulong half = TARGET_PAGE_ALIGN(bytes / 2);

    if (target_mmap(start, bytes, usable,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE |
                        MAP_FIXED_NOREPLACE,
                    -1, 0) == -1 &&
        target_mprotect(start, bytes, usable) != 0 && half < bytes) {
        make_usable(start, half);
        make_usable(start + half, bytes - half);
    }
}

/* Gives the stack pointer. At 0, a stack wraps to the end of its memory. */
static abi_ulong prepare_memories(const struct image_info *info)
{
    for (unsigned i = 0; i < description.memories_count; i++) {
        const NamedMemory *memory = &description.memories[i];

        if (memory->start) {
            make_usable(memory->start, TARGET_PAGE_ALIGN(memory->bytes));
        }
    }
    return description.memories_count ? 0 : info->start_stack;
}
