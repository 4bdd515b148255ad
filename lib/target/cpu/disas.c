/* Reading instructions, and printing them for `-d in_asm` and the monitor. */
#include "qemu/osdep.h"
#include "disas/dis-asm.h"
#include "fetch.h"
#include "exec/translator.h"

void fetch_begin(Fetch *fetch, uint64_t flags)
{
    memset(fetch->bytes, 0, sizeof(fetch->bytes));
    for (unsigned i = 0; i < description.isa->mode_count; i++) {
        fetch->modes[i] = mode_in_flags(flags, i);
    }
}

unsigned fetch_decode(const Fetch *fetch, unsigned count, TinselInsn *insn)
{
    return description.isa->decode_bytes(insn, fetch->bytes, fetch->modes) &&
                   insn->form->bytes <= count &&
                   !(insn->form->features & ~cpu_choice.features)
               ? insn->form->bytes
               : 0;
}

static bool is_in_use(const Shape *shape, const Fetch *fetch)
{
    return !shape->allows || shape->allows(fetch->modes);
}

/* The bits that every form fixes, which tell the kinds of forms apart. */
static uint64_t common_mask(const Fetch *fetch)
{
    uint64_t mask = UINT64_MAX;

    for (unsigned i = 0; i < description.lengths.shape_count; i++) {
        const Shape *shape = &description.lengths.shapes[i];

        mask &= is_in_use(shape, fetch) ? shape->mask : UINT64_MAX;
    }
    return mask;
}

/*
 * That of a form which the bytes may yet become, or else that of the shortest
 * of the forms that are most like them.
 */
static unsigned guess_length(const Fetch *fetch, unsigned count)
{
    const uint64_t fetched = count ? MAKE_64BIT_MASK(0, 8 * MIN(count, 8)) : 0;
    const uint64_t common = common_mask(fetch);
    unsigned length = 1;
    int best = -1;

    for (unsigned i = 0; i < description.lengths.shape_count; i++) {
        const Shape *shape = &description.lengths.shapes[i];
        const uint64_t wrong =
            (ldq_le_p(fetch->bytes) ^ shape->match) & shape->mask & fetched;
        const int likeness = !(wrong & common);

        if (!is_in_use(shape, fetch)) {
            continue;
        }
        if (!wrong && shape->bytes > count) {
            return shape->bytes;
        }
        if (likeness > best || (likeness == best && shape->bytes < length)) {
            best = likeness;
            length = shape->bytes;
        }
    }
    return length;
}

/* Fetching too much could fault on the next page. */
bool fetch_needs_byte(const Fetch *fetch, unsigned count)
{
    const Lengths *lengths = &description.lengths;
    unsigned length = 0;

    if (count < lengths->start_bytes) {
        return true;
    }
    if (lengths->rule) {
        const unsigned bits = 8 * lengths->start_bytes;
        const int64_t start =
            (int64_t)(TARGET_BIG_ENDIAN
                          ? ldq_be_p(fetch->bytes) >> (64 - bits)
                          : extract64(ldq_le_p(fetch->bytes), 0, (int)bits));

        length = lengths->rule(&start, fetch->modes);
    }
    return count < lengths->longest &&
           count < (length ? length : guess_length(fetch, count));
}

/* From this address on, a block has these flags. */
typedef struct Stretch {
    vaddr pc;
    uint64_t flags;
} Stretch;

/*
 * QEMU lists a block as soon as it is translated, and gives the disassembler
 * only addresses, though modes change on the way.
 */
static __thread struct {
    Stretch stretches[TCG_MAX_INSNS];
    unsigned count;
    vaddr last_pc;
} latest;

void note_flags_for_listing(const DisasContextBase *block, vaddr pc,
                            uint64_t flags)
{
    if (pc == block->pc_first) {
        latest.count = 0;
    }
    if (!latest.count || latest.stretches[latest.count - 1].flags != flags) {
        latest.stretches[latest.count++] = (Stretch){ pc, flags };
    }
    latest.last_pc = pc;
}

static uint64_t flags_at(vaddr pc, uint64_t otherwise)
{
    for (unsigned i = pc <= latest.last_pc ? latest.count : 0; i-- > 0;) {
        if (latest.stretches[i].pc <= pc) {
            return latest.stretches[i].flags;
        }
    }
    return otherwise;
}

static int print_insn(bfd_vma address, disassemble_info *info)
{
    G_GNUC_UNUSED const TinselCPU *cpu = info->target_info;
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned count = 0, length = 0;
    TinselInsn insn;
    Fetch fetch;

    fetch_begin(&fetch, flags_at(address, TINSEL_BLOCK_FLAGS(cpu->env.state)));
    while (!length && fetch_needs_byte(&fetch, count) &&
           info->read_memory_func(address + count, &fetch.bytes[count], 1,
                                  info) == 0) {
        length = fetch_decode(&fetch, ++count, &insn);
    }
    if (!length) {
        info->fprintf_func(info->stream, "(no instruction)");
        return (int)MAX(count, 1);
    }
    const TargetForm *form = &description.forms[insn.form - insn.isa->forms];
    const unsigned unit = form->unit_bytes;

    form->print(text, insn.field, fetch.modes, address);
    for (unsigned i = 0; i < length; i++) {
        info->fprintf_func(info->stream, "%02x",
                           fetch.bytes[i + unit - 1 - 2 * (i % unit)]);
    }
    info->fprintf_func(info->stream, "%*s  %s",
                       2 * (int)(description.lengths.longest - length), "",
                       text->str);
    return (int)length;
}

void set_disassembler(const CPUState *cs, disassemble_info *info)
{
    info->endian = TARGET_BIG_ENDIAN ? BFD_ENDIAN_BIG : BFD_ENDIAN_LITTLE;
    info->print_insn = print_insn;
    info->target_info = cs;
}
