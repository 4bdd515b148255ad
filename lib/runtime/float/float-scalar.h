/* Floating point on numbers that a description keeps in integer registers. */
#ifndef TINSEL_FLOAT_SCALAR_H
#define TINSEL_FLOAT_SCALAR_H

#include "tinsel/float.h"
#include "tinsel/float-descriptor.h"
#include "tinsel/float-status.h"
#include "tinsel/native.h"

/*
 * A frontend whose environments are all ScalarStatus says here, as it starts a
 * block, whether they are likely to be plain.
 */
void tinsel_float_expect_plain(bool is_likely);

/* False, with nothing emitted, for all that is not such an operation. */
bool tinsel_float_emit_scalar(const FloatPlaces *places);

#ifdef CONFIG_TINSEL_TCG

/* Computes what the code in the block cannot. */
typedef uint64_t ScalarSlowPath(ScalarStatus *status, uint32_t descriptor,
                                const uint64_t *arguments);

ScalarSlowPath *tinsel_float_slow_path(FloatDescriptor d);

/*
 * From lib/tcg/. Operands are 64-bit integer temps, whose bits above the format
 * are arbitrary. `status` is an offset in the CPU state.
 */
void tcg_gen_tinsel_float(uint32_t descriptor, intptr_t status, TCGTemp *result,
                          TCGTemp *const *arguments, unsigned count,
                          ScalarSlowPath *slow_path);

#endif
#endif
