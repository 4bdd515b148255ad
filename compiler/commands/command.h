/* What the commands of `tinsel` share. main.c lists them. */
#pragma once

#include "compiler/support/fatal.h"
#include "lang/model/model.h"

/* Each takes its own name in argv[0] and returns the exit status. */
int command_check(int argc, char **argv);
int command_run(int argc, char **argv);
int command_gen(int argc, char **argv);
int command_target(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_doc(int argc, char **argv);
int command_prove(int argc, char **argv);
int command_test(int argc, char **argv);
int command_asm(int argc, char **argv);
int command_disasm(int argc, char **argv);
int command_place(int argc, char **argv);

/*
 * Takes out the options (`options` may be NULL), leaving the arguments from
 * (*argv)[1] on. Ends the program after --help, a bad option, or a number of
 * arguments outside `least` to `most`.
 */
void command_parse(int *argc, char ***argv, const GOptionEntry *options,
                   int least, int most);

/* Ends the program if the option is outside that range. */
void command_check_range(const char *option, int value, int least, int most);

/* These end the program after an error. */
Isa *command_load(const char *path);
const Form *command_find_form(const Isa *isa, const char *name);
