/* What one emitter may use. The compiler refuses to go past these. */
#ifndef TINSEL_EMITTER_LIMITS_H
#define TINSEL_EMITTER_LIMITS_H

#define TINSEL_MAX_VARIABLES 64
#define TINSEL_MAX_LABELS 128
/* Added to an exception's number: it comes after the results are written. */
#define TINSEL_RAISES_LAST 0x1000000
/* Of one register operand, all its parts together. */
#define TINSEL_MAX_OPERAND_BYTES 512
/* Of all register results together. */
#define TINSEL_MAX_RESULT_BYTES 1024
/* Of a floating-point argument that is passed in its register. */
#define TINSEL_MAX_FLOAT_SPAN 128

#endif
