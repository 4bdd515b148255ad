/*
 * One floating-point operation on scalars. The host rounds to nearest and its
 * flags are ignored, so the guard passes only a result that can raise no flag
 * but inexact, and only while that is raised already.
 *
 * The outputs are the result and a copy of it in a vector register. An input
 * may be such a copy too.
 */
#include "tinsel/float-descriptor.h"
#include "tinsel/float-scalar.h"

#define FLOAT_ARGUMENTS 3

/* The top byte of any mask tells. */
#define INEXACT_IS_FREE (offsetof(ScalarStatus, masks) + 3)

/* With a prefix that tells single from double. */
#define OPC_CVTSI2S (0x2a | P_EXT)
#define OPC_CVTTS2SI (0x2c | P_EXT)
#define OPC_CVTS2SI (0x2d | P_EXT)
#define OPC_SQRTS (0x51 | P_EXT)
#define OPC_ADDS (0x58 | P_EXT)
#define OPC_MULS (0x59 | P_EXT)
#define OPC_CVTS2S (0x5a | P_EXT)
#define OPC_SUBS (0x5c | P_EXT)
#define OPC_MINS (0x5d | P_EXT)
#define OPC_DIVS (0x5e | P_EXT)
#define OPC_MAXS (0x5f | P_EXT)
#define OPC_CMPS (0xc2 | P_EXT)

#define OPC_UCOMISS (0x2e | P_EXT)
#define OPC_ROUNDSS (0x0a | P_EXT3A | P_DATA16)
#define OPC_FMADD231SS (0xb9 | P_EXT38 | P_DATA16)
#define OPC_RORX (0xf0 | P_EXT3A | P_SIMDF2)

typedef struct FloatOperation {
    NativeOp native;
    uint32_t descriptor;
    intptr_t status;
    ScalarSlowPath *slow_path;
    FloatDescriptor d;
    unsigned count;
    bool can_underflow;

    /* Known once it is emitted. */
    TCGLabel *refused;
    TCGReg arguments[FLOAT_ARGUMENTS], result, copy, spare;
    TCGRegSet saved;
} FloatOperation;

static int wide_if_double(FloatFormat format)
{
    return format_bits(format) == 64 ? P_REXW : 0;
}

static void put_real(TCGContext *s, int opcode, FloatFormat format, TCGReg to,
                     TCGReg x, TCGReg y)
{
    tcg_out_vex_modrm(
        s, opcode | (format == FORMAT_DOUBLE ? P_SIMDF2 : P_SIMDF3), to, x, y);
}

static void put_result(TCGContext *s, const FloatOperation *f)
{
    tcg_out_vex_modrm(s, OPC_MOVD_EyVy | wide_if_double(f->d.result), f->copy,
                      0, f->result);
}

static void put_copy(TCGContext *s, const FloatOperation *f)
{
    tcg_out_vex_modrm(s, OPC_MOVD_VyEy | P_REXW, f->copy, 0, f->result);
}

static void refuse_on(TCGContext *s, const FloatOperation *f, int jump)
{
    tcg_out_jxx(s, jump, f->refused, false);
}

static void test_status_byte(TCGContext *s, const FloatOperation *f,
                             size_t field)
{
    tcg_out_modrm_offset(s, OPC_ARITH_EbIb, ARITH_CMP, TCG_AREG0,
                         f->status + (intptr_t)field);
    tcg_out8(s, 0);
}

static void refuse_unless(TCGContext *s, const FloatOperation *f, size_t field)
{
    test_status_byte(s, f, field);
    refuse_on(s, f, JCC_JE);
}

static void put_comparison(TCGContext *s, const FloatOperation *f, TCGReg x,
                           TCGReg y)
{
    tcg_out_vex_modrm(
        s, OPC_UCOMISS | (f->d.source == FORMAT_DOUBLE ? P_DATA16 : 0), x, 0,
        y);
}

static void refuse_nans(TCGContext *s, const FloatOperation *f)
{
    refuse_unless(s, f, offsetof(ScalarStatus, is_plain));
    put_comparison(s, f, f->arguments[0], f->arguments[f->count - 1]);
    refuse_on(s, f, JCC_JP);
}

/*
 * Adding 1 clears the greatest exponent. Adding 2 clears all but the low two
 * bits of the two greatest and the two least.
 */
static void refuse_extremes(TCGContext *s, const FloatOperation *f)
{
    const bool can_underflow = f->can_underflow;
    const bool is_double = f->d.result == FORMAT_DOUBLE;

    put_result(s, f);
    if (is_double) {
        tcg_out_vex_modrm(s, OPC_RORX | P_REXW, f->spare, 0, f->result);
        tcg_out8(s, 32);
    }
    tcg_out_modrm_offset(s, OPC_LEA, f->spare, is_double ? f->spare : f->result,
                         (1 + can_underflow)
                             << format_fraction_bits(f->d.result) % 32);
    tcg_out_modrm_offset(
        s, OPC_TESTL, f->spare, TCG_AREG0,
        f->status +
            (intptr_t)offsetof(ScalarStatus, masks[can_underflow][is_double]));
    refuse_on(s, f, JCC_JE);
}

