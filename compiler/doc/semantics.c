/*
 * The typed model of each form as a line of JSON, which lib/doc/schema.json
 * describes. The trees are too many to build as objects first, and hold only
 * numbers and identifiers, so they are printed directly.
 */
#include "compiler/doc/manual.h"

#include <inttypes.h>
#include <string.h>

/* Many readers of JSON round longer numbers. */
#define EXACT_BITS 53

static void put_expr(GString *out, const Expr *expr);
static void put_block(GString *out, const Stmt *stmt);

/* Each of these appends one item, and the comma that it needs. */
static void separate(GString *out)
{
    if (!strchr("[:", out->str[out->len - 1])) {
        g_string_append_c(out, ',');
    }
}

static void put_word(GString *out, const char *word)
{
    separate(out);
    g_string_append_c(out, '"');
    g_string_append(out, word);
    g_string_append_c(out, '"');
}

static void put_number(GString *out, int64_t number)
{
    char digits[24];

    separate(out);
    g_snprintf(digits, sizeof(digits), "%" PRId64, number);
    g_string_append(out, digits);
}

static void put_digits(GString *out, Int value)
{
    g_autofree char *digits = g_malloc(mpz_sizeinbase(value, 10) + 2);
    put_word(out, mpz_get_str(digits, 10, value));
}

static void put_type(GString *out, const Type *type)
{
    char name[16];

    g_snprintf(name, sizeof(name), "%c%u",
               type->kind == TYPE_BITS   ? 'b'
               : type->kind == TYPE_MASK ? 'm'
               : type->is_signed         ? 's'
                                         : 'u',
               type->bits);
    put_word(out, name);
}

/* `head` may be NULL. */
static void open_list(GString *out, const char *head)
{
    separate(out);
    g_string_append_c(out, '[');
    if (head) {
        put_word(out, head);
    }
}

/* Like put_expr(), it leaves out what is NULL. */
static void put_place(GString *out, const Place *place)
{
    if (place) {
        open_list(out, NULL);
        put_number(out, place->storage->index);
        put_type(out, place->type);
        put_expr(out, place->index);
        g_string_append_c(out, ']');
    }
}

/* What precedes its operands. */
static void put_attributes(GString *out, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT:
        put_digits(out, expr->range.lo);
        break;
    case EXPR_LOCAL:
        put_number(out, expr->local->index);
        break;
    case EXPR_FIELD:
        put_number(out, expr->operand->index);
        break;
    case EXPR_MODE:
        put_word(out, expr->mode->name);
        break;
    case EXPR_READ:
        put_place(out, expr->place);
        break;
    case EXPR_WRAP:
        put_type(out, expr->type);
        break;
    case EXPR_BLOCK:
        put_block(out, expr->body);
        break;
    case EXPR_FLOAT:
        put_word(out, expr->call->environment->symbol.name);
        put_number(out, expr->call->descriptor);
        put_type(out, expr->call->result_type);
        for (unsigned i = 0; i < expr->call->argument_count; i++) {
            put_expr(out, expr->call->arguments[i]);
        }
        break;
    case EXPR_PC:
    case EXPR_OP:
    case EXPR_SELECT:
        break;
    }
}

static void put_expr(GString *out, const Expr *expr)
{
    static const char *const heads[] = {
        [EXPR_CONSTANT] = "constant",
        [EXPR_LOCAL] = "local",
        [EXPR_FIELD] = "field",
        [EXPR_MODE] = "mode",
        [EXPR_PC] = "pc",
        [EXPR_READ] = "read",
        [EXPR_WRAP] = "wrap",
        [EXPR_SELECT] = "select",
        [EXPR_BLOCK] = "block",
        [EXPR_FLOAT] = "float",
    };

    if (!expr) {
        return;
    }
    if (expr->kind == EXPR_CONSTANT &&
        mpz_sizeinbase(expr->range.lo, 2) <= EXACT_BITS) {
        put_number(out, mpz_get_si(expr->range.lo));
        return;
    }
    open_list(out,
              expr->kind == EXPR_OP ? op_name(expr->op) : heads[expr->kind]);
    put_attributes(out, expr);
    put_expr(out, expr->a);
    put_expr(out, expr->b);
    put_expr(out, expr->c);
    g_string_append_c(out, ']');
}

