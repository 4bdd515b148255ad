/*
 * Finds the registers that only carry a value from an instruction to a hook,
 * such as the target of a delayed branch. While some modes are all zero nothing
 * can see such a register, so a block need not store it.
 */
#include "compiler/target/target.h"

/* A set of modes is the bits that they have in a block's flags. */
typedef uint64_t ModeBits;

typedef struct Search {
    const TargetWriter *w;
    const RegisterFile *file;
    ModeBits guards; /* every read so far needs one of these not to be zero */
    bool has_unguarded_read;
} Search;

static ModeBits bits_of(const TargetWriter *w, const RegisterFile *file)
{
    return file && file->mode
               ? UINT64_MAX >> (64 - file->type->bits)
                                   << w->files[file->index].flag_bit
               : 0;
}

static bool is_zero(const Expr *expr)
{
    return expr && expr->kind == EXPR_CONSTANT && !mpz_sgn(expr->range.lo);
}

static const RegisterFile *file_at(const Place *place)
{
    return place && place->storage->operand ? place->storage->operand->file
                                            : NULL;
}

/* Modes whose being zero makes the condition false, or none. */
static ModeBits guards_in(const TargetWriter *w, const Expr *condition)
{
    if (condition->kind == EXPR_MODE) {
        return bits_of(w, condition->mode->file);
    }
    if (condition->kind == EXPR_OP && condition->op == OP_NE &&
        is_zero(condition->b)) {
        return guards_in(w, condition->a);
    }
    if (condition->kind == EXPR_SELECT && is_zero(condition->c)) {
        const ModeBits first = guards_in(w, condition->a);

        return first ? first : guards_in(w, condition->b);
    }
    return 0;
}

static void search_block(Search *s, const Stmt *stmt, ModeBits guards);
static void search_expr(Search *s, const Expr *expr, ModeBits guards);

static void search_place(Search *s, const Place *place, ModeBits guards)
{
    if (file_at(place) == s->file) {
        s->guards |= guards;
        s->has_unguarded_read |= !guards;
    }
    search_expr(s, place ? place->index : NULL, guards);
}

static void search_expr(Search *s, const Expr *expr, ModeBits guards)
{
    if (!expr) {
        return;
    }
    if (expr->kind == EXPR_READ) {
        search_place(s, expr->place, guards);
    } else if (expr->kind == EXPR_BLOCK) {
        search_block(s, expr->body, guards);
    } else if (expr->kind == EXPR_FLOAT) {
        for (unsigned i = 0; i < expr->call->argument_count; i++) {
            search_expr(s, expr->call->arguments[i], 0);
        }
    }
    search_expr(s, expr->a, guards);
    search_expr(s, expr->b,
                !guards && expr->kind == EXPR_SELECT ? guards_in(s->w, expr->a)
                                                     : guards);
    search_expr(s, expr->c, guards);
}

static bool assigns_whole(const Stmt *stmt, const RegisterFile *file)
{
    return file && stmt->kind == STMT_ASSIGN && file_at(stmt->place) == file &&
           stmt->place->type->bits == file->type->bits;
}

static void search_block(Search *s, const Stmt *stmt, ModeBits guards)
{
    for (; stmt; stmt = stmt->next) {
        if (!assigns_whole(stmt, s->file)) {
            search_place(s, stmt->place, guards);
        }
        search_place(s, stmt->source, guards);
        search_place(s, stmt->mask, guards);
        search_expr(s, stmt->value, guards);
        search_block(s, stmt->body,
                     !guards && stmt->kind == STMT_IF
                         ? guards_in(s->w, stmt->value)
                         : guards);
        search_block(s, stmt->otherwise, guards);
    }
}

/* Whether every path that completes assigns the register. */
static bool always_assigns(const Stmt *stmt, const RegisterFile *file)
{
    for (; stmt; stmt = stmt->next) {
        if (assigns_whole(stmt, file) ||
            (stmt->kind == STMT_RAISE && !stmt->keeps_results) ||
            (stmt->kind == STMT_IF && always_assigns(stmt->body, file) &&
             always_assigns(stmt->otherwise, file)) ||
            (stmt->value && stmt->value->kind == EXPR_BLOCK &&
             always_assigns(stmt->value->body, file))) {
            return true;
        }
    }
    return false;
}

typedef struct Writes {
    const TargetWriter *w;
    ModeBits set; /* those that may be given anything but zero */
} Writes;

static bool note_write(const Stmt *stmt, void *data)
{
    Writes *writes = data;

    if (stmt->kind != STMT_ASSIGN || !is_zero(stmt->value)) {
        writes->set |= bits_of(writes->w, file_at(stmt->place));
    }
    return true;
}

static ModeBits modes_set_by(const TargetWriter *w, const Form *form)
{
    Writes writes = { w, 0 };

    visit_block(&(Visitor){ .statement = note_write, .data = &writes },
                form->body);
    return writes.set;
}

static bool names_file(const Form *form, const RegisterFile *file)
{
    FOR_OPERANDS (operand, form) {
        if (operand->file == file) {
            return true;
        }
    }
    return false;
}

/* Whether an alias reaches the register or one of the modes. */
static bool has_alias(const Search *s)
{
    FOR_FILES (alias, s->w->isa) {
        const unsigned count =
            alias->is_alias * alias->count * alias->bank_count;

        FOR_EACH (const Register, reg, alias->registers, count) {
            FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
                if (part->file == s->file ||
                    bits_of(s->w, part->file) & s->guards) {
                    return true;
                }
            }
        }
    }
    return false;
}

/*
 * A fault leaves the register stale, so its handler must start with the guards
 * zero. No other hook `on` may set them either.
 */
static bool linux_clears_guards(const Search *s)
{
    const Isa *isa = s->w->isa;
    const Form *delivery = isa->occasions[ON_SIGNAL_DELIVERY];

    FOR_TABLE (hook, isa->occasions) {
        if (*hook && modes_set_by(s->w, *hook) & s->guards) {
            return false;
        }
    }
    FOR_MODES (mode, isa) {
        if (bits_of(s->w, mode->file) & s->guards &&
            !(delivery && always_assigns(delivery->body, mode->file))) {
            return false;
        }
    }
    return true;
}

uint64_t target_transient_guards(const TargetWriter *w,
                                 const RegisterFile *file)
{
    const FilePlan *plan = &w->files[file->index];
    Search s = { .w = w, .file = file };

    if (!file->is_single || file->is_alias || file->is_sticky ||
        file->type->kind != TYPE_INT || plan->flag_bit >= 0 ||
        plan->is_in_slot) {
        return 0;
    }
    FOR_TRANSLATED (form, w->isa) {
        search_block(&s, names_file(form, file) ? form->body : NULL, 0);
    }
    if (s.has_unguarded_read || !s.guards || !linux_clears_guards(&s) ||
        has_alias(&s)) {
        return 0;
    }
    FOR_TRANSLATED (form, w->isa) {
        if (modes_set_by(w, form) & s.guards &&
            !always_assigns(form->body, file)) {
            return 0;
        }
    }
    return s.guards;
}
