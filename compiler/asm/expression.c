/* Precedence climbing, with the operators' order of the description language.
 */
#include "compiler/asm/expression.h"

#include <string.h>

#define MAX_DEPTH 256

static const struct Operator {
    const char *text;
    unsigned precedence;
} operators[] = {
    { "|", 1 }, { "^", 2 }, { "&", 3 }, { "<<", 4 }, { ">>", 4 },
    { "+", 5 }, { "-", 5 }, { "*", 6 }, { "/", 6 },
};

/* Tighter than every binary operator. */
#define TERM_PRECEDENCE 7

const char *read_name(const char *at)
{
    if (!is_word_character(*at) || g_ascii_isdigit(*at)) {
        return NULL;
    }
    while (is_word_character(*at)) {
        at++;
    }
    return at;
}

const char *read_character(const char *at, uint8_t *value)
{
    static const char letters[] = "nt0\\'\"";
    static const char meanings[] = "\n\t\0\\'\"";

    if (*at != '\\') {
        *value = (uint8_t)*at;
        return *at ? at + 1 : NULL;
    }
    const char *letter = at[1] ? strchr(letters, at[1]) : NULL;
    if (!letter) {
        return NULL;
    }
    *value = (uint8_t)meanings[letter - letters];
    return at + 2;
}

static const char *read_number(const char *at, uint64_t *value)
{
    const bool is_hex = g_str_has_prefix(at, "0x");
    const bool is_binary = g_str_has_prefix(at, "0b") && g_ascii_isdigit(at[2]);
    const unsigned base = is_hex ? 16 : is_binary ? 2 : 10;
    const char *first = base == 10 ? at : at + 2;

    *value = 0;
    for (at = first; (unsigned)g_ascii_xdigit_value(*at) < base; at++) {
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, g_ascii_xdigit_value(*at), value)) {
            return NULL;
        }
    }
    return at == first ? NULL : at;
}

static const char *read_symbol(Scope *scope, const char *at, uint64_t *value)
{
    const char *end = read_name(at);
    g_autofree char *name = g_strndup(at, (size_t)(end - at));
    const uint64_t *found = g_hash_table_lookup(scope->symbols, name);

    if (!found) {
        scope->undefined = at;
        return NULL;
    }
    *value = *found;
    return end;
}

static const char *read_above(Scope *scope, const char *at, unsigned precedence,
                              unsigned depth, uint64_t *value);

static const char *read_operand(Scope *scope, const char *at, unsigned depth,
                                uint64_t *value)
{
    uint8_t character = 0;

    switch (*at) {
    case '-':
    case '~': {
        const char *end =
            read_above(scope, at + 1, TERM_PRECEDENCE, depth + 1, value);

        *value = ~*value + (*at == '-');
        return end;
    }
    case '(':
        at = read_above(scope, at + 1, 0, depth + 1, value);
        return at && *skip_spaces(at) == ')' ? skip_spaces(at) + 1 : NULL;
    case '\'':
        at = read_character(at + 1, &character);
        *value = character;
        return at && *at == '\'' ? at + 1 : NULL;
    case '.':
        *value = scope->pc;
        return at + 1;
    default:
        return read_name(at) ? read_symbol(scope, at, value)
                             : read_number(at, value);
    }
}

/* False if the result does not exist. */
static bool apply(char sign, uint64_t *a, uint64_t b)
{
    switch (sign) {
    case '<':
        *a <<= b % 64;
        return b < 64;
    case '>':
        *a = (uint64_t)((int64_t)*a >> b % 64);
        return b < 64;
    case '/':
        *a = (int64_t)b > 0 ? (uint64_t)((int64_t)*a / (int64_t)b) : 0;
        return (int64_t)b > 0;
    default:
        *a = sign == '|'   ? *a | b
             : sign == '^' ? *a ^ b
             : sign == '&' ? *a & b
             : sign == '+' ? *a + b
             : sign == '-' ? *a - b
                           : *a * b;
        return true;
    }
}

static const struct Operator *operator_at(const char *at)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (g_str_has_prefix(at, operators[i].text)) {
            return &operators[i];
        }
    }
    return NULL;
}

/* Takes the operators that bind tighter than `precedence`. */
static const char *read_above(Scope *scope, const char *at, unsigned precedence,
                              unsigned depth, uint64_t *value)
{
    *value = 0;
    at = depth < MAX_DEPTH ? read_operand(scope, skip_spaces(at), depth, value)
                           : NULL;
    while (at) {
        const struct Operator *op = operator_at(skip_spaces(at));
        uint64_t right = 0;

        if (!op || op->precedence <= precedence) {
            break;
        }
        at = read_above(scope, skip_spaces(at) + strlen(op->text),
                        op->precedence, depth + 1, &right);
        at = apply(op->text[0], value, right) ? at : NULL;
    }
    return at;
}

const char *read_term(Scope *scope, const char *at, uint64_t *value)
{
    return read_above(scope, at, TERM_PRECEDENCE, 0, value);
}

const char *read_expression(Scope *scope, const char *at, uint64_t *value)
{
    return read_above(scope, at, 0, 0, value);
}
