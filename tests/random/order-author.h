/* Writes one instruction twice: whole, and as steps of one assignment each. */
#pragma once

#include <glib.h>

/*
 * The instruction `whole`, then the instructions `step_0` and so on, for the
 * registers of order.isa. The low 24 bits of every word are the same fields.
 */
char *describe_in_order(unsigned seed);
