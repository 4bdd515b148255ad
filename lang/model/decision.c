#include "lang/model/decision.h"

enum {
    WIDEST_TEST = 6,
    /* A form that does not fix the bit tested goes to both sides. */
    MOST_DUPLICATIONS = 6,
    LARGEST_MIXED_LEAF = 3,
};

/* The bits of the key that a form fixes. */
typedef struct Pattern {
    uint64_t mask[KEY_LIMBS], match[KEY_LIMBS];
} Pattern;

typedef struct Builder {
    Arena *arena;
    const Pattern *patterns; /* by the index of the form */
    /* Those that any form fixes. The modes, which split most, come first. */
    unsigned limbs[KEY_LIMBS], limb_count;
} Builder;

/* The longest run of bits that all forms fix, from one on which they differ. */
static void choose_run(const Builder *b, Decision *node, unsigned limb)
{
    const uint64_t model = b->patterns[node->forms[0]->index].match[limb];
    uint64_t fixed = UINT64_MAX;
    uint64_t differing = 0;
    int best = 0;

    for (unsigned i = 0; i < node->form_count; i++) {
        const Pattern *pattern = &b->patterns[node->forms[i]->index];

        fixed &= pattern->mask[limb];
        differing |= pattern->match[limb] ^ model;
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
                node->limb = limb;
                node->first_bit = first;
                node->bits = bit - first + 1;
            }
        }
    }
}

/* The bit that leaves the fewest forms on its fuller side. */
static void choose_bit(const Builder *b, Decision *node)
{
    unsigned best = 0;

    for (unsigned k = 0; k < 64 * b->limb_count; k++) {
        const unsigned limb = b->limbs[k / 64];
        const unsigned bit = k % 64;
        unsigned counts[2] = { 0, 0 };

        for (unsigned i = 0; i < node->form_count; i++) {
            const Pattern *pattern = &b->patterns[node->forms[i]->index];

            counts[pattern->match[limb] >> bit & 1] +=
                pattern->mask[limb] >> bit & 1;
        }
        if (MIN(counts[0], counts[1]) > best) {
            best = MIN(counts[0], counts[1]);
            node->limb = limb;
            node->first_bit = bit;
            node->bits = 1;
        }
    }
}

static const Decision *build(const Builder *b, const Form *const *forms,
                             unsigned count, unsigned duplications)
{
    Decision *node = ARENA_NEW(b->arena, Decision, 1);

    node->forms =
        arena_copy(b->arena, (const void *)forms, count * sizeof(void *));
    node->form_count = count;
    for (unsigned i = 0; count > 1 && !node->bits && i < b->limb_count; i++) {
        choose_run(b, node, b->limbs[i]);
    }
    if (node->bits == 0 && count > LARGEST_MIXED_LEAF &&
        duplications++ < MOST_DUPLICATIONS) {
        choose_bit(b, node);
    }
    if (node->bits == 0) {
        return node;
    }
    uint64_t values = UINT64_C(1) << node->bits;
    const Decision **children = ARENA_NEW(b->arena, const Decision *, values);
    g_autofree const Form **chosen = g_new(const Form *, count);
    for (uint64_t value = 0; value < values; value++) {
        unsigned chosen_count = 0;

        for (unsigned i = 0; i < count; i++) {
            const Pattern *pattern = &b->patterns[forms[i]->index];
            uint64_t wrong =
                (pattern->match[node->limb] ^ value << node->first_bit) &
                pattern->mask[node->limb];

            if ((wrong >> node->first_bit & (values - 1)) == 0) {
                chosen[chosen_count++] = forms[i];
            }
        }
        if (chosen_count > 0) {
            children[value] = build(b, chosen, chosen_count, duplications);
        }
    }
    node->children = children;
    return node;
}

const Decision *decision_build(Arena *arena, const Form *const *forms,
                               unsigned count)
{
    g_autofree Pattern *patterns = g_new(Pattern, count);
    Builder b = { arena, patterns, .limb_count = 0 };

    for (unsigned i = 0; i < count; i++) {
        const Encoding *encoding = &forms[i]->encoding;
        const Word mask = window_mask(encoding);
        const Word match = window_match(encoding);

        patterns[i] = (Pattern){
            { (uint64_t)mask, (uint64_t)(mask >> 64), encoding->mode_mask },
            { (uint64_t)match, (uint64_t)(match >> 64), encoding->mode_match },
        };
    }
    for (unsigned k = 0; k < KEY_LIMBS; k++) {
        const unsigned limb = (MODE_LIMB + k) % KEY_LIMBS;
        uint64_t fixed = 0;

        for (unsigned i = 0; i < count; i++) {
            fixed |= patterns[i].mask[limb];
        }
        if (fixed) {
            b.limbs[b.limb_count++] = limb;
        }
    }
    return build(&b, forms, count, 0);
}

uint64_t mode_key(const Isa *isa, const int64_t *modes)
{
    uint64_t key = 0;

    for (unsigned i = modes ? isa->decoding_modes.count : 0; i-- > 0;) {
        const Symbol *mode = isa->decoding_modes.items[i];

        key = key << mode->type->bits | ((uint64_t)modes[mode->index] &
                                         (uint64_t)word_ones(mode->type->bits));
    }
    return key;
}
