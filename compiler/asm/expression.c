/*
 * Parses by precedence climbing. The description language and GNU as order
 * their operators differently and disagree about `>>`, so an expression is read
 * both ways, and is refused if that gives two values.
 */
#include "compiler/asm/expression.h"

#include <string.h>

enum {
    MAX_DEPTH = 256,
    TERM_PRECEDENCE = 7, /* tighter than every binary operator */
};

typedef enum Dialect {
    DIALECT_LANGUAGE,
    DIALECT_GNU,
    DIALECTS,
} Dialect;

typedef struct Operator {
    char text[sizeof("<<")];
    unsigned precedence[DIALECTS];
} Operator;

static const Operator operators[] = {
    { "|", { 1, 2 } },  { "^", { 2, 2 } },  { "&", { 3, 2 } },
    { "<<", { 4, 3 } }, { ">>", { 4, 3 } }, { "+", { 5, 1 } },
    { "-", { 5, 1 } },  { "*", { 6, 3 } },  { "/", { 6, 3 } },
};

typedef struct Reading {
    Scope *scope;
    Dialect dialect;
    bool has_operator, shifts_negative;
} Reading;

static guint hash_name(gconstpointer name)
{
    guint hash = 0;

    for (const char *at = name; is_word_character(*at); at++) {
        hash = (hash ^ (uint8_t)*at) * 16777619U;
    }
    return hash;
}

static gboolean are_same_name(gconstpointer a, gconstpointer b)
{
    const size_t length = (size_t)(read_name(a) - (const char *)a);

    return strncmp(a, b, length) == 0 &&
           !is_word_character(((const char *)b)[length]);
}

GHashTable *symbol_table_new(void)
{
    return g_hash_table_new_full(hash_name, are_same_name, NULL, g_free);
}

static const char *read_symbol(Scope *scope, const char *at, Quantity *value)
{
    const Definition *found = g_hash_table_lookup(scope->symbols, at);

    if (!found || !found->value.is_known) {
        scope->undefined = at;
    }
    if (!found) {
        return NULL;
    }
    *value = found->value;
    value->symbol = found;
    return read_name(at);
}

static const char *read_above(Reading *r, const char *at, unsigned precedence,
                              unsigned depth, Quantity *value);

static const char *read_operand(Reading *r, const char *at, unsigned depth,
                                Quantity *value)
{
    switch (*at) {
    case '-':
    case '~': {
        const char *end =
            read_above(r, at + 1, TERM_PRECEDENCE, depth + 1, value);

        value->number = ~value->number + (*at == '-');
        value->addresses = (uint8_t)-value->addresses;
        return end;
    }
    case '(':
        at = read_above(r, at + 1, 0, depth + 1, value);
        return at && *skip_spaces(at) == ')' ? skip_spaces(at) + 1 : NULL;
    case '\'':
        return read_character(at, &value->number, &value->problem);
    case '.':
        *value = r->scope->pc;
        return at + 1;
    default:
        return read_name(at) ? read_symbol(r->scope, at, value)
                             : read_number(at, &value->number, &value->problem);
    }
}

/* Gives the reason if the result does not exist. */
static const char *calculate(Reading *r, char sign, uint64_t *a, uint64_t b)
{
    if ((sign == '<' || sign == '>') && b >= 64) {
        return "a shift count is from 0 to 63";
    }
    if (sign == '/' && (int64_t)b <= 0) {
        return "a divisor must be positive";
    }
    if (sign == '>' && (int64_t)*a < 0 && r->dialect == DIALECT_LANGUAGE) {
        r->shifts_negative = true;
        *a = ~(~*a >> b);
        return NULL;
    }
    *a = sign == '<'   ? *a << b
         : sign == '>' ? *a >> b
         : sign == '/' ? (uint64_t)((int64_t)*a / (int64_t)b)
         : sign == '|' ? *a | b
         : sign == '^' ? *a ^ b
         : sign == '&' ? *a & b
         : sign == '+' ? *a + b
         : sign == '-' ? *a - b
                       : *a * b;
    return NULL;
}

static void apply(Reading *r, char sign, Quantity *a, Quantity b)
{
    a->is_known &= b.is_known;
    a->addresses = (uint8_t)(sign == '+'   ? a->addresses + b.addresses
                             : sign == '-' ? a->addresses - b.addresses
                                           : 0);
    a->symbol = a->symbol ? a->symbol : b.symbol;
    a->problem = a->problem ? a->problem : b.problem;
    if (a->is_known && !a->problem) {
        a->problem = calculate(r, sign, &a->number, b.number);
    }
    r->has_operator = true;
}

static const Operator *operator_at(const char *at)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        const char *text = operators[i].text;

        if (at[0] == text[0] && (!text[1] || at[1] == text[1])) {
            return &operators[i];
        }
    }
    return NULL;
}

/* Takes the operators that bind tighter than `precedence`. */
static const char *read_above(Reading *r, const char *at, unsigned precedence,
                              unsigned depth, Quantity *value)
{
    *value = (Quantity){ .is_known = true };
    at = depth < MAX_DEPTH ? read_operand(r, skip_spaces(at), depth, value)
                           : NULL;
    while (at) {
        const Operator *op = operator_at(skip_spaces(at));
        Quantity right;

        if (!op || op->precedence[r->dialect] <= precedence) {
            break;
        }
        at = read_above(r, skip_spaces(at) + strlen(op->text),
                        op->precedence[r->dialect], depth + 1, &right);
        apply(r, op->text[0], value, right);
    }
    return at;
}

static const char *read_both_ways(Scope *scope, const char *at,
                                  unsigned precedence, Quantity *value)
{
    Reading ours = { .scope = scope, .dialect = DIALECT_LANGUAGE };
    Reading theirs = { .scope = scope, .dialect = DIALECT_GNU };
    const char *end = read_above(&ours, at, precedence, 0, value);
    Quantity other;

    if (end && ours.has_operator && value->is_known && !value->problem &&
        (!read_above(&theirs, at, precedence, 0, &other) || other.problem ||
         other.number != value->number)) {
        value->problem =
            ours.shifts_negative
                ? "GNU as gives this another value, since its '>>' does not "
                  "keep the sign; mask the result, or divide"
                : "GNU as binds these operators in another order; add "
                  "parentheses";
    }
    return end;
}

const char *read_term(Scope *scope, const char *at, Quantity *value)
{
    return read_both_ways(scope, at, TERM_PRECEDENCE, value);
}

const char *read_expression(Scope *scope, const char *at, Quantity *value)
{
    return read_both_ways(scope, at, 0, value);
}
