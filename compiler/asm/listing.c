/* Decodes and prints regions, finding its way past words of no form. */
#include "compiler/asm/listing.h"

#include "lang/interpret/interpret.h"
#include "lang/model/toolchain.h"

#include <inttypes.h>

typedef struct Listing {
    FILE *out;
    const Isa *isa;
    const LengthRule *rule;
    size_t shortest; /* of the forms, in bytes */
    GString *text;
} Listing;

/* The first bytes as one word, with zeros for those past the end. */
static uint64_t first_word(const Isa *isa, Extent rest, size_t size)
{
    uint8_t bytes[sizeof(uint64_t)] = { 0 };

    memcpy(bytes, rest.bytes, MIN(rest.size, size));
    return word_get(bytes, size, is_big_endian(isa));
}

/* The first bytes as the decoder takes them: see Encoding.window_bit. */
static uint64_t first_window(const Isa *isa, Extent rest)
{
    const Encoding *any = isa->form_count ? &isa->forms[0]->encoding : NULL;

    return first_word(isa, rest,
                      any && is_big_endian(isa)
                          ? (any->bits + any->window_bit) / 8
                          : sizeof(uint64_t));
}

/* Gives the length of the first instruction, or 0 if there is none. */
static size_t decode(const Isa *isa, Extent rest, Instruction *instruction)
{
    return instruction_decode(instruction, isa, first_window(isa, rest)) &&
                   instruction->form->encoding.bits / 8 <= rest.size
               ? instruction->form->encoding.bits / 8
               : 0;
}

static Lengths possible_lengths(const Listing *l, Extent rest)
{
    const WordPatterns others = l->isa->toolchain->other_lengths;
    const uint64_t window = first_window(l->isa, rest);
    Instruction instruction;

    if (instruction_decode(&instruction, l->isa, window)) {
        return UINT64_C(1) << instruction.form->encoding.bits / 8;
    }
    for (unsigned i = 0; i < others.count; i++) {
        if ((first_word(l->isa, rest, l->shortest) & others.items[i].mask) ==
            others.items[i].match) {
            return UINT64_C(1) << others.items[i].bytes;
        }
    }
    return l->isa->form_count ? length_rule_apply(l->rule, window)
                              : UINT64_C(1) << l->shortest;
}

/*
 * The distance to where an instruction must start. This follows each length
 * that the words on the way may have, until all the paths meet.
 */
static size_t next_sure_start(const Listing *l, Extent rest)
{
    Lengths starts = possible_lengths(l, rest);

    for (size_t offset = 0;;) {
        const unsigned step = (unsigned)__builtin_ctzll(starts);

        offset += step;
        starts = starts >> step & ~UINT64_C(1);
        if (!starts || offset >= rest.size) {
            return MIN(offset, rest.size);
        }
        starts |= possible_lengths(l, extent_after(rest, offset));
    }
}

/* Prints the first `length` bytes beside the text, and moves `rest` on. */
static void print_line(const Listing *l, Extent *rest, size_t length)
{
    fprintf(l->out, "%8" PRIx64 ":\t%0*" PRIx64 "%*s\t%s\n",
            rest->address & last_address(l->isa), 2 * (int)length,
            first_word(l->isa, *rest, length),
            length < 4 ? (int)(8 - 2 * length) : 0, "", l->text->str);
    g_string_truncate(l->text, 0);
    *rest = extent_after(*rest, length);
}

static void print_data(const Listing *l, Extent rest, size_t per_line,
                       const char *remark)
{
    for (; rest.size; remark = "") {
        const size_t length = MIN(rest.size, per_line);

        for (size_t i = 0; i < length; i++) {
            g_string_append_printf(l->text, "%s0x%02x", i ? ", " : ".byte ",
                                   rest.bytes[i]);
        }
        g_string_append(l->text, remark);
        print_line(l, &rest, length);
    }
}

static void print_code(const Listing *l, Extent rest)
{
    while (rest.size) {
        Instruction instruction;
        size_t length = decode(l->isa, rest, &instruction);

        if (length) {
            instruction_print_at(&instruction, rest.address,
                                 last_address(l->isa), l->text);
            print_line(l, &rest, length);
            continue;
        }
        const bool is_sure =
            __builtin_popcountll(possible_lengths(l, rest)) == 1;

        length = next_sure_start(l, rest);
        print_data(l, (Extent){ rest.address, rest.bytes, length },
                   is_sure ? sizeof(uint64_t) : l->shortest,
                   is_sure ? "" : " // of unknown length");
        rest = extent_after(rest, length);
    }
}

void listing_print(FILE *out, const Isa *isa, const Region *regions,
                   size_t count)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) text = g_string_new(NULL);
    const Lengths lengths = lengths_of(isa->forms, isa->form_count) |
                            UINT64_C(1) << sizeof(uint64_t);
    const Listing l = { out, isa, length_rule_new(arena, isa),
                        (size_t)__builtin_ctzll(lengths), text };

    for (size_t i = 0; i < count; i++) {
        if (regions[i].content == CONTENT_CODE) {
            print_code(&l, regions[i].extent);
        } else {
            print_data(&l, regions[i].extent, l.shortest,
                       regions[i].content == CONTENT_FOREIGN
                           ? " // another instruction set"
                           : "");
        }
    }
}

bool listing_is_all_code(const Isa *isa, Extent extent)
{
    Instruction instruction;

    for (size_t length = 1; extent.size && length;) {
        length = decode(isa, extent, &instruction);
        extent = extent_after(extent, length);
    }
    return extent.size == 0;
}
