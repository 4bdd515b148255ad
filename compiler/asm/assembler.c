/*
 * Reads the whole source again and again until no symbol moves, and once more
 * to report errors. Instructions start short and only grow, so that it settles.
 */
#include "compiler/asm/assembler.h"

#include "compiler/asm/match.h"
#include "compiler/asm/order.h"
#include "lang/source.h"

#include <string.h>

enum {
    MAX_PASSES = 64,
    MAX_ERRORS = 20,
    MAX_OUTPUT_MIB = 64,
};

typedef struct Assembler {
    const Isa *isa;
    const Source *source;
    uint64_t address;
    Scope scope;
    GByteArray *bytes;
    GHashTable *defined; /* the names that this pass has met */
    uint8_t *lengths;    /* of each line's instruction in the last pass */
    const char *line;
    unsigned line_number;
    bool has_moved, is_reporting;
    unsigned errors;
} Assembler;

typedef struct Directive Directive;
struct Directive {
    const char *name;
    /* Gives the end of its arguments, or NULL after an error. */
    const char *(*read)(Assembler *a, const char *at, unsigned size);
    unsigned size;
};

G_GNUC_PRINTF(3, 4)
static const char *complain(Assembler *a, const char *at, const char *format,
                            ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (a->is_reporting && a->errors++ < MAX_ERRORS) {
        const unsigned column = (unsigned)(skip_spaces(at) - a->line) + 1;

        report_error((Location){ a->source, a->line_number, column }, "%s",
                     message);
    }
    return NULL;
}

static const char *complain_of_symbol(Assembler *a)
{
    const char *name = a->scope.undefined;

    return complain(a, name, "'%.*s' is not defined",
                    (int)(read_name(name) - name), name);
}

static const char *expect_value(Assembler *a, const char *at, uint64_t *value)
{
    const char *end = read_expression(&a->scope, at, value);

    if (end) {
        return end;
    }
    return a->scope.undefined
               ? complain_of_symbol(a)
               : complain(a, at, "expected an expression with a 64-bit value");
}

static void put(Assembler *a, uint64_t value, unsigned size)
{
    uint8_t bytes[sizeof(value)];

    word_set(bytes, size, is_big_endian(a->isa), value);
    g_byte_array_append(a->bytes, bytes, size);
}

static void define(Assembler *a, const char *at, uint64_t value)
{
    g_autofree char *name = g_strndup(at, (size_t)(read_name(at) - at));
    const uint64_t *old = g_hash_table_lookup(a->scope.symbols, name);

    if (!g_hash_table_add(a->defined, g_strdup(name))) {
        complain(a, at, "'%s' is defined twice", name);
    } else if (!old || *old != value) {
        a->has_moved = true;
        complain(a, at, "the value of '%s' does not settle", name);
        g_hash_table_insert(a->scope.symbols, g_steal_pointer(&name),
                            g_memdup2(&value, sizeof(value)));
    }
}

static const char *read_data(Assembler *a, const char *at, unsigned size)
{
    for (;; at++) {
        const char *start = at;
        uint64_t value = 0;

        at = expect_value(a, at, &value);
        put(a, value, size);
        if (!at) {
            return NULL;
        }
        const int64_t top = (int64_t)value >> (8 * size - 1);
        if (top < -1 || top > 1) {
            complain(a, start, "this does not fit in %u bits", 8 * size);
        }
        at = skip_spaces(at);
        if (*at != ',') {
            return at;
        }
    }
}

static const char *read_string(Assembler *a, const char *at,
                               unsigned size G_GNUC_UNUSED)
{
    const char *next = *at == '"' ? at + 1 : NULL;

    while (next && *next != '"') {
        uint8_t character = 0;

        next = read_character(next, &character);
        put(a, character, 1);
    }
    return next ? next + 1 : complain(a, at, "expected a string in quotes");
}

static const char *pad(Assembler *a, const char *at, const char *end,
                       uint64_t count)
{
    const unsigned old = a->bytes->len;
    const uint64_t limit = (uint64_t)MAX_OUTPUT_MIB << 20;

    if (count > limit || old + count > limit) {
        return complain(a, at, "the output would pass %d MiB", MAX_OUTPUT_MIB);
    }
    if (count) {
        g_byte_array_set_size(a->bytes, old + (unsigned)count);
        memset(a->bytes->data + old, 0, count);
    }
    return end;
}

static const char *read_space(Assembler *a, const char *at,
                              unsigned size G_GNUC_UNUSED)
{
    uint64_t count = 0;
    const char *end = expect_value(a, at, &count);

    return end ? pad(a, at, end, count) : NULL;
}

