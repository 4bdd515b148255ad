/* `tinsel doc --format=smt2` */
#ifndef TINSEL_SMT_EXPORT_H
#define TINSEL_SMT_EXPORT_H

#include "lang/model/model.h"

/* Adds a text for each form to `files`, by name. */
bool smt_write(const Isa *isa, GHashTable *files);

#endif
