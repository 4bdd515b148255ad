/*
 * Signal frames, laid out as the description says. Above each lies what a
 * program has no need to see: pc again, and the hidden state.
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user-internals.h"
#include "signal-common.h"
#include "user/signal.h"

#define FRAME_ALIGNMENT 16
#define HIDDEN_BYTES 8 /* of each register */

/* A frame in the program's memory. */
typedef struct Placed {
    const Frame *frame;
    abi_ulong address;
    uint8_t *bytes;
} Placed;

/* What goes into a frame, beside registers. */
typedef struct Delivery {
    int signal;
    const target_siginfo_t *info;
    target_sigset_t mask; /* in the program's byte order */
    abi_ulong return_address;
} Delivery;

#define FOR_ITEMS(item, at, frame)                                             \
    for (const FrameItem *(item) = ((at) = 0, (frame)->items);                 \
         (item) < (frame)->items + (frame)->count;                             \
         (at) += item_bytes((item)++))

static unsigned item_bytes(const FrameItem *item)
{
    switch (item->part) {
    case FRAME_REGISTER:
        return slot_is_vector(item->slot.items) ? slot_bytes(item->slot.items)
                                                : item->bytes;
    case FRAME_INFO:
        return sizeof(target_siginfo_t);
    case FRAME_STACK:
        return sizeof(target_stack_t);
    case FRAME_MASK:
        return MAX(item->bytes, sizeof(target_sigset_t));
    case FRAME_MASK_HIGH:
        return sizeof(target_sigset_t) - sizeof(abi_ulong);
    case FRAME_SIGNAL:
        return sizeof(abi_int);
    case FRAME_MASK_LOW:
    case FRAME_RETURN:
    case FRAME_INFO_ADDRESS:
    case FRAME_UCONTEXT_ADDRESS:
        return sizeof(abi_ulong);
    default:
        return item->bytes;
    }
}

/* -1 if the frame has no such part. */
static int offset_of(const Frame *frame, FramePart part)
{
    unsigned at;

    FOR_ITEMS(item, at, frame)
    {
        if (item->part == part) {
            return at;
        }
    }
    return -1;
}

static abi_ulong address_of(const Placed *placed, FramePart part)
{
    const int offset = offset_of(placed->frame, part);

    return offset < 0 ? 0 : placed->address + offset;
}

static unsigned popped_bytes(const Frame *frame)
{
    return MAX(offset_of(frame, FRAME_POPPED), 0);
}

static unsigned visible_bytes(const Frame *frame)
{
    unsigned at;

    FOR_ITEMS(item, at, frame)
    {
    }
    return at;
}

static unsigned frame_bytes(const Frame *frame)
{
    const unsigned count = description.hidden_state.count;

    return visible_bytes(frame) + (count ? count + 1 : 0) * HIDDEN_BYTES;
}

/* Bytes past the eighth are left alone. */
static void put_number(uint8_t *bytes, unsigned count, uint64_t number)
{
    for (unsigned i = 0; i < MIN(count, sizeof(number)); i++) {
        bytes[TARGET_BIG_ENDIAN ? count - 1 - i : i] = number >> 8 * i;
    }
}

static uint64_t get_number(const uint8_t *bytes, unsigned count)
{
    uint64_t number = 0;

    for (unsigned i = 0; i < count; i++) {
        number = number << 8 | bytes[TARGET_BIG_ENDIAN ? i : count - 1 - i];
    }
    return number;
}

static void save_register(CPUArchState *env, const FrameItem *item,
                          uint8_t *bytes)
{
    const Slot *slot = item->slot.items;
    unsigned bits = 0;

    if (slot_is_vector(slot)) {
        slot_save(env, slot, bytes);
        return;
    }
    for (unsigned i = 0; i < slot->part_count; i++) {
        bits += slot->parts[i].bits;
    }
    put_number(bytes, item->bytes,
               sextract64(slot_get(env, slot), 0, item->is_signed ? bits : 64));
}

