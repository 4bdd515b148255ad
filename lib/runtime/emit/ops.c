/* Lane operations that are one TCG operation. */
#include "qemu/osdep.h"
#include "host/cpuinfo.h"
#include "tinsel/internal.h"

typedef struct Native {
    TCGOpcode opcode; /* to ask the host about; 0 if every host has it */
    void (*vector)(unsigned, TCGv_vec, TCGv_vec, TCGv_vec);
    void (*scalar)(TCGv_i64, TCGv_i64, TCGv_i64);
    bool is_bitwise;
} Native;

#define COMPARISON(name, condition)                                            \
    static void name##_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b)  \
    {                                                                          \
        tcg_gen_cmp_vec(condition, vece, r, a, b);                             \
    }                                                                          \
    static void name##_i64(TCGv_i64 r, TCGv_i64 a, TCGv_i64 b)                 \
    {                                                                          \
        tcg_gen_negsetcond_i64(condition, r, a, b);                            \
    }
COMPARISON(eq, TCG_COND_EQ)
COMPARISON(lt, TCG_COND_LT)
COMPARISON(ltu, TCG_COND_LTU)

#define HIGH_PRODUCT(name, multiply)                                           \
    static void name(TCGv_i64 r, TCGv_i64 a, TCGv_i64 b)                       \
    {                                                                          \
        multiply(tinsel_i64(tinsel_new_scalar()), r, a, b);                    \
    }
HIGH_PRODUCT(mulhu_i64, tcg_gen_mulu2_i64)
HIGH_PRODUCT(mulhs_i64, tcg_gen_muls2_i64)

static void abs_vec(unsigned vece, TCGv_vec r, TCGv_vec a,
                    TCGv_vec b G_GNUC_UNUSED)
{
    tcg_gen_abs_vec(vece, r, a);
}

static void clz_i64(TCGv_i64 r, TCGv_i64 a, TCGv_i64 b G_GNUC_UNUSED)
{
    tcg_gen_clzi_i64(r, a, 64);
}

static void ctpop_i64(TCGv_i64 r, TCGv_i64 a, TCGv_i64 b G_GNUC_UNUSED)
{
    tcg_gen_ctpop_i64(r, a);
}

