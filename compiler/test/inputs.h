/* Chooses what a program's registers hold when it starts. */
#ifndef TINSEL_TEST_INPUTS_H
#define TINSEL_TEST_INPUTS_H

#include "compiler/test/predict.h"

/* Noise in every register and in memory, with flags and controls zero. */
void inputs_baseline(Image *image, const Target *target, GRand *rand);

/*
 * Changes the operands, flags and controls in `image`, steering accesses and
 * jumps into the test memory or just outside it. Gives the prediction for those
 * inputs, or NULL if the program went too far astray.
 */
const Prediction *inputs_choose(Image *image, const Target *target,
                                Predictor *predictor, const Program *program,
                                uint64_t address, GRand *rand);

#endif
