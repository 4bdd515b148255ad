#include "compiler/asm/modes.h"

#include "lang/model/cpu.h"
#include "lang/model/toolchain.h"
#include "lang/syntax/source.h"

#include <inttypes.h>
#include <string.h>

int64_t *modes_copy(Arena *arena, const Isa *isa, const int64_t *modes)
{
    int64_t *copy = ARENA_NEW(arena, int64_t, isa->modes.count + 1);

    if (modes) {
        memcpy(copy, modes, isa->modes.count * sizeof(*modes));
    }
    return copy;
}

const char *modes_set(Arena *arena, const Isa *isa, int64_t *modes,
                      const char *name, int64_t value, bool *is_set)
{
    Suggestion suggestion = { .wanted = name };
    Int number = int_of(arena, value);

    FOR_POINTERS (const Symbol, mode, isa->modes.items, isa->modes.count) {
        if (!g_str_equal(mode->name, name)) {
            suggestion_offer(&suggestion, mode->name);
            continue;
        }
        if (mode->property) {
            const int64_t steps = cpu_mode_for(mode->property, value);

            if (steps < 0) {
                return arena_printf(arena, "'%s' cannot be %" PRId64, name,
                                    value);
            }
            value = steps;
        } else if (!range_fits((Range){ number, number }, mode->type->bits,
                               mode->type->is_signed)) {
            return arena_printf(arena, "%" PRId64 " does not fit '%s', a %s",
                                value, name, mode->type->name);
        }
        modes[mode->index] = value;
        if (is_set) {
            is_set[mode->index] = true;
        }
        return NULL;
    }
    return arena_printf(arena, "%s has no mode '%s'%s", isa->name, name,
                        suggestion_text(&suggestion, arena));
}

static bool form_minds(const Form *form, const Symbol *mode)
{
    bool minds = expr_reads_mode(form->encoding.constraint, mode);

    for (const Wording *wording = form->syntax; wording;
         wording = wording->next) {
        minds |= expr_reads_mode(wording->when, mode);
        for (const SyntaxPiece *piece = wording->pieces; piece;
             piece = piece->next) {
            minds |= expr_reads_mode(piece->value, mode);
        }
    }
    return minds;
}

bool modes_matter(const Isa *isa)
{
    const StatedLength *rule = isa->toolchain->length;
    bool matters = rule && expr_reads_mode(rule->bytes, NULL);

    for (unsigned i = 0; !matters && isa->modes.count && i < isa->form_count;
         i++) {
        matters = form_minds(isa->forms[i], NULL);
    }
    return matters;
}

bool mode_is_everywhere(const Isa *isa, const Symbol *mode)
{
    FOR_FORMS (form, isa) {
        if (!expr_reads_mode(form->encoding.constraint, mode)) {
            return false;
        }
    }
    return true;
}

const char *modes_remark(Arena *arena, const Isa *isa, const Form *form,
                         const int64_t *modes)
{
    g_autoptr(GString) text = g_string_new(NULL);

    FOR_POINTERS (const Symbol, mode, isa->modes.items, isa->modes.count) {
        if (form_minds(form, mode)) {
            g_string_append_printf(text, " %s %s is %" PRId64,
                                   text->len ? "and" : "while", mode->name,
                                   mode_as_written(mode, modes[mode->index]));
        }
    }
    return arena_printf(arena, "%s%s", text->str,
                        text->len ? "; '.mode NAME, VALUE' sets a mode" : "");
}