static void emit_arithmetic(TCGContext *s, const FloatOperation *f)
{
    static const int opcodes[] = {
        [FLOAT_ADD] = OPC_ADDS,      [FLOAT_SUBTRACT] = OPC_SUBS,
        [FLOAT_MULTIPLY] = OPC_MULS, [FLOAT_DIVIDE] = OPC_DIVS,
        [FLOAT_SQRT] = OPC_SQRTS,
    };
    const TCGReg *x = f->arguments;

    if (f->d.op == FLOAT_FMA) {
        tcg_out_mov(s, TCG_TYPE_V128, f->copy, x[2]);
        tcg_out_vex_modrm(s, OPC_FMADD231SS | wide_if_double(f->d.source),
                          f->copy, x[0], x[1]);
    } else {
        put_real(s, opcodes[f->d.op], f->d.source, f->copy, x[0],
                 x[f->count - 1]);
    }
    refuse_extremes(s, f);
}

static void emit_ordering(TCGContext *s, const FloatOperation *f)
{
    const FloatOp op = f->d.op;
    const bool is_max = op == FLOAT_MAX || op == FLOAT_MAX_NUMBER;
    const int choice = is_max ? OPC_MAXS : OPC_MINS;
    const TCGReg *x = f->arguments;

    refuse_nans(s, f);
    if (op >= FLOAT_EQUAL) {
        put_real(s, OPC_CMPS, f->d.source, f->copy, x[0], x[1]);
        tcg_out8(s, op - FLOAT_EQUAL);
    } else {
        /* Of two zeros each order gives the second; their signs are merged. */
        put_real(s, choice, f->d.source, f->copy, x[0], x[1]);
        put_real(s, choice, f->d.source, TCG_TMP_VEC, x[1], x[0]);
        tcg_out_vex_modrm(s, is_max ? OPC_PAND : OPC_POR, f->copy, f->copy,
                          TCG_TMP_VEC);
    }
    put_result(s, f);
}

static void emit_from_integer(TCGContext *s, const FloatOperation *f)
{
    const FloatFormat from = f->d.source;
    TCGReg integer = f->arguments[0];

    if (f->d.result != FORMAT_DOUBLE || format_bits(from) == 64) {
        refuse_unless(s, f, INEXACT_IS_FREE);
    }
    if (from == FORMAT_U64) {
        refuse_on(s, f, tcg_out_cmp(s, TCG_COND_LT, integer, 0, true, P_REXW));
    } else if (from == FORMAT_U32) {
        tcg_out_ext32u(s, f->spare, integer);
        integer = f->spare;
    }
    tcg_out_vex_modrm(s, OPC_PXOR, f->copy, f->copy, f->copy);
    put_real(s, OPC_CVTSI2S | (from == FORMAT_S32 ? 0 : P_REXW), f->d.result,
             f->copy, f->copy, integer);
    put_result(s, f);
}

static void put_constant(TCGContext *s, const FloatOperation *f, TCGReg to,
                         uint64_t bits)
{
    tcg_out_movi(s, TCG_TYPE_I64, f->spare, (int64_t)bits);
    tcg_out_vex_modrm(s, OPC_MOVD_VyEy | P_REXW, to, 0, f->spare);
}

/* Gives the register of a number that truncates to the rounded argument. */
static TCGReg round_directed(TCGContext *s, const FloatOperation *f)
{
    const bool is_double = f->d.source == FORMAT_DOUBLE;
    const TCGReg x = f->arguments[0];

    if (f->d.rounding == ROUND_UP || f->d.rounding == ROUND_DOWN) {
        tcg_out_vex_modrm(s, OPC_ROUNDSS + is_double, f->copy, x, x);
        tcg_out8(s, f->d.rounding == ROUND_UP ? 10 : 9);
    } else if (f->d.rounding == ROUND_AWAY) {
        /* Adds the number next below a half, with the argument's sign. */
        put_constant(s, f, f->copy, format_sign(f->d.source));
        put_constant(s, f, TCG_TMP_VEC,
                     is_double ? 0x3fdfffffffffffff : 0x3effffff);
        tcg_out_vex_modrm(s, OPC_PAND, f->copy, f->copy, x);
        tcg_out_vex_modrm(s, OPC_POR, f->copy, f->copy, TCG_TMP_VEC);
        put_real(s, OPC_ADDS, f->d.source, f->copy, f->copy, x);
    } else {
        return x;
    }
    return f->copy;
}

