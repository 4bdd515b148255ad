/* The [packet] groups of guest.ini: company for forms that cannot run alone. */
#ifndef TINSEL_HARNESS_PACKETS_H
#define TINSEL_HARNESS_PACKETS_H

#include "compiler/harness/program.h"

/* Adds the group's rule for each form that it serves to the target. */
bool packet_rule_read(Target *target, const char *group, GError **error);

bool packet_rule_exists(const Target *target, const Form *form);
/* Appends one of the form's packets, which may turn out illegal. */
bool packet_add(Program *program, const Target *target, const Form *form,
                OperandStyle style, GRand *rand);

#endif
