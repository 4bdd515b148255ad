/* Checks of vector loads and stores that any environment can run. */
#ifndef TESTS_TCG_GUEST_MOVES_H
#define TESTS_TCG_GUEST_MOVES_H

#include "tests/arm/guest/linux.h"

#define PAGE_BYTES 4096

/* Every kind of move, at each offset around the start of page `boundary`. */
void check_moves(uint8_t *boundary);

/* The same, running into `hole`, a page that may not be used. */
/* Addresses are compared in whole units. */
void check_faults(uint8_t *hole, uintptr_t unit);

/* The environment's fault handler sets this and skips the instruction. */
extern volatile uintptr_t fault_address;

/* The environment's: empties the TLB, if there is one. */
void forget_translations(void);

#endif