static const char *read_align(Assembler *a, const char *at,
                              unsigned size G_GNUC_UNUSED)
{
    uint64_t unit = 0;
    const char *end = expect_value(a, at, &unit);

    if (end && (unit == 0 || (unit & (unit - 1)) != 0)) {
        return complain(a, at, "an alignment is a power of two, in bytes");
    }
    return end ? pad(a, at, end, -a->scope.pc & (unit - 1)) : NULL;
}

static const char *read_equate(Assembler *a, const char *at,
                               unsigned size G_GNUC_UNUSED)
{
    const char *end = read_name(at);
    uint64_t value = 0;

    if (!end || *skip_spaces(end) != ',') {
        return complain(a, at, "expected a name and a comma");
    }
    end = expect_value(a, skip_spaces(end) + 1, &value);
    if (end) {
        define(a, at, value);
    }
    return end;
}

static const Directive directives[] = {
    { ".byte", read_data, 1 },    { ".half", read_data, 2 },
    { ".word", read_data, 4 },    { ".quad", read_data, 8 },
    { ".ascii", read_string, 0 }, { ".space", read_space, 0 },
    { ".align", read_align, 0 },  { ".equ", read_equate, 0 },
};

static const Directive *directive_at(const char *at)
{
    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
        if (g_str_has_prefix(at, directives[i].name) &&
            !is_word_character(at[strlen(directives[i].name)])) {
            return &directives[i];
        }
    }
    return NULL;
}

static void read_instruction(Assembler *a, const char *at)
{
    uint8_t *length = &a->lengths[a->line_number - 1];
    const Match match = match_instruction(a->isa, &a->scope, at, *length);

    if (match.form) {
        *length = (uint8_t)(match.form->encoding.bits / 8);
    } else if (match.misfit) {
        complain(a, at, "these operands do not fit '%s'", match.misfit->name);
    } else if (a->scope.undefined && a->scope.undefined >= match.furthest) {
        complain_of_symbol(a);
    } else {
        complain(a, match.furthest, "no instruction of %s is written like this",
                 a->isa->name);
    }
    put(a, match.word, *length);
}

/* A colon inside a word, as in the register pair v1:0, makes no label. */
static bool is_label(const char *at)
{
    const char *end = read_name(at);

    return end && end[0] == ':' && (!end[1] || g_ascii_isspace(end[1]));
}

static void read_line(Assembler *a)
{
    const char *at = skip_spaces(a->line);

    a->scope.pc = a->address + a->bytes->len;
    a->scope.undefined = NULL;
    while (is_label(at)) {
        define(a, at, a->scope.pc);
        at = skip_spaces(read_name(at) + 1);
    }
    const Directive *directive = directive_at(at);

    if (directive) {
        at = directive->read(a, skip_spaces(at + strlen(directive->name)),
                             directive->size);
        if (at && *skip_spaces(at)) {
            complain(a, at, "expected the end of the line");
        }
    } else if (*at) {
        read_instruction(a, at);
    }
}

static void cut_comment(char *line)
{
    char quote = 0;

    for (char *at = line; *at; at++) {
        if (quote && *at == '\\' && at[1]) {
            at++;
        } else if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = quote ? 0 : *at;
        } else if (!quote && g_str_has_prefix(at, "//")) {
            *at = '\0';
            break;
        }
    }
    g_strchomp(line);
}

static void read_pass(Assembler *a, char *const *lines)
{
    g_byte_array_set_size(a->bytes, 0);
    g_hash_table_remove_all(a->defined);
    a->has_moved = false;
    for (unsigned i = 0; lines[i]; i++) {
        a->line = lines[i];
        a->line_number = i + 1;
        read_line(a);
    }
}

GByteArray *assemble(const Isa *isa, const Source *source, uint64_t address,
                     uint64_t *entry)
{
    g_auto(GStrv) lines = g_strsplit(source->text, "\n", -1);
    g_autoptr(GHashTable) symbols =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) defined =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autofree uint8_t *lengths = g_malloc0(g_strv_length(lines) + 1);
    Assembler a = { .isa = isa,
                    .source = source,
                    .address = address,
                    .scope.symbols = symbols,
                    .bytes = bytes,
                    .defined = defined,
                    .lengths = lengths,
                    .has_moved = true };

    for (char **line = lines; *line; line++) {
        cut_comment(*line);
    }
    for (unsigned pass = 0; a.has_moved && pass < MAX_PASSES; pass++) {
        read_pass(&a, lines);
    }
    a.is_reporting = true;
    read_pass(&a, lines);

    const uint64_t *start = g_hash_table_lookup(symbols, "_start");
    *entry = start ? *start : address;
    return a.errors ? NULL : g_steal_pointer(&bytes);
}
