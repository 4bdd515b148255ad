/*
 * Proves each path on half precision: if it does not refuse, its result is that
 * of the SMT model, and every event of the model is raised already. That covers
 * all inputs, settings and flags. A path is proved as it ships, computing in
 * singles, and again for a host that would compute in halves, which is how
 * singles and doubles are done.
 *
 * Usage: guards SECONDS [OPERATION]...
 */
#include "compiler/native/float-path.h"
#include "compiler/prove/decide.h"
#include "compiler/smt/float.h"
#include "tests/float/operations.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef const Formula *F;

/* Every lane of a vector has the same value here, so one stands for all. */
typedef struct Reading {
    Formulas *terms;
    GHashTable *values; /* formulas, by LLVM's value; for a block, its reach */
} Reading;

static F op2(FormulaKind kind, F a, F b)
{
    return formula_binary(kind, a, b);
}

static F number(F like, uint64_t value)
{
    return formula_constant(like->owner, like->bits, value);
}

static LLVMTypeRef lane_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);

    return LLVMGetTypeKind(type) == LLVMVectorTypeKind
               ? LLVMGetElementType(type)
               : type;
}

static FloatFormat format_of(LLVMValueRef value, bool is_signed)
{
    static const FloatFormat integers[2][4] = {
        { FORMAT_U8, FORMAT_U16, FORMAT_U32, FORMAT_U64 },
        { FORMAT_S8, FORMAT_S16, FORMAT_S32, FORMAT_S64 },
    };
    const LLVMTypeKind kind = LLVMGetTypeKind(lane_of(value));

    return kind == LLVMHalfTypeKind    ? FORMAT_HALF
           : kind == LLVMFloatTypeKind ? FORMAT_SINGLE
           : kind == LLVMDoubleTypeKind
               ? FORMAT_DOUBLE
               : integers[is_signed][g_bit_storage(ir_bits(value) / 8) - 1];
}

static unsigned width_of(LLVMValueRef value)
{
    return LLVMGetTypeKind(lane_of(value)) == LLVMIntegerTypeKind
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

/* What the host gives. It promises nothing for an integer out of range. */
static F on_host(FloatOp op, FloatFormat to, FloatFormat from,
                 FloatRounding rounding, const F *x)
{
    const unsigned bits = format_bits(to);
    F all = model((FloatDescriptor){ op, to, from, .rounding = rounding },
                  formula_constant(x[0]->owner, FLOAT_SETTING_BITS, 0), x);
    F result = formula_extract(all, 0, bits);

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

static F call_intrinsic(LLVMValueRef call, const F *x)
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
            return on_host(reals[i].op, format_of(call, false),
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
        return call_intrinsic(value, x);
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
        return on_host(opcode == LLVMFAdd   ? FLOAT_ADD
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
        return formula_ite(takes_edge(r, LLVMGetIncomingBlock(value, 1),
                                      LLVMGetInstructionParent(value)),
                           formula_of(r, LLVMGetIncomingValue(value, 1)),
                           formula_of(r, LLVMGetIncomingValue(value, 0)));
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
            : float_from_double(format_of(value, false),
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

typedef struct Claim {
    F is_wrong, is_taken;
} Claim;

static Claim claim_of(Formulas *terms, Path p)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    Reading r = { terms, values };
    Builder *b = p.b;
    F settings = formula_variable(terms, FLOAT_SETTING_BITS, 0);
    F raised = formula_variable(terms, EVENT_BITS, 1);
    F arguments[FLOAT_ARGUMENTS];
    LLVMTypeRef types[1 + FLOAT_ARGUMENTS] = { lanes_type(b, 1, 64) };
    unsigned count = 0;

    for (unsigned bits; (bits = float_argument_width(p.d, count)); count++) {
        types[1 + count] = lanes_type(b, p.lanes, bits);
        arguments[count] = formula_variable(terms, bits, 2 + count);
    }
    open_function(b, LLVMFunctionType(types[0], types, 1 + count, false));
    p.refusal = LLVMAppendBasicBlockInContext(b->context, b->function, "");
    p.active = p.present = truth(&p, true);
    p.status = LLVMGetParam(b->function, 0);
    g_hash_table_insert(values, p.status, (void *)status_of(settings, raised));
    g_hash_table_insert(values,
                        LLVMBasicBlockAsValue(LLVMGetInsertBlock(b->at)),
                        (void *)formula_constant(terms, 1, 1));
    for (unsigned i = 0; i < count; i++) {
        p.arguments[i] = LLVMGetParam(b->function, 1 + i);
        g_hash_table_insert(values, p.arguments[i], (void *)arguments[i]);
    }
    F result = formula_of(&r, build_float(&p));
    F is_taken = formula_not(formula_of(&r, LLVMBasicBlockAsValue(p.refusal)));
    F right = model(p.d, settings, arguments);
    F events = formula_extract(right, result->bits, EVENT_BITS);

    b->has_failed = true;
    close_function(NULL, b, NULL, NULL);
    return (Claim){
        op2(FORMULA_AND, is_taken,
            op2(FORMULA_OR,
                formula_not(op2(FORMULA_EQ, result,
                                formula_extract(right, 0, result->bits))),
                formula_any(op2(FORMULA_AND, events, formula_not(raised))))),
        is_taken,
    };
}

static bool prove(Path p, double seconds, unsigned test)
{
    g_autoptr(Formulas) terms = formulas_new();
    g_autoptr(GArray) witnesses = g_array_new(false, false, sizeof(Witness));
    const Claim claim = claim_of(terms, p);
    const Answer answer = bits_decide(claim.is_wrong, seconds, witnesses);
    const bool is_good =
        answer == ANSWER_EQUAL &&
        bits_decide(claim.is_taken, seconds, NULL) == ANSWER_DIFFERENT;

    printf("%sok %u - %s %#x, %s, %u lanes of %u bits\n", is_good ? "" : "not ",
           test, operation_name(p.d.op), descriptor_pack(p.d),
           p.is_thorough ? "thorough" : "quick", p.lanes,
           format_bits(p.native));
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
            is_good &= prove(p, g_ascii_strtod(argv[1], NULL), ++count);
        }
    }
    printf("1..%u\n", count);
    LLVMContextDispose(context);
    return !is_good;
}
