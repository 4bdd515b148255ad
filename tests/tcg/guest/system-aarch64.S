// Start-up, faults and semihosting for system-aarch64.c.
    .text
    .globl _start, semihost, enable_mmu
_start:
    ldr x0, =stack_top
    mov sp, x0
    mov x0, #3 << 20            // FPEN
    msr cpacr_el1, x0
    adr x0, vectors
    msr vbar_el1, x0
    isb
    b system_main

semihost:
    hlt #0xf000
    ret

enable_mmu:
    msr ttbr0_el1, x0
    mov x0, #0xff
    msr mair_el1, x0
    ldr x0, =0x803520           // 32 address bits, 4 KiB pages, no TTBR1
    msr tcr_el1, x0
    isb
    mrs x0, sctlr_el1
    orr x0, x0, #1              // M
    bic x0, x0, #2              // A
    msr sctlr_el1, x0
    isb
    ret

// A synchronous exception from EL1 notes its address and skips the instruction.
    .balign 2048
vectors:
    .skip 512
    stp x0, x1, [sp, #-16]!
    mrs x0, far_el1
    ldr x1, =fault_address
    str x0, [x1]
    mrs x0, elr_el1
    add x0, x0, #4
    msr elr_el1, x0
    ldp x0, x1, [sp], #16
    eret

    .bss
    .balign 16
    .skip 16384
stack_top:
