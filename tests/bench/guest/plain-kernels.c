/* Integer kernels in plain C, which clang vectorizes for HVX and for NEON. */
#include "tests/bench/guest/bench.h"

/* Mixes two pictures by an alpha plane. */
KERNEL(alpha_blend)
{
    for (int i = 0; i < PIXELS; i++) {
        int alpha = third.u8[i];
        int mixed = first.u8[i] * alpha + second.u8[i] * (255 - alpha);
        output.u8[i] = (uint8_t)((mixed + 128) >> 8);
    }
}

KERNEL(planes_to_luma)
{
    for (int i = 0; i < PIXELS; i++) {
        int luma = 77 * first.u8[i] + 150 * second.u8[i] + 29 * third.u8[i];
        output.u8[i] = (uint8_t)((luma + 128) >> 8);
    }
}

/* Marks the pixels that differ between two frames. */
KERNEL(motion_mask)
{
    for (int i = 0; i < PIXELS; i++) {
        int difference = __builtin_abs(first.u8[i] - second.u8[i]);
        output.u8[i] = difference > 24 ? 255 : 0;
    }
}

/* The six-tap filter that H.264 uses for half-pixel positions. */
KERNEL(half_pixel)
{
    for (int i = 0; i < PIXELS; i++) {
        const uint8_t *p = &first.u8[i];
        int sum = p[0] + p[5] - 5 * (p[1] + p[4]) + 20 * (p[2] + p[3]);
        output.u8[i] = (uint8_t)clamp((sum + 16) >> 5, 0, UINT8_MAX);
    }
}

/* Mixes two channels with Q15 gains. */
KERNEL(audio_mix)
{
    for (int i = 0; i < PIXELS; i++) {
        int sum = first.s16[i] * 23170 + second.s16[i] * 19661;
        output.s16[i] = (int16_t)clamp(sum >> 15, INT16_MIN, INT16_MAX);
    }
}

KERNEL(squared_error)
{
    int32_t sum = 0;

    for (int i = 0; i < PIXELS; i++) {
        int difference = first.u8[i] - second.u8[i];
        sum += difference * difference;
    }
    output.s32[0] = sum;
}
