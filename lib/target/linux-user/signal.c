/* Signal frames, laid out as on Linux's newer architectures. */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user-internals.h"
#include "signal-common.h"

#define FRAME_ALIGNMENT 16

typedef struct Context {
    abi_ulong flags, link;
    target_stack_t stack;
    target_sigset_t mask;
    uint8_t mask_room[128 - sizeof(target_sigset_t)];
    /*
     * Each register of `signal_context`, aligned to its size up to 16. Zeros
     * follow, up to `signal_context_bytes`.
     */
    uint8_t registers[TINSEL_CONTEXT_BYTES] QEMU_ALIGNED(FRAME_ALIGNMENT);
} Context;

typedef struct Frame {
    target_siginfo_t info;
    Context context;
} Frame;

static void move_registers(CPUArchState *env, uint8_t *bytes, bool saves)
{
    const Slots slots = description.signal_context;
    const Slots cleared = description.cleared_by_signals;
    unsigned at = 0;

    collect_floats(env);
    for (const Slot *s = slots.items; s < slots.items + slots.count; s++) {
        at = QEMU_ALIGN_UP(at, MIN(s->bytes, FRAME_ALIGNMENT));
        if (saves) {
            slot_save(env, s, bytes + at);
        } else {
            slot_restore(env, s, bytes + at);
        }
        at += s->bytes;
    }
    for (unsigned i = 0; i < cleared.count; i++) {
        slot_set(env, &cleared.items[i], 0);
    }
    synchronize_floats(env);
}

void setup_rt_frame(int sig, struct target_sigaction *ka,
                    target_siginfo_t *info, target_sigset_t *set,
                    CPUArchState *env)
{
    abi_ulong stack = get_sp_from_cpustate(env);
    abi_ulong address = QEMU_ALIGN_DOWN(target_sigsp(stack, ka) - sizeof(Frame),
                                        FRAME_ALIGNMENT);
    const Slot *arguments = description.arguments.items;
    Frame *frame;

    if ((on_sig_stack(stack) && !on_sig_stack(address)) ||
        !lock_user_struct(VERIFY_WRITE, frame, address, 0)) {
        force_sigsegv(sig);
        return;
    }
    *frame = (Frame){ .info = *info };
    target_save_altstack(&frame->context.stack, env);
    for (int i = 0; i < TARGET_NSIG_WORDS; i++) {
        __put_user(set->sig[i], &frame->context.mask.sig[i]);
    }
    move_registers(env, frame->context.registers, true);
    unlock_user_struct(frame, address, 1);

    env->state[PC_WORD] = ka->_sa_handler;
    slot_set(env, description.stack_pointer.items, address);
    slot_set(env, &arguments[0], sig);
    slot_set(env, &arguments[1], address + offsetof(Frame, info));
    slot_set(env, &arguments[2], address + offsetof(Frame, context));
    if (description.return_address.count) {
        slot_set(env, description.return_address.items, default_rt_sigreturn);
    }
}

long do_rt_sigreturn(CPUArchState *env)
{
    abi_ulong address = get_sp_from_cpustate(env);
    Frame *frame;
    sigset_t mask;

    if (!lock_user_struct(VERIFY_READ, frame, address, 1)) {
        force_sig(TARGET_SIGSEGV);
        return -QEMU_ESIGRETURN;
    }
    target_to_host_sigset(&mask, &frame->context.mask);
    set_sigmask(&mask);
    move_registers(env, frame->context.registers, false);
    target_restore_altstack(&frame->context.stack, env);
    unlock_user_struct(frame, address, 0);
    return -QEMU_ESIGRETURN;
}

void setup_sigtramp(abi_ulong page)
{
    default_rt_sigreturn = page;
    for (unsigned i = 0; i < description.signal_return_count; i++) {
        put_user_u8(description.signal_return[i], page + i);
    }
}
