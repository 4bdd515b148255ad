/* What a target needs to tell how long a word is that has no form. */
#include "compiler/target/target.h"

#include "lang/model/toolchain.h"

#include <inttypes.h>

/* The first 8 bytes of the form's word, with the first in memory lowest. */
static uint64_t as_fetched(const Isa *isa, const Encoding *encoding, Word bits)
{
    return (uint64_t)word_reverse(bits, encoding->bits,
                                  is_big_endian(isa) ? 8 : 0);
}

static const char *define_mode_test(TargetWriter *w, const Encoding *encoding)
{
    if (!encoding->mode_mask) {
        return "NULL";
    }
    return pool_define(&w->pool, "bool", "allows",
                       arena_printf(w->pool.arena,
                                    "(const int64_t *mode)\n{\n"
                                    "    return ((%s) & %#" PRIx64
                                    ") == %#" PRIx64 ";\n}\n",
                                    pool_mode_key(&w->pool, w->isa),
                                    encoding->mode_mask, encoding->mode_match));
}

const char *target_lengths(TargetWriter *w)
{
    const Isa *isa = w->isa;
    const StatedLength *rule = isa->toolchain->length;
    const bool is_total = rule && mpz_sgn(rule->bytes->range.lo) > 0;
    Arena *arena = w->pool.arena;
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    for (unsigned i = 0; !is_total && i < isa->form_count; i++) {
        const Encoding *encoding = &isa->forms[i]->encoding;

        pool_add(&w->pool, items, "{%#" PRIx64 ", %#" PRIx64 ", %s, %u}",
                 as_fetched(isa, encoding, encoding->mask),
                 as_fetched(isa, encoding, encoding->match),
                 define_mode_test(w, encoding), encoding->bits / 8);
    }
    const char *shapes =
        items->len ? pool_define_array(&w->pool, "const Shape", "shapes", items)
                   : "NULL";
    const char *function =
        !rule
            ? "NULL"
            : pool_define(&w->pool, "unsigned", "length",
                          arena_printf(arena,
                                       "(const int64_t *field, const int64_t "
                                       "*mode)\n{\n    return %s;\n}\n",
                                       pool_expression(&w->pool, rule->bytes)));

    return arena_printf(arena, "{%u, %s, %u, %s, %u}",
                        longest_of(lengths_of(isa->forms, isa->form_count)),
                        function, rule ? rule->start.encoding.bits / 8 : 0,
                        shapes, items->len);
}
