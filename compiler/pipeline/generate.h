/* Compiles every form of a description, on all cores. */
#ifndef TINSEL_COMPILER_PIPELINE_GENERATE_H
#define TINSEL_COMPILER_PIPELINE_GENERATE_H

#include "lang/model/model.h"

/* Adds `tinsel gen`'s texts by name; false after reporting what failed. */
bool generate_isa(const Isa *isa, bool makes_fragments, GHashTable *files);

#endif
