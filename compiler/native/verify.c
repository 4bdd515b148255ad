/*
 * What a fragment really does to the host's registers, from its disassembly.
 * Code can be copied into a block only if every instruction writes no more than
 * its first operand and the flags, and none branches or touches the stack.
 */
#include "compiler/native/builder.h"

#include "lib/abi/fragment.h"

#include <llvm-c/Disassembler.h>
#include <string.h>

/* rbx, rsp, rbp and r12 to r15, which a System V function must keep. */
#define KEPT_REGISTERS 0xf038U

static const char *const plain_mnemonics[] = {
    "adc",   "add",  "and",  "andn",  "bextr",  "blsi",   "blsmsk", "blsr",
    "bswap", "bt",   "btc",  "btr",   "bts",    "bzhi",   "cmp",    "dec",
    "imul",  "inc",  "lea",  "lzcnt", "mov",    "movabs", "movsx",  "movsxd",
    "movzx", "neg",  "not",  "or",    "popcnt", "rol",    "ror",    "rorx",
    "sar",   "sarx", "sbb",  "shl",   "shld",   "shlx",   "shr",    "shrd",
    "shrx",  "sub",  "test", "tzcnt", "xor",    NULL,
};

/* As TCG numbers it, or -1. */
static int register_number(const char *name)
{
    static const char *const spellings[] = {
        " rax eax ax al ah ", " rcx ecx cx cl ch ", " rdx edx dx dl dh ",
        " rbx ebx bx bl bh ", " rsp esp sp spl ",   " rbp ebp bp bpl ",
        " rsi esi si sil ",   " rdi edi di dil ",
    };
    g_autofree char *spaced = g_strconcat(" ", name, " ", NULL);

    if (g_str_has_prefix(name, "xmm") || g_str_has_prefix(name, "ymm")) {
        return g_ascii_isdigit(name[3])
                   ? TINSEL_XMM0 + (int)g_ascii_strtoull(name + 3, NULL, 10)
                   : -1;
    }
    if (name[0] == 'r' && g_ascii_isdigit(name[1])) {
        return (int)g_ascii_strtoull(name + 1, NULL, 10);
    }
    for (unsigned i = 0; i < G_N_ELEMENTS(spellings); i++) {
        if (strstr(spellings[i], spaced)) {
            return (int)i;
        }
    }
    return -1;
}

static bool is_plain(const char *mnemonic, unsigned operands)
{
    if (mnemonic[0] == 'v') {
        return !strstr(mnemonic, "gather") && !strstr(mnemonic, "zero") &&
                       !strstr(mnemonic, "str") && !strstr(mnemonic, "maskmov")
                   ? true
                   : g_str_has_prefix(mnemonic, "vpextr") ||
                         g_str_has_prefix(mnemonic, "vextract");
    }
    return g_str_has_prefix(mnemonic, "cmov") ||
           g_str_has_prefix(mnemonic, "set") ||
           (g_strv_contains(plain_mnemonics, mnemonic) &&
            (operands > 1 || strcmp(mnemonic, "imul") != 0));
}

static void check_instruction(Listing *listing, char *line)
{
    g_auto(GStrv) halves = g_strsplit(g_strstrip(line), "\t", 2);
    g_auto(GStrv) operands =
        g_strsplit(halves[0] && halves[1] ? halves[1] : "", ", ", -1);
    const int written = operands[0] ? register_number(operands[0]) : -1;
    const char *memory = strchr(line, '[');

    listing->can_inline &= halves[0] && written >= 0 &&
                           is_plain(halves[0], g_strv_length(operands)) &&
                           (!memory || g_str_has_prefix(memory, "[rip") ||
                            !strcmp(halves[0], "lea"));
    listing->clobbers |= written >= 0 ? 1U << written : 0;
    listing->is_256 |= written >= 0 && g_str_has_prefix(operands[0], "ymm");
    /* A copy between registers costs nothing. */
    listing->instructions += memory || !g_str_has_prefix(line, "vmovdqa");
}

Listing verify_code(void *disassembler, uint8_t *code, unsigned bytes,
                    GString *text)
{
    enum {
        RET = 0xc3
    };
    Listing listing = { .can_inline = bytes && code[bytes - 1] == RET };
    char line[128];

    for (size_t at = 0, size; at + 1 < bytes; at += size) {
        size = LLVMDisasmInstruction(disassembler, code + at, bytes - at, at,
                                     line, sizeof(line));
        g_assert(size);
        if (text) {
            g_string_append_printf(text, "%s\n", line);
        }
        listing.can_inline &= at + size < bytes;
        check_instruction(&listing, line);
    }
    listing.can_inline &= !(listing.clobbers & KEPT_REGISTERS);
    return listing;
}
