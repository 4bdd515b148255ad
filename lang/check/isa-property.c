/* The `isa` declaration and its properties. */
#include "lang/check/checker.h"
#include "lang/model/toolchain.h"

enum {
    MAX_PADDING_BYTES = 8,
    MAX_OTHER_BYTES = 32,
};

/* The properties belong to both an Isa and its Toolchain. */
typedef struct Settings {
    const char *frontend;
    bool whole_stores;
    Toolchain toolchain;
} Settings;

static void set_address(Checker *c, const Ast *value,
                        void *member G_GNUC_UNUSED)
{
    const Type *type = as_int_type(c, value->at, evaluate(c, value));

    if (type->is_signed || type->bits > 64) {
        fail(c, value->at, "an address is unsigned, of at most 64 bits");
    }
    c->address_type = type;
}

static void set_frontend(Checker *c, const Ast *value, void *member)
{
    *(const char **)member = evaluate_matching(
        c, value, "^[A-Za-z0-9_-]+$",
        "a frontend's name has only letters, digits, '_' and '-'");
}

static void set_code_symbol(Checker *c, const Ast *value, void *member)
{
    *(const char **)member = evaluate_matching(
        c, value, "^\\$[a-ce-z]\\z",
        "a code symbol is '$' and a small letter other than 'd'");
}

static WordPattern check_pattern(Checker *c, const Ast *node, bool has_mask)
{
    WordPattern pattern = { 0 };

    if (node->kind != AST_TUPLE || ast_count(node->a) != 2U + has_mask) {
        fail(c, node->at, "each item is %s",
             has_mask ? "(BYTES, MATCH, MASK)" : "(BYTES, WORD)");
    }
    const Ast *match = node->a->next;

    pattern.bytes = evaluate_count(
        c, node->a, 1, has_mask ? MAX_OTHER_BYTES : MAX_PADDING_BYTES,
        "the length");
    const unsigned bits = MIN(8 * pattern.bytes, 64);

    pattern.match = evaluate_unsigned(c, match, bits);
    if (has_mask) {
        pattern.mask = evaluate_unsigned(c, match->next, bits);
        if (pattern.match & ~pattern.mask) {
            fail(c, match->at, "this has bits outside its mask");
        }
    }
    return pattern;
}

static WordPatterns check_patterns(Checker *c, const Ast *value, bool has_masks)
{
    const Ast *node = items_of(value);
    WordPattern *items = ARENA_NEW(c->arena, WordPattern, ast_count(node));
    unsigned count = 0;

    for (; node; node = node->next) {
        items[count++] = check_pattern(c, node, has_masks);
    }
    return (WordPatterns){ items, count };
}

static void set_padding(Checker *c, const Ast *value, void *member)
{
    const WordPatterns words = check_patterns(c, value, false);

    for (unsigned i = 1; i < words.count; i++) {
        if (words.items[i].bytes <= words.items[i - 1].bytes) {
            fail(c, value->at, "each word must be longer than the one before");
        }
    }
    *(WordPatterns *)member = words;
}

static void set_other_lengths(Checker *c, const Ast *value, void *member)
{
    *(WordPatterns *)member = check_patterns(c, value, true);
}

#define TOOLCHAIN(name, set) { #name, set, offsetof(Settings, toolchain.name) }

static const Property properties[] = {
    { "address", set_address, 0 },
    { "frontend", set_frontend, offsetof(Settings, frontend) },
    { "whole_stores", set_true, offsetof(Settings, whole_stores) },
    TOOLCHAIN(align_by_exponent, set_true),
    TOOLCHAIN(padding, set_padding),
    TOOLCHAIN(other_lengths, set_other_lengths),
    TOOLCHAIN(code_symbol, set_code_symbol),
    { 0 },
};

void check_isa(Checker *c, const Ast *node)
{
    Settings *settings = ARENA_NEW(c->arena, Settings, 1);

    check_properties(c, node, properties, settings);
    c->isa->name = node->name->text;
    c->isa->prose = node->text;
    c->isa->at = node->at;
    c->isa->frontend = settings->frontend;
    c->isa->has_whole_stores = settings->whole_stores;
    c->isa->toolchain = &settings->toolchain;
}
