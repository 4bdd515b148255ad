/* Errors, bytes and symbols: what both directives and instructions produce. */
#include "compiler/asm/assembly.h"

#include "compiler/asm/executable.h"
#include "lang/interpret/interpret.h"
#include "lang/syntax/source.h"

#define MAX_ERRORS 20

static Location locate(const Assembly *a, const char *at)
{
    const char *end = a->source->text + (skip_spaces(at) - a->text);
    Location place = { a->source, 1, 1 };

    for (const char *p = a->source->text; p < end; p = g_utf8_next_char(p)) {
        place.line += *p == '\n';
        place.column = *p == '\n' ? 1 : place.column + 1;
    }
    return place;
}

const char *assembly_complain(Assembly *a, const char *at, const char *format,
                              ...)
{
    if (a->is_last_pass && a->errors++ < MAX_ERRORS) {
        va_list arguments;

        va_start(arguments, format);
        g_autofree char *message = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        report_error(locate(a, at), "%s", message);
    }
    return NULL;
}

static void complain_of_name(Assembly *a, const char *before, const char *name,
                             const char *after)
{
    assembly_complain(a, name, "%s'%.*s' %s", before,
                      (int)(read_name(name) - name), name, after);
}

const char *assembly_complain_of_symbol(Assembly *a)
{
    const char *name = a->scope.undefined;

    complain_of_name(a, "", name,
                     g_hash_table_contains(a->scope.symbols, name)
                         ? "has no value: it depends on itself, on an error, "
                           "or on too long a chain of later definitions"
                         : "is not defined");
    return NULL;
}

void assembly_put(Assembly *a, Word word, unsigned size, uint64_t count)
{
    a->section->size += size * count;
    if (a->is_last_pass && size * count > 0) {
        const unsigned start = a->section->bytes->len;

        g_byte_array_set_size(a->section->bytes, (unsigned)a->section->size);
        for (uint64_t i = 0; i < count; i++) {
            word_set(a->section->bytes->data + start + i * size, size,
                     is_big_endian(a->isa), word);
        }
    }
}

WordPatterns assembly_padding(Assembly *a)
{
    const Toolchain *toolchain = a->isa->toolchain;
    const WordPatterns all = toolchain->padding;

    if (a->padding_modes == a->modes || all.count == 0) {
        return a->padding;
    }
    const Instruction nothing = { .modes = a->modes };
    const unsigned unit_bits = toolchain->unit_bytes
                                   ? 8 * (unsigned)instruction_evaluate(
                                             &nothing, toolchain->unit_bytes)
                                   : 0;
    WordPattern *words = ARENA_NEW(a->arena, WordPattern, all.count);

    a->padding_modes = a->modes;
    a->padding = (WordPatterns){ words, 0 };
    FOR_EACH (const WordPattern, word, all.items, all.count) {
        const unsigned bits = 8 * word->bytes;

        if ((!unit_bits || bits % unit_bits == 0) &&
            (!a->isa->decoding_modes.count ||
             form_of_written(a->isa, a->modes, word->match, bits))) {
            words[a->padding.count++] =
                (WordPattern){ word->bytes, .match = (uint64_t)word_reverse(
                                                word->match, bits, unit_bits) };
        }
    }
    return a->padding;
}

void assembly_define(Assembly *a, Definition *symbol, const char *name,
                     Quantity value)
{
    const Quantity old = symbol->value;

    if (symbol->name != name) {
        complain_of_name(a, "", name, "is defined twice");
    } else if (value.is_known) {
        symbol->value = value;
        symbol->value.problem = NULL;
        if (!old.is_known || old.number != value.number) {
            a->has_moved = true;
            complain_of_name(a, "the value of ", name, "does not settle");
        }
    }
}
