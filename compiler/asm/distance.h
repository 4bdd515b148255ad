/* Numbers that are distances from pc, though the syntax does not say so. */
#ifndef TINSEL_ASM_DISTANCE_H
#define TINSEL_ASM_DISTANCE_H

#include "lang/model/model.h"

/* Whether the form's body adds the number that `piece` prints to pc. */
bool is_distance(const Form *form, const SyntaxPiece *piece);

#endif
