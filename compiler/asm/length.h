/* How long a word is that no form matches. */
#ifndef TINSEL_ASM_LENGTH_H
#define TINSEL_ASM_LENGTH_H

#include "lang/model/model.h"

/* Bit N is set for a length of N bytes. */
typedef uint64_t Lengths;
typedef struct LengthRule LengthRule;

/* Those of all the forms. */
Lengths lengths_of(const Isa *isa);
/* Infers from the encodings which bits give the length. */
const LengthRule *length_rule_new(Arena *arena, const Isa *isa);
/* The lengths that a word may have, given as to instruction_decode. */
Lengths length_rule_apply(const LengthRule *rule, uint64_t window);

#endif
