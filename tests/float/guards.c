/*
 * Proves each path on half precision: if it does not refuse, its result is that
 * of the SMT model, and every event of the model is raised already. That covers
 * all inputs, settings and flags, but for what is_out_of_reach() lists. A path
 * is proved as it ships, computing in singles, and again for a host that would
 * compute in halves, which is how singles and doubles are done.
 *
 * Usage: guards SECONDS [OPERATION]... The time is that allowed for each case.
 */
#include "compiler/native/float-path.h"
#include "compiler/prove/decide.h"
#include "compiler/smt/float.h"
#include "tests/float/operations.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef const Formula *F;

/* One lane stands for a vector. A test of all lanes may hold for another. */
typedef struct Reading {
    Formulas *terms;
    GHashTable *values; /* formulas, by LLVM's value; for a block, its reach */
    GHashTable *halves; /* by the formula of a single that one was widened to */
} Reading;

static F op2(FormulaKind kind, F a, F b)
{
    return formula_binary(kind, a, b);
}

static F number(F like, uint64_t value)
{
    return formula_constant(like->owner, like->bits, value);
}

static FloatFormat format_of(LLVMValueRef value, bool is_signed)
{
    static const FloatFormat integers[2][4] = {
        { FORMAT_U8, FORMAT_U16, FORMAT_U32, FORMAT_U64 },
        { FORMAT_S8, FORMAT_S16, FORMAT_S32, FORMAT_S64 },
    };
    const LLVMTypeKind kind = LLVMGetTypeKind(lane_type(value));

    return kind == LLVMHalfTypeKind    ? FORMAT_HALF
           : kind == LLVMFloatTypeKind ? FORMAT_SINGLE
           : kind == LLVMDoubleTypeKind
               ? FORMAT_DOUBLE
               : integers[is_signed][g_bit_storage(ir_bits(value) / 8) - 1];
}

static unsigned width_of(LLVMValueRef value)
{
    return LLVMGetTypeKind(lane_type(value)) == LLVMIntegerTypeKind
               ? ir_bits(value)
               : format_bits(format_of(value, false));
}

/* The result, below the events. */
static F model(FloatDescriptor d, F settings, const F *arguments)
{
    static const Type types[] = {
        { .bits = 8 }, { .bits = 16 }, { .bits = 32 }, { .bits = 64 }
    };
    FloatCall call = {
        .descriptor = descriptor_pack(d),
        .result_type = &types[g_bit_storage(format_bits(d.result) / 8) - 1],
    };

    for (unsigned bits;
         (bits = float_argument_width(d, call.argument_count));) {
        call.argument_types[call.argument_count++] =
            &types[g_bit_storage(bits / 8) - 1];
    }
    return float_formula(&call, settings,
                         formula_join(arguments, call.argument_count));
}

/*
 * What the host gives. It promises nothing for an integer out of range.
 * Widening is exact, so arithmetic on widened halves is modelled on the halves
 * themselves. It then shares its multiplier with the result that it must equal.
 */
static F on_host(Reading *r, FloatOp op, FloatFormat to, FloatFormat from,
                 FloatRounding rounding, const F *x)
{
    const unsigned bits = format_bits(to);
    F halves[FLOAT_ARGUMENTS] = { NULL };
    bool has_halves = from == FORMAT_SINGLE;

    for (unsigned i = 0; i < float_op_info(op).inputs; i++) {
        halves[i] = g_hash_table_lookup(r->halves, x[i]);
        has_halves &= halves[i] != NULL;
    }
    F all = model((FloatDescriptor){ op, to, has_halves ? FORMAT_HALF : from,
                                     .rounding = rounding },
                  formula_constant(r->terms, FLOAT_SETTING_BITS, 0),
                  has_halves ? halves : x);
    F result = formula_extract(all, 0, bits);

    if (op == FLOAT_CONVERT && from == FORMAT_HALF && to == FORMAT_SINGLE) {
        g_hash_table_insert(r->halves, (void *)result, (void *)x[0]);
    }
    return format_is_integer(to)
               ? formula_ite(formula_extract(all, bits, 1),
                             formula_unspecified(x[0]->owner, bits), result)
               : result;
}

static F magnitude(F x)
{
    return formula_resize(formula_extract(x, 0, x->bits - 1), x->bits, false);
}

/* As a signed integer that sorts as the number does. */
static F sort_key(F x)
{
    return formula_ite(formula_extract(x, x->bits - 1, 1),
                       op2(FORMULA_SUB, number(x, 0), magnitude(x)), x);
}

