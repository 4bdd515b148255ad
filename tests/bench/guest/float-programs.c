/* Scalar floating-point programs. */
#include "tests/bench/guest/bench.h"

enum {
    BODIES = 16,
    ORDER = 24,
    SIDE = 24,
    MAX_ESCAPE = 48,
};

KERNEL(n_body)
{
    double place[BODIES][3], speed[BODIES][3];

    for (int i = 0; i < 3 * BODIES; i++) {
        place[i / 3][i % 3] = first_floats.f32[i];
        speed[i / 3][i % 3] = second_floats.f32[i];
    }
    for (int step = 0; step < 8; step++) {
        for (int a = 0; a < BODIES; a++) {
            for (int b = 0; b < a; b++) {
                double apart[3], square = 0.01;

                for (int k = 0; k < 3; k++) {
                    apart[k] = place[a][k] - place[b][k];
                    square += apart[k] * apart[k];
                }
                const double pull = 0.01 / (square * __builtin_sqrt(square));
                for (int k = 0; k < 3; k++) {
                    speed[a][k] -= apart[k] * pull;
                    speed[b][k] += apart[k] * pull;
                }
            }
        }
        for (int i = 0; i < 3 * BODIES; i++) {
            place[i / 3][i % 3] += 0.01 * speed[i / 3][i % 3];
            output.f32[i] = (float)place[i / 3][i % 3];
        }
    }
}

KERNEL(matrix_product)
{
    for (int row = 0; row < ORDER; row++) {
        for (int column = 0; column < ORDER; column++) {
            float sum = 0;

            for (int k = 0; k < ORDER; k++) {
                sum += first_floats.f32[row * ORDER + k] *
                       second_floats.f32[k * ORDER + column];
            }
            output.f32[row * ORDER + column] = sum;
        }
    }
}

KERNEL(mandelbrot)
{
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int row = i / SIDE, column = i % SIDE;
        const double real = column * 2.6 / SIDE - 2.01;
        const double imaginary = row * 2.4 / SIDE - 1.21;
        double x = real, y = imaginary;
        int steps = 0;

        for (; steps < MAX_ESCAPE && x * x + y * y < 4; steps++) {
            const double next = x * x - y * y + real;

            y = 2 * x * y + imaginary;
            x = next;
        }
        output.u8[i] = (uint8_t)steps;
    }
}
