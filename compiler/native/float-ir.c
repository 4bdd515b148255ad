/* The vocabulary in which floating-point paths are written. */
#include "compiler/native/float-path.h"

#include <math.h>
#include <string.h>

LLVMTypeRef real_type(const Path *p, FloatFormat format)
{
    LLVMTypeRef lane =
        (format == FORMAT_DOUBLE   ? LLVMDoubleTypeInContext
         : format == FORMAT_SINGLE ? LLVMFloatTypeInContext
                                   : LLVMHalfTypeInContext)(p->b->context);

    return p->lanes > 1 ? LLVMVectorType(lane, p->lanes) : lane;
}

Reals real(const Path *p, double number)
{
    return LLVMConstReal(real_type(p, p->native), number);
}

Words word(const Path *p, Words like, uint64_t number)
{
    return ir_number(p->b, ir_lanes(like), ir_bits(like), (int64_t)number);
}

Words bits_of(const Path *p, Reals x)
{
    return LLVMBuildBitCast(
        p->b->at, x, lanes_type(p->b, p->lanes, format_bits(p->native)), "");
}

Reals real_of(const Path *p, Words bits)
{
    return LLVMBuildBitCast(p->b->at, bits, real_type(p, p->native), "");
}

/*
 * LLVM would spend an instruction on broadcasting a constant vector. As a
 * variable that it cannot see into, it becomes a memory operand instead.
 */
static LLVMValueRef operand(const Path *p, LLVMValueRef x)
{
    if (p->is_thorough || ir_lanes(x) == 1 || !LLVMIsConstant(x) ||
        LLVMIsNull(x)) {
        return x;
    }
    LLVMValueRef variable = LLVMAddGlobal(p->b->module, LLVMTypeOf(x), "");

    LLVMSetLinkage(variable, LLVMPrivateLinkage);
    LLVMSetInitializer(variable, x);
    return LLVMBuildLoad2(p->b->at, LLVMTypeOf(x), variable, "");
}

LLVMValueRef apply(const Path *p, LLVMOpcode opcode, LLVMValueRef x,
                   LLVMValueRef y)
{
    const bool stays_constant =
        opcode == LLVMShl || opcode == LLVMLShr || LLVMIsConstant(x);

    return LLVMBuildBinOp(p->b->at, opcode, x,
                          stays_constant ? y : operand(p, y), "");
}

Words apply_number(const Path *p, LLVMOpcode opcode, Words x, uint64_t number)
{
    return apply(p, opcode, x, word(p, x, number));
}

/* A bfloat16 is the top half of a single. */
Reals widen(const Path *p, FloatFormat format, Words bits)
{
    if (format == FORMAT_BFLOAT) {
        return widen(
            p, FORMAT_SINGLE,
            apply_number(p, LLVMShl, ir_resize(p->b, bits, 32, false), 16));
    }
    return LLVMBuildFPCast(
        p->b->at, LLVMBuildBitCast(p->b->at, bits, real_type(p, format), ""),
        real_type(p, p->native), "");
}

Words narrow(const Path *p, FloatFormat format, Reals x)
{
    if (format == FORMAT_BFLOAT) {
        Words bits = bits_of(p, x);
        Words is_odd =
            apply_number(p, LLVMAnd, apply_number(p, LLVMLShr, bits, 16), 1);
        Words sum =
            apply_number(p, LLVMAdd, apply(p, LLVMAdd, bits, is_odd), 0x7fff);

        return ir_resize(p->b, apply_number(p, LLVMLShr, sum, 16), 16, false);
    }
    return LLVMBuildBitCast(
        p->b->at, LLVMBuildFPCast(p->b->at, x, real_type(p, format), ""),
        lanes_type(p->b, p->lanes, format_bits(format)), "");
}

Reals absolute(const Path *p, Reals x)
{
    return p->is_thorough || p->lanes == 1
               ? ir_intrinsic(p->b, "llvm.fabs", x, NULL)
               : real_of(p, apply_number(p, LLVMAnd, bits_of(p, x),
                                         format_sign(p->native) - 1));
}

Reals negated(const Path *p, Reals x)
{
    return LLVMBuildFNeg(p->b->at, x, "");
}

Reals fused(const Path *p, Reals a, Reals b, Reals addend)
{
    return ir_call(p->b, "llvm.fma", a, b, addend);
}

double least_normal(FloatFormat format)
{
    return ldexp(1, 1 - format_bias(format));
}

Mask truth(const Path *p, bool value)
{
    return ir_number(p->b, 1, 1, value);
}

bool is_known(Mask mask, bool value)
{
    return value ? LLVMIsAConstantInt(mask) && !LLVMIsNull(mask)
                 : LLVMIsNull(mask);
}

Words mask_words(const Path *p, Mask mask, unsigned bits)
{
    return ir_splat(p->b, ir_resize(p->b, mask, bits, true), p->lanes);
}

/* A vector's mask has whole lanes, as LLVM carries i1 lanes badly. */
static Mask spread(const Path *p, Mask mask)
{
    return p->lanes > 1 ? mask_words(p, mask, format_bits(p->native)) : mask;
}