/* A predicate's four bits are for equal, greater, less and unordered. */
static F compare_reals(unsigned predicate, FloatFormat format, F a, F b)
{
    F infinity = number(a, format_exponent_mask(format));
    F unordered = op2(FORMULA_OR, op2(FORMULA_ULT, infinity, magnitude(a)),
                      op2(FORMULA_ULT, infinity, magnitude(b)));
    F ordered =
        formula_ite(op2(FORMULA_EQ, sort_key(a), sort_key(b)),
                    number(unordered, predicate & 1),
                    formula_ite(op2(FORMULA_SLT, sort_key(a), sort_key(b)),
                                number(unordered, predicate >> 2 & 1),
                                number(unordered, predicate >> 1 & 1)));

    return formula_ite(unordered, number(unordered, predicate >> 3), ordered);
}

static F compare_integers(LLVMIntPredicate predicate, F a, F b)
{
    switch (predicate) {
    case LLVMIntEQ:
        return op2(FORMULA_EQ, a, b);
    case LLVMIntNE:
        return formula_not(op2(FORMULA_EQ, a, b));
    case LLVMIntSLT:
        return op2(FORMULA_SLT, a, b);
    case LLVMIntSGT:
        return op2(FORMULA_SLT, b, a);
    case LLVMIntSLE:
        return formula_not(op2(FORMULA_SLT, b, a));
    case LLVMIntUGE:
        return formula_not(op2(FORMULA_ULT, a, b));
    default:
        g_assert_not_reached();
    }
}

static F call_intrinsic(Reading *r, LLVMValueRef call, const F *x)
{
    static const struct {
        const char *prefix;
        FloatOp op;
        FloatRounding rounding;
    } reals[] = {
        { "llvm.fma.", FLOAT_FMA, ROUND_NEAREST },
        { "llvm.sqrt.", FLOAT_SQRT, ROUND_NEAREST },
        { "llvm.roundeven.", FLOAT_ROUND, ROUND_NEAREST },
        { "llvm.trunc.", FLOAT_ROUND, ROUND_ZERO },
        { "llvm.ceil.", FLOAT_ROUND, ROUND_UP },
        { "llvm.floor.", FLOAT_ROUND, ROUND_DOWN },
        { "llvm.round.", FLOAT_ROUND, ROUND_AWAY },
    };
    size_t length;
    const char *name = LLVMGetValueName2(LLVMGetCalledValue(call), &length);

    for (size_t i = 0; i < G_N_ELEMENTS(reals); i++) {
        if (g_str_has_prefix(name, reals[i].prefix)) {
            return on_host(r, reals[i].op, format_of(call, false),
                           format_of(call, false), reals[i].rounding, x);
        }
    }
    if (g_str_has_prefix(name, "llvm.fabs.")) {
        return magnitude(x[0]);
    }
    const bool is_max = g_str_has_prefix(name, "llvm.smax.");

    g_assert(is_max || g_str_has_prefix(name, "llvm.smin."));
    return formula_ite(op2(FORMULA_SLT, x[0], x[1]), x[is_max], x[!is_max]);
}

static F formula_of(Reading *r, LLVMValueRef value);

