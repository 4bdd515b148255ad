/* Kernels in RISC-V's vector intrinsics, strip-mined as such code is. */
#include "tests/bench/guest/bench.h"

#include <riscv_vector.h>

enum {
    LINE = 200, /* the length of a string, and of a row that is reduced */
    SIDE = 32,  /* of a matrix */
};

/* Runs its body for each piece of `count` elements, with `i` and `vl`. */
#define FOR_PIECES(kind, count)                                                \
    for (size_t i = 0, vl;                                                     \
         i < (count) && (vl = __riscv_vsetvl_##kind((count) - i)); i += vl)

static uint8_t texts[2][PIXELS + 1024];

/* Two equal copies of strings that each end after LINE letters. */
static void make_texts(void)
{
    for (int i = 0; !texts[0][PIXELS - 1] && i < PIXELS; i++) {
        texts[0][i] = texts[1][i] =
            i % LINE == LINE - 1 ? 0 : 'a' + first.u8[i] % 26;
    }
}

KERNEL(string_length)
{
    make_texts();
    for (int at = 0; at + LINE <= PIXELS; at += LINE) {
        size_t length = 0, vl = 0;
        long zero = -1;

        for (; zero < 0; length += zero < 0 ? vl : (size_t)zero) {
            const vuint8m2_t bytes = __riscv_vle8ff_v_u8m2(
                &texts[0][at + length], &vl, __riscv_vsetvlmax_e8m2());

            zero = __riscv_vfirst(__riscv_vmseq(bytes, 0, vl), vl);
        }
        output.u32[at / LINE] = length;
    }
}

KERNEL(memory_compare)
{
    long other = -1;

    make_texts();
    FOR_PIECES(e8m4, PIXELS)
    {
        const vuint8m4_t a = __riscv_vle8_v_u8m4(&texts[0][i], vl);

        other &= __riscv_vfirst(
            __riscv_vmsne(a, __riscv_vle8_v_u8m4(&texts[1][i], vl), vl), vl);
    }
    output.s32[0] = (int32_t)other;
}

KERNEL(memory_copy)
{
    FOR_PIECES(e8m8, PIXELS - 3)
    {
        __riscv_vse8(&output.u8[i + 1],
                     __riscv_vle8_v_u8m8(&first.u8[i + 2], vl), vl);
    }
}

KERNEL(upper_case)
{
    FOR_PIECES(e8m2, PIXELS)
    {
        const vuint8m2_t c = __riscv_vle8_v_u8m2(&first.u8[i], vl);
        const vbool4_t is_lower =
            __riscv_vmsltu(__riscv_vsub(c, 'a', vl), 26, vl);

        __riscv_vse8(&output.u8[i],
                     __riscv_vsub_mu(is_lower, c, c, 'a' - 'A', vl), vl);
    }
}

KERNEL(gemm)
{
    for (int row = 0; row < SIDE; row += 2) {
        FOR_PIECES(e32m2, SIDE)
        {
            vfloat32m2_t upper = __riscv_vfmv_v_f_f32m2(0, vl), lower = upper;

            for (int k = 0; k < SIDE; k++) {
                const vfloat32m2_t b =
                    __riscv_vle32_v_f32m2(&second_floats.f32[k * SIDE + i], vl);

                upper = __riscv_vfmacc(upper, first_floats.f32[row * SIDE + k],
                                       b, vl);
                lower = __riscv_vfmacc(
                    lower, first_floats.f32[(row + 1) * SIDE + k], b, vl);
            }
            __riscv_vse32(&output.f32[row * SIDE + i], upper, vl);
            __riscv_vse32(&output.f32[(row + 1) * SIDE + i], lower, vl);
        }
    }
}

KERNEL(strided_transpose)
{
    for (int column = 0; column < SIDE; column++) {
        FOR_PIECES(e32m4, SIDE)
        {
            __riscv_vse32(&output.u32[column * SIDE + i],
                          __riscv_vlse32_v_u32m4(&first.u32[i * SIDE + column],
                                                 SIDE * sizeof(uint32_t), vl),
                          vl);
        }
    }
}

KERNEL(indexed_lookup)
{
    FOR_PIECES(e8m2, PIXELS)
    {
        __riscv_vse8(&output.u8[i],
                     __riscv_vluxei8(second.u8,
                                     __riscv_vle8_v_u8m2(&first.u8[i], vl), vl),
                     vl);
    }
}

KERNEL(segments_to_grey)
{
    FOR_PIECES(e8m1, PIXELS)
    {
        const vuint8m1x3_t rgb =
            __riscv_vlseg3e8_v_u8m1x3(&first.u8[3 * i], vl);
        vuint16m2_t sum = __riscv_vwmulu(__riscv_vget_u8m1(rgb, 0), 77, vl);

        sum = __riscv_vwmaccu(sum, 150, __riscv_vget_u8m1(rgb, 1), vl);
        sum = __riscv_vwmaccu(sum, 29, __riscv_vget_u8m1(rgb, 2), vl);
        __riscv_vse8(&output.u8[i],
                     __riscv_vnclipu(sum, 8, __RISCV_VXRM_RNU, vl), vl);
    }
}

KERNEL(segments_interleave)
{
    FOR_PIECES(e16m2, PIXELS)
    {
        __riscv_vsseg2e16(&output.s16[2 * i],
                          __riscv_vcreate_v_i16m2x2(
                              __riscv_vle16_v_i16m2(&first.s16[i], vl),
                              __riscv_vle16_v_i16m2(&second.s16[i], vl)),
                          vl);
    }
}

KERNEL(reduce_rows)
{
    for (int at = 0; at + LINE <= PIXELS; at += LINE) {
        vint32m1_t sum = __riscv_vmv_s_x_i32m1(0, 1);

        FOR_PIECES(e16m4, LINE)
        {
            sum = __riscv_vwredsum(
                __riscv_vle16_v_i16m4(&first.s16[at + i], vl), sum, vl);
        }
        output.s32[at / LINE] = __riscv_vmv_x(sum);
    }
}

KERNEL(compress_positive)
{
    size_t count = 0;

    FOR_PIECES(e16m2, PIXELS)
    {
        const vint16m2_t samples = __riscv_vle16_v_i16m2(&first.s16[i], vl);
        const vbool8_t is_kept = __riscv_vmsgt(samples, 0, vl);
        const size_t kept = __riscv_vcpop(is_kept, vl);

        __riscv_vse16(&output.s16[count],
                      __riscv_vcompress(samples, is_kept, vl), kept);
        count += kept;
    }
}

KERNEL(gather_hex_digits)
{
    const vuint8m1_t digits =
        __riscv_vle8_v_u8m1((const uint8_t *)"0123456789abcdef", 16);

    FOR_PIECES(e8m1, PIXELS)
    {
        const vuint8m1_t low =
            __riscv_vand(__riscv_vle8_v_u8m1(&first.u8[i], vl), 15, vl);

        __riscv_vse8(&output.u8[i], __riscv_vrgather(digits, low, vl), vl);
    }
}

KERNEL(sliding_difference)
{
    FOR_PIECES(e16m2, PIXELS)
    {
        const vint16m2_t now = __riscv_vle16_v_i16m2(&first.s16[i], vl);

        __riscv_vse16(
            &output.s16[i],
            __riscv_vssub(__riscv_vslide1down(now, first.s16[i + vl], vl), now,
                          vl),
            vl);
    }
}
