/* From a file of assembly to bytes. */
#pragma once

#include "lang/model/model.h"

/*
 * Lays the source out from `address`, starting in these modes. `entry` is set
 * to `_start`, or to that address. Prints diagnostics and gives NULL if there
 * are errors.
 */
GByteArray *assemble(const Isa *isa, const Source *source, const int64_t *modes,
                     uint64_t address, uint64_t *entry);