static F operate(Reading *r, LLVMValueRef value)
{
    static const FormulaKind on_integers[] = {
        [LLVMAdd] = FORMULA_ADD,   [LLVMSub] = FORMULA_SUB,
        [LLVMAnd] = FORMULA_AND,   [LLVMOr] = FORMULA_OR,
        [LLVMXor] = FORMULA_XOR,   [LLVMShl] = FORMULA_SHL,
        [LLVMLShr] = FORMULA_LSHR,
    };
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    LLVMValueRef first = LLVMGetOperand(value, 0);
    const unsigned bits = width_of(value);
    const bool is_signed = opcode == LLVMSIToFP || opcode == LLVMFPToSI;
    F x[3] = { NULL };

    if (opcode == LLVMInsertElement || opcode == LLVMShuffleVector) {
        return formula_of(r,
                          LLVMGetOperand(value, opcode == LLVMInsertElement));
    }
    for (int i = 0; i < LLVMGetNumOperands(value) - (opcode == LLVMCall); i++) {
        x[i] = formula_of(r, LLVMGetOperand(value, i));
    }
    switch (opcode) {
    case LLVMBitCast:
        return ir_lanes(first) == ir_lanes(value)
                   ? x[0]
                   : formula_concat(x[0],
                                    formula_unspecified(r->terms, bits - 1));
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
        return formula_resize(x[0], bits, opcode != LLVMZExt);
    case LLVMSelect:
        return formula_ite(x[0], x[1], x[2]);
    case LLVMICmp:
        return compare_integers(LLVMGetICmpPredicate(value), x[0], x[1]);
    case LLVMFCmp:
        return compare_reals(LLVMGetFCmpPredicate(value),
                             format_of(first, false), x[0], x[1]);
    case LLVMFNeg:
        return op2(FORMULA_XOR, x[0], number(x[0], UINT64_C(1) << (bits - 1)));
    case LLVMCall:
        return call_intrinsic(r, value, x);
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFPExt:
    case LLVMFPTrunc:
    case LLVMSIToFP:
    case LLVMUIToFP:
    case LLVMFPToSI:
    case LLVMFPToUI:
        return on_host(r,
                       opcode == LLVMFAdd   ? FLOAT_ADD
                       : opcode == LLVMFSub ? FLOAT_SUBTRACT
                       : opcode == LLVMFMul ? FLOAT_MULTIPLY
                       : opcode == LLVMFDiv ? FLOAT_DIVIDE
                                            : FLOAT_CONVERT,
                       format_of(value, is_signed), format_of(first, is_signed),
                       opcode == LLVMFPToSI || opcode == LLVMFPToUI
                           ? ROUND_ZERO
                           : ROUND_NEAREST,
                       x);
    default:
        g_assert(opcode < G_N_ELEMENTS(on_integers) && on_integers[opcode]);
        return op2(on_integers[opcode], x[0], x[1]);
    }
}

/* When control passes from one block straight to another. */
static F takes_edge(Reading *r, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
    F reach = formula_of(r, LLVMBasicBlockAsValue(from));

    if (!LLVMIsConditional(branch)) {
        return reach;
    }
    F condition = formula_of(r, LLVMGetCondition(branch));

    return op2(FORMULA_AND, reach,
               LLVMGetSuccessor(branch, 0) == to ? condition
                                                 : formula_not(condition));
}

static F read_value(Reading *r, LLVMValueRef value)
{
    LLVMBool is_inexact;

    if (LLVMValueIsBasicBlock(value)) {
        F reach = formula_constant(r->terms, 1, 0);

        for (LLVMUseRef use = LLVMGetFirstUse(value); use;
             use = LLVMGetNextUse(use)) {
            reach =
                op2(FORMULA_OR, reach,
                    takes_edge(r, LLVMGetInstructionParent(LLVMGetUser(use)),
                               LLVMValueAsBasicBlock(value)));
        }
        return reach;
    }
    if (LLVMIsAPHINode(value)) {
        /* It ends a Detour, which a branch in its second block may skip. */
        LLVMValueRef branch =
            LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(value, 1));

        g_assert(LLVMGetSuccessor(branch, 1) ==
                 LLVMGetInstructionParent(value));
        return formula_ite(formula_of(r, LLVMGetCondition(branch)),
                           formula_of(r, LLVMGetIncomingValue(value, 0)),
                           formula_of(r, LLVMGetIncomingValue(value, 1)));
    }
    if (LLVMIsALoadInst(value)) {
        return formula_of(r, LLVMGetInitializer(LLVMGetOperand(value, 0)));
    }
    if (!LLVMIsConstant(value)) {
        return operate(r, value);
    }
    LLVMValueRef lane =
        ir_lanes(value) > 1 ? LLVMGetAggregateElement(value, 0) : value;

    return formula_constant(
        r->terms, width_of(value),
        LLVMIsAConstantInt(lane)
            ? LLVMConstIntGetZExtValue(lane)
            : (uint64_t)float_from_double(
                  format_of(value, false),
                  LLVMConstRealGetDouble(lane, &is_inexact)));
}

static F formula_of(Reading *r, LLVMValueRef value)
{
    F known = g_hash_table_lookup(r->values, value);

    if (!known) {
        known = read_value(r, value);
        g_hash_table_insert(r->values, value, (void *)known);
    }
    return known;
}

static F if_set(F word, unsigned bit, uint64_t yes, uint64_t no)
{
    return formula_ite(formula_extract(word, bit, 1),
                       formula_constant(word->owner, 64, yes),
                       formula_constant(word->owner, 64, no));
}

