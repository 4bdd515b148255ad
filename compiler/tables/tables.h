/* The generated ISA.h and ISA-tables.c: registers, forms and the decoder. */
#pragma once

#include "lang/model/model.h"

/* Appends the text of both files. */
void tables_write(const Isa *isa, GString *header, GString *source);
