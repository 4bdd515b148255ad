/* Image and signal kernels written with HVX intrinsics. */
#include "tests/bench/guest/bench.h"

#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

typedef HVX_Vector Vector;
typedef HVX_VectorPair Pair;

enum {
    ROW = WIDTH / sizeof(Vector),
    VECTORS = PIXELS / sizeof(Vector),
};

static Vector *vectors(Buffer *buffer)
{
    return (Vector *)buffer;
}

/* Pixels, and the same pixels moved left by one and by two. */
typedef struct Window {
    Vector left, middle, right;
} Window;

static Window window(const Vector *at)
{
    return (Window){ at[0], Q6_V_valign_VVI(at[1], at[0], 1),
                     Q6_V_valign_VVI(at[1], at[0], 2) };
}

/* a + 2b + c, as even and odd halfwords. */
static Pair smooth(Vector a, Vector b, Vector c)
{
    return Q6_Wh_vmpyacc_WhVubRb(Q6_Wh_vadd_VubVub(a, c), b, 0x02020202);
}

static Pair smooth_row(Window row)
{
    return smooth(row.left, row.middle, row.right);
}

KERNEL(gaussian_3x3)
{
    for (int i = 0; i < VECTORS; i++) {
        const Vector *at = vectors(&first) + i;
        Pair middle = smooth_row(window(at + ROW));
        Pair sum = Q6_Wh_vadd_WhWh(smooth_row(window(at)),
                                   smooth_row(window(at + 2 * ROW)));
        sum = Q6_Wh_vadd_WhWh(sum, Q6_Wh_vadd_WhWh(middle, middle));
        vectors(&output)[i] =
            Q6_Vub_vasr_VhVhR_rnd_sat(Q6_V_hi_W(sum), Q6_V_lo_W(sum), 4);
    }
}

static Pair distance(Pair a, Pair b)
{
    return Q6_W_vcombine_VV(Q6_Vuh_vabsdiff_VhVh(Q6_V_hi_W(a), Q6_V_hi_W(b)),
                            Q6_Vuh_vabsdiff_VhVh(Q6_V_lo_W(a), Q6_V_lo_W(b)));
}

KERNEL(sobel)
{
    for (int i = 0; i < VECTORS; i++) {
        const Vector *at = vectors(&first) + i;
        Window top = window(at), middle = window(at + ROW);
        Window bottom = window(at + 2 * ROW);
        Pair across = distance(smooth(top.left, middle.left, bottom.left),
                               smooth(top.right, middle.right, bottom.right));
        Pair down = distance(smooth_row(top), smooth_row(bottom));
        Pair sum = Q6_Wh_vadd_WhWh(across, down);
        vectors(&output)[i] = Q6_Vub_vsat_VhVh(Q6_V_hi_W(sum), Q6_V_lo_W(sum));
    }
}

/* Averages each square of four pixels. */
KERNEL(halve_picture)
{
    const int ones = 0x01010101;

    for (int i = 0; i < VECTORS; i++) {
        const Vector *top = vectors(&first) + 2 * (i + i / ROW * ROW);
        const Vector *bottom = top + 2 * ROW;
        Vector left = Q6_Vh_vdmpyacc_VhVubRb(Q6_Vh_vdmpy_VubRb(top[0], ones),
                                             bottom[0], ones);
        Vector right = Q6_Vh_vdmpyacc_VhVubRb(Q6_Vh_vdmpy_VubRb(top[1], ones),
                                              bottom[1], ones);
        vectors(&output)[i] =
            Q6_Vb_vdeal_Vb(Q6_Vub_vasr_VhVhR_rnd_sat(right, left, 2));
    }
}

/* Maps each pixel through a table of 256 bytes. */
KERNEL(tone_curve)
{
    const Vector table[] = { Q6_Vb_vshuff_Vb(vectors(&second)[0]),
                             Q6_Vb_vshuff_Vb(vectors(&second)[1]) };

    for (int i = 0; i < VECTORS; i++) {
        Vector pixels = vectors(&first)[i];
        Vector mapped = Q6_Vb_vlut32_VbVbR(pixels, table[0], 0);
        for (int part = 1; part < 8; part++) {
            mapped =
                Q6_Vb_vlut32or_VbVbVbR(mapped, pixels, table[part / 4], part);
        }
        vectors(&output)[i] = mapped;
    }
}

/* Eight Q15 taps, two at a time. */
KERNEL(fir_8_taps)
{
    for (int i = 0; i < 2 * VECTORS; i++) {
        const Vector *at = vectors(&first) + i;
        Vector even = Q6_V_vzero(), odd = Q6_V_vzero();
        for (int pair = 0; pair < 4; pair++) {
            int taps = second.s32[pair] & 0x1fff1fff;
            even = Q6_Vw_vdmpyacc_VwVhRh_sat(
                even, Q6_V_valign_VVR(at[1], at[0], 4 * pair), taps);
            odd = Q6_Vw_vdmpyacc_VwVhRh_sat(
                odd, Q6_V_valign_VVR(at[1], at[0], 4 * pair + 2), taps);
        }
        vectors(&output)[i] = Q6_Vh_vasr_VwVwR_rnd_sat(odd, even, 15);
    }
}

/* Multiplies 8 x 128 signed bytes by 128 x 32 unsigned ones. */
KERNEL(matrix_multiply)
{
    for (int row = 0; row < HEIGHT; row++) {
        Vector sum = Q6_V_vzero();
        for (int k = 0; k < VECTORS; k++) {
            sum = Q6_Vw_vrmpyacc_VwVubRb(sum, vectors(&first)[k],
                                         second.s32[row * VECTORS + k]);
        }
        vectors(&output)[row] = sum;
    }
}
