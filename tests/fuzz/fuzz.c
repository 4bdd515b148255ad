#include "tests/fuzz/fuzz.h"

#include "compiler/asm/assembler.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void abort_on_trap(int number G_GNUC_UNUSED)
{
    abort();
}

/* g_error() traps, and libFuzzer would not save the input. */
__attribute__((constructor)) static void catch_traps(void)
{
    (void)signal(SIGTRAP, abort_on_trap);
}

const char *fuzz_file(const void *data, size_t size)
{
    static char path[32];
    static int file = -1;

    if (file < 0) {
        file = memfd_create("input", 0);
        snprintf(path, sizeof(path), "/dev/fd/%d", file);
    }
    if (ftruncate(file, 0) != 0 ||
        pwrite(file, data, size, 0) != (ssize_t)size) {
        g_error("cannot write %s", path);
    }
    return path;
}

void fuzz_assemble(const Isa *isa, const void *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    const char *problem = NULL;
    const Source *source =
        source_read_up_to(arena, fuzz_file(data, size), 4, &problem);

    if (source_validate(source)) {
        assemble(arena, isa, source, NULL, 0x10000);
    }
}
