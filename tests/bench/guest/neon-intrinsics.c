/*
 * Kernels in NEON intrinsics. As such code does, they read the halves of whole
 * vectors, which on A32 are registers of their own.
 */
#include "tests/bench/guest/bench.h"

#include <arm_neon.h>

/* The reductions give one result for each block of this many samples. */
enum {
    BLOCK = 64
};

static inline int32_t sum_of_lanes(int32x4_t lanes)
{
    int32x2_t pair = vadd_s32(vget_low_s32(lanes), vget_high_s32(lanes));
    return vget_lane_s32(vpadd_s32(pair, pair), 0);
}

/* Four Q15 taps over 16-bit samples, summed in 32 bits. */
KERNEL(widening_fir)
{
    const int16x4_t taps = vshr_n_s16(vld1_s16(second.s16), 2);
    int16x8_t now = vld1q_s16(first.s16);

    for (int i = 0; i < PIXELS; i += 8) {
        const int16x8_t next = vld1q_s16(&first.s16[i + 8]);
        int32x4_t low = vmull_lane_s16(vget_low_s16(now), taps, 0);
        int32x4_t high = vmull_lane_s16(vget_high_s16(now), taps, 0);

        int16x8_t window = vextq_s16(now, next, 1);
        low = vmlal_lane_s16(low, vget_low_s16(window), taps, 1);
        high = vmlal_lane_s16(high, vget_high_s16(window), taps, 1);
        window = vextq_s16(now, next, 2);
        low = vmlal_lane_s16(low, vget_low_s16(window), taps, 2);
        high = vmlal_lane_s16(high, vget_high_s16(window), taps, 2);
        window = vextq_s16(now, next, 3);
        low = vmlal_lane_s16(low, vget_low_s16(window), taps, 3);
        high = vmlal_lane_s16(high, vget_high_s16(window), taps, 3);

        vst1q_s16(&output.s16[i], vcombine_s16(vqrshrn_n_s32(low, 15),
                                               vqrshrn_n_s32(high, 15)));
        now = next;
    }
}

KERNEL(block_sum)
{
    for (int block = 0; block < PIXELS; block += BLOCK) {
        int32x4_t sum = vdupq_n_s32(0);

        for (int i = block; i < block + BLOCK; i += 8) {
            const int16x8_t samples = vld1q_s16(&first.s16[i]);
            sum = vaddw_s16(sum, vget_low_s16(samples));
            sum = vaddw_s16(sum, vget_high_s16(samples));
        }
        output.s32[block / BLOCK] = sum_of_lanes(sum);
    }
}

KERNEL(block_peak)
{
    for (int block = 0; block < PIXELS; block += BLOCK) {
        int16x8_t peak = vdupq_n_s16(0);

        for (int i = block; i < block + BLOCK; i += 8) {
            peak = vmaxq_s16(peak, vqabsq_s16(vld1q_s16(&first.s16[i])));
        }
        int16x4_t half = vmax_s16(vget_low_s16(peak), vget_high_s16(peak));
        half = vpmax_s16(half, half);
        half = vpmax_s16(half, half);
        vst1_lane_s16(&output.s16[block / BLOCK], half, 0);
    }
}

KERNEL(block_dot)
{
    for (int block = 0; block < PIXELS; block += BLOCK) {
        int32x4_t sum = vdupq_n_s32(0);

        for (int i = block; i < block + BLOCK; i += 8) {
            const int16x8_t a = vld1q_s16(&first.s16[i]);
            const int16x8_t b = vld1q_s16(&second.s16[i]);
            sum = vmlal_s16(sum, vget_low_s16(a), vget_low_s16(b));
            sum = vmlal_s16(sum, vget_high_s16(a), vget_high_s16(b));
        }
        output.s32[block / BLOCK] = sum_of_lanes(sum);
    }
}
