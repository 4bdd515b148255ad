/* More kernels in plain C: interleaved data, dot products and floats. */
#include "tests/bench/guest/bench.h"

KERNEL(premultiply_rgba)
{
    for (int i = 0; i < 4 * PIXELS; i += 4) {
        uint8_t alpha = first.u8[i + 3];
        for (int colour = i; colour < i + 3; colour++) {
            output.u8[colour] =
                (uint8_t)((first.u8[colour] * alpha + 128) >> 8);
        }
        output.u8[i + 3] = alpha;
    }
}

/* A quantized layer of a neural network. */
KERNEL(int8_layer)
{
    for (int row = 0; row < HEIGHT; row++) {
        int32_t sum = 0;
        for (int i = 0; i < WIDTH; i++) {
            sum += first.s8[row * WIDTH + i] * second.s8[i];
        }
        output.s32[row] = sum;
    }
}

KERNEL(float_fir)
{
    for (int i = 0; i < PIXELS; i++) {
        float sum = 0;
        for (int tap = 0; tap < 4; tap++) {
            sum += first_floats.f32[i + tap] * second_floats.f32[tap];
        }
        output.f32[i] = sum;
    }
}

KERNEL(float_dot)
{
    float sum = 0;

    for (int i = 0; i < PIXELS; i++) {
        sum += first_floats.f32[i] * second_floats.f32[i];
    }
    output.f32[0] = sum;
}

KERNEL(complex_multiply)
{
    for (int i = 0; i < PIXELS; i += 2) {
        const float *a = &first_floats.f32[i], *b = &second_floats.f32[i];
        output.f32[i] = a[0] * b[0] - a[1] * b[1];
        output.f32[i + 1] = a[0] * b[1] + a[1] * b[0];
    }
}

KERNEL(float_to_pcm)
{
    for (int i = 0; i < PIXELS; i++) {
        int sample = (int)(first_floats.f32[i] * 40000.0f);
        output.s16[i] = (int16_t)clamp(sample, INT16_MIN, INT16_MAX);
    }
}
