/* From a file of assembly to bytes. */
#pragma once

#include "lang/model/model.h"

/*
 * Lays the source out from `address`. `entry` is set to `_start`, or to that
 * address. Prints diagnostics and gives NULL if there are errors.
 */
GByteArray *assemble(const Isa *isa, const Source *source, uint64_t address,
                     uint64_t *entry);
