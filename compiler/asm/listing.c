/* Decodes and prints regions, finding its way past words of no form. */
#include "compiler/asm/listing.h"

#include "compiler/asm/modes.h"
#include "lang/model/cpu.h"
#include "lang/model/decision.h"

#include <inttypes.h>

typedef struct Listing {
    FILE *out;
    Arena *arena;
    const Isa *isa;
    size_t shortest; /* of the forms, in bytes */
    GString *text;

    int64_t *modes;
    bool follows_modes;
    GPtrArray *open_modes; /* those that may be changed to fit a word */
    uint64_t fixed_modes;  /* the bits of a mode_key() that any form fixes */
    GHashTable *rules;     /* from those bits to a LengthRule */
} Listing;

/* The first bytes as one word, with zeros for those past the end. */
static Word first_word(const Isa *isa, Extent rest, size_t size)
{
    uint8_t bytes[MAX_WORD_BYTES] = { 0 };

    memcpy(bytes, rest.bytes, MIN(rest.size, size));
    return word_get(bytes, size, is_big_endian(isa));
}

/* The first bytes as the decoder takes them: see Encoding.window_bit. */
static Word first_window(const Isa *isa, Extent rest)
{
    const Encoding *any = isa->form_count ? &isa->forms[0]->encoding : NULL;

    return first_word(isa, rest,
                      any && is_big_endian(isa)
                          ? (any->bits + any->window_bit) / 8
                          : MAX_WORD_BYTES);
}

/* Gives the length of the first instruction, or 0 if there is none. */
static size_t decode(const Isa *isa, Extent rest, Instruction *instruction)
{
    return instruction_decode(instruction, isa, first_window(isa, rest)) &&
                   instruction->form->encoding.bits / 8 <= rest.size
               ? instruction->form->encoding.bits / 8
               : 0;
}

static Lengths inferred_lengths(const Listing *l, Word window)
{
    const uint64_t key = mode_key(l->isa, l->modes) & l->fixed_modes;
    const LengthRule *rule = g_hash_table_lookup(l->rules, &key);

    if (!rule) {
        rule = length_rule_new(l->arena, l->isa, key);
        g_hash_table_insert(l->rules, arena_copy(l->arena, &key, sizeof(key)),
                            (void *)rule);
    }
    const Lengths lengths = length_rule_apply(rule, window);

    return lengths ? lengths : UINT64_C(1) << l->shortest;
}

static Lengths possible_lengths(const Listing *l, Extent rest)
{
    const WordPatterns others = l->isa->toolchain->other_lengths;
    const Word window = first_window(l->isa, rest);
    const unsigned stated = stated_length(l->isa, l->modes, window);
    Instruction instruction = { .modes = l->modes };

    if (instruction_decode(&instruction, l->isa, window)) {
        return UINT64_C(1) << instruction.form->encoding.bits / 8;
    }
    for (unsigned i = 0; i < others.count; i++) {
        if ((first_word(l->isa, rest, l->shortest) & others.items[i].mask) ==
            others.items[i].match) {
            return UINT64_C(1) << others.items[i].bytes;
        }
    }
    return stated ? UINT64_C(1) << stated : inferred_lengths(l, window);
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
static void print_line(const Listing *l, Extent *rest, size_t length,
                       unsigned unit_bits)
{
    const unsigned bits = 8 * (unsigned)length;
    const WordText word = word_text(
        word_reverse(first_word(l->isa, *rest, length), bits, unit_bits), bits);

    fprintf(l->out, "%8" PRIx64 ":\t%-8s\t%s\n",
            rest->address & last_address(l->isa), length ? word.digits : "",
            l->text->str);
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
        print_line(l, &rest, length, 0);
    }
}

/* Says so in a line that `asm` reads, since it could not know. */
static void change_mode(const Listing *l, Extent rest, const Symbol *mode,
                        int64_t value)
{
    if (l->modes[mode->index] != value) {
        l->modes[mode->index] = value;
        g_string_printf(l->text, ".mode %s, %" PRId64, mode->name,
                        mode_as_written(mode, value));
        print_line(l, &rest, 0, 0);
    }
}

