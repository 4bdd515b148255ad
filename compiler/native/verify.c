/*
 * What a fragment really does to the registers of an x86-64 host, from its
 * disassembly. Code can be copied into a block only if every instruction is
 * known to write no more than its first operand and the flags, and none
 * branches or touches memory other than the fragment's constants.
 */
#include "compiler/native/builder.h"

#include "lib/abi/fragment.h"

#include <llvm-c/Disassembler.h>
#include <string.h>

#define RET 0xc3
#define XMM_COUNT 16

/* The allowlist: these, and the mnemonics that match the pattern below. */
static const char *const write_only_flags[] = {
    "vptest",  "vtestps",  "vtestpd",  "vcomiss",
    "vcomisd", "vucomiss", "vucomisd", NULL,
};

static const char write_first_operand[] =
    /* On general registers. */
    "^(ad[cd]|s[bu]b|inc|dec|neg|imul|lea|cmp|test|andn?|x?or|not"
    "|bextr|bls(i|msk|r)|bswap|bt[crs]?|bzhi|(lz|tz|pop)cnt"
    "|ro[lr]|rorx|sarx?|sh[lr][dx]?|mov(abs|sxd?|zx)?"
    "|(cmov|set)n?([abgl]e?|[eops])"
    /* Moving and rearranging lanes. */
    "|vmov([dq]|dq[au]|[au]p[sd]|s[sd]|(d|sh|sl)dup|(lh|hl)ps|[lh]p[sd])"
    "|vpmovmskb|vmovmskp[sd]|vpmov[sz]x(b[wdq]|w[dq]|dq)"
    "|vpbroadcast[bwdq]|vbroadcast(s[sd]|[if]128)"
    "|vp(ins|ext)r[bwdq]|v(insert|extract)(ps|[if]128)"
    "|vpblend(vb|w|d)|vblendv?p[sd]|vpalignr|vpshuf([bd]|[lh]w)|vshufp[sd]"
    "|vperm([dq]|(il)?p[sd]|2[if]128)|vpack[su]s(wb|dw)"
    "|vpunpck[lh](bw|wd|dq|qdq)|vunpck[lh]p[sd]"
    /* Integer lanes. */
    "|vp(andn?|x?or)|vp(add|sub)([bwdq]|u?s[bw])|vph(add|sub)([wd]|sw)"
    "|vp(abs|sign|min[su]|max[su])[bwd]|vpavg[bw]|vpcmp(eq|gt)[bwdq]"
    "|vps[lr]l([wdq]|dq|v[dq])|vpsra([wd]|vd)"
    "|vpmul(l[wd]|h(u|rs)?w|u?dq)|vpmadd(wd|ubsw)|vm?psadbw|vphminposuw"
    "|vpclmulqdq|vaes((enc|dec)(last)?|imc)"
    /* Floating point, for which the flags include those of MXCSR. */
    "|v(add|sub|mul|div|min|max|sqrt|round)[ps][sd]|v(rcp|rsqrt)[ps]s"
    "|v(andn?|x?or|addsub|hadd|hsub)p[sd]"
    "|vf(n?m(add|sub)|maddsub|msubadd)(132|213|231)[ps][sd]"
    "|vcmp(n?(eq|[lg][te])|(un)?ord|true|false)(_[ou]?[qs])?[ps][sd]"
    "|vcvtt?(p[sd]2dq|s[sd]2si)|vcvt(dq2p[sd]|si2s[sd])"
    "|vcvt(ps2p[dh]|p[dh]2ps|ss2sd|sd2ss))$";

static bool is_allowed(const char *mnemonic, unsigned operands)
{
    static GRegex *pattern;

    if (g_once_init_enter(&pattern)) {
        g_once_init_leave(&pattern,
                          g_regex_new(write_first_operand, 0, 0, NULL));
    }
    /* With one operand, imul writes rax and rdx. */
    return g_strv_contains(write_only_flags, mnemonic) ||
           (g_regex_match(pattern, mnemonic, 0, NULL) &&
            (operands > 1 || strcmp(mnemonic, "imul") != 0));
}

/* The register that an operand names, or none. */
static RegisterSet register_named(const char *name)
{
    static const char *const spellings[] = {
        " rax eax ax al ah ", " rcx ecx cx cl ch ", " rdx edx dx dl dh ",
        " rbx ebx bx bl bh ", " rsp esp sp spl ",   " rbp ebp bp bpl ",
        " rsi esi si sil ",   " rdi edi di dil ",
    };
    g_autofree char *spaced = g_strconcat(" ", name, " ", NULL);
    guint64 number;

    if ((g_str_has_prefix(name, "xmm") || g_str_has_prefix(name, "ymm")) &&
        g_ascii_string_to_unsigned(name + 3, 10, 0, XMM_COUNT - 1, &number,
                                   NULL)) {
        return 1U << (TINSEL_XMM0 + number);
    }
    if (name[0] == 'r' && g_ascii_isdigit(name[1])) {
        number = g_ascii_strtoull(name + 1, NULL, 10);
        return number < TINSEL_XMM0 ? 1U << number : 0;
    }
    for (unsigned i = 0; i < G_N_ELEMENTS(spellings); i++) {
        if (strstr(spellings[i], spaced)) {
            return 1U << i;
        }
    }
    return 0;
}

static void check_instruction(Listing *listing, char *line)
{
    g_auto(GStrv) halves = g_strsplit(g_strstrip(line), "\t", 2);
    g_auto(GStrv) operands =
        g_strsplit(halves[0] && halves[1] ? halves[1] : "", ", ", -1);
    const RegisterSet first = operands[0] ? register_named(operands[0]) : 0;
    const char *memory = strchr(line, '[');

    listing->can_inline &= first &&
                           is_allowed(halves[0], g_strv_length(operands)) &&
                           (!memory || g_str_has_prefix(memory, "[rip") ||
                            !strcmp(halves[0], "lea"));
    if (first && !g_strv_contains(write_only_flags, halves[0])) {
        listing->clobbers |= first;
        listing->is_256 |= g_str_has_prefix(operands[0], "ymm");
    }
    /* A copy between registers costs nothing. */
    listing->instructions += memory || !g_str_has_prefix(line, "vmovdqa");
}

Listing verify_code(const Host *host, LLVMDisasmContextRef disassembler,
                    uint8_t *code, unsigned bytes, GString *text)
{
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
    listing.can_inline &= !(listing.clobbers & ~host->may_clobber);
    return listing;
}
