/* The `isa` declaration and its properties. */
#include "lang/check/checker.h"
#include "lang/model/toolchain.h"

enum {
    MAX_PADDING_BYTES = 8,
    MAX_OTHER_BYTES = 32,
    MAX_START_BITS = 32,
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

static void set_mode_symbols(Checker *c, const Ast *value, void *member)
{
    const Ast *node = items_of(value);
    ModeSymbol *item = ARENA_NEW(c->arena, ModeSymbol, ast_count(node));

    *(ModeSymbols *)member = (ModeSymbols){ item, ast_count(node) };
    for (; node; node = node->next, item++) {
        item->mode = node->kind == AST_TUPLE && ast_count(node->a) == 3
                         ? evaluate(c, node->a->next).mode
                         : NULL;
        if (!item->mode) {
            fail(c, node->at, "each item is (SYMBOL, MODE, VALUE)");
        }
        const Type *type = item->mode->type;

        set_code_symbol(c, node->a, (void *)&item->name);
        item->value = (int64_t)evaluate_unsigned(c, node->a->next->next,
                                                 type->bits - type->is_signed);
    }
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

static void set_unit_bytes(Checker *c, const Ast *value, void *member)
{
    const Expr *bytes = evaluate_int(c, value);

    if (bytes->depends & ~DEPENDS_ON_MODE || mpz_sgn(bytes->range.lo) <= 0 ||
        mpz_cmp_si(bytes->range.hi, MAX_WORD_BYTES) > 0) {
        fail(c, value->at, "a unit has 1 to %d bytes, but this %s",
             MAX_WORD_BYTES, describe_range(c, bytes->range));
    }
    *(const Expr **)member = bytes;
}

/* The type of the one parameter of a `length` rule. */
static const Type *type_of_start(Checker *c, const Ast *value)
{
    const Value rule = evaluate(c, value);
    const Ast *start = rule.kind == VALUE_FUNCTION ? rule.function->a : NULL;
    const Type *type =
        start && !start->next && start->a ? evaluate_type(c, start->a) : NULL;

    if (!type || type->kind != TYPE_INT || type->is_signed ||
        type->bits % 8 != 0 || type->bits > MAX_START_BITS) {
        fail(c, value->at,
             "'length' names a function of an instruction's first 1 to %d "
             "bytes, as in 'fn f(start: u16) = start[1:0] == 3 ? 4 : 2;'",
             MAX_START_BITS / 8);
    }
    return type;
}

/* Calls the function with the one field of a form that is made for it. */
static void set_length(Checker *c, const Ast *value, void *member)
{
    const Location at = value->at;
    const Type *type = type_of_start(c, value);
    const Context outside = c->now;
    StatedLength *rule =
        NEW(c, StatedLength, at, .start.encoding.bits = type->bits);
    Ast start = { .kind = AST_NAME,
                  .at = at,
                  .name = NEW(c, Name, .text = "start") };
    const Ast call = {
        .kind = AST_CALL, .at = at, .a = (Ast *)value, .b = &start
    };

    begin_draft(c, ARENA_NEW(c->arena, Draft, 1), &rule->start);
    c->now.forbids_statements = true;

    const Operand *operand = new_operand(
        c, at,
        (Operand){ "start", .direction = DIRECTION_IN, .type = type,
                   .slices = NEW(c, FieldSlice, 0, 0, type->bits),
                   .slice_count = 1, .field_range = type_range(c, type) });

    declare(c, start.name, value_int(term_field(c, at, operand), type));
    rule->bytes = evaluate_int(c, &call);
    if (rule->bytes->depends & ~(DEPENDS_ON_FIELD | DEPENDS_ON_MODE) ||
        !term_is_all_narrow(rule->bytes)) {
        fail(c, at,
             "a length depends only on its parameter and on modes, through "
             "values that fit 64 signed bits");
    }
    if (mpz_sgn(rule->bytes->range.lo) < 0 ||
        mpz_cmp_si(rule->bytes->range.hi, MAX_OTHER_BYTES) > 0) {
        fail(c, at, "a length is 0 to %d bytes, but this %s", MAX_OTHER_BYTES,
             describe_range(c, rule->bytes->range));
    }
    for (unsigned bytes = 1; bytes <= MAX_WORD_BYTES; bytes++) {
        rule->is_other_than[bytes] =
            conjoin(c, term_op_small(c, OP_NE, rule->bytes, bytes),
                    term_truth(c, rule->bytes), true);
    }
    c->now = outside;
    *(StatedLength **)member = rule;
}

void check_isa(Checker *c, const Ast *node)
{
    Toolchain *toolchain = c->isa->toolchain;
    const Property properties[] = {
        { "address", set_address, (void *)&c->address_type },
        { "frontend", set_frontend, (void *)&c->isa->frontend },
        { "whole_stores", set_true, &c->isa->has_whole_stores },
        { "align_by_exponent", set_true, &toolchain->align_by_exponent },
        { "padding", set_padding, &toolchain->padding },
        { "other_lengths", set_other_lengths, &toolchain->other_lengths },
        { "code_symbol", set_code_symbol, (void *)&toolchain->code_symbol },
        { "mode_symbols", set_mode_symbols, &toolchain->mode_symbols },
        { "unit_bytes", set_unit_bytes, (void *)&toolchain->unit_bytes },
        { "length", set_length, (void *)&toolchain->length },
        { 0 },
    };

    check_properties(c, node, properties);
    c->isa->name = node->name->text;
    c->isa->prose = node->text;
    c->isa->at = node->at;
}
