/* Telling an earlier `tinsel asm --raw` from a user's other files. */
#ifndef TINSEL_ASM_EARLIER_H
#define TINSEL_ASM_EARLIER_H

#include "compiler/asm/executable.h"
#include "lang/model/model.h"

/*
 * Whether `old` is neither text nor in a well-known format, and is either all
 * instructions or much like `program`.
 */
bool is_earlier_version(const Isa *isa, Extent old, Extent program);

#endif