/* The host gives the least integer for what is out of range. */
static void emit_to_integer(TCGContext *s, const FloatOperation *f)
{
    const bool is_nearest =
        f->d.rounding == ROUND_NEAREST || f->d.rounding == ROUND_AS_ENVIRONMENT;
    const bool is_signed = format_is_signed_integer(f->d.result);

    refuse_unless(s, f, INEXACT_IS_FREE);
    put_real(s, (is_nearest ? OPC_CVTS2SI : OPC_CVTTS2SI) | P_REXW, f->d.source,
             f->result, 0, round_directed(s, f));
    if (format_bits(f->d.result) == 32) {
        (is_signed ? tcg_out_ext32s : tcg_out_ext32u)(s, f->spare, f->result);
        refuse_on(
            s, f,
            tcg_out_cmp(s, TCG_COND_NE, f->spare, f->result, false, P_REXW));
    } else if (is_signed) {
        tgen_arithi(s, ARITH_CMP + P_REXW, f->result, 1, true);
        refuse_on(s, f, JCC_JO);
    } else {
        refuse_on(s, f,
                  tcg_out_cmp(s, TCG_COND_LT, f->result, 0, true, P_REXW));
    }
}

static void emit_change_of_format(TCGContext *s, const FloatOperation *f)
{
    put_real(s, OPC_CVTS2S, f->d.source, f->copy, f->arguments[0],
             f->arguments[0]);
    if (f->d.result == FORMAT_DOUBLE) {
        refuse_nans(s, f);
        put_result(s, f);
    } else {
        refuse_extremes(s, f);
    }
}

/* The frame has the arguments, and then a slot for each saved register. */
#define SLOT_BYTES 32

static void move_saved(TCGContext *s, const SlowPath *path, bool is_saving)
{
    const int opcode =
        move_opcode(path->keeps_upper_halves ? 32 : 16, !is_saving, false);
    TCGRegSet saved = ((const FloatOperation *)path->owner)->saved;

    for (intptr_t at = SLOT_BYTES; saved;
         saved &= saved - 1, at += SLOT_BYTES) {
        const TCGReg reg = tcg_regset_first(saved);

        if (reg >= TCG_REG_XMM0) {
            tcg_out_vex_modrm_offset(s, opcode, reg, 0, TCG_REG_CALL_STACK, at);
        } else {
            (is_saving ? tcg_out_st : tcg_out_ld)(s, TCG_TYPE_I64, reg,
                                                  TCG_REG_CALL_STACK, at);
        }
    }
}

/* A result of zero is common, and has not underflowed if a factor is zero. */
static void accept_zero(TCGContext *s, const FloatOperation *f,
                        TCGLabel *accepted)
{
    const unsigned factors =
        f->d.op == FLOAT_MULTIPLY || f->d.op == FLOAT_FMA ? 2 : 1;
    TCGLabel *other = gen_new_label();

    test_status_byte(s, f, INEXACT_IS_FREE);
    tcg_out_jxx(s, JCC_JE, other, true);
    tcg_out_mov(s, TCG_TYPE_I64, f->spare, f->result);
    tgen_arithr(s, ARITH_ADD + wide_if_double(f->d.result), f->spare, f->spare);
    tcg_out_jxx(s, JCC_JNE, other, true);
    tcg_out_vex_modrm(s, OPC_PXOR, TCG_TMP_VEC, TCG_TMP_VEC, TCG_TMP_VEC);
    for (unsigned i = 0; i < factors; i++) {
        put_comparison(s, f, f->arguments[i], TCG_TMP_VEC);
        tcg_out_jxx(s, JCC_JE, accepted, false);
    }
    tcg_out_label(s, other);
}

static void emit_refusal(TCGContext *s, const SlowPath *path)
{
    const FloatOperation *f = path->owner;
    const int frame = SLOT_BYTES * (1 + ctpop32(f->saved));
    TCGLabel *accepted = gen_new_label();

    tcg_out_label(s, f->refused);
    if (f->can_underflow) {
        accept_zero(s, f, accepted);
    }
    tcg_out_addi(s, TCG_REG_CALL_STACK, -frame);
    move_saved(s, path, true);
    for (unsigned i = 0; i < f->count; i++) {
        tcg_out_st(s, TCG_TYPE_I64, f->arguments[i], TCG_REG_CALL_STACK,
                   8 * (intptr_t)i);
    }
    tcg_out_modrm_offset(s, OPC_LEA | P_REXW, TCG_REG_RDI, TCG_AREG0,
                         f->status);
    tcg_out_movi(s, TCG_TYPE_I32, TCG_REG_RSI, (int32_t)f->descriptor);
    tcg_out_mov(s, TCG_TYPE_PTR, TCG_REG_RDX, TCG_REG_CALL_STACK);
    if (path->keeps_upper_halves) {
        emit_vzeroupper(s);
    }
    tcg_out_branch(s, 1, (const tcg_insn_unit *)f->slow_path);
    tcg_out_mov(s, TCG_TYPE_I64, f->result, TCG_REG_RAX);
    put_copy(s, f);
    move_saved(s, path, false);
    tcg_out_addi(s, TCG_REG_CALL_STACK, frame);
    tcg_out_label(s, accepted);
}

