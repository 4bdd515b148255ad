/* How a form uses its operands, which tells what inputs are worth trying. */
#pragma once

#include "lang/model/model.h"

typedef struct Usage {
    /* The widths of the lanes that it reads, of 8, 16, 32 and 64, ORed
     * together. */
    unsigned lane_widths;
    /* The widest such lane of each operand that it touches, or 0. */
    uint8_t lane_bits[MAX_OPERANDS];
    /* A bit for each operand that an address or a jump is computed from. */
    unsigned address_operands;
    unsigned offset_operands; /* those of them that are vectors */
} Usage;

Usage usage_of(const Form *form);
