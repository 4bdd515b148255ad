/*
 * Modes. Reading one gives a translation-time value. Assigning one writes a
 * register, from which the next instruction takes the mode.
 */
#include "lang/check/checker.h"

enum {
    MAX_MODE_BITS = 32
};

const Expr *term_mode(Checker *c, Location at, const Symbol *mode)
{
    return TERM(c, EXPR_MODE, at, type_range(c, mode->type), .mode = mode);
}

unsigned next_mode_index(const Checker *c)
{
    return c->declared[AST_MODE] + c->implied_modes->len;
}

void require_room_for_mode(Checker *c, const Symbol *mode)
{
    if (mode->type->bits > MAX_MODE_BITS) {
        fail(c, mode->at, "a mode has at most %d bits", MAX_MODE_BITS);
    }
    if (mode->index >= MAX_MODES) {
        fail(c, mode->at, "an isa has at most %d modes", MAX_MODES);
    }
}

Value check_mode(Checker *c, const Ast *node, Symbol *mode)
{
    mode->type = as_int_type(c, node->a->at, evaluate(c, node->a));
    require_room_for_mode(c, mode);
    return (Value){ .kind = VALUE_INT,
                    .type = mode->type,
                    .mode = mode,
                    .expr = term_mode(c, node->at, mode) };
}

Value mode_register(Checker *c, const Symbol *mode)
{
    if (!mode->file) {
        RegisterFile *file =
            NEW(c, RegisterFile, mode->name, mode->prose, mode->at,
                c->declared[AST_REGISTER] + c->mode_files->len, mode->type,
                .is_single = true, .count = 1, .bank_count = 1, .mode = mode);

        if (file->index >= MAX_FILES) {
            fail(c, mode->at,
                 "an isa has at most %d register files and assigned modes",
                 MAX_FILES);
        }
        file->registers =
            NEW(c, Register, mode->name,
                NEW(c, RegisterPart, file, 0, 0, mode->type->bits), 1, NULL);
        g_ptr_array_add(c->mode_files, file);
        ((Symbol *)mode)->file = file;
    }
    return (Value){ .kind = VALUE_FILE,
                    .selection = NEW(c, Selection, mode->file, 0, .count = 1) };
}

Value register_as_mode(Checker *c, Location at, Value value)
{
    const Value reg = single_register(value);

    if (!c->now.is_alias || reg.kind != VALUE_REGISTER ||
        reg.type->kind != TYPE_INT) {
        return value;
    }
    RegisterFile *file = (RegisterFile *)reg.selection->file;

    if (!file->is_single || file->is_alias || file->type->kind != TYPE_INT) {
        fail(c, at,
             "an alias depends only on modes and on single integer registers; "
             "give this one a declaration of its own");
    }
    if (!file->mode) {
        const Symbol *mode = NEW(c, Symbol, file->name, file->prose, file->at,
                                 next_mode_index(c), file->type, .file = file);

        require_room_for_mode(c, mode);
        g_ptr_array_add(c->implied_modes, (void *)mode);
        file->mode = mode;
    }
    return select_bits(c, at, value_int(term_mode(c, at, file->mode), NULL),
                       term_small(c, at, reg.selection->first_bit), reg.type);
}
