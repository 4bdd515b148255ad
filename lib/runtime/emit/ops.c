/* Lane operations that are one TCG operation. */
#include "qemu/osdep.h"
#include "host/cpuinfo.h"
#include "tinsel/internal.h"

/* How TCG spells a lane operation. expand.c builds the forms that are NULL. */
typedef struct Spelling {
    TCGOpcode opcode; /* to ask the host about; 0 if every host has it */
    void (*vector)(unsigned, TCGv_vec, TCGv_vec, TCGv_vec);
    void (*scalar)(TCGv_i64, TCGv_i64, TCGv_i64);
    bool is_bitwise; /* so `scalar` serves lanes of any width */
    /* A shift of all lanes by one count has these in place of `vector`. */
    void (*by_scalar)(unsigned, TCGv_vec, TCGv_vec, TCGv_i32);
    TCGOpcode constant_opcode;
    void (*by_constant)(unsigned, TCGv_vec, TCGv_vec, int64_t);
} Spelling;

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

#define ROW(opcode, vector, function)                                          \
    { INDEX_op_##opcode##_vec, vector, .scalar = (function) }
#define VECTOR(name, scalar) ROW(name, tcg_gen_##name##_vec, scalar)
#define BOTH(name) VECTOR(name, tcg_gen_##name##_i64)
#define BITWISE(name)                                                          \
    { 0, tcg_gen_##name##_vec, tcg_gen_##name##_i64, .is_bitwise = true }
#define SCALAR(function) { .scalar = (function) }
#define SHIFT(name)                                                            \
    { INDEX_op_##name##s_vec, .scalar = tcg_gen_##name##_i64,                  \
      .by_scalar = tcg_gen_##name##s_vec, INDEX_op_##name##i_vec,              \
      tcg_gen_##name##i_vec }

static const Spelling spellings[LANE_OP_COUNT] = {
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
    [LANE_SHLS] = SHIFT(shl),
    [LANE_SHRS] = SHIFT(shr),
    [LANE_SARS] = SHIFT(sar),
    [LANE_SMIN] = BOTH(smin),
    [LANE_SMAX] = BOTH(smax),
    [LANE_UMIN] = BOTH(umin),
    [LANE_UMAX] = BOTH(umax),
    [LANE_ABS] = ROW(abs, abs_vec, NULL),
    [LANE_SSADD] = VECTOR(ssadd, NULL),
    [LANE_SSSUB] = VECTOR(sssub, NULL),
    [LANE_USADD] = VECTOR(usadd, NULL),
    [LANE_USSUB] = VECTOR(ussub, NULL),
    [LANE_EQ] = ROW(cmp, eq_vec, eq_i64),
    [LANE_LT] = ROW(cmp, lt_vec, lt_i64),
    [LANE_LTU] = ROW(cmp, ltu_vec, ltu_i64),
    [LANE_MULHU] = SCALAR(mulhu_i64),
    [LANE_MULHS] = SCALAR(mulhs_i64),
    [LANE_DIVU] = SCALAR(tcg_gen_divu_i64),
    [LANE_CLZ] = SCALAR(clz_i64),
    [LANE_CTPOP] = SCALAR(ctpop_i64),
};

/*
 * Two back ends build an operation by unpacking its operand to wider lanes:
 * POWER for products, and x86 without GFNI for a signed shift of bytes. They
 * put the 16 bytes that come of an 8-byte operand in an 8-byte temp, so half is
 * lost if TCG spills it.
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
        const bool are_alike =
            b->temp == c->temp && (b->temp || b->constant == c->constant);

        return tinsel_is(a, 0)                         ? c
               : tinsel_is(a, UINT64_MAX) || are_alike ? b
                                                       : NULL;
    }
    if (op == LANE_ANDC) {
        return tinsel_is(a, 0) || tinsel_is(b, 0) ? a
               : tinsel_is(b, UINT64_MAX)         ? tv_const(0)
                                                  : NULL;
    }
    if (op == LANE_SUB) {
        return tinsel_is(b, 0) ? a : NULL;
    }
    if (op == LANE_OR &&
        (tinsel_is(a, UINT64_MAX) || tinsel_is(b, UINT64_MAX))) {
        return tv_const(UINT64_MAX);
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

static TV shift_vector(const Spelling *shift, unsigned bits, TV a, TV count)
{
    const unsigned vece = ctz32(bits / 8);
    TV result;

    if (!host_has(count->temp ? shift->opcode : shift->constant_opcode, bits)) {
        return NULL;
    }
    result = tinsel_new_value();
    if (count->temp) {
        TCGv_i32 narrow = tcg_temp_ebb_new_i32();

        tcg_gen_extrl_i64_i32(narrow, tinsel_i64(count));
        shift->by_scalar(vece, tinsel_vec(result), tinsel_vec(a), narrow);
        tcg_temp_free_i32(narrow);
    } else {
        shift->by_constant(vece, tinsel_vec(result), tinsel_vec(a),
                           (int64_t)(count->constant % bits));
    }
    return result;
}

static TV vector_op(TinselLaneOp op, unsigned bits, TV a, TV b, TV c)
{
    const Spelling *spelling = &spellings[op];
    TV result = NULL;

    if (spelling->by_scalar) {
        result = shift_vector(spelling, bits, a, b);
    } else if (op == LANE_SELECT) {
        result = tinsel_new_value();
        tcg_gen_bitsel_vec(MO_8, tinsel_vec(result), tinsel_vec(a),
                           tinsel_vec(b), tinsel_vec(c));
    } else if (spelling->is_bitwise ||
               (host_has(spelling->opcode, bits) && !would_leak(op, bits))) {
        result = tinsel_new_value();
        spelling->vector(ctz32(bits / 8), tinsel_vec(result), tinsel_vec(a),
                         tinsel_vec(b ? b : a));
    }
    return result;
}

/*
 * What `a` was before the last op shifted it left by `count`, or NULL. Shifting
 * it back is a sign extension, which TCG would not notice by itself.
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
    const Spelling *spelling = &spellings[op];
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
    } else if (spelling->scalar && (bits == 64 || spelling->is_bitwise)) {
        result = tinsel_new_value();
        spelling->scalar(tinsel_i64(result), tinsel_i64(a),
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
