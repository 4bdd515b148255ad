/*
 * Floating point on the host, which rounds to nearest, flushes nothing, and
 * whose flags are ignored. A path is code for one operation that gives the
 * right result or else refuses. It never raises a flag: it refuses whatever
 * might raise one that is not raised yet, and softfloat then raises it.
 *
 * The quick path is a few instructions for ordinary numbers. The thorough path
 * comes from the same definition, and also takes the other roundings, NaNs,
 * infinities and subnormal numbers.
 */
#pragma once

#include "compiler/native/builder.h"
#include "lib/abi/float-call.h"
#include "lib/abi/float-descriptor.h"

/* Lanes of the format that is computed in, and lanes of integers. */
typedef LLVMValueRef Reals, Words;
/* A truth for each lane, or an i1 that holds for all of them. */
typedef LLVMValueRef Mask;

typedef struct Path {
    Builder *b;
    FloatDescriptor d;
    FloatFormat native; /* what the host computes in */
    unsigned lanes;
    bool is_thorough;
    Words arguments[FLOAT_ARGUMENTS];
    LLVMValueRef status; /* an i64 */
    Mask active;
    Mask present; /* the lanes that are not just there to fill a register */
    LLVMBasicBlockRef refusal;

    /* A quick path tests these once, at its end. */
    Mask refused;
    bool needs_nearest, needs_inexact;
} Path;

/* float.c */
FloatFormat float_native_format(FloatDescriptor d);
/* Gives the result's bits, or NULL for an operation that it always refuses. */
Words build_float(Path *p);
/*
 * Whether the quick path refuses small inputs. If not, it tests only the
 * result: that is shorter, but refuses a zero, and is right only if nothing is
 * flushed.
 */
bool tests_inputs(const Path *p);

/* A number rounded to nearest in the native format, and how far it is off. */
typedef struct Rounded {
    Reals value;
    Reals error;           /* has the sign of the exact number minus `value` */
    Mask knows_error;      /* else `error` may itself have been rounded away */
    Mask is_exact_if_tiny; /* `value` is exact if it is subnormal or zero */
    Mask has_finite_inputs;
} Rounded;

/* float-round.c */
Rounded exactly(const Path *p, Reals x);
Rounded scale_by(Path *p, Rounded x, Words scale);
/* The bits of the result, for the lanes that are not NaNs. */
Words round_to_result(Path *p, Rounded x);
Reals round_to_integral(Path *p, Reals x);
/* The result's bits, with the right NaN in the lanes of `is_nan`. */
Words with_nans(Path *p, Words bits, Mask is_nan);
/* Whether a source argument is a NaN, and whether it may signal. */
Mask is_nan_argument(const Path *p, unsigned index);
Mask may_signal(const Path *p, unsigned index);

/* float-ir.c: numbers. */
Reals real(const Path *p, double number);
Words word(const Path *p, Words like, uint64_t number);
Words bits_of(const Path *p, Reals x);
Reals real_of(const Path *p, Words bits);
LLVMTypeRef real_type(const Path *p, FloatFormat format);
Reals widen(const Path *p, FloatFormat format, Words bits);
/* To nearest. */
Words narrow(const Path *p, FloatFormat format, Reals x);
LLVMValueRef apply(const Path *p, LLVMOpcode opcode, LLVMValueRef x,
                   LLVMValueRef y);
Words apply_number(const Path *p, LLVMOpcode opcode, Words x, uint64_t number);
Reals absolute(const Path *p, Reals x);
Reals negated(const Path *p, Reals x);
Reals fused(const Path *p, Reals a, Reals b, Reals addend);
double least_normal(FloatFormat format);

/* Masks. Those that are constant fold away. */
Mask truth(const Path *p, bool value);
bool is_known(Mask mask, bool value);
Mask compare(const Path *p, LLVMRealPredicate predicate, Reals x, Reals y);
Mask compare_words(const Path *p, LLVMIntPredicate predicate, Words x,
                   uint64_t number);
Mask is_zero(const Path *p, Reals x);
Mask is_finite(const Path *p, Reals x);
/* Whether any is nonzero and below `bound`. A quick path counts `bound` too. */
Mask any_small(const Path *p, const Reals *x, unsigned count, double bound);
Mask both(const Path *p, Mask a, Mask b);
Mask either(const Path *p, Mask a, Mask b);
Mask but_not(const Path *p, Mask a, Mask b);
Mask complement(const Path *p, Mask mask);
LLVMValueRef blend(const Path *p, Mask mask, LLVMValueRef yes, LLVMValueRef no);
/* All ones or zero in each lane. */
Words mask_words(const Path *p, Mask mask, unsigned bits);

/* The environment, under the operation's options. */
Mask status_is(const Path *p, uint64_t bits, uint64_t value);
Mask rounds(Path *p, FloatRounding rounding);
Mask flushes_inputs(const Path *p);
Mask flushes_outputs(const Path *p);

/* Code that runs only if the mask holds for some lane. */
typedef struct Detour {
    LLVMBasicBlockRef from, last, to;
} Detour;
Detour begin_if_any(const Path *p, Mask mask);
void end_if(const Path *p, Detour *detour);
/* After end_if(): `changed` if the code ran. */
LLVMValueRef merged(const Path *p, Detour detour, LLVMValueRef changed,
                    LLVMValueRef unchanged);
/* Both at once. */
LLVMValueRef end_if_with(const Path *p, Detour detour, LLVMValueRef changed,
                         LLVMValueRef unchanged);

/* Whether those of these FloatEvent that the operation shows are all raised. */
Mask has_raised(const Path *p, unsigned events);
/* A quick path puts off the first kind of refusal until its end. */
void refuse_if(Path *p, Mask mask);
void refuse_now(Path *p, Mask mask);
/* These lanes may raise these of FloatEvent. */
void risk(Path *p, unsigned events, Mask mask);
/* Emits the tests that a quick path has put off. */
void finish_guard(Path *p);
