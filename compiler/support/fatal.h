/* Errors after which a command has nothing left to do, or to undo. */
#pragma once

#include "compiler/support/invocation.h"

#include <stdio.h>
#include <stdlib.h>

/* Unless `holds`, prints `tinsel: MESSAGE` and exits, with nothing freed. */
#define NEED(holds, ...)                                                       \
    ((holds) ? (void)0 : command_exit(command_bad_input(__VA_ARGS__)))

static inline _Noreturn void command_exit(int status)
{
    (void)fflush(stdout);
    _Exit(status);
}

/* The caller frees the contents. `size` may be NULL. */
static inline char *read_needed_file(const char *path, size_t *size)
{
    GError *error = NULL;
    char *text = NULL;

    NEED(g_file_get_contents(path, &text, size, &error), "%s", error->message);
    return text;
}
