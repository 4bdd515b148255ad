/* `tinsel doc --format=smt2` */
#pragma once

#include "lang/model/model.h"

/* Adds a text for each form to `files`, by name. */
bool smt_write(const Isa *isa, GHashTable *files);
