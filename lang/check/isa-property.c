/* Checks each property of `isa`. */
#include "lang/check/checker.h"
#include "lang/model/toolchain.h"

enum {
    MAX_PADDING_BYTES = 8,
    MAX_OTHER_BYTES = 32,
};

static void set_address(Checker *c, const Ast *value)
{
    const Type *type = as_int_type(c, value->at, evaluate(c, value));

    if (type->is_signed || type->bits > 64) {
        fail(c, value->at, "an address is unsigned, of at most 64 bits");
    }
    c->address_type = type;
}

static const char *as_matching(Checker *c, const Ast *value,
                               const char *pattern, const char *rule)
{
    const char *text = as_text(c, value->at, evaluate(c, value));

    if (!g_regex_match_simple(pattern, text, 0, 0)) {
        fail(c, value->at, "%s", rule);
    }
    return text;
}

static void set_frontend(Checker *c, const Ast *value)
{
    c->isa->frontend =
        as_matching(c, value, "^[A-Za-z0-9_-]+$",
                    "a frontend's name has only letters, digits, '_' and '-'");
}

static void set_code_symbol(Checker *c, const Ast *value)
{
    c->isa->toolchain->code_symbol =
        as_matching(c, value, "^\\$[a-ce-z]\\z",
                    "a code symbol is '$' and a small letter other than 'd'");
}

static void set_whole_stores(Checker *c, const Ast *value G_GNUC_UNUSED)
{
    c->isa->has_whole_stores = true;
}

static void set_align_by_exponent(Checker *c, const Ast *value G_GNUC_UNUSED)
{
    c->isa->toolchain->align_by_exponent = true;
}

static uint64_t as_word(Checker *c, const Ast *node, unsigned bytes)
{
    const unsigned bits = 8 * MIN(bytes, sizeof(uint64_t));
    Int number = as_constant(c, node->at, evaluate(c, node));

    if (!range_fits((Range){ number, number }, bits, false)) {
        fail(c, node->at, "this does not fit u%u", bits);
    }
    return int_bits(number, 0);
}

static WordPattern as_pattern(Checker *c, const Ast *node, bool has_mask)
{
    WordPattern pattern = { 0 };

    if (node->kind != AST_TUPLE || ast_count(node->a) != 2U + has_mask) {
        fail(c, node->at, "each item is %s",
             has_mask ? "(BYTES, MATCH, MASK)" : "(BYTES, WORD)");
    }
    const Ast *match = node->a->next;

    pattern.bytes =
        as_count(c, node->a->at, evaluate(c, node->a), 1,
                 has_mask ? MAX_OTHER_BYTES : MAX_PADDING_BYTES, "the length");
    pattern.match = as_word(c, match, pattern.bytes);
    if (has_mask) {
        pattern.mask = as_word(c, match->next, pattern.bytes);
        if (pattern.match & ~pattern.mask) {
            fail(c, match->at, "this has bits outside its mask");
        }
    }
    return pattern;
}

static WordPatterns as_patterns(Checker *c, const Ast *value, bool has_masks)
{
    const Ast *node = value->kind == AST_LIST ? value->a : value;
    WordPattern *items = ARENA_NEW(c->arena, WordPattern, ast_count(node));
    unsigned count = 0;

    for (; node; node = node->next) {
        items[count++] = as_pattern(c, node, has_masks);
    }
    return (WordPatterns){ items, count };
}

static void set_padding(Checker *c, const Ast *value)
{
    const WordPatterns words = as_patterns(c, value, false);

    for (unsigned i = 1; i < words.count; i++) {
        if (words.items[i].bytes <= words.items[i - 1].bytes) {
            fail(c, value->at, "each word must be longer than the one before");
        }
    }
    c->isa->toolchain->padding = words;
}

static void set_other_lengths(Checker *c, const Ast *value)
{
    c->isa->toolchain->other_lengths = as_patterns(c, value, true);
}

static const struct {
    const char *name;
    void (*set)(Checker *c, const Ast *value);
    bool has_value;
} properties[] = {
    { "address", set_address, true },
    { "frontend", set_frontend, true },
    { "whole_stores", set_whole_stores, false },
    { "align_by_exponent", set_align_by_exponent, false },
    { "padding", set_padding, true },
    { "other_lengths", set_other_lengths, true },
    { "code_symbol", set_code_symbol, true },
};

void check_isa_property(Checker *c, void *data)
{
    const Ast *node = data;
    const char *name = node->name->text;
    Suggestion suggestion = { .wanted = name };

    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++) {
        if (g_str_equal(properties[i].name, name)) {
            if ((node->a != NULL) != properties[i].has_value) {
                fail(c, node->at, "'%s' takes %s value", name,
                     node->a ? "no" : "a");
            }
            properties[i].set(c, node->a);
            return;
        }
        suggestion_offer(&suggestion, properties[i].name);
    }
    fail(c, node->at, "an isa has no property '%s'%s", name,
         suggestion_text(&suggestion, c->arena));
}
