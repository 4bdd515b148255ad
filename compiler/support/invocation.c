/* Error messages, and the choice between installed and source library. */
#include "compiler/support/invocation.h"

#include <stdio.h>
#include <stdlib.h>

int command_fail(int status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    fprintf(stderr, "tinsel: %s\n", message);
    if (status == EXIT_BAD_USAGE) {
        fprintf(stderr, "Try '%s --help'.\n", g_get_prgname());
    }
    return status;
}

bool fail(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error,
                      g_error_new_valist(g_quark_from_static_string("tinsel"),
                                         0, format, arguments));
    va_end(arguments);
    return false;
}

const char *command_library(void)
{
    const char *chosen = g_getenv("TINSEL_LIB");

    if (chosen && *chosen) {
        return chosen;
    }
    g_autofree char *self = realpath("/proc/self/exe", NULL);
    g_autofree char *installed = realpath(TINSEL_BINDIR "/tinsel", NULL);
    return installed && g_strcmp0(self, installed) == 0 ? TINSEL_DATADIR
                                                        : TINSEL_LIBDIR;
}
