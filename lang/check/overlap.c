/*
 * No word may match two forms in the same modes, and some word must match each.
 * Only forms in one leaf of the decision tree can share a word. Every word of a
 * form must also have the length that the ISA's rule gives.
 */
#include "lang/check/search.h"
#include "lang/interpret/interpret.h"
#include "lang/model/abi.h"
#include "lang/model/cpu.h"
#include "lang/model/decision.h"
#include "lang/model/toolchain.h"

#include <inttypes.h>

static const int64_t *modes_found(Checker *c, const Searcher *searcher,
                                  Bits found)
{
    int64_t *modes = ARENA_NEW(c->arena, int64_t, next_mode_index(c));

    searcher_unpack(searcher, found.modes, modes);
    return modes;
}

/* As in "0x4770, when THUMB is 1,", for the modes that `a` or `b` reads. */
static const char *describe_word(Checker *c, const Searcher *searcher,
                                 const Encoding *encoding, Bits found,
                                 const Expr *a, const Expr *b)
{
    const int64_t *modes = modes_found(c, searcher, found);
    const Word word =
        found.word >> encoding->window_bit & word_ones(encoding->bits);
    g_autoptr(GString) text = g_string_new(NULL);

    FOR_POINTERS (const Symbol, mode, searcher->modes, searcher->mode_count) {
        if (expr_reads_mode(a, mode) || expr_reads_mode(b, mode)) {
            g_string_append_printf(text, "%s %s is %" PRId64,
                                   text->len ? " and" : ", when", mode->name,
                                   mode_as_written(mode, modes[mode->index]));
        }
    }
    return arena_printf(
        c->arena, "0x%s%s%s",
        word_text(word_as_written(encoding, word), encoding->bits).digits,
        text->str, text->len ? "," : "");
}

/* False if the two overlap, or if that is too hard to tell. */
static bool check_pair(Checker *c, Searcher *searcher, const Form *first,
                       const Form *second)
{
    const Encoding *x = &first->encoding;
    const Encoding *y = &second->encoding;
    Bits found = { 0, 0 };
    Finding finding = search_word(searcher, first, second, NULL, &found);

    if (finding == FOUND_NONE) {
        return true;
    }
    bool is_new =
        finding == FOUND_WORD
            ? complain(c, second->at, "the word %s matches both '%s' and '%s'",
                       describe_word(c, searcher, x->bits > y->bits ? x : y,
                                     found, x->constraint, y->constraint),
                       second->name, first->name)
            : complain(
                  c, second->at,
                  "only 'when' keeps '%s' and '%s' apart, and it reads too "
                  "many bits to check",
                  second->name, first->name);
    if (is_new) {
        const bool are_low = x->bits != y->bits && !is_big_endian(c->isa) &&
                             !c->isa->toolchain->unit_bytes;

        report_note(
            first->at, "'%s' is here%s", first->name,
            are_low
                ? "; a shorter encoding meets the low bits of a longer one, "
                  "unless 'abi' says 'big_endian;' or 'isa' sets 'unit_bytes'"
                : "");
    }
    return false;
}

static void check_node(Checker *c, Searcher *searcher, const Decision *node)
{
    if (!node) {
        return;
    }
    for (unsigned i = 0; node->bits && i < 1U << node->bits; i++) {
        check_node(c, searcher, node->children[i]);
    }
    for (unsigned i = 1; !node->bits && i < node->form_count; i++) {
        for (unsigned j = 0; j < i && !c->is_stopped; j++) {
            if (!check_pair(c, searcher, node->forms[j], node->forms[i])) {
                break;
            }
        }
    }
}

/* False if the form breaks the rule, or if that is too hard to tell. */
static bool check_length(Checker *c, Searcher *searcher,
                         const StatedLength *rule, const Form *form)
{
    const Encoding *encoding = &form->encoding;
    const Expr *stated = rule->bytes;
    const Expr *is_wrong = rule->is_other_than[encoding->bits / 8];
    Bits found = { 0, 0 };

    if (encoding->bits < rule->start.encoding.bits) {
        complain(c, form->at,
                 "'%s' has %u bits, but the 'length' rule takes %u; narrow its "
                 "parameter",
                 form->name, encoding->bits, rule->start.encoding.bits);
        return false;
    }
    const Finding finding = search_word(
        searcher, form, form, &(Demand){ &rule->start, is_wrong }, &found);

    if (finding == FOUND_TOO_HARD) {
        complain(c, form->at,
                 "the 'length' rule reads too many bits to check it for '%s'",
                 form->name);
    } else if (finding == FOUND_WORD) {
        complain(
            c, form->at,
            "'%s' has %u bytes, but its word %s has %u by the 'length' "
            "rule",
            form->name, encoding->bits / 8,
            describe_word(c, searcher, encoding, found, encoding->constraint,
                          stated),
            stated_length(c->isa, modes_found(c, searcher, found), found.word));
    }
    return finding == FOUND_NONE;
}

/* If big-endian, a short encoding meets the high bits of a long one. */
static void place_in_window(Checker *c)
{
    const Toolchain *toolchain = c->isa->toolchain;
    unsigned longest = 0;

    if (toolchain->unit_bytes) {
        complain(c, toolchain->unit_bytes->at,
                 "a big-endian word lies in memory as it is written; leave out "
                 "'unit_bytes'");
    }
    FOR_LIST (const Form, form, c->forms) {
        longest = MAX(longest, form->encoding.bits);
    }
    FOR_LIST (Form, form, c->forms) {
        form->encoding.window_bit = longest - form->encoding.bits;
    }
    if (toolchain->length) {
        Encoding *start = &toolchain->length->start.encoding;

        start->window_bit = longest - MIN(start->bits, longest);
    }
}

/* Some word must meet its `when`. False if the search cannot go on. */
static bool check_constraint(Checker *c, Searcher *searcher, Form *form)
{
    Encoding *encoding = &form->encoding;
    Bits found = { 0, 0 };

    search_fixed_modes(searcher, form);
    if (searcher->has_overflowed) {
        complain(c, form->at,
                 "the modes that 'when' clauses read have at most %d bits "
                 "together; split them into smaller modes",
                 MAX_KEY_BITS);
        return false;
    }
    if (search_word(searcher, form, form, NULL, &found) == FOUND_NONE) {
        complain(c, form->at, "no word meets the 'when' of '%s'", form->name);
    }
    if (encoding->constraint->depends & DEPENDS_ON_MODE) {
        encoding->some_modes = modes_found(c, searcher, found);
    }
    return true;
}

void check_overlaps(Checker *c)
{
    Isa *isa = c->isa;
    Searcher searcher = { .effort = 0 };

    if (is_big_endian(isa)) {
        place_in_window(c);
    }
    FOR_LIST (Form, form, c->forms) {
        if (form->encoding.constraint &&
            !check_constraint(c, &searcher, form)) {
            return;
        }
    }
    isa->decoding_modes =
        (Symbols){ arena_copy(c->arena, (const void *)searcher.modes,
                              sizeof(searcher.modes)),
                   searcher.mode_count };
    isa->decoder = decision_build(c->arena, isa->forms, isa->form_count);
    check_node(c, &searcher, isa->decoder);
    searcher.effort = 0;
    FOR_LIST (const Form, form, c->forms) {
        const StatedLength *rule = isa->toolchain->length;

        if (rule && !check_length(c, &searcher, rule, form)) {
            report_note(rule->at, "the rule is here");
            return;
        }
    }
}
