/*
 * The modes in which a line is assembled or listed. They are arrays by each
 * mode's index, as for the interpreter.
 */
#pragma once

#include "lang/interpret/interpret.h"

/* All zero if `modes` is NULL. */
int64_t *modes_copy(Arena *arena, const Isa *isa, const int64_t *modes);
/* Gives NULL, or why it cannot. It marks the mode in `is_set`, if given. */
const char *modes_set(Arena *arena, const Isa *isa, int64_t *modes,
                      const char *name, int64_t value, bool *is_set);
/* Whether any mode has a say in how an instruction is decoded or written. */
bool modes_matter(const Isa *isa);
/* Whether every form's `when` reads it, as for a switch of instruction sets. */
bool mode_is_everywhere(const Isa *isa, const Symbol *mode);
/* For an error about the form: the modes that it minds, or "" if none. */
const char *modes_remark(Arena *arena, const Isa *isa, const Form *form,
                         const int64_t *modes);

/*
 * follow.c: the modes for the next instruction in memory, as far as fields and
 * modes tell them. If the form is NULL it follows only the hook `after`.
 */
void modes_follow(const Isa *isa, const Instruction *instruction,
                  int64_t *next);