/* Looks for values of the open modes in which the word is an instruction. */
static void guess_modes(const Listing *l, Extent rest)
{
    const Word window = first_window(l->isa, rest);
    int64_t modes[MAX_MODES];
    Instruction trial = { .modes = modes };

    FOR_FORMS (form, l->isa) {
        const Encoding *encoding = &form->encoding;

        if (!encoding->some_modes ||
            (window & window_mask(encoding)) != window_match(encoding)) {
            continue;
        }
        memcpy(modes, l->modes, l->isa->modes.count * sizeof(*modes));
        FOR_LIST (const Symbol, mode, l->open_modes) {
            if (expr_reads_mode(encoding->constraint, mode)) {
                modes[mode->index] = encoding->some_modes[mode->index];
            }
        }
        if (decode(l->isa, rest, &trial)) {
            FOR_LIST (const Symbol, mode, l->open_modes) {
                change_mode(l, rest, mode, modes[mode->index]);
            }
            return;
        }
    }
}

/* With no form it is a word that `asm` will take as data, and not follow. */
static void follow_modes(const Listing *l, const Instruction *instruction,
                         Extent rest)
{
    int64_t next[MAX_MODES];

    modes_follow(l->isa, instruction, next);
    FOR_POINTERS (const Symbol, mode, l->isa->modes.items,
                  l->isa->modes.count) {
        if (!instruction->form) {
            change_mode(l, rest, mode, next[mode->index]);
        }
        l->modes[mode->index] = next[mode->index];
    }
}

static void print_code(const Listing *l, Extent rest)
{
    Instruction instruction = { .modes = l->modes };

    while (rest.size) {
        size_t length = decode(l->isa, rest, &instruction);

        if (!length && l->open_modes->len) {
            guess_modes(l, rest);
            length = decode(l->isa, rest, &instruction);
        }
        if (length) {
            instruction_print_at(&instruction, rest.address,
                                 last_address(l->isa), l->text);
            print_line(l, &rest, length, instruction.form->encoding.unit_bits);
        } else {
            const bool is_sure =
                __builtin_popcountll(possible_lengths(l, rest)) == 1;

            length = next_sure_start(l, rest);
            print_data(l, (Extent){ rest.address, rest.bytes, length },
                       is_sure ? sizeof(uint64_t) : l->shortest,
                       is_sure ? "" : " // of unknown length");
            rest = extent_after(rest, length);
            instruction.form = NULL;
        }
        if (l->follows_modes) {
            follow_modes(l, &instruction, rest);
        }
    }
}

void listing_print(FILE *out, const Isa *isa, const FirstModes *first,
                   const Region *regions, size_t count)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) rules = g_hash_table_new(g_int64_hash, g_int64_equal);
    const Lengths lengths = isa->form_count
                                ? lengths_of(isa->forms, isa->form_count)
                                : UINT64_C(1) << sizeof(uint64_t);
    Listing l = { out,
                  arena,
                  isa,
                  (size_t)__builtin_ctzll(lengths),
                  text,
                  .modes = modes_copy(arena, isa, first->values),
                  .follows_modes = modes_matter(isa),
                  .open_modes = arena_list(arena),
                  .rules = rules };

    FOR_FORMS (form, isa) {
        l.fixed_modes |= form->encoding.mode_mask;
    }
    FOR_POINTERS (const Symbol, mode, isa->decoding_modes.items,
                  isa->decoding_modes.count) {
        if (!first->is_given[mode->index] && !mode_is_everywhere(isa, mode)) {
            g_ptr_array_add(l.open_modes, (void *)mode);
        }
    }
    FOR_EACH (const Region, region, regions, count) {
        if (region->set) {
            change_mode(&l, region->extent, region->set->mode,
                        region->set->value);
        }
        if (region->content == CONTENT_CODE) {
            print_code(&l, region->extent);
        } else {
            print_data(&l, region->extent, l.shortest,
                       region->content == CONTENT_FOREIGN
                           ? " // another instruction set"
                           : "");
        }
    }
}

bool listing_is_all_code(const Isa *isa, Extent extent)
{
    Instruction instruction = { .modes = NULL };

    for (size_t length = 1; extent.size && length;) {
        length = decode(isa, extent, &instruction);
        extent = extent_after(extent, length);
    }
    return extent.size == 0;
}
