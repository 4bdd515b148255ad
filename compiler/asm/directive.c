/* Reads and runs directives such as `.word`, `.align` and `.equ`. */
#include "compiler/asm/assembly.h"

#include "compiler/asm/modes.h"

#include <string.h>

enum {
    MAX_OUTPUT_MIB = 64,
    MAX_EXPONENT = 63,
};

/* A value that is not known yet is given as 0. */
static const char *expect_value(Assembly *a, const char *at, Quantity *value)
{
    a->scope.undefined = NULL;

    const char *end = read_expression(&a->scope, at, value);

    if (!end || !value->is_known) {
        value->number = 0;
    }
    if (a->scope.undefined) {
        assembly_complain_of_symbol(a);
    } else if (!end) {
        assembly_complain(a, at, "expected an expression");
    } else if (value->problem) {
        assembly_complain(a, at, "%s", value->problem);
    }
    return end;
}

static const char *expect_item(Assembly *a, const char *at, unsigned size,
                               uint64_t *item)
{
    Quantity value;
    const char *end = expect_value(a, at, &value);
    const int64_t top = (int64_t)value.number >> (8 * size - 1);

    if (top < -1 || top > 1) {
        assembly_complain(a, at, "this does not fit in %u bits", 8 * size);
    }
    *item = value.number;
    return end;
}

/* What follows a comma at `at`, or NULL. */
static const char *after_comma(const char *at)
{
    return at && *skip_spaces(at) == ',' ? skip_spaces(at) + 1 : NULL;
}

static const char *read_data(Assembly *a, const char *at, unsigned size)
{
    for (;; at = after_comma(at)) {
        uint64_t item = 0;

        at = expect_item(a, at, size, &item);
        assembly_put(a, item, size, 1);
        if (!after_comma(at)) {
            return at;
        }
        a->scope.pc.problem = "GNU as reads '.' as the address of this item, "
                              "not of the line; give it a line of its own";
    }
}

static const char *read_string(Assembly *a, const char *at, unsigned size)
{
    const char *next = *at == '"' ? at + 1 : NULL;

    while (next && *next && *next != '"') {
        const char *start = next;
        const char *problem = NULL;
        uint8_t byte = 0;

        next = read_string_byte(start, &byte, &problem);
        if (!next || problem) {
            return assembly_complain(
                a, start, "%s", next ? problem : "there is no such escape");
        }
        assembly_put(a, byte, size, 1);
    }
    return next && *next
               ? next + 1
               : assembly_complain(a, at, "expected a string in quotes");
}

/* Pads with the longest words last. Bytes too few for any word are zeros. */
static void put_words(Assembly *a, WordPatterns words, uint64_t count)
{
    if (words.count == 0) {
        assembly_put(a, 0, 1, count);
        return;
    }
    const WordPattern *longest = &words.items[--words.count];

    put_words(a, words, count % longest->bytes);
    assembly_put(a, longest->match, longest->bytes, count / longest->bytes);
}

/*
 * Adds `count` bytes of padding: `words`, or the byte after a comma at `end`.
 * `at` is where the arguments start, for errors.
 */
static const char *pad(Assembly *a, const char *at, const char *end,
                       uint64_t count, WordPatterns words)
{
    const uint64_t limit = (uint64_t)MAX_OUTPUT_MIB << 20;
    WordPattern fill = { .bytes = 1 };

    if (after_comma(end)) {
        end = expect_item(a, after_comma(end), 1, &fill.match);
        words = (WordPatterns){ &fill, 1 };
    }
    if (count > limit || a->section->size + count > limit) {
        return assembly_complain(a, at, "the output would pass %d MiB",
                                 MAX_OUTPUT_MIB);
    }
    put_words(a, words, end ? count : 0);
    return end;
}

static const char *read_space(Assembly *a, const char *at,
                              unsigned size G_GNUC_UNUSED)
{
    Quantity count;
    const char *end = expect_value(a, at, &count);

    return pad(a, at, end, count.number, (WordPatterns){ 0 });
}

static const char *align(Assembly *a, const char *at, const char *end,
                         uint64_t unit, WordPatterns words)
{
    if (unit & (unit - 1)) {
        return assembly_complain(a, at,
                                 "an alignment is a power of two, in bytes; "
                                 ".p2align takes an exponent");
    }
    const uint64_t here = a->section->address + a->section->size;

    return pad(a, at, end, unit ? -here & (unit - 1) : 0,
               a->section->memory ? (WordPatterns){ 0 } : words);
}

static const char *read_balign(Assembly *a, const char *at,
                               unsigned size G_GNUC_UNUSED)
{
    Quantity unit;
    const char *end = expect_value(a, at, &unit);

    return align(a, at, end, unit.number, assembly_padding(a));
}