/* The float_status of a described environment that has raised these events. */
static F status_of(F settings, F raised)
{
    static const uint64_t bits[SETTING_COUNT][2] = {
        [SETTING_FLUSH_INPUTS] = { STATUS_FLUSH_INPUTS, 0 },
        [SETTING_FLUSH_OUTPUTS] = { STATUS_FLUSH_OUTPUTS, 0 },
        [SETTING_DEFAULT_NAN] = { STATUS_DEFAULT_NAN, 0 },
        [SETTING_NEGATIVE_NAN] = { STATUS_NEGATIVE_NAN, 0 },
        [SETTING_ADDEND_FIRST] = { STATUS_ADDEND_FIRST, STATUS_FACTORS_FIRST },
        [SETTING_LEGACY_NANS] = { STATUS_LEGACY_NANS, 0 },
        [SETTING_EXACT_UNDERFLOW] = { STATUS_EXACT_UNDERFLOW, 0 },
    };
    F status = formula_constant(raised->owner, 64, STATUS_USUAL_NAN_RULES);
    F rounding = formula_extract(settings, 0, ROUNDING_BITS);

    for (unsigned i = 1; i < SETTING_COUNT; i++) {
        status = op2(
            FORMULA_OR, status,
            if_set(settings, ROUNDING_BITS + i - 1, bits[i][0], bits[i][1]));
    }
    for (unsigned i = 0; i < EVENT_BITS; i++) {
        status = op2(FORMULA_OR, status,
                     if_set(raised, i, flags_of_events(1U << i), 0));
        status = op2(FORMULA_OR, status,
                     if_set(op2(FORMULA_EQ, rounding, number(rounding, i)), 0,
                            status_rounding(i) << STATUS_ROUNDING_SHIFT, 0));
    }
    return status;
}

/*
 * A hard proof is split into four cases, which cover everything. In the three
 * usual ones, rounding is to nearest and inexact is raised already, so a path
 * has no use for the error of its result.
 */
typedef enum Case {
    CASE_WHOLE,
    CASE_KEEPING,    /* usual, with flush_inputs off or of no effect */
    CASE_NO_FLUSHED, /* usual, with it on, but no input is subnormal */
    CASE_FLUSHED,    /* usual, with it on, and some input is subnormal */
    CASE_UNUSUAL,
    CASE_COUNT,
} Case;

#define ROUNDING_MASK ((1U << ROUNDING_BITS) - 1)
#define FLUSH_INPUTS_MASK (1U << (ROUNDING_BITS + SETTING_FLUSH_INPUTS - 1))

typedef struct Inputs {
    F settings, raised, arguments[FLOAT_ARGUMENTS];
    F model_settings; /* without flush_inputs, if nothing is flushed */
    F is_in_case;
} Inputs;

static F with_bits(F x, uint64_t mask, uint64_t value)
{
    return op2(FORMULA_OR, op2(FORMULA_AND, x, formula_not(number(x, mask))),
               number(x, value));
}

static bool may_flush(FloatDescriptor d)
{
    return !format_is_integer(d.source) && !(d.options & OPTION_KEEP_INPUTS);
}

/* What a case fixes is built in where it can be, so that formulas simplify. */
static Inputs inputs_of(Formulas *terms, FloatDescriptor d, Case which)
{
    Inputs in = { .settings = formula_variable(terms, FLOAT_SETTING_BITS, 0),
                  .raised = formula_variable(terms, EVENT_BITS, 1) };
    F has_subnormal = formula_constant(terms, 1, 0);

    for (unsigned i = 0, bits; (bits = float_argument_width(d, i)); i++) {
        F x = formula_variable(terms, bits, 2 + i);

        if (i < float_op_info(d.op).inputs && may_flush(d)) {
            F is_subnormal =
                op2(FORMULA_AND, formula_any(magnitude(x)),
                    formula_not(formula_any(
                        op2(FORMULA_AND, x,
                            number(x, format_exponent_mask(d.source))))));

            has_subnormal = op2(FORMULA_OR, has_subnormal, is_subnormal);
            x = which == CASE_NO_FLUSHED
                    ? formula_ite(is_subnormal, number(x, 0), x)
                    : x;
        }
        in.arguments[i] = x;
    }
    in.model_settings = in.settings;
    in.is_in_case = formula_constant(terms, 1, 1);
    if (which == CASE_WHOLE) {
        return in;
    }
    if (which == CASE_UNUSUAL) {
        in.is_in_case = op2(
            FORMULA_OR,
            formula_any(formula_extract(in.settings, 0, ROUNDING_BITS)),
            formula_not(formula_any(op2(FORMULA_AND, in.raised,
                                        number(in.raised, EVENT_INEXACT)))));
        return in;
    }
    in.settings = with_bits(
        in.settings, ROUNDING_MASK | (may_flush(d) ? FLUSH_INPUTS_MASK : 0),
        which == CASE_KEEPING ? 0 : FLUSH_INPUTS_MASK);
    in.raised = with_bits(in.raised, EVENT_INEXACT, EVENT_INEXACT);
    in.model_settings = which == CASE_FLUSHED
                            ? in.settings
                            : with_bits(in.settings, FLUSH_INPUTS_MASK, 0);
    in.is_in_case = which == CASE_FLUSHED ? has_subnormal : in.is_in_case;
    return in;
}

