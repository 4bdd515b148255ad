/* Floating-point numbers in decimal, as `tinsel run` reads and shows them. */
#pragma once

#include "lang/interpret/float-evaluate.h"

/*
 * Reads a decimal number, `inf` or `nan`, and rounds it once, to nearest. False
 * if the text is none of those.
 */
bool float_parse(FloatFormat format, const char *text, FloatBits *bits);

/* Appends it as printf's `%.8g` would. */
void float_print(FloatFormat format, FloatBits bits, GString *text);