static TCGReg take_register(TCGContext *s, TCGRegSet choices, TCGRegSet *taken,
                            TCGRegSet preferred)
{
    const TCGReg reg = tcg_reg_alloc(s, choices, *taken, preferred, false);

    *taken |= register_bit(reg);
    return reg;
}

/* A number in memory goes straight to a vector register. */
static TCGReg place_argument(TCGContext *s, TCGTemp *ts, bool is_integer,
                             TCGRegSet *taken)
{
    TCGReg vector;

    if (is_integer || ts->type != TCG_TYPE_I64) {
        temp_load(s, ts, is_integer ? ALL_GENERAL_REGS : ALL_VECTOR_REGS,
                  *taken, 0);
        *taken |= register_bit(ts->reg);
        return ts->reg;
    }
    vector = take_register(s, ALL_VECTOR_REGS, taken, 0);
    if (ts->val_type == TEMP_VAL_MEM) {
        tcg_out_ld(s, TCG_TYPE_V64, vector, ts->mem_base->reg, ts->mem_offset);
    } else {
        temp_load(s, ts, ALL_GENERAL_REGS, *taken, 0);
        tcg_out_vex_modrm(s, OPC_MOVD_VyEy | P_REXW, vector, 0, ts->reg);
    }
    return vector;
}

static void allocate_float_registers(TCGContext *s, TCGOp *op,
                                     FloatOperation *f)
{
    TCGRegSet taken = s->reserved_regs;

    for (unsigned i = 0; i < f->count; i++) {
        f->arguments[i] = place_argument(
            s, input_of(op, i), format_is_integer(f->d.source), &taken);
    }
    release_dead_inputs(s, op);
    f->result = take_register(s, ALL_GENERAL_REGS, &taken, output_pref(op, 0));
    f->copy = take_register(s, ALL_VECTOR_REGS, &taken, 0);
    f->spare = take_register(s, ALL_GENERAL_REGS, &taken, 0);
    for (unsigned reg = 0; reg < TCG_TARGET_NB_REGS; reg++) {
        f->saved |= s->reg_to_temp[reg] ? register_bit(reg) : 0;
    }
    f->saved &= tcg_target_call_clobber_regs;
}

static void emit_float(TCGContext *s, TCGOp *op)
{
    FloatOperation *f = (FloatOperation *)native_op_of(op);

    f->refused = gen_new_label();
    allocate_float_registers(s, op, f);
    if (f->d.op <= FLOAT_SQRT) {
        emit_arithmetic(s, f);
    } else if (f->d.op != FLOAT_CONVERT) {
        emit_ordering(s, f);
    } else if (format_is_integer(f->d.source)) {
        emit_from_integer(s, f);
    } else if (format_is_integer(f->d.result)) {
        emit_to_integer(s, f);
    } else {
        emit_change_of_format(s, f);
    }
    add_slow_path(s, NULL, (SlowPath){ .emit = emit_refusal, .owner = f });
    define_output(s, op, 0, f->result);
    define_output(s, op, 1, f->copy);
}

/* Set for a block that has such an operation. */
static __thread bool has_floats;

void tcg_gen_tinsel_float(uint32_t descriptor, intptr_t status, TCGTemp *result,
                          TCGTemp *const *arguments, unsigned count,
                          ScalarSlowPath *slow_path)
{
    FloatOperation *f = tcg_malloc(sizeof(*f));
    TCGTemp *unused_copy = tcg_temp_new_internal(TCG_TYPE_V64, TEMP_EBB);

    *f = (FloatOperation){ .native = { .effect = NATIVE_KEPT,
                                       .emit = emit_float },
                           .descriptor = descriptor,
                           .status = status,
                           .slow_path = slow_path,
                           .d = descriptor_unpack(descriptor),
                           .count = count };
    f->can_underflow =
        f->d.op == FLOAT_CONVERT
            ? f->d.source == FORMAT_DOUBLE && f->d.result == FORMAT_SINGLE
            : f->d.op >= FLOAT_MULTIPLY && f->d.op <= FLOAT_FMA;
    gen_native(&f->native, "native_float", (TCGTemp *[]){ result, unused_copy },
               2, arguments, count);
    tcg_temp_free_internal(unused_copy);
    has_floats = true;
}
