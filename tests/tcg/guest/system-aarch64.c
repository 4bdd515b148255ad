/* Runs the checks at EL1 on QEMU's virt board, with the MMU on. */
#include "moves.h"

#define RAM 0x40000000
#define WINDOW ((uint8_t *)0x80000000)
#define ENTRIES 512

/* Descriptors. Attribute 0 is Normal memory and 1 is Device. */
enum {
    TABLE = 3,
    BLOCK = 0x701,
    PAGE = 0x703,
    DEVICE = 1 << 2,
    READ_ONLY = 1 << 7,
};

enum {
    SYS_WRITE0 = 4,
    SYS_EXIT = 0x18,
    APPLICATION_EXIT = 0x20026,
};

void semihost(uintptr_t operation, const void *argument);
void enable_mmu(const uint64_t *table);
void system_main(void);

void print(const char *text)
{
    semihost(SYS_WRITE0, text);
}

void print_hex(uint32_t value)
{
    for (int shift = 28; shift >= 0; shift -= 4) {
        print((char[]){ "0123456789abcdef"[value >> shift & 15], 0 });
    }
    print(" ");
}

void leave(int status)
{
    for (;;) {
        semihost(SYS_EXIT, (uint64_t[]){ APPLICATION_EXIT, (uint64_t)status });
    }
}

void die(const char *message)
{
    print(message);
    leave(1);
}

void forget_translations(void)
{
    __asm__ volatile("dsb sy\n tlbi vmalle1\n dsb sy\n isb" ::: "memory");
}

/* Loads words from `from` and stores them at `to`; gives what faulted last. */
static uintptr_t copy_words(const uint8_t *from, uint8_t *to)
{
    fault_address = 0;
    __asm__ volatile(
        ".arch armv8-a+simd\n ld1 {v0.4s}, [%0]\n st1 {v0.4s}, [%1]"
        :
        : "r"(from), "r"(to)
        : "memory");
    return fault_address;
}

static void check_attributes(uint8_t *normal, uint8_t *read_only,
                             uint8_t *device)
{
    if (copy_words(read_only, normal) ||
        copy_words(normal, read_only) != (uintptr_t)read_only) {
        die("a read-only page is not that\n");
    }
    if (copy_words(device + 4, device + 20) ||
        copy_words(device + 2, normal) != (uintptr_t)device + 2) {
        die("Device memory does not want aligned elements\n");
    }
}

void system_main(void)
{
    static _Alignas(PAGE_BYTES) uint64_t tables[3][ENTRIES];
    static _Alignas(PAGE_BYTES) uint8_t frames[3][PAGE_BYTES];

    tables[0][1] = RAM | BLOCK;
    tables[0][2] = (uintptr_t)tables[1] | TABLE;
    tables[1][0] = (uintptr_t)tables[2] | TABLE;
    /* Neighbours in the window are not neighbours in RAM. Page 2 is a hole. */
    tables[2][0] = (uintptr_t)frames[2] | PAGE;
    tables[2][1] = (uintptr_t)frames[0] | PAGE;
    tables[2][3] = (uintptr_t)frames[1] | PAGE | READ_ONLY;
    tables[2][4] = (uintptr_t)frames[1] | PAGE | DEVICE;
    enable_mmu(tables[0]);

    uint8_t(*const pages)[PAGE_BYTES] = (void *)WINDOW;

    check_moves(pages[1]);
    check_faults(pages[2], 1);
    check_attributes(pages[0], pages[3], pages[4]);
    print("passed\n");
    leave(0);
}
