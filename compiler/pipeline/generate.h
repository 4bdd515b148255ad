/* Compiles every form of a description, on all cores. */
#pragma once

#include "lang/model/model.h"

/* Adds `tinsel gen`'s texts by name; false after reporting what failed. */
bool generate_isa(const Isa *isa, bool makes_fragments, GHashTable *files);