static void save_item(CPUArchState *env, const Placed *placed,
                      const Delivery *delivery, const FrameItem *item,
                      uint8_t *bytes)
{
    const unsigned count = item_bytes(item);
    target_stack_t stack = { 0 };

    switch (item->part) {
    case FRAME_REGISTER:
        save_register(env, item, bytes);
        break;
    case FRAME_INFO:
        memcpy(bytes, delivery->info, count);
        break;
    case FRAME_STACK:
        target_save_altstack(&stack, env);
        memcpy(bytes, &stack, count);
        break;
    case FRAME_MASK:
    case FRAME_MASK_LOW:
        memcpy(bytes, &delivery->mask, MIN(count, sizeof(delivery->mask)));
        break;
    case FRAME_MASK_HIGH:
        memcpy(bytes, delivery->mask.sig + 1, count);
        break;
    case FRAME_SIGNAL:
        put_number(bytes, count, delivery->signal);
        break;
    case FRAME_RETURN:
        put_number(bytes, count, delivery->return_address);
        break;
    case FRAME_INFO_ADDRESS:
        put_number(bytes, count, address_of(placed, FRAME_INFO));
        break;
    case FRAME_UCONTEXT_ADDRESS:
        put_number(bytes, count, address_of(placed, FRAME_UCONTEXT));
        break;
    case FRAME_NEXT_ADDRESS:
        put_number(bytes, count,
                   placed->address + (bytes + count - placed->bytes));
        break;
    default:
        put_number(bytes, count,
                   item->number ? item->number(cpu_choice.modes) : 0);
    }
}

static void clear(CPUArchState *env, Slots slots)
{
    for (unsigned i = 0; i < slots.count; i++) {
        slot_set(env, &slots.items[i], 0);
    }
}

static void save_frame(CPUArchState *env, const Placed *placed,
                       const Delivery *delivery)
{
    const Slots hidden = description.hidden_state;
    unsigned at;

    collect_floats(env);
    memset(placed->bytes, 0, frame_bytes(placed->frame));
    FOR_ITEMS(item, at, placed->frame)
    {
        save_item(env, placed, delivery, item, placed->bytes + at);
    }
    for (unsigned i = 0; i < hidden.count; i++, at += HIDDEN_BYTES) {
        stq_he_p(placed->bytes + at, slot_get(env, &hidden.items[i]));
    }
    if (hidden.count) {
        stq_he_p(placed->bytes + at, env->state[PC_WORD]);
    }
}

static void enter_handler(CPUArchState *env, const Placed *placed,
                          const Delivery *delivery, abi_ulong handler)
{
    const Slots slots = description.handler_arguments;
    const abi_ulong arguments[] = { delivery->signal,
                                    address_of(placed, FRAME_INFO),
                                    address_of(placed, FRAME_UCONTEXT) };

    clear(env, description.cleared_by_signals);
    clear(env, description.passing_modes);
    env->state[PC_WORD] = handler;
    slot_set(env, description.stack_pointer.items, placed->address);
    for (unsigned i = 0; i < MIN(slots.count, ARRAY_SIZE(arguments)); i++) {
        slot_set(env, &slots.items[i], arguments[i]);
    }
    if (description.return_address.count) {
        slot_set(env, description.return_address.items,
                 delivery->return_address);
    }
    note_changed_state(env);
}

static abi_ulong restorer(const struct target_sigaction *action,
                          abi_ulong otherwise)
{
#if defined(TARGET_ARCH_HAS_KA_RESTORER)
    return action->ka_restorer ? action->ka_restorer : otherwise;
#elif defined(TARGET_SA_RESTORER)
    return action->sa_flags & TARGET_SA_RESTORER ? action->sa_restorer
                                                 : otherwise;
#else
    (void)action;
    return otherwise;
#endif
}

static bool deliver(CPUArchState *env, const Frame *frame,
                    struct target_sigaction *action,
                    const target_sigset_t *mask, Delivery delivery)
{
    const unsigned bytes = frame_bytes(frame);
    const unsigned popped = popped_bytes(frame);
    Placed placed = { .frame = frame };
    abi_ulong stack;

    if (!run_routine(env, description.occasions[ON_SIGNAL_DELIVERY], NULL)) {
        return false;
    }
    stack = get_sp_from_cpustate(env);
    placed.address = target_sigsp(stack - description.red_zone, action) - bytes;
    placed.address =
        QEMU_ALIGN_DOWN(placed.address + popped, FRAME_ALIGNMENT) - popped;
    if (on_sig_stack(stack) && !on_sig_stack(placed.address)) {
        return false;
    }
    placed.bytes = lock_user(VERIFY_WRITE, placed.address, bytes, false);
    if (!placed.bytes) {
        return false;
    }
    for (int i = 0; i < TARGET_NSIG_WORDS; i++) {
        delivery.mask.sig[i] = tswapal(mask->sig[i]);
    }
    delivery.return_address = restorer(action, delivery.return_address);
    save_frame(env, &placed, &delivery);
    unlock_user(placed.bytes, placed.address, bytes);
    enter_handler(env, &placed, &delivery, action->_sa_handler);
    return run_routine(env, description.occasions[ON_HANDLER_ENTRY], NULL);
}

void setup_rt_frame(int sig, struct target_sigaction *ka,
                    target_siginfo_t *info, target_sigset_t *set,
                    CPUArchState *env)
{
    if (!deliver(
            env, &description.signal_frame, ka, set,
            (Delivery){ sig, info, .return_address = default_rt_sigreturn })) {
        force_sigsegv(sig);
    }
}

#ifdef TARGET_ARCH_HAS_SETUP_FRAME
void setup_frame(int sig, struct target_sigaction *ka, target_sigset_t *set,
                 CPUArchState *env)
{
    if (!deliver(env, &description.old_signal_frame, ka, set,
                 (Delivery){ sig, .return_address = default_sigreturn })) {
        force_sigsegv(sig);
    }
}
#endif

/* Those that depend on modes, or else the rest. */
static void restore_registers(CPUArchState *env, const Placed *placed,
                              bool in_banks)
{
    unsigned at;

    FOR_ITEMS(item, at, placed->frame)
    {
        const Slot *slot = item->slot.items;

        if (!slot || (slot->banks != NULL) != in_banks) {
            continue;
        }
        if (slot_is_vector(slot)) {
            slot_restore(env, slot, placed->bytes + at);
        } else {
            slot_set(env, slot, get_number(placed->bytes + at, item->bytes));
        }
    }
}

/* What the program can see and change overrides what is hidden. */
static void restore_state(CPUArchState *env, const Placed *placed)
{
    const Slots hidden = description.hidden_state;
    const uint8_t *bytes = placed->bytes + visible_bytes(placed->frame);

    collect_floats(env);
    for (unsigned i = 0; i < hidden.count; i++, bytes += HIDDEN_BYTES) {
        slot_set(env, &hidden.items[i], ldq_he_p(bytes));
    }
    restore_registers(env, placed, false);
    /* A delay slot, say, is over if the handler has moved pc. */
    if (hidden.count && ldq_he_p(bytes) != env->state[PC_WORD]) {
        clear(env, description.passing_modes);
        restore_registers(env, placed, false);
    }
    restore_registers(env, placed, true);
    clear(env, description.cleared_by_signals);
    note_changed_state(env);
    run_routine(env, description.occasions[ON_RESTORE], NULL);
}

static void restore_masks_and_stack(CPUArchState *env, const Placed *placed)
{
    target_sigset_t mask = { { 0 } };
    target_stack_t stack;
    sigset_t host_mask;
    unsigned at;

    FOR_ITEMS(item, at, placed->frame)
    {
        const unsigned count = MIN(item_bytes(item), sizeof(mask));

        if (item->part == FRAME_MASK || item->part == FRAME_MASK_LOW) {
            memcpy(&mask, placed->bytes + at, count);
        } else if (item->part == FRAME_MASK_HIGH) {
            memcpy(mask.sig + 1, placed->bytes + at,
                   sizeof(mask) - sizeof(abi_ulong));
        } else if (item->part == FRAME_STACK) {
            memcpy(&stack, placed->bytes + at, sizeof(stack));
            target_restore_altstack(&stack, env);
        }
    }
    target_to_host_sigset(&host_mask, &mask);
    set_sigmask(&host_mask);
}

static long leave_handler(CPUArchState *env, const Frame *frame)
{
    Placed placed = { frame, .address = get_sp_from_cpustate(env) -
                                        popped_bytes(frame) };

    placed.bytes =
        lock_user(VERIFY_READ, placed.address, frame_bytes(frame), true);
    if (placed.bytes) {
        restore_state(env, &placed);
        restore_masks_and_stack(env, &placed);
        unlock_user(placed.bytes, placed.address, 0);
    }
    if (!placed.bytes ||
        !run_routine(env, description.occasions[ON_HANDLER_RETURN], NULL)) {
        force_sig(TARGET_SIGSEGV);
    }
    return -QEMU_ESIGRETURN;
}

long do_rt_sigreturn(CPUArchState *env)
{
    return leave_handler(env, &description.signal_frame);
}

/* A C library's own restorer may call it, even if all frames are the new kind.
 */
long do_sigreturn(CPUArchState *env)
{
    return leave_handler(env, description.old_signal_frame.count
                                  ? &description.old_signal_frame
                                  : &description.signal_frame);
}

void setup_sigtramp(abi_ulong page)
{
    const Description *d = &description;

    default_rt_sigreturn = page;
    default_sigreturn =
        page + ROUND_UP(d->signal_return_count, FRAME_ALIGNMENT);
    for (unsigned i = 0; i < d->signal_return_count; i++) {
        put_user_u8(d->signal_return[i], default_rt_sigreturn + i);
    }
    for (unsigned i = 0; i < d->old_signal_return_count; i++) {
        put_user_u8(d->old_signal_return[i], default_sigreturn + i);
    }
}