typedef struct Claim {
    F is_wrong, is_taken;
} Claim;

static Claim claim_of(Formulas *terms, Path p, Case which)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) halves = g_hash_table_new(NULL, NULL);
    Reading r = { terms, values, halves };
    Builder *b = p.b;
    const Inputs in = inputs_of(terms, p.d, which);
    LLVMTypeRef types[1 + FLOAT_ARGUMENTS] = { lanes_type(b, 1, 64) };
    unsigned count = 0;

    for (unsigned bits; (bits = float_argument_width(p.d, count)); count++) {
        types[1 + count] = lanes_type(b, p.lanes, bits);
    }
    open_function(b, LLVMFunctionType(types[0], types, 1 + count, false));
    p.refusal = LLVMAppendBasicBlockInContext(b->context, b->function, "");
    p.active = p.present = truth(&p, true);
    p.status = LLVMGetParam(b->function, 0);
    g_hash_table_insert(values, p.status,
                        (void *)status_of(in.settings, in.raised));
    g_hash_table_insert(values,
                        LLVMBasicBlockAsValue(LLVMGetInsertBlock(b->at)),
                        (void *)formula_constant(terms, 1, 1));
    for (unsigned i = 0; i < count; i++) {
        p.arguments[i] = LLVMGetParam(b->function, 1 + i);
        g_hash_table_insert(values, p.arguments[i], (void *)in.arguments[i]);
    }
    F result = formula_of(&r, build_float(&p));
    F is_taken = formula_not(formula_of(&r, LLVMBasicBlockAsValue(p.refusal)));
    F right = model(p.d, in.model_settings, in.arguments);
    F events = formula_extract(right, result->bits, EVENT_BITS);

    b->has_failed = true;
    close_function(NULL, b, NULL, NULL);
    return (Claim){
        op2(FORMULA_AND, op2(FORMULA_AND, in.is_in_case, is_taken),
            op2(FORMULA_OR,
                formula_not(op2(FORMULA_EQ, result,
                                formula_extract(right, 0, result->bits))),
                formula_any(op2(FORMULA_AND, events, formula_not(in.raised))))),
        is_taken,
    };
}

static bool is_split(const Path *p)
{
    switch (p->d.op) {
    case FLOAT_MIN:
    case FLOAT_MAX:
    case FLOAT_MIN_NUMBER:
    case FLOAT_MAX_NUMBER:
    case FLOAT_ROUND:
    case FLOAT_INPUT:
        return false;
    case FLOAT_ADD:
    case FLOAT_SUBTRACT:
        return p->is_thorough;
    case FLOAT_CONVERT:
        return p->is_thorough && p->d.options & OPTION_SCALED;
    default:
        return float_op_info(p->d.op).kind != FLOAT_KIND_TEST;
    }
}

static bool has_case(const Path *p, Case which)
{
    return is_split(p) == (which != CASE_WHOLE) &&
           (may_flush(p->d) ||
            (which != CASE_NO_FLUSHED && which != CASE_FLUSHED));
}

/*
 * These take the solver too long, and have only the test in edges.c. Keep
 * doc/floating-point.md in step.
 */
