#include "lang/model/decision.h"

enum {
    WIDEST_TEST = 6,
    /* A form that does not fix the bit tested goes to both sides. */
    MOST_DUPLICATIONS = 6,
    LARGEST_MIXED_LEAF = 3,
};

/* The longest run of bits that all forms fix, from one on which they differ. */
static void choose_run(Decision *node)
{
    uint64_t fixed = UINT64_MAX;
    uint64_t differing = 0;
    int best = 0;

    for (unsigned i = 0; i < node->form_count; i++) {
        const Encoding *encoding = &node->forms[i]->encoding;

        fixed &= window_mask(encoding);
        differing |=
            window_match(encoding) ^ window_match(&node->forms[0]->encoding);
    }
    differing &= fixed;
    for (unsigned first = 0; first < 64; first++) {
        int useful = 0;

        for (unsigned bit = first; bit < MIN(first + WIDEST_TEST, 64) &&
                                   fixed >> bit & differing >> first & 1;
             bit++) {
            useful += (int)(differing >> bit & 1);
            if (useful > best) {
                best = useful;
                node->first_bit = first;
                node->bits = bit - first + 1;
            }
        }
    }
}

/* The bit that leaves the fewest forms on its fuller side. */
static void choose_bit(Decision *node)
{
    unsigned best = 0;

    for (unsigned bit = 0; bit < 64; bit++) {
        unsigned counts[2] = { 0, 0 };

        for (unsigned i = 0; i < node->form_count; i++) {
            const Encoding *encoding = &node->forms[i]->encoding;

            counts[window_match(encoding) >> bit & 1] +=
                window_mask(encoding) >> bit & 1;
        }
        if (MIN(counts[0], counts[1]) > best) {
            best = MIN(counts[0], counts[1]);
            node->first_bit = bit;
            node->bits = 1;
        }
    }
}

static const Decision *build(Arena *arena, const Form *const *forms,
                             unsigned count, unsigned duplications)
{
    Decision *node = ARENA_NEW(arena, Decision, 1);

    node->forms =
        arena_copy(arena, (const void *)forms, count * sizeof(void *));
    node->form_count = count;
    if (count > 1) {
        choose_run(node);
    }
    if (node->bits == 0 && count > LARGEST_MIXED_LEAF &&
        duplications++ < MOST_DUPLICATIONS) {
        choose_bit(node);
    }
    if (node->bits == 0) {
        return node;
    }
    uint64_t values = UINT64_C(1) << node->bits;
    const Decision **children = ARENA_NEW(arena, const Decision *, values);
    g_autofree const Form **chosen = g_new(const Form *, count);
    for (uint64_t value = 0; value < values; value++) {
        unsigned chosen_count = 0;

        for (unsigned i = 0; i < count; i++) {
            const Encoding *encoding = &forms[i]->encoding;
            uint64_t wrong =
                (window_match(encoding) ^ value << node->first_bit) &
                window_mask(encoding);

            if ((wrong >> node->first_bit & (values - 1)) == 0) {
                chosen[chosen_count++] = forms[i];
            }
        }
        if (chosen_count > 0) {
            children[value] = build(arena, chosen, chosen_count, duplications);
        }
    }
    node->children = children;
    return node;
}

const Decision *decision_build(Arena *arena, const Form *const *forms,
                               unsigned count)
{
    return build(arena, forms, count, 0);
}
