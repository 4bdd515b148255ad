/* What TCG cannot say about guest memory: probes, alignment and masked stores.
 */
#include "qemu/osdep.h"
#include "exec/cpu-common.h"
#include "accel/tcg/cpu-ldst-common.h"
#include "accel/tcg/cpu-loop.h"
#include "accel/tcg/getpc.h"
#include "accel/tcg/helper-retaddr.h"
#include "accel/tcg/probe.h"
#include "exec/target_page.h"
#include "exec/tlb-flags.h"
#include "qemu/bswap.h"
#include "tinsel/tinsel-state.h"
#ifdef CONFIG_USER_ONLY
#include "user/cpu_loop.h"
#else
#include "accel/tcg/cpu-ops.h"
#endif

#define HELPER_H "tinsel/guest-helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-info.c.inc"

static uint32_t bytes_in_page(vaddr address, uint32_t bytes)
{
    return MIN(bytes, -(address | TARGET_PAGE_MASK));
}

static void probe(CPUArchState *env, vaddr address, uint32_t bytes,
                  int mmu_index, uintptr_t ra)
{
    for (uint32_t at = 0, size; at < bytes; at += size) {
        size = bytes_in_page(address + at, bytes - at);
        probe_write(env, address + at, (int)size, mmu_index, ra);
    }
}

void HELPER(tinsel_probe_store)(CPUArchState *env, uint64_t address,
                                uint32_t bytes, uint32_t mmu_index)
{
    probe(env, address, bytes, (int)mmu_index, GETPC());
}

/* Within one page, a store's first byte faults if any does. */
void HELPER(tinsel_probe_split_store)(CPUArchState *env, uint64_t address,
                                      uint32_t bytes, uint32_t alignment,
                                      uint32_t mmu_index)
{
    /* A misaligned store faults as such, whatever its pages are. */
    if (bytes_in_page(address, bytes) < bytes && !(address & (alignment - 1))) {
        probe(env, address, bytes, (int)mmu_index, GETPC());
    }
}

void HELPER(tinsel_check_alignment)(CPUArchState *env, uint64_t address,
                                    uint32_t alignment, uint32_t is_store,
                                    uint32_t mmu_index G_GNUC_UNUSED)
{
    const MMUAccessType type = is_store ? MMU_DATA_STORE : MMU_DATA_LOAD;
    CPUState *cpu = env_cpu(env);

    if (address & (alignment - 1)) {
#ifdef CONFIG_USER_ONLY
        cpu_loop_exit_sigbus(cpu, address, type, GETPC());
#else
        cpu->cc->tcg_ops->do_unaligned_access(cpu, address, type,
                                              (int)mmu_index, GETPC());
#endif
    }
}

uint64_t HELPER(tinsel_would_fault)(CPUArchState *env, uint64_t address,
                                    uint32_t bytes, uint32_t is_store,
                                    uint32_t mmu_index, void *fault)
{
    for (uint32_t at = 0, size; at < bytes; at += size) {
        void *host;

        size = bytes_in_page(address + at, bytes - at);
        if (probe_access_flags(env, address + at, (int)size,
                               is_store ? MMU_DATA_STORE : MMU_DATA_LOAD,
                               (int)mmu_index, true, &host, GETPC()) &
            TLB_INVALID_MASK) {
            *(TinselFault *)fault =
                (TinselFault){ address + at, is_store, mmu_index };
            return true;
        }
    }
    return false;
}

/* If the page has appeared meanwhile, the instruction runs again. */
void HELPER(tinsel_fault_again)(CPUArchState *env, void *record,
                                uint32_t is_settled)
{
    const TinselFault *fault = record;
    const uintptr_t ra = is_settled ? 0 : GETPC();

    probe_access(env, fault->address, 1,
                 fault->is_store ? MMU_DATA_STORE : MMU_DATA_LOAD,
                 (int)fault->mmu_index, ra);
    env_cpu(env)->exception_index = -1;
    cpu_loop_exit_restore(env_cpu(env), ra);
}

static void copy_masked(uint8_t *to, const uint8_t *from, const uint8_t *mask,
                        uint32_t bytes)
{
    uint32_t at = 0;

    for (; at + 8 <= bytes; at += 8) {
        uint64_t set = ldq_le_p(mask + at);

        if (set == UINT64_MAX) {
            memcpy(to + at, from + at, 8);
        } else {
            for (set &= 0x0101010101010101; set; set &= set - 1) {
                to[at + ctz64(set) / 8] = from[at + ctz64(set) / 8];
            }
        }
    }
    for (; at < bytes; at++) {
        if (mask[at]) {
            to[at] = from[at];
        }
    }
}

/* The bytes of a masked store in one page, from its first set one. */
typedef struct Span {
    uint32_t first, end;
    void *host; /* NULL if each byte must take the slow path */
} Span;

static const uint8_t *reverse(uint8_t *to, const uint8_t *from, uint32_t bytes,
                              uint32_t element)
{
    if (!from || element == 1) {
        return from;
    }
    for (uint32_t at = 0; at < bytes; at++) {
        to[at] = from[at + element - 1 - at % element * 2];
    }
    return to;
}

void HELPER(tinsel_store_masked)(CPUArchState *env, uint64_t address,
                                 void *data, void *mask, uint32_t bytes,
                                 uint32_t reversed, uint32_t mmu_index)
{
    const uintptr_t ra = GETPC();
    const uint32_t split = bytes_in_page(address, bytes);
    uint8_t QEMU_UNINITIALIZED copies[2][TINSEL_SCRATCH_BYTES];
    const uint8_t *from = reverse(copies[0], data, bytes, reversed);
    const uint8_t *is_set = reverse(copies[1], mask, bytes, reversed);
    Span spans[] = { { 0, split, NULL }, { split, bytes, NULL } };

    for (Span *span = spans; span < spans + ARRAY_SIZE(spans); span++) {
        while (span->first < span->end && !is_set[span->first]) {
            span->first++;
        }
        if (span->first < span->end &&
            probe_access_flags(env, address + span->first,
                               (int)(span->end - span->first), MMU_DATA_STORE,
                               (int)mmu_index, false, &span->host, ra)) {
            span->host = NULL;
        }
    }
    for (Span *span = spans; from && span < spans + ARRAY_SIZE(spans); span++) {
        if (span->host) {
            set_helper_retaddr(ra);
            copy_masked(span->host, from + span->first, is_set + span->first,
                        span->end - span->first);
            clear_helper_retaddr();
            continue;
        }
        for (uint32_t at = span->first; at < span->end; at++) {
            if (is_set[at]) {
                cpu_stb_mmu(env, address + at, from[at],
                            make_memop_idx(MO_UB, mmu_index), ra);
            }
        }
    }
}