static LLVMValueRef lane_bits(const Path *p, Mask mask)
{
    return ir_bits(mask) == 1 ? mask
                              : LLVMBuildICmp(p->b->at, LLVMIntSLT, mask,
                                              word(p, mask, 0), "");
}

Mask compare(const Path *p, LLVMRealPredicate predicate, Reals x, Reals y)
{
    return spread(p, LLVMBuildFCmp(p->b->at, predicate, x, operand(p, y), ""));
}

Mask compare_words(const Path *p, LLVMIntPredicate predicate, Words x,
                   uint64_t number)
{
    return spread(p, LLVMBuildICmp(p->b->at, predicate, x,
                                   operand(p, word(p, x, number)), ""));
}

Mask is_zero(const Path *p, Reals x)
{
    return compare(p, LLVMRealOEQ, x, real(p, 0));
}

Mask is_finite(const Path *p, Reals x)
{
    return compare(p, LLVMRealOLT, absolute(p, x), real(p, INFINITY));
}

/* Doubling drops the sign, and the sum moves zero above all the rest. */
static Words rank(const Path *p, Reals x)
{
    Words bits = bits_of(p, x);

    return apply_number(p, LLVMAdd, apply(p, LLVMAdd, bits, bits),
                        format_sign(p->native) - 1);
}

/* For the quick path's bounds, the top 32 bits of a rank decide. */
static Words lower_rank(const Path *p, Words a, Words b)
{
    if (p->is_thorough || p->lanes == 1 || ir_bits(a) <= 32) {
        return ir_intrinsic(p->b, "llvm.smin", a, b);
    }
    return LLVMBuildBitCast(p->b->at,
                            ir_intrinsic(p->b, "llvm.smin",
                                         ir_as_vector(p->b, a, 32),
                                         ir_as_vector(p->b, b, 32)),
                            LLVMTypeOf(a), "");
}

Mask any_small(const Path *p, const Reals *x, unsigned count, double bound)
{
    Words least = rank(p, x[0]);
    Words limit =
        apply_number(p, LLVMAdd, rank(p, real(p, bound)), !p->is_thorough);

    for (unsigned i = 1; i < count; i++) {
        least = lower_rank(p, least, rank(p, x[i]));
    }
    return spread(
        p, LLVMBuildICmp(p->b->at, LLVMIntSLT, least, operand(p, limit), ""));
}

/* `decides` is the value of one operand that makes the other irrelevant. */
static Mask combine(const Path *p, bool decides, Mask a, Mask b)
{
    if (is_known(a, decides) || is_known(b, !decides)) {
        return a;
    }
    if (is_known(b, decides) || is_known(a, !decides)) {
        return b;
    }
    const bool is_mixed = ir_lanes(a) != ir_lanes(b);

    return apply(p, decides ? LLVMOr : LLVMAnd, is_mixed ? spread(p, a) : a,
                 is_mixed ? spread(p, b) : b);
}

Mask both(const Path *p, Mask a, Mask b)
{
    return combine(p, false, a, b);
}

Mask either(const Path *p, Mask a, Mask b)
{
    return combine(p, true, a, b);
}

Mask complement(const Path *p, Mask mask)
{
    return LLVMIsNull(mask) ? truth(p, true) : LLVMBuildNot(p->b->at, mask, "");
}

Mask but_not(const Path *p, Mask a, Mask b)
{
    return both(p, a, complement(p, b));
}

LLVMValueRef blend(const Path *p, Mask mask, LLVMValueRef yes, LLVMValueRef no)
{
    return is_known(mask, true) ? yes
           : is_known(mask, false)
               ? no
               : LLVMBuildSelect(p->b->at, lane_bits(p, mask), yes, no, "");
}

Mask status_is(const Path *p, uint64_t bits, uint64_t value)
{
    return LLVMBuildICmp(p->b->at, LLVMIntEQ,
                         apply_number(p, LLVMAnd, p->status, bits),
                         word(p, p->status, value), "");
}

Mask rounds(Path *p, FloatRounding rounding)
{
    if (p->d.rounding != ROUND_AS_ENVIRONMENT) {
        return truth(p, p->d.rounding == rounding);
    }
    p->needs_nearest = !p->is_thorough;
    return p->needs_nearest
               ? truth(p, rounding == ROUND_NEAREST)
               : status_is(p, STATUS_ROUNDING,
                           status_rounding(rounding) << STATUS_ROUNDING_SHIFT);
}

static Mask flushes(const Path *p, FloatOption keep, FloatOption flush,
                    uint64_t bit)
{
    return p->d.options & (keep | flush) ? truth(p, p->d.options & flush)
                                         : status_is(p, bit, bit);
}

Mask flushes_inputs(const Path *p)
{
    return flushes(p, OPTION_KEEP_INPUTS, OPTION_FLUSH_INPUTS,
                   STATUS_FLUSH_INPUTS);
}

Mask flushes_outputs(const Path *p)
{
    return flushes(p, OPTION_KEEP_OUTPUTS, OPTION_FLUSH_OUTPUTS,
                   STATUS_FLUSH_OUTPUTS);
}

