/* How the program reports errors, and where it finds its library. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
    EXIT_BAD_INPUT = 1,
    EXIT_BAD_USAGE = 2,
};

/* Each prints `tinsel: MESSAGE` and returns the exit status. */
int command_bad_usage(const char *format, ...) G_GNUC_PRINTF(1, 2);
int command_bad_input(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Sets an error with that message, for a caller to print. Gives false. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The folder that holds the prelude, the runtime and the frontends. */
const char *command_library(void);
