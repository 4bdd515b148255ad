/* Reads tokens, and refuses what GNU as reads otherwise. */
#include "compiler/asm/token.h"

#include <string.h>

#define MOST_OCTAL_DIGITS 3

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

const char *read_number(const char *at, uint64_t *value, const char **problem)
{
    const bool is_hex = at[0] == '0' && at[1] == 'x';
    const bool is_binary =
        at[0] == '0' && at[1] == 'b' && g_ascii_isdigit(at[2]);
    const unsigned base = is_hex ? 16 : is_binary ? 2 : 10;
    const char *first = base == 10 ? at : at + 2;

    *value = 0;
    for (at = first; (unsigned)g_ascii_xdigit_value(*at) < base; at++) {
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, g_ascii_xdigit_value(*at), value)) {
            *problem = "this number does not fit in 64 bits";
        }
    }
    if (base == 10 && *first == '0' && *value >= 8) {
        *problem = "GNU as reads a number with a leading 0 as octal; leave "
                   "out the 0, or use 0x";
    }
    return at == first ? NULL : at;
}

static const char *read_plain_or_escaped(const char *at, uint8_t *value)
{
    static const char letters[] = "bfnrt0\\'\"";
    static const char meanings[] = "\b\f\n\r\t\0\\'\"";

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

const char *read_character(const char *at, uint64_t *value,
                           const char **problem)
{
    uint8_t character = 0;

    at = *at == '\'' ? read_plain_or_escaped(at + 1, &character) : NULL;
    if (!at || *at != '\'') {
        return NULL;
    }
    if (character == 0) {
        *problem = "GNU as reads '\\0' as the digit '0'; write 0";
    }
    *value = character;
    return at + 1;
}

const char *read_string_byte(const char *at, uint8_t *value,
                             const char **problem)
{
    const bool is_octal = at[0] == '\\' && g_ascii_isdigit(at[1]);
    const bool is_hex =
        at[0] == '\\' && at[1] == 'x' && g_ascii_isxdigit(at[2]);

    if (!is_octal && !is_hex) {
        return read_plain_or_escaped(at, value);
    }
    const char *first = at + (is_hex ? 2 : 1);
    const unsigned base = is_hex ? 16 : 8;
    unsigned number = 0;

    for (at = first;
         is_hex ? g_ascii_isxdigit(*at)
                : g_ascii_isdigit(*at) && at < first + MOST_OCTAL_DIGITS;
         at++) {
        const unsigned digit = (unsigned)g_ascii_xdigit_value(*at);

        number = number * base + digit;
        if (digit >= base) {
            *problem = "GNU as takes this 8 or 9 into the octal escape; give "
                       "the escape three digits";
        } else if (number > UINT8_MAX) {
            *problem = "this escape does not fit in 8 bits";
        }
    }
    *value = (uint8_t)number;
    return at;
}

void cut_comment(char *line)
{
    bool is_in_string = false;

    for (char *at = line; *at; at++) {
        const char *problem = NULL;
        const char *end = is_in_string
                              ? NULL
                              : read_character(at, &(uint64_t){ 0 }, &problem);

        if (end) {
            at += end - at - 1;
        } else if (is_in_string && *at == '\\' && at[1]) {
            at++;
        } else if (*at == '"') {
            is_in_string = !is_in_string;
        } else if (!is_in_string && at[0] == '/' && at[1] == '/') {
            *at = '\0';
            break;
        }
    }
    g_strchomp(line);
}