static LLVMBasicBlockRef new_block(const Path *p)
{
    return LLVMAppendBasicBlockInContext(p->b->context, p->b->function, "");
}

static LLVMValueRef any_lane(const Path *p, Mask mask)
{
    if (ir_lanes(mask) == 1) {
        return mask;
    }
    LLVMValueRef bits = LLVMBuildBitCast(p->b->at, lane_bits(p, mask),
                                         lanes_type(p->b, 1, p->lanes), "");

    return LLVMBuildIsNotNull(p->b->at, bits, "");
}

Detour begin_if_any(const Path *p, Mask mask)
{
    Detour detour = { LLVMGetInsertBlock(p->b->at), NULL, NULL };

    if (!is_known(mask, true)) {
        LLVMBasicBlockRef inside = new_block(p);

        detour.to = new_block(p);
        LLVMBuildCondBr(p->b->at, any_lane(p, mask), inside, detour.to);
        LLVMPositionBuilderAtEnd(p->b->at, inside);
    }
    return detour;
}

void end_if(const Path *p, Detour *detour)
{
    detour->last = LLVMGetInsertBlock(p->b->at);
    if (detour->to) {
        LLVMBuildBr(p->b->at, detour->to);
        LLVMMoveBasicBlockAfter(detour->to, detour->last);
        LLVMPositionBuilderAtEnd(p->b->at, detour->to);
    }
}

LLVMValueRef merged(const Path *p, Detour detour, LLVMValueRef changed,
                    LLVMValueRef unchanged)
{
    if (!detour.to || changed == unchanged) {
        return changed;
    }
    LLVMValueRef phi = LLVMBuildPhi(p->b->at, LLVMTypeOf(changed), "");

    LLVMAddIncoming(phi, (LLVMValueRef[]){ changed, unchanged },
                    (LLVMBasicBlockRef[]){ detour.last, detour.from }, 2);
    return phi;
}

LLVMValueRef end_if_with(const Path *p, Detour detour, LLVMValueRef changed,
                         LLVMValueRef unchanged)
{
    end_if(p, &detour);
    return merged(p, detour, changed, unchanged);
}

void refuse_now(Path *p, Mask mask)
{
    if (is_known(mask, false)) {
        return;
    }
    LLVMContextRef context = p->b->context;
    LLVMBasicBlockRef next = new_block(p);
    LLVMMetadataRef rarely[] = {
        LLVMMDStringInContext2(context, "branch_weights",
                               strlen("branch_weights")),
        LLVMValueAsMetadata(ir_number(p->b, 1, 32, 1)),
        LLVMValueAsMetadata(ir_number(p->b, 1, 32, 1000)),
    };

    LLVMSetMetadata(
        LLVMBuildCondBr(
            p->b->at,
            any_lane(p, both(p, both(p, mask, p->active),
                             ir_lanes(mask) > 1 || ir_lanes(p->active) > 1
                                 ? p->present
                                 : truth(p, true))),
            p->refusal, next),
        LLVMGetMDKindIDInContext(context, "prof", strlen("prof")),
        LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, rarely, 3)));
    LLVMPositionBuilderAtEnd(p->b->at, next);
}

/* For one lane, a branch on each test is shorter than combining them. */
void refuse_if(Path *p, Mask mask)
{
    if (p->is_thorough || (p->lanes == 1 && is_known(p->active, true))) {
        refuse_now(p, mask);
    } else {
        p->refused = either(p, p->refused, mask);
    }
}

Mask has_raised(const Path *p, unsigned events)
{
    const uint64_t flags = flags_of_events(events & float_shown_events(p->d));

    return flags ? status_is(p, flags, flags) : truth(p, true);
}

void risk(Path *p, unsigned events, Mask mask)
{
    if (!(events & float_shown_events(p->d)) || is_known(mask, false)) {
        return;
    }
    if (p->is_thorough) {
        Detour detour = begin_if_any(p, complement(p, has_raised(p, events)));

        refuse_if(p, mask);
        end_if(p, &detour);
    } else if (events == EVENT_INEXACT) {
        p->needs_inexact = true;
    } else {
        refuse_if(p, mask);
    }
}

void finish_guard(Path *p)
{
    const unsigned inexact = p->needs_inexact ? EVENT_INEXACT : 0;
    const uint64_t tested = inexact | (p->needs_nearest ? STATUS_ROUNDING : 0);

    if (tested) {
        /* Nearest is 0, and subtracting the flag flips it. */
        Words wrong = apply_number(
            p, LLVMAnd,
            apply_number(p, LLVMSub, ir_resize(p->b, p->status, 32, false),
                         inexact),
            tested);
        Mask is_wrong = LLVMBuildIsNotNull(p->b->at, wrong, "");

        if (is_known(p->active, true)) {
            refuse_now(p, p->refused);
            p->refused = truth(p, false);
        }
        p->refused = either(p, p->refused, is_wrong);
    }
    refuse_now(p, p->refused);
}
