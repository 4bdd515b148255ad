/*
 * What a fragment really does to the registers of an x86-64 host, from its
 * disassembly. Code can be copied into a block only if every instruction is
 * known to write no more than its first operand and the flags, and none
 * touches memory other than the fragment's constants or branches, unless to the
 * fragment's exit.
 */
#include "compiler/native/builder.h"

#include <llvm-c/Disassembler.h>
#include <string.h>

#define VEX2 0xc5
#define VEX3 0xc4
#define LONGEST_INSTRUCTION 15
#define XMM_COUNT 16

/* The allowlist: these, and the mnemonics that match the pattern below. */
static const char *const write_only_flags[] = {
    "vptest",   "vtestps", "vtestpd", "vcomiss", "vcomisd", "vucomiss",
    "vucomisd", "cmp",     "test",    "bt",      NULL,
};

static const char write_first_operand[] =
    /* On general registers. */
    "^(ad[cd]|s[bu]b|inc|dec|neg|imul|lea|andn?|x?or|not"
    "|bextr|bls(i|msk|r)|bswap|bt[crs]|bzhi|(lz|tz|pop)cnt"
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

/* An instruction's mnemonic, then its operands. Sets its length. */
static GStrv disassemble(LLVMDisasmContextRef disassembler, uint8_t *code,
                         unsigned available, uint8_t *bytes)
{
    char line[128] = "";

    *bytes = (uint8_t)LLVMDisasmInstruction(disassembler, code, available, 0,
                                            line, sizeof(line));
    g_strdelimit(g_strstrip(line), "\t", ',');

    GStrv words = g_strsplit(*line ? line : "?", ",", -1);
    for (GStrv word = words; *word; word++) {
        g_strstrip(*word);
    }
    return words;
}

static bool is_vector(const char *operand)
{
    return register_named(operand) >> TINSEL_XMM0;
}

/* Whether flipping these bits changes a vector register, and nothing else. */
static bool names_vector(LLVMDisasmContextRef disassembler, const uint8_t *code,
                         uint8_t bytes, GStrv words, unsigned at, uint8_t bits)
{
    uint8_t changed[LONGEST_INSTRUCTION];
    unsigned vectors = 0;
    unsigned others = 0;

    memcpy(changed, code, bytes);
    changed[at] ^= bits;

    g_auto(GStrv) after = disassemble(disassembler, changed, bytes, &bytes);
    for (unsigned i = 0; words[i] && after[i]; i++) {
        if (!g_str_equal(words[i], after[i])) {
            *(is_vector(words[i]) ? &vectors : &others) += 1;
        }
    }
    return vectors == 1 && !others;
}

/* Asks the disassembler which fields these are. False unless all are found. */
static bool find_fields(LLVMDisasmContextRef disassembler, const uint8_t *code,
                        GStrv words, TinselShape *shape)
{
    const unsigned modrm = code[0] == VEX2 ? 3 : 4;
    const struct {
        TinselField field;
        unsigned at;
        uint8_t lowest_bit;
    } candidates[] = {
        { TINSEL_FIELD_REG, modrm, 8 },
        { TINSEL_FIELD_RM, modrm, 1 },
        { TINSEL_FIELD_VVVV, modrm - 2, 8 },
        { TINSEL_FIELD_LAST, shape->bytes - 1U, 16 },
    };
    unsigned missing = 0;

    for (GStrv word = words; *word; word++) {
        missing += is_vector(*word);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(candidates) && missing &&
                       (code[0] == VEX2 || code[0] == VEX3);
         i++) {
        if (names_vector(disassembler, code, shape->bytes, words,
                         candidates[i].at, candidates[i].lowest_bit)) {
            shape->fields |= candidates[i].field;
            missing--;
        }
    }
    return !missing;
}

/* False for an access to anything but a constant. */
static bool find_constant(const uint8_t *code, const char *operand,
                          TinselShape *shape)
{
    const char *const before = "ptr [rip + ";
    const char *distance = strstr(operand, before);

    if (!distance) {
        return false;
    }
    const int32_t wanted =
        (int32_t)g_ascii_strtoll(distance + strlen(before), NULL, 10);
    const uint8_t *field = code + shape->bytes - sizeof(wanted);

    /* The smallest constant that TCG pools is 8 bytes. */
    shape->constant_bytes = g_str_has_prefix(operand, "ymmword")   ? 32
                            : g_str_has_prefix(operand, "xmmword") ? 16
                                                                   : 8;
    shape->bytes_after = memcmp(field, &wanted, sizeof(wanted)) != 0;
    return !memcmp(field - shape->bytes_after, &wanted, sizeof(wanted));
}

static void check_instruction(Listing *listing, const uint8_t *code,
                              GStrv words, TinselShape *shape)
{
    const RegisterSet first = words[1] ? register_named(words[1]) : 0;
    const bool only_tests = g_strv_contains(write_only_flags, words[0]);

    listing->can_inline &=
        first && is_allowed(words[0], g_strv_length(words + 1));
    for (GStrv word = words + 1; *word; word++) {
        if (strchr(*word, '[')) {
            listing->can_inline &= g_str_equal(words[0], "lea")
                                       ? !strstr(*word, "rip")
                                       : find_constant(code, *word, shape);
        }
    }
    if (first && !only_tests) {
        listing->clobbers |= first;
        listing->is_256 |= g_str_has_prefix(words[1], "ymm");
    }
    /* A copy between registers costs nothing. */
    listing->instructions +=
        !g_str_equal(words[0], "vmovdqa") || !first || !is_vector(words[2]);
}

/*
 * Inline code ends with its only `ret`. Its exit, if it has one, is a single
 * jump through a register, straight after that.
 */
Listing verify_code(const Host *host, LLVMDisasmContextRef disassembler,
                    uint8_t *code, unsigned bytes, GString *text)
{
    Listing listing = { .can_inline = bytes <= INLINE_BYTES };
    unsigned exit_at = 0;
    unsigned end = 0;

    for (unsigned at = 0; at < bytes;) {
        uint8_t length;
        g_auto(GStrv) words =
            disassemble(disassembler, code + at, bytes - at, &length);
        TinselShape shape = { .bytes = length };
        const bool is_jump = g_str_equal(words[0], "jmp");
        const unsigned next = at + shape.bytes;

        g_assert(shape.bytes);
        if (text && words[1]) {
            g_autofree char *operands = g_strjoinv(", ", words + 1);

            g_string_append_printf(text, "\t%s\t%s\n", words[0], operands);
        }
        if (end) {
            listing.can_inline &=
                is_jump && register_named(words[1]) && next == bytes;
        } else if (g_str_equal(words[0], "ret")) {
            end = next;
        } else if (words[0][0] == 'j' && !is_jump && !strstr(words[0], "cxz")) {
            const unsigned to =
                next + (unsigned)g_ascii_strtoll(words[1], NULL, 10);

            listing.can_inline &=
                at < to && to < bytes && (!exit_at || to == exit_at);
            shape.is_exit = true;
            exit_at = to;
        } else {
            check_instruction(&listing, code + at, words, &shape);
            listing.can_inline =
                listing.can_inline &&
                find_fields(disassembler, code + at, words, &shape);
        }
        if (listing.can_inline && !end) {
            listing.shapes[listing.shape_count++] = shape;
        }
        at = next;
    }
    listing.can_inline &= end && (!exit_at || exit_at == end) &&
                          !(listing.clobbers & ~host->may_clobber);
    return listing;
}
