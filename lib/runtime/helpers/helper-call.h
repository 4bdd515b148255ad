/* The call of a C helper that is being emitted. */
#ifndef TINSEL_HELPER_CALL_H
#define TINSEL_HELPER_CALL_H

#include "tinsel/helper-emit.h"
#include "tinsel/internal.h"

/* Bytes from `offset` on, in a TCG temp or else in the CPU state. */
typedef struct Place {
    TCGTemp *temp;
    intptr_t offset;
} Place;

typedef struct Call {
    const TinselHelperVariant *variant;
    unsigned operand_count;
    Place
        places[TINSEL_MAX_HELPER_OPERANDS]; /* where each operand is written */
    Place sources[TINSEL_MAX_HELPER_OPERANDS]; /* where it is read: maybe a copy
                                                */
    TV passed[TINSEL_HELPER_MAX_ARGUMENTS];    /* to its next callee */
} Call;

/* The first TCG global that holds any of these bytes of the CPU state. */
TCGTemp *tinsel_helper_find_global(intptr_t offset, intptr_t bytes);
/* These go through the globals that hold the place, if any do. */
void tinsel_helper_read(Place place, unsigned bytes, TCGv_i64 value);
/* If `condition` is given and is zero, only a global is written. */
void tinsel_helper_write(Place place, unsigned bytes, TCGv_i64 value,
                         TCGv_i64 condition);
/* Reads a scalar now, and gives the emitter that value from here on. */
void tinsel_helper_copy_operand(Call *call, unsigned index);

/* Does the ops that follow this one in 32 bits, where that gives the same. */
void tinsel_helper_narrow(const TCGOp *after);

static inline int tinsel_result_count(const TCGOp *op)
{
    return op->opc == INDEX_op_call ? TCGOP_CALLO(op)
                                    : tcg_op_defs[op->opc].nb_oargs;
}

#endif
