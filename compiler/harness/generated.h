/* A generated target runs tests itself, so it needs no guest and no toolchain.
 */
#ifndef TINSEL_HARNESS_GENERATED_H
#define TINSEL_HARNESS_GENERATED_H

#include "lang/model/model.h"

bool generated_can_serve(const Isa *isa);
/* What a guest.ini would say of it. NULL if its state is too large. */
GKeyFile *generated_settings(const Isa *isa, GError **error);
/* QEMU must load some program first, though this one never runs. */
bool generated_write_program(const Isa *isa, const char *path, GError **error);

#endif