static bool is_out_of_reach(const Path *p, Case which)
{
    const FloatOp op = p->d.op;
    const bool is_in_singles = p->native == FORMAT_SINGLE;

    if (which == CASE_UNUSUAL) {
        /* The error of the result takes several more operations. */
        return p->is_thorough && op != FLOAT_SQRT;
    }
    if (op == FLOAT_FMA) {
        return p->is_thorough && is_in_singles;
    }
    if (op == FLOAT_CONVERT) {
        return which == CASE_KEEPING && p->d.result == FORMAT_SINGLE;
    }
    if (op == FLOAT_DIVIDE && p->is_thorough && which == CASE_NO_FLUSHED) {
        return true;
    }
    /* A flushed input is zero, which makes a product or a quotient easy. */
    return is_in_singles && which != CASE_FLUSHED &&
           (op == FLOAT_DIVIDE || (op == FLOAT_MULTIPLY && p->is_thorough));
}

static bool prove(Path p, Case which, double seconds, unsigned test)
{
    static const char *const case_names[CASE_COUNT] = {
        [CASE_WHOLE] = "always",
        [CASE_KEEPING] = "keeping inputs",
        [CASE_NO_FLUSHED] = "no input to flush",
        [CASE_FLUSHED] = "an input flushed",
        [CASE_UNUSUAL] = "other roundings, or inexact not raised",
    };
    g_autofree char *name =
        g_strdup_printf("%u - %s %#x, %s, %u lanes of %u bits, %s", test,
                        operation_name(p.d.op), descriptor_pack(p.d),
                        p.is_thorough ? "thorough" : "quick", p.lanes,
                        format_bits(p.native), case_names[which]);

    if (is_out_of_reach(&p, which)) {
        printf("ok %s # SKIP too hard for the solver\n", name);
        return true;
    }
    g_autoptr(Formulas) terms = formulas_new();
    g_autoptr(GArray) witnesses = g_array_new(false, false, sizeof(Witness));
    const Claim claim = claim_of(terms, p, which);
    const Answer answer = bits_decide(claim.is_wrong, seconds, witnesses);
    const bool is_good =
        answer == ANSWER_EQUAL &&
        ((which != CASE_WHOLE && which != CASE_KEEPING) ||
         bits_decide(claim.is_taken, seconds, NULL) == ANSWER_DIFFERENT);

    printf("%sok %s\n", is_good ? "" : "not ", name);
    if (!is_good) {
        printf("# %s", answer == ANSWER_UNKNOWN ? "no answer in time"
                       : answer == ANSWER_EQUAL
                           ? "it refuses everything"
                           : "settings, events, arguments:");
        for (unsigned i = 0; i < witnesses->len; i++) {
            const Witness *w = &g_array_index(witnesses, Witness, i);

            printf(" %" PRIu64 "=%#" PRIx64, w->variable->value, w->value);
        }
        printf("\n");
    }
    fflush(stdout);
    return is_good;
}

int main(int argc, char **argv)
{
    static const FloatFormat others[] = { FORMAT_S16, FORMAT_U16,
                                          FORMAT_SINGLE };
    /* The quick guard on inputs, the one on the result, and the thorough. */
    static const Path ways[] = {
        { .lanes = 2 },
        { .lanes = 1, .d.options = KEEPS_SUBNORMALS },
        { .lanes = 2, .is_thorough = true },
    };
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(FloatDescriptor));
    g_autoptr(Arena) arena = arena_new();
    Graph *graph = graph_new(arena);
    LLVMContextRef context = LLVMContextCreate();
    unsigned count = 0;
    bool is_good = true;

    add_operations(all, FORMAT_HALF, FORMAT_HALF);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        add_operations(all, FORMAT_HALF, others[i]);
        add_operations(all, others[i], FORMAT_HALF);
    }
    for (unsigned i = 0; i < 2 * G_N_ELEMENTS(ways) * all->len; i++) {
        FloatDescriptor d =
            g_array_index(all, FloatDescriptor, i / 2 / G_N_ELEMENTS(ways));
        Builder b = { graph, context, .is_inline = false };
        Path p = ways[i / 2 % G_N_ELEMENTS(ways)];

        d.options |= p.d.options;
        p.b = &b;
        p.d = d;
        p.native = i % 2 ? FORMAT_SINGLE : FORMAT_HALF;
        if (format_bits(p.native) >=
                MAX(format_bits(d.result), format_bits(d.source)) &&
            (argc < 3 || g_strv_contains((const char *const *)argv + 2,
                                         operation_name(d.op)))) {
            for (Case which = 0; which < CASE_COUNT; which++) {
                if (has_case(&p, which)) {
                    is_good &=
                        prove(p, which, g_ascii_strtod(argv[1], NULL), ++count);
                }
            }
        }
    }
    printf("1..%u\n", count);
    LLVMContextDispose(context);
    return !is_good;
}
