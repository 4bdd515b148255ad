/* Emits an instruction between its ISA's hooks, and then their one jump. */
#include "qemu/osdep.h"
#include "tinsel/internal.h"

static Jump run_hook(Task task, const TinselForm *hook)
{
    TinselInsn QEMU_UNINITIALIZED insn;

    if (!hook) {
        return (Jump){ NULL, NULL };
    }
    insn.isa = task.insn->isa;
    insn.form = hook;
    task.insn = &insn;
    task.skips = NULL;
    task.is_probing = task.has_probed = false;
    return tinsel_is_idle(&task) ? (Jump){ NULL, NULL } : tinsel_run(&task);
}

/* Runs the hook `before`. False if the instruction is sure to be skipped. */
static bool begin(Task *task)
{
    task->skips = run_hook(*task, task->insn->isa->before).taken;
    return !task->skips || !tinsel_is_constant(task->skips);
}

/* The later jump wins. */
static Jump join_jumps(Jump earlier, Jump later)
{
    if (!later.taken || !earlier.taken || tinsel_is_constant(later.taken)) {
        return later.taken ? later : earlier;
    }
    const Jump both = { tcg_temp_new_i64(), tcg_temp_new_i64() };

    tcg_gen_or_i64(both.taken, earlier.taken, later.taken);
    tcg_gen_movcond_i64(TCG_COND_NE, both.target, later.taken,
                        tcg_constant_i64(0), later.target, earlier.target);
    return both;
}

void tinsel_emit_probe(const TinselFrontend *frontend, void *context,
                       TinselBlock *block, const TinselInsn *insn)
{
    Task task = { frontend, context, block, insn, .is_probing = true };

    if (begin(&task)) {
        tinsel_run(&task);
    }
}

void tinsel_emit(const TinselFrontend *frontend, void *context,
                 TinselBlock *block, const TinselInsn *insn)
{
    Task task = { frontend, context, block, insn, .is_probing = false };

    if (begin(&task)) {
        if (insn->isa->has_whole_stores && tinsel_faults_after_store(&task)) {
            task.is_probing = true;
            tinsel_run(&task);
            task.is_probing = false;
            task.has_probed = true;
        }
        task.ended_jump = tinsel_run(&task);
    }
    task.ended = insn->form;

    const Jump jump =
        join_jumps(task.ended_jump, run_hook(task, insn->isa->after));

    if (jump.taken) {
        frontend->jump(context, jump.taken, jump.target);
    }
}
