/* One row for each host. lib/runtime/native.c tests for the same features. */
#include "compiler/native/host.h"

#include "lib/abi/fragment.h"

#include <elf.h>
#include <llvm-c/Target.h>

#define XMM(first, last)                                                       \
    (((2U << ((last) - (first))) - 1) << (TINSEL_XMM0 + (first)))
#define RAX 0
#define RSI 6
#define RDI 7
/* rax, rcx, rdx, rsi, rdi and r8 to r11. */
#define SYSTEM_V_SCRATCH 0x0fc7U

static void start_x86(void)
{
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86Disassembler();
}

const Host hosts[] = {
    [HOST_X86_64_V3] = {
        .prefix = "x86",
        .start_back_end = start_x86,
        .triple = "x86_64-unknown-linux-gnu",
        .cpu = "x86-64-v3",
        /* No vzeroupper, since TCG keeps values in the upper halves. */
        .features = "+aes,+pclmul,-vzeroupper",
        .features_beside_c = "+vzeroupper",
        .relocation_type = R_X86_64_PC32,
        .port_bytes = 16,
        .vector_bytes = 32,
        .inputs = XMM(0, 7),
        .outputs = XMM(0, 3),
        .word_inputs = { RDI, RSI },
        .word_output = RAX,
        .may_clobber = SYSTEM_V_SCRATCH | XMM(0, 15),
    },
};

uint8_t register_at(RegisterSet set, unsigned index)
{
    for (; index; index--) {
        set &= set - 1;
    }
    return (uint8_t)__builtin_ctz(set);
}
