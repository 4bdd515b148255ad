/* The registers that count time and instructions. */
#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "cpu.h"

static uint64_t nanoseconds(void)
{
#ifdef CONFIG_USER_ONLY
    return get_clock();
#else
    return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
#endif
}

void update_counters(CPUArchState *env)
{
    const uint64_t now = nanoseconds();

    if (env->has_still_counters) {
        return;
    }
    for (unsigned i = 0; i < description.clocks_count; i++) {
        const ClockRegister *clock = &description.clocks[i];

        slot_set(env, clock->slot.items,
                 muldiv64(now, clock->hertz, NANOSECONDS_PER_SECOND));
    }
    /* Until counting starts, an instruction is taken to need a nanosecond. */
    if (!env->counts_instructions) {
        env->instruction_count = now;
    }
    if (description.instruction_counter.count) {
        slot_set(env, description.instruction_counter.items,
                 env->instruction_count);
    }
}
