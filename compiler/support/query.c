/* Searches and walks of the model. */
#include "compiler/support/query.h"

static void note_mode(const Expr *expr, void *mode)
{
    if (expr->kind == EXPR_MODE && expr->mode == *(const Symbol **)mode) {
        *(const Symbol **)mode = NULL;
    }
}

static bool reads_mode(const Form *form, const Symbol *mode)
{
    visit_block(&(Visitor){ .expression = note_mode, .data = (void *)&mode },
                form->body);
    return !mode;
}

unsigned environment_use(const Isa *isa, const RegisterFile *file)
{
    unsigned use = 0;

    for (unsigned i = 0; i < isa->environments.count; i++) {
        const Form *form = environment_form(isa, i);

        use |= file->mode && reads_mode(form, file->mode) ? DIRECTION_IN : 0;
        FOR_OPERANDS (o, form) {
            const Register *reg = o->file ? &o->file->registers[o->bias] : NULL;

            for (unsigned k = 0; reg && k < reg->part_count; k++) {
                use |= reg->parts[k].file == file ? o->direction : 0;
            }
        }
    }
    return use;
}

Lengths lengths_of(const Form *const *forms, unsigned count)
{
    Lengths lengths = 0;

    for (unsigned i = 0; i < count; i++) {
        lengths |= UINT64_C(1) << forms[i]->encoding.bits / 8;
    }
    return lengths;
}

const Form *form_named(const Isa *isa, const char *name)
{
    for (unsigned i = 0; i < isa->form_count; i++) {
        if (g_str_equal(isa->forms[i]->name, name)) {
            return isa->forms[i];
        }
    }
    return NULL;
}

bool matches_any(char *const *patterns, const char *name)
{
    for (; patterns && *patterns; patterns++) {
        if (g_pattern_match_simple(*patterns, name)) {
            return true;
        }
    }
    return false;
}

OperandSet fields_read_by(const Expr *expr)
{
    if (!expr || expr->kind == EXPR_FIELD) {
        return expr ? OPERAND_BIT(expr->operand->index) : 0;
    }
    return fields_read_by(expr->kind == EXPR_READ ? expr->place->index
                                                  : expr->a) |
           fields_read_by(expr->b) | fields_read_by(expr->c);
}

bool always_raises(const Stmt *stmt)
{
    return stmt && (stmt->kind == STMT_RAISE || always_raises(stmt->next));
}
