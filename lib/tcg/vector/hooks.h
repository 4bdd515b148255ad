/* What ops.patch calls in tcg.c. On other hosts the hooks change nothing. */
#ifndef TINSEL_TCG_HOOKS_H
#define TINSEL_TCG_HOOKS_H

#include "tinsel/native.h"

#ifdef CONFIG_TINSEL_TCG

/* Each of these is false, and does nothing, for what is not ours. */
static bool tinsel_analyse_op(TCGContext *s, TCGOp *op);
static bool tinsel_emit_op(TCGContext *s, TCGOp *op);
static bool tinsel_emit_slow_path(TCGContext *s, TCGLabelQemuLdst *label);

/* Of an operation that TCG takes to clobber what a call does. */
static bool tinsel_keeps_registers(TCGContext *s, const TCGOp *op);

static void tinsel_forget_constants(void);
static TCGTemp *tinsel_constant(TCGContext *s, TCGType type, int64_t value);

static void tinsel_forward_floats(TCGContext *s);
static void tinsel_optimize(TCGContext *s);
static uintptr_t tinsel_link_target(const TranslationBlock *tb,
                                    uintptr_t target);
static void tinsel_remove_dead_stores(TCGContext *s);

static void tinsel_start_block(void);
static void tinsel_note_vector_instruction(int opcode);
static void tinsel_before_call(TCGContext *s, const TCGHelperInfo *info);
static void tinsel_clear_upper_halves(TCGContext *s);

#else

#define tinsel_analyse_op(s, op) false
#define tinsel_emit_op(s, op) false
#define tinsel_emit_slow_path(s, label) false
#define tinsel_keeps_registers(s, op) false
#define tinsel_forget_constants()
#define tinsel_constant(s, type, value) NULL
#define tinsel_forward_floats(s)
#define tinsel_optimize(s) tcg_optimize(s)
#define tinsel_link_target(tb, target) (target)
#define tinsel_remove_dead_stores(s)
#define tinsel_start_block()
#define tinsel_note_vector_instruction(opcode)
#define tinsel_before_call(s, info)
#define tinsel_clear_upper_halves(s)

#endif
#endif
