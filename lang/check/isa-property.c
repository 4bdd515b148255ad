/* The `isa` declaration and its properties. */
#include "lang/check/checker.h"
#include "lang/model/toolchain.h"

enum {
    MAX_PADDING_BYTES = 8,
    MAX_OTHER_BYTES = 32,
};

static void set_address(Checker *c, const Ast *value, void *member)
{
    const Type *type = as_int_type(c, value->at, evaluate(c, value));

    if (type->is_signed || type->bits > 64) {
        fail(c, value->at, "an address is unsigned, of at most 64 bits");
    }
    *(const Type **)member = type;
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

static void check_patterns(Checker *c, const Ast *value, bool has_masks,
                           WordPatterns *list)
{
    const Ast *node = items_of(value);
    WordPattern *items = ARENA_NEW(c->arena, WordPattern, ast_count(node));

    *list = (WordPatterns){ items, ast_count(node) };
    for (; node; node = node->next) {
        *items++ = check_pattern(c, node, has_masks);
    }
}

static void set_padding(Checker *c, const Ast *value, void *member)
{
    WordPatterns *words = member;

    check_patterns(c, value, false, words);
    for (unsigned i = 1; i < words->count; i++) {
        if (words->items[i].bytes <= words->items[i - 1].bytes) {
            fail(c, value->at, "each word must be longer than the one before");
        }
    }
}

static void set_other_lengths(Checker *c, const Ast *value, void *member)
{
    check_patterns(c, value, true, member);
}

void check_isa(Checker *c, const Ast *node)
{
    Toolchain *toolchain = ARENA_NEW(c->arena, Toolchain, 1);
    const Property properties[] = {
        { "address", set_address, (void *)&c->address_type },
        { "frontend", set_frontend, (void *)&c->isa->frontend },
        { "whole_stores", set_true, &c->isa->has_whole_stores },
        { "align_by_exponent", set_true, &toolchain->align_by_exponent },
        { "padding", set_padding, &toolchain->padding },
        { "other_lengths", set_other_lengths, &toolchain->other_lengths },
        { "code_symbol", set_code_symbol, (void *)&toolchain->code_symbol },
        { 0 },
    };

    check_properties(c, node, properties);
    c->isa->name = node->name->text;
    c->isa->prose = node->text;
    c->isa->at = node->at;
    c->isa->toolchain = toolchain;
}
