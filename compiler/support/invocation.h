/* How the program reports errors, and where it finds its library. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
    EXIT_BAD_INPUT = 1,
    EXIT_BAD_USAGE = 2,
};

/* Prints `tinsel: MESSAGE` and returns the exit status. */
int command_fail(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define command_bad_usage(...) command_fail(EXIT_BAD_USAGE, __VA_ARGS__)
#define command_bad_input(...) command_fail(EXIT_BAD_INPUT, __VA_ARGS__)

/* Sets an error with that message, for a caller to print. Gives false. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The folder that holds the prelude, the runtime and the frontends. */
const char *command_library(void);
