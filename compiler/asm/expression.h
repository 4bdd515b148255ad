/* Numbers, symbols and arithmetic in assembly. Values wrap to 64 bits. */
#ifndef TINSEL_ASM_EXPRESSION_H
#define TINSEL_ASM_EXPRESSION_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* What one line is read with. */
typedef struct Scope {
    GHashTable *symbols; /* from a name to a uint64_t */
    uint64_t pc;
    const char *undefined; /* the last name that was no symbol */
} Scope;

static inline bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static inline const char *skip_spaces(const char *at)
{
    while (*at == ' ' || *at == '\t') {
        at++;
    }
    return at;
}

/* Each gives the end of what it read, or NULL if that is not there. */
const char *read_name(const char *at);
/* One character of a string or a character constant, perhaps an escape. */
const char *read_character(const char *at, uint8_t *value);
/* An expression with no binary operator outside parentheses. */
const char *read_term(Scope *scope, const char *at, uint64_t *value);
const char *read_expression(Scope *scope, const char *at, uint64_t *value);

#endif
