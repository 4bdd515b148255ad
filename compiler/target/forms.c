/* What a target knows of each form: its text and where it goes. */
#include "compiler/target/target.h"

#include <inttypes.h>

const char *target_quote(TargetWriter *w, const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    g_autoptr(GString) quoted = g_string_new(escaped);

    g_string_replace(quoted, "?", "\\?", 0); /* no trigraphs */
    return arena_printf(w->pool.arena, "\"%s\"", quoted->str);
}

static const char *chosen_text(TargetWriter *w, const SyntaxPiece *piece)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    const Operand *operand =
        piece->kind == SYNTAX_REGISTER ? piece->operand : NULL;
    unsigned count = operand ? operand->file->count
                             : (unsigned)mpz_get_ui(piece->value->range.hi) + 1;

    for (unsigned i = 0; i < count; i++) {
        const char *text =
            operand ? operand->file->registers[i].name : piece->choices[i];

        pool_add(&w->pool, items, "%s", target_quote(w, text ? text : ""));
    }
    const char *table =
        pool_define_array(&w->pool, "const char *const", "names", items);
    return operand ? arena_printf(w->pool.arena, "%s[field[%u]]", table,
                                  operand->index)
                   : arena_printf(w->pool.arena, "%s[%s]", table,
                                  pool_expression(&w->pool, piece->value));
}

static const char *print_piece(TargetWriter *w, const SyntaxPiece *piece)
{
    Arena *arena = w->pool.arena;

    if (piece->kind != SYNTAX_DECIMAL && piece->kind != SYNTAX_HEX) {
        return arena_printf(arena, "g_string_append(text, %s)",
                            piece->kind == SYNTAX_TEXT
                                ? target_quote(w, piece->text)
                                : chosen_text(w, piece));
    }
    const char *value = pool_expression(&w->pool, piece->value);
    if (piece->is_relative) {
        return arena_printf(arena, "print_address(text, pc + %s)", value);
    }
    return arena_printf(arena, "print_number(text, %s, %s, %s)", value,
                        piece->value->is_narrow ? "true" : "false",
                        piece->kind == SYNTAX_HEX ? "true" : "false");
}

static const char *define_printer(TargetWriter *w, const Form *form)
{
    g_autoptr(GString) body =
        g_string_new("(GString *text, const int64_t *field,\n"
                     "    const int64_t *mode, uint64_t pc)\n{\n");

    if (!form->syntax) {
        g_string_append_printf(body, "    g_string_append(text, \"%s\");\n",
                               form->name);
    }
    for (const Wording *wording = form->syntax; wording;
         wording = wording->next) {
        if (wording->next) {
            g_string_append_printf(body, "    if (%s) {\n",
                                   pool_expression(&w->pool, wording->when));
        }
        for (const SyntaxPiece *piece = wording->pieces; piece;
             piece = piece->next) {
            g_string_append_printf(body, "    %s%s;\n",
                                   wording->next ? "    " : "",
                                   print_piece(w, piece));
        }
        g_string_append(body, wording->next ? "        return;\n    }\n" : "");
    }
    return pool_define(&w->pool, "void", "print",
                       arena_printf(w->pool.arena, "%s}\n", body->str));
}

/* Whether its low 64 bits depend only on pc's low 64 bits. */
static bool is_fixed(const Expr *expr)
{
    if (!expr->depends) {
        return target_can_compute(expr);
    }
    if (expr->kind == EXPR_OP) {
        return (expr->op == OP_ADD || expr->op == OP_SUB ||
                expr->op == OP_AND || expr->op == OP_OR) &&
               is_fixed(expr->a) && is_fixed(expr->b);
    }
    return expr->kind == EXPR_PC ||
           (expr->kind == EXPR_WRAP && is_fixed(expr->a));
}

static bool note_jump(const Stmt *stmt, void *destinations)
{
    if (stmt->kind == STMT_JUMP) {
        g_ptr_array_add(destinations, (void *)stmt->value);
    }
    return true;
}