static void put_statement(GString *out, const Stmt *stmt)
{
    static const char *const heads[] = {
        [STMT_LET] = "let",
        [STMT_EVALUATE] = "evaluate",
        [STMT_ASSIGN] = "assign",
        [STMT_COPY] = "copy",
        [STMT_CLEAR] = "clear",
        [STMT_SET_FLAG] = "set_flag",
        [STMT_IF] = "if",
        [STMT_FOR] = "for",
        [STMT_LOAD] = "load",
        [STMT_STORE] = "store",
        [STMT_JUMP] = "jump",
        [STMT_RAISE] = "raise",
        [STMT_CHECK] = "check",
        [STMT_ATOMIC] = "atomic",
        [STMT_FENCE] = "fence",
        [STMT_SCALABLE_FOR] = "scalable_for",
        [STMT_FAULT_AGAIN] = "fault_again",
    };
    static const char *const atomics[] = {
        [ATOMIC_SWAP] = "swap", [ATOMIC_ADD] = "add",
        [ATOMIC_AND] = "and",   [ATOMIC_OR] = "or",
        [ATOMIC_XOR] = "xor",   [ATOMIC_UMIN] = "min",
        [ATOMIC_SMIN] = "min",  [ATOMIC_UMAX] = "max",
        [ATOMIC_SMAX] = "max",  [ATOMIC_COMPARE_SWAP] = "compare_swap",
    };
    const StmtKind kind = stmt->kind;

    open_list(out, stmt->keeps_results ? "return_raise" : heads[kind]);
    if (kind == STMT_LET || kind == STMT_FOR) {
        put_number(out, stmt->local->index);
    } else if (kind == STMT_SCALABLE_FOR) {
        put_number(out, stmt->local->index);
        put_expr(out, stmt->arguments[BOUND_START]);
        put_expr(out, stmt->arguments[BOUND_END]);
        put_block(out, stmt->body);
    } else if (kind == STMT_RAISE || kind == STMT_CHECK) {
        put_word(out, stmt->symbol->name);
        for (unsigned i = 0; i < stmt->symbol->parameter_count; i++) {
            put_expr(out, stmt->arguments[i]);
        }
    } else if (kind == STMT_ATOMIC) {
        put_word(out, atomics[stmt->atomic]);
    }
    put_place(out, stmt->place);
    put_expr(out, stmt->value);
    if (kind == STMT_LOAD || kind == STMT_STORE || kind == STMT_ATOMIC) {
        put_number(out, stmt->alignment);
    }
    put_place(out, stmt->source);
    put_place(out, stmt->mask);
    if (kind == STMT_FOR) {
        put_number(out, mpz_get_si(stmt->local->range.lo));
        put_number(out, mpz_get_si(stmt->local->range.hi));
        put_block(out, stmt->body);
    } else if (kind == STMT_IF) {
        put_block(out, stmt->body);
        put_block(out, stmt->otherwise);
    }
    g_string_append_c(out, ']');
}

static void put_block(GString *out, const Stmt *stmt)
{
    open_list(out, NULL);
    for (; stmt; stmt = stmt->next) {
        put_statement(out, stmt);
    }
    g_string_append_c(out, ']');
}

static void put_storage(GString *out, const Isa *isa, const Storage *storage,
                        bool names_registers)
{
    static const char *const heads[] = {
        [STORAGE_OPERAND] = "operand",
        [STORAGE_VARIABLE] = "variable",
        [STORAGE_TABLE] = "table",
        [STORAGE_FILE] = "file",
    };
    const Operand *operand = storage->operand;
    bool is_named = names_registers && storage->kind == STORAGE_OPERAND;
    bool is_jumped = operand && operand->file == isa->jumped;

    if (is_scalable(storage)) {
        open_list(out, "scalable");
        put_type(out, storage->type);
        put_number(out, operand->index);
        put_expr(out, storage->type->length);
        put_expr(out, operand->number);
        g_string_append_c(out, ']');
        return;
    }
    open_list(out, is_jumped  ? "jumped"
                   : is_named ? "register"
                              : heads[storage->kind]);
    put_type(out, storage->type);
    if (is_named) {
        put_word(out, operand->file->name);
        put_number(out, operand->bias);
        put_expr(out, operand->number);
    } else if (operand && !is_jumped) {
        put_number(out, operand->index);
        put_expr(out, operand->number);
    } else if (storage->kind == STORAGE_TABLE) {
        put_digits(out, storage->contents);
    } else if (storage->kind == STORAGE_FILE) {
        put_word(out, storage->file->name);
    }
    g_string_append_c(out, ']');
}

static void put_line(GString *out, const Isa *isa, const Form *form,
                     const char *kind)
{
    g_string_append_printf(out, "{\"%s\":\"%s\",\"storages\":[", kind,
                           form->name);
    for (unsigned i = 0; i < form->storage_count; i++) {
        put_storage(out, isa, form->storages[i],
                    g_str_equal(kind, "environment"));
    }
    for (unsigned i = 0; i < form->parameter_count; i++) {
        g_string_append(out, i ? "" : "],\"parameters\":[");
        put_word(out, form->storages[i]->name);
    }
    g_string_append(out, "],\"body\":");
    put_block(out, form->body);
    g_string_append(out, "}\n");
}

char *semantics_text(const Isa *isa)
{
    GString *out = g_string_new(NULL);

    for (unsigned i = 0; i < isa->environments.count; i++) {
        put_line(out, isa, environment_form(isa, i), "environment");
    }
    FOR_TRANSLATED (form, isa) {
        put_line(out, isa, form,
                 form->index < isa->form_count ? "form" : "hook");
    }
    for (Occasion occasion = 0; occasion != OCCASION_COUNT; occasion++) {
        if (isa->occasions[occasion]) {
            put_line(out, isa, isa->occasions[occasion], "on");
        }
    }
    return g_string_free(out, false);
}