#define BOTH(name)                                                             \
    { INDEX_op_##name##_vec, tcg_gen_##name##_vec, tcg_gen_##name##_i64, false }
#define BITWISE(name) { 0, tcg_gen_##name##_vec, tcg_gen_##name##_i64, true }
#define VECTOR(name, scalar)                                                   \
    { INDEX_op_##name##_vec, tcg_gen_##name##_vec, scalar, false }
#define SCALAR(scalar) { 0, NULL, scalar, false }

static const Native natives[LANE_OP_COUNT] = {
    [LANE_ADD] = BOTH(add),
    [LANE_SUB] = BOTH(sub),
    [LANE_MUL] = BOTH(mul),
    [LANE_AND] = BITWISE(and),
    [LANE_OR] = BITWISE(or),
    [LANE_XOR] = BITWISE(xor),
    [LANE_ANDC] = BITWISE(andc),
    [LANE_SHL] = VECTOR(shlv, tcg_gen_shl_i64),
    [LANE_SHR] = VECTOR(shrv, tcg_gen_shr_i64),
    [LANE_SAR] = VECTOR(sarv, tcg_gen_sar_i64),
    [LANE_SHLS] = SCALAR(tcg_gen_shl_i64),
    [LANE_SHRS] = SCALAR(tcg_gen_shr_i64),
    [LANE_SARS] = SCALAR(tcg_gen_sar_i64),
    [LANE_SMIN] = BOTH(smin),
    [LANE_SMAX] = BOTH(smax),
    [LANE_UMIN] = BOTH(umin),
    [LANE_UMAX] = BOTH(umax),
    [LANE_ABS] = { INDEX_op_abs_vec, abs_vec, NULL, false },
    [LANE_SSADD] = VECTOR(ssadd, NULL),
    [LANE_SSSUB] = VECTOR(sssub, NULL),
    [LANE_USADD] = VECTOR(usadd, NULL),
    [LANE_USSUB] = VECTOR(ussub, NULL),
    [LANE_EQ] = { INDEX_op_cmp_vec, eq_vec, eq_i64, false },
    [LANE_LT] = { INDEX_op_cmp_vec, lt_vec, lt_i64, false },
    [LANE_LTU] = { INDEX_op_cmp_vec, ltu_vec, ltu_i64, false },
    [LANE_MULHU] = SCALAR(mulhu_i64),
    [LANE_MULHS] = SCALAR(mulhs_i64),
    [LANE_DIVU] = SCALAR(tcg_gen_divu_i64),
    [LANE_CLZ] = SCALAR(clz_i64),
    [LANE_CTPOP] = SCALAR(ctpop_i64),
};

/*
 * Two back ends build an operation by unpacking to wider lanes in temps of the
 * operand's type: POWER its products, and x86 without GFNI its signed shift of
 * bytes. From 8 bytes that makes 16, of which a spill saves half.
 */
static bool overfills_temps(TCGOpcode opcode)
{
#ifdef __x86_64__
    const bool unpacks =
        opcode == INDEX_op_sari_vec && !(cpuinfo & CPUINFO_GFNI);
#else
    const bool unpacks = opcode == INDEX_op_mul_vec;
#endif

    return unpacks && tinsel_emitter->type == TCG_TYPE_V64;
}

static bool host_has(TCGOpcode opcode, unsigned bits)
{
    const int support =
        tcg_can_emit_vec_op(opcode, tinsel_emitter->type, ctz32(bits / 8));

    /* A negative answer means that the back end builds it from others. */
    return support > 0 || (support < 0 && !overfills_temps(opcode));
}

/*
 * Where TCG builds these from signed comparisons it never frees two temps, and
 * a long instruction runs out.
 */
static bool would_leak(TinselLaneOp op, unsigned bits)
{
    return bits == 64 &&
           (op == LANE_LTU || op == LANE_UMIN || op == LANE_UMAX ||
            op == LANE_USADD || op == LANE_USSUB) &&
           tcg_can_emit_vec_op(INDEX_op_umin_vec, tinsel_emitter->type,
                               MO_64) <= 0;
}

/* What an operation gives without any code, or NULL. */
static TV fold(TinselLaneOp op, unsigned bits, TV a, TV b, TV c)
{
    if (!a->temp && !(b && b->temp) && !(c && c->temp)) {
        return tv_const(lane_op_fold(op, bits, a->constant, b ? b->constant : 0,
                                     c ? c->constant : 0));
    }
    if (op == LANE_SELECT) {
        return tinsel_is(a, 0) ? c : tinsel_is(a, UINT64_MAX) ? b : NULL;
    }
    if (op == LANE_AND) {
        return tinsel_is(a, 0) || tinsel_is(b, UINT64_MAX)   ? a
               : tinsel_is(b, 0) || tinsel_is(a, UINT64_MAX) ? b
                                                             : NULL;
    }
    if (lane_op_shifts_by_scalar(op)) {
        return !b->temp && b->constant % bits == 0 ? a : NULL;
    }
    if (op == LANE_OR || op == LANE_XOR || op == LANE_ADD) {
        return tinsel_is(b, 0) ? a : tinsel_is(a, 0) ? b : NULL;
    }
    return NULL;
}

static TV shift_vector(TinselLaneOp op, unsigned bits, TV a, TV count)
{
    static const struct {
        TCGOpcode immediate_opcode, scalar_opcode;
        void (*immediate)(unsigned, TCGv_vec, TCGv_vec, int64_t);
        void (*scalar)(unsigned, TCGv_vec, TCGv_vec, TCGv_i32);
    } shifts[] = {
        { INDEX_op_shli_vec, INDEX_op_shls_vec, tcg_gen_shli_vec,
          tcg_gen_shls_vec },
        { INDEX_op_shri_vec, INDEX_op_shrs_vec, tcg_gen_shri_vec,
          tcg_gen_shrs_vec },
        { INDEX_op_sari_vec, INDEX_op_sars_vec, tcg_gen_sari_vec,
          tcg_gen_sars_vec },
    };
    const unsigned kind = op - LANE_SHLS;
    const unsigned vece = ctz32(bits / 8);
    TV result;

    if (!host_has(count->temp ? shifts[kind].scalar_opcode
                              : shifts[kind].immediate_opcode,
                  bits)) {
        return NULL;
    }
    result = tinsel_new_value();
    if (count->temp) {
        TCGv_i32 narrow = tcg_temp_ebb_new_i32();

        tcg_gen_extrl_i64_i32(narrow, tinsel_i64(count));
        shifts[kind].scalar(vece, tinsel_vec(result), tinsel_vec(a), narrow);
        tcg_temp_free_i32(narrow);
    } else {
        shifts[kind].immediate(vece, tinsel_vec(result), tinsel_vec(a),
                               (int64_t)(count->constant % bits));
    }
    return result;
}

static TV vector_op(TinselLaneOp op, unsigned bits, TV a, TV b, TV c)
{
    const Native *native = &natives[op];
    TV result = NULL;

    if (lane_op_shifts_by_scalar(op)) {
        result = shift_vector(op, bits, a, b);
    } else if (op == LANE_SELECT) {
        result = tinsel_new_value();
        tcg_gen_bitsel_vec(MO_8, tinsel_vec(result), tinsel_vec(a),
                           tinsel_vec(b), tinsel_vec(c));
    } else if (native->is_bitwise ||
               (host_has(native->opcode, bits) && !would_leak(op, bits))) {
        result = tinsel_new_value();
        native->vector(ctz32(bits / 8), tinsel_vec(result), tinsel_vec(a),
                       tinsel_vec(b ? b : a));
    }
    return result;
}

/*
 * What `a` was before the last op shifted it left by `count`, or NULL. TCG does
 * not see the sign extension in shifting it back.
 */
static TCGv_i64 before_shift(TV a, TV count)
{
    const TCGOp *last = tcg_last_op();

    return a->temp && !count->temp && last->opc == INDEX_op_shl &&
                   arg_temp(last->args[0]) == a->temp &&
                   arg_temp(last->args[1]) != a->temp &&
                   arg_temp(last->args[2]) == tcgv_i64_temp(tinsel_i64(count))
               ? temp_tcgv_i64(arg_temp(last->args[1]))
               : NULL;
}

static TV word_op(TinselLaneOp op, unsigned bits, TV a, TV b, TV c)
{
    const Native *native = &natives[op];
    TCGv_i64 extended =
        op == LANE_SARS && bits == 64 ? before_shift(a, b) : NULL;
    TV result = NULL;

    if (extended) {
        result = tinsel_new_value();
        tcg_gen_sextract_i64(tinsel_i64(result), extended, 0,
                             64 - b->constant % 64);
    } else if (op == LANE_SELECT && !tinsel_emitter->vector_bytes) {
        result = tinsel_new_value();
        tcg_gen_movcond_i64(TCG_COND_NE, tinsel_i64(result), tinsel_i64(a),
                            tcg_constant_i64(0), tinsel_i64(b), tinsel_i64(c));
    } else if (native->scalar && (bits == 64 || native->is_bitwise)) {
        result = tinsel_new_value();
        native->scalar(tinsel_i64(result), tinsel_i64(a),
                       tinsel_i64(b ? b : a));
    }
    return result;
}

TV tv_op(TinselLaneOp op, unsigned bits, TV a, TV b, TV c)
{
    unsigned scope = tinsel_open_scope();
    TV result = fold(op, bits, a, b, c);

    if (!result) {
        result = tinsel_emitter->type == TCG_TYPE_I64
                     ? word_op(op, bits, a, b, c)
                     : vector_op(op, bits, a, b, c);
    }
    if (!result) {
        result = tinsel_expand(op, bits, a, b, c);
    }
    tinsel_close_scope(scope, result);
    tinsel_use(a);
    tinsel_use(b);
    tinsel_use(c);
    return result;
}