/* NULL unless it has one jump, to a place that follows from pc alone. */
static const Expr *fixed_destination(const Form *form)
{
    g_autoptr(GPtrArray) jumps = g_ptr_array_new();

    visit_block(&(Visitor){ note_jump, .data = jumps }, form->body);
    return jumps->len == 1 && is_fixed(jumps->pdata[0]) ? jumps->pdata[0]
                                                        : NULL;
}

static const char *define_destination(TargetWriter *w, const Expr *destination)
{
    if (!destination) {
        return "NULL";
    }
    return pool_define(&w->pool, "uint64_t", "destination",
                       arena_printf(w->pool.arena,
                                    "(uint64_t pc)\n{\n    return %s;\n}\n",
                                    pool_expression(&w->pool, destination)));
}

/* When floating point's state must be brought in step with the registers. */
typedef struct FloatNeeds {
    bool before, after, in_flags;
} FloatNeeds;

static void add_float_needs(const TargetWriter *w, const RegisterFile *file,
                            bool is_written, FloatNeeds *needs)
{
    FOR_REGISTERS (reg, file) {
        FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
            const FilePlan *plan = &w->files[part->file->index];
            const bool is_used =
                plan->is_float_control || plan->is_float_result;

            needs->before |= plan->is_float_result;
            if (is_used && is_written) {
                *(plan->flag_bit < 0 ? &needs->after : &needs->in_flags) = true;
            }
        }
    }
}

/* The FLOATS_ flags of description.h, for the form with the hooks around it. */
static const char *float_needs(const TargetWriter *w, const Form *form)
{
    const Form *forms[] = { w->isa->hooks[HOOK_BEFORE], form,
                            w->isa->hooks[HOOK_AFTER] };
    FloatNeeds needs = {
        /* A fault would spoil the log of the instruction before. */
        .before = form->reports_to && form->effects & EFFECT_FAULT_AFTER_FLOAT,
        .after = form->effects & EFFECT_FLOAT && !w->events_can_wait,
    };

    FOR_TABLE (one, forms) {
        for (unsigned i = 0; *one && i < (*one)->operand_count; i++) {
            const Operand *operand = (*one)->operands[i];

            if (operand->file) {
                add_float_needs(w, operand->file,
                                operand->direction & DIRECTION_OUT, &needs);
            }
        }
    }
    /* A file that is indexed at run time counts as written. */
    FOR_STORAGES (storage, form) {
        if (storage->kind == STORAGE_FILE) {
            add_float_needs(w, storage->file, true, &needs);
        }
    }
    return arena_printf(w->pool.arena, "0%s%s%s",
                        needs.before ? " | FLOATS_BEFORE" : "",
                        needs.after ? " | FLOATS_AFTER" : "",
                        needs.in_flags ? " | FLOATS_FLAGS" : "");
}

static const char *traits_of(const TargetWriter *w, const Form *form)
{
    const Abi *abi = w->isa->abi;

    return arena_printf(
        w->pool.arena, "0%s%s",
        target_used_clock(abi, form, DIRECTION_IN) ? " | READS_CLOCK" : "",
        target_used_count(abi, form, DIRECTION_IN) ? " | READS_COUNT" : "");
}

static unsigned unit_bytes(const Isa *isa, const Encoding *encoding)
{
    return is_big_endian(isa)    ? 1
           : encoding->unit_bits ? encoding->unit_bits / 8
                                 : encoding->bits / 8;
}

const char *target_forms(TargetWriter *w)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    FOR_FORMS (form, w->isa) {
        const char *printer = define_printer(w, form);
        const Expr *destination = fixed_destination(form);

        pool_add(&w->pool, items, "{%u, %s, %s, %s, %s, %s, .reports_to = %d}",
                 unit_bytes(w->isa, &form->encoding), float_needs(w, form),
                 always_raises(form->body) ? "true" : "false", printer,
                 define_destination(w, destination), traits_of(w, form),
                 form->reports_to ? (int)form->reports_to->symbol.index : -1);
    }
    return pool_define_array(&w->pool, "const TargetForm", "forms", items);
}
