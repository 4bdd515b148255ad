/* Reading instructions, and printing them for `-d in_asm` and the monitor. */
#include "qemu/osdep.h"
#include "disas/dis-asm.h"
#include "cpu.h"
#include "tinsel/tinsel.h"

unsigned decode_bytes(TinselInsn *insn,
                      const uint8_t bytes[MAX_INSTRUCTION_BYTES],
                      unsigned count)
{
    const TinselIsa *isa = description.isa;
    const uint64_t window =
        TARGET_BIG_ENDIAN ? ldq_be_p(bytes) >> (64 - 8 * longest_instruction())
                          : ldq_le_p(bytes);
    const unsigned length =
        isa->decode(insn, window)
            ? description.forms[insn->form - isa->forms].bytes
            : 0;

    return length <= count ? length : 0;
}

/* The bits that every form fixes, which tell the kinds of forms apart. */
static uint64_t common_mask(void)
{
    uint64_t mask = UINT64_MAX;

    for (unsigned i = 0; i < description.form_count; i++) {
        mask &= description.forms[i].mask;
    }
    return mask;
}

/*
 * Fetching too much could fault on the next page. A word that has no form is
 * taken to be as long as the shortest of the forms that are most like it.
 */
bool needs_next_byte(const uint8_t bytes[MAX_INSTRUCTION_BYTES], unsigned count)
{
    const uint64_t fetched = count ? MAKE_64BIT_MASK(0, 8 * count) : 0;
    const uint64_t common = common_mask();
    unsigned length = longest_instruction();
    int best = -1;

    for (unsigned i = 0; i < description.form_count; i++) {
        const TargetForm *form = &description.forms[i];
        const uint64_t wrong =
            (ldq_le_p(bytes) ^ form->match) & form->mask & fetched;
        const int likeness = !(wrong & common);

        if (!wrong && form->bytes > count) {
            return true;
        }
        if (likeness > best || (likeness == best && form->bytes < length)) {
            best = likeness;
            length = form->bytes;
        }
    }
    return count < length;
}

static int print_insn(bfd_vma address, disassemble_info *info)
{
    g_autoptr(GString) text = g_string_new(NULL);
    uint8_t bytes[MAX_INSTRUCTION_BYTES] = { 0 };
    unsigned count = 0, length = 0;
    TinselInsn insn;

    while (!length && needs_next_byte(bytes, count) &&
           info->read_memory_func(address + count, &bytes[count], 1, info) ==
               0) {
        length = decode_bytes(&insn, bytes, ++count);
    }
    if (!length) {
        info->fprintf_func(info->stream, "(no instruction)");
        return (int)MAX(count, 1);
    }
    description.forms[insn.form - description.isa->forms].print(
        text, insn.field, address);
    for (unsigned i = 0; i < length; i++) {
        info->fprintf_func(info->stream, "%02x",
                           bytes[TARGET_BIG_ENDIAN ? i : length - 1 - i]);
    }
    info->fprintf_func(info->stream, "%*s  %s",
                       2 * (int)(longest_instruction() - length), "",
                       text->str);
    return (int)length;
}

void set_disassembler(const CPUState *cs G_GNUC_UNUSED, disassemble_info *info)
{
    info->endian = TARGET_BIG_ENDIAN ? BFD_ENDIAN_BIG : BFD_ENDIAN_LITTLE;
    info->print_insn = print_insn;
}