static const char *read_p2align(Assembly *a, const char *at,
                                unsigned size G_GNUC_UNUSED)
{
    Quantity exponent;
    const char *end = expect_value(a, at, &exponent);

    if (exponent.number > MAX_EXPONENT ||
        UINT64_C(1) << exponent.number > (uint64_t)MAX_OUTPUT_MIB << 20) {
        return assembly_complain(a, at,
                                 "this is an exponent, and 2 to that power "
                                 "passes %d MiB; .balign takes bytes",
                                 MAX_OUTPUT_MIB);
    }
    return align(a, at, end, UINT64_C(1) << exponent.number,
                 assembly_padding(a));
}

static const char *read_align(Assembly *a, const char *at, unsigned size)
{
    Quantity unit;

    if (!a->isa->toolchain->align_by_exponent) {
        return read_balign(a, at, size);
    }
    const char *end = read_expression(&a->scope, at, &unit);

    /* A number too large to be an exponent can only be meant as bytes. */
    return end && unit.is_known && !unit.problem && unit.number > MAX_EXPONENT
               ? align(a, at, end, unit.number, (WordPatterns){ 0 })
               : read_p2align(a, at, size);
}

static const char *read_equate(Assembly *a, const char *at,
                               unsigned size G_GNUC_UNUSED)
{
    const char *end = after_comma(read_name(at));
    Quantity value;

    if (!end) {
        return assembly_complain(a, at, "expected a name and a comma");
    }
    end = expect_value(a, end, &value);
    if (end) {
        assembly_define(a, g_hash_table_lookup(a->scope.symbols, at), at,
                        value);
    }
    return end;
}

/* Modes are settled before any symbol is, so the value can use none. */
static const char *read_mode(Assembly *a, const char *at,
                             unsigned size G_GNUC_UNUSED)
{
    const char *name_end = read_name(at);
    const char *start = after_comma(name_end);
    g_autoptr(GHashTable) no_symbols = symbol_table_new();
    Scope scope = { .symbols = no_symbols };
    Quantity value;
    const char *end = start ? read_expression(&scope, start, &value) : NULL;

    if (!end || !value.is_known || value.problem) {
        return assembly_complain(
            a, at, "expected a mode, a comma and a number without symbols");
    }
    int64_t *modes = modes_copy(a->arena, a->isa, a->modes);
    const char *problem =
        modes_set(a->arena, a->isa, modes,
                  arena_strndup(a->arena, at, (size_t)(name_end - at)),
                  (int64_t)value.number, NULL);

    a->modes = modes;
    return problem ? assembly_complain(a, at, "%s", problem) : end;
}

static const char *read_memory(Assembly *a, const char *at,
                               unsigned size G_GNUC_UNUSED)
{
    const char *end = read_name(at);
    Section *next = &a->sections[1];

    FOR_POINTERS (const Memory, memory, a->isa->memories,
                  a->isa->memory_count) {
        Section *section = memory->start ? next++ : a->sections;

        if (end == at + strlen(memory->name) &&
            g_str_has_prefix(at, memory->name)) {
            section->memory = memory->start ? memory : NULL;
            a->section = section;
            return end;
        }
    }
    return assembly_complain(
        a, at, "expected the name of a memory that %s declares", a->isa->name);
}

static const Directive directives[] = {
    { ".byte", read_data, 1 },       { ".half", read_data, 2 },
    { ".word", read_data, 4 },       { ".quad", read_data, 8 },
    { ".ascii", read_string, 1 },    { ".space", read_space, 0 },
    { ".align", read_align, 0 },     { ".balign", read_balign, 0 },
    { ".p2align", read_p2align, 0 }, { ".equ", read_equate, 0 },
    { ".mode", read_mode, 1 },       { ".memory", read_memory, 0 },
};

const Directive *directive_at(const char *at)
{
    for (size_t i = 0; *at == '.' && i < G_N_ELEMENTS(directives); i++) {
        const size_t length = strlen(directives[i].name);

        if (strncmp(at, directives[i].name, length) == 0 &&
            !is_word_character(at[length]) && at[length] != '.') {
            return &directives[i];
        }
    }
    return NULL;
}

static const char *arguments_of(const Directive *directive, const char *at)
{
    return skip_spaces(at + strlen(directive->name));
}

const char *directive_defined_name(const Directive *directive, const char *at)
{
    at = arguments_of(directive, at);
    return directive->read == read_equate && read_name(at) ? at : NULL;
}

void directive_run(Assembly *a, const Directive *directive, const char *at)
{
    at = directive->read(a, arguments_of(directive, at), directive->size);
    if (at && *skip_spaces(at)) {
        assembly_complain(a, at, "expected the end of the line");
    }
}
