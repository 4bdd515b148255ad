/* How a form uses its operands, which tells what inputs are worth trying. */
#pragma once

#include "lang/model/model.h"

typedef struct Usage {
    /* The OR of the widths of the lanes that it reads: 8, 16, 32 or 64. */
    unsigned lane_widths;
    /* Of a wide format that it reads, as registers commonly hold it, or 0. */
    unsigned wide_fraction_bits;
    /* The widest such lane of each operand that it touches, or 0. */
    uint8_t lane_bits[MAX_OPERANDS];
    /* The operands that an address or a jump, even a hook's, is computed from.
     */
    OperandSet address_operands;
    OperandSet offset_operands; /* those of them that are vectors */
} Usage;

Usage usage_of(const Isa *isa, const Form *form);
