/* Gathers the forms that operand decoders make of one instruction. */
#include "compiler/doc/manual.h"

#include <string.h>

/* Appends the bits from `offset` up to `end`, as an encoding lists them. */
static void add_items(Arena *arena, GPtrArray *items, const Form *form,
                      const char *prefix, unsigned offset, unsigned end)
{
    const unsigned bits = form->encoding.bits;
    BitRun runs[MAX_WORD_BITS];
    const unsigned count =
        find_bit_runs(arena, form, bits - end, bits - offset, runs);

    FOR_EACH (const BitRun, run, &runs[0], count) {
        const char *label =
            run->label + (run->kind == BIT_OPERAND ? strlen(prefix) : 0);

        g_ptr_array_add(items,
                        run->label == run->name
                            ? arena_printf(arena, "%s:%u", label, run->bits)
                            : (char *)label);
    }
}

static bool is_inside(const ChosenCase *inner, const ChosenCase *outer)
{
    return inner && (inner->owner == outer || is_inside(inner->owner, outer));
}

const char *piece_encoding(Arena *arena, const Form *form,
                           const CasePiece *piece)
{
    const ChosenCase *source = piece->source;
    const char *prefix = source ? source->prefix : "";
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    unsigned offset = piece->offset;

    for (const CasePiece *inner = piece->next;
         inner && is_inside(inner->source, source); inner = inner->next) {
        if (inner->source->owner == source) {
            add_items(arena, items, form, prefix, offset, inner->offset);
            g_ptr_array_add(
                items, arena_printf(arena, "%s%s%s", inner->source->operand,
                                    inner->name ? "." : "",
                                    inner->name ? inner->name : ""));
            offset = inner->offset + inner->bits;
        }
    }
    add_items(arena, items, form, prefix, offset, piece->offset + piece->bits);
    return join(arena, items, " ", UINT_MAX);
}

static Outline outline_of(Arena *arena, const Member *member, bool has_cases)
{
    const Form *form = member->form;
    const CasePiece whole = { .bits = form->encoding.bits,
                              .next = form->pieces };

    return (Outline){
        outline_name(arena, form, true),
        form->outline ? syntax_text(arena, form->outline, "", false)
                      : member->syntax,
        .encoding = has_cases ? piece_encoding(arena, form, &whole) : NULL,
    };
}

GPtrArray *find_outlines(Arena *arena, const InsnFamily *family)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *outlines = arena_list(arena);
    bool has_cases = false;

    FOR_EACH (const Member, member, family->members, family->member_count) {
        has_cases |= member->form->case_count > 0;
    }
    FOR_EACH (const Member, member, family->members, family->member_count) {
        const Outline own = outline_of(arena, member, has_cases);
        const char *key = has_cases
                              ? arena_printf(arena, "%s\n%s\n%s", own.name,
                                             own.syntax, own.encoding)
                              : own.name;
        Outline *outline = g_hash_table_lookup(known, key);

        if (!outline) {
            outline = arena_copy(arena, &own, sizeof(own));
            outline->forms = arena_list(arena);
            g_hash_table_insert(known, (void *)key, outline);
            g_ptr_array_add(outlines, outline);
        }
        g_ptr_array_add(outline->forms, (void *)member->form);
    }
    return outlines;
}
