/* Reading instructions, and printing them for `-d in_asm` and the monitor. */
#include "qemu/osdep.h"
#include "disas/dis-asm.h"
#include "cpu.h"
#include "tinsel/tinsel.h"

/* Shorter lengths come first, so that nothing is fetched needlessly. */
unsigned decode_next(TinselInsn *insn, uint64_t *word,
                     uint8_t (*fetch)(void *context, unsigned at),
                     void *context)
{
    const TinselIsa *isa = description.isa;

    *word = 0;
    for (unsigned bytes = 1; description.lengths >> bytes; bytes++) {
        uint64_t byte = fetch(context, bytes - 1);

        *word = TARGET_BIG_ENDIAN ? *word << 8 | byte
                                  : *word | byte << 8 * (bytes - 1);
        if (description.lengths >> bytes & 1 && isa->decode(insn, *word) &&
            description.forms[insn->form - isa->forms].bytes == bytes) {
            return bytes;
        }
    }
    return 0;
}

typedef struct Source {
    bfd_vma address;
    disassemble_info *info;
    bool has_failed;
} Source;

static uint8_t fetch_byte(void *context, unsigned at)
{
    Source *source = context;
    uint8_t byte = 0;

    source->has_failed |=
        source->info->read_memory_func(source->address + at, &byte, 1,
                                       source->info) != 0;
    return byte;
}

static int print_insn(bfd_vma address, disassemble_info *info)
{
    Source source = { address, info };
    g_autoptr(GString) text = g_string_new(NULL);
    TinselInsn insn;
    uint64_t word;
    unsigned bytes = decode_next(&insn, &word, fetch_byte, &source);

    if (!bytes || source.has_failed) {
        info->fprintf_func(info->stream, "(no instruction)");
        return ctz32(description.lengths);
    }
    description.forms[insn.form - description.isa->forms].print(
        text, insn.field, address);
    info->fprintf_func(info->stream, "%0*" PRIx64 "%*s  %s", 2 * bytes, word,
                       2 * (31 - clz32(description.lengths) - bytes), "",
                       text->str);
    return bytes;
}

void set_disassembler(const CPUState *cs, disassemble_info *info)
{
    info->endian = TARGET_BIG_ENDIAN ? BFD_ENDIAN_BIG : BFD_ENDIAN_LITTLE;
    info->print_insn = print_insn;
}
