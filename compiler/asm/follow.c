/*
 * Follows what an instruction does to the modes, without running it. A value is
 * known if it comes from fields and modes alone. A mode that is given any other
 * is taken to stay as it was.
 */
#include "compiler/asm/modes.h"

#include <string.h>

typedef struct Known {
    bool is_known;
    int64_t value;
} Known;

typedef struct Follower {
    const Instruction *instruction;
    Known *locals, *storages;
} Follower;

static Known wrapped(Known known, const Type *type)
{
    const uint64_t bits = (uint64_t)known.value;

    return type->kind != TYPE_INT || type->bits >= 64 ? (Known){ false, 0 }
           : type->is_signed
               ? (Known){ known.is_known, as_signed(bits, type->bits) }
               : (Known){ known.is_known,
                          (int64_t)(bits & word_ones(type->bits)) };
}

static Known value_of(const Follower *f, const Expr *expr)
{
    if (!expr->is_narrow || expr->depends & DEPENDS_ON_EFFECT) {
        return (Known){ false, 0 };
    }
    if (!(expr->depends & ~(DEPENDS_ON_FIELD | DEPENDS_ON_MODE))) {
        return (Known){ true, instruction_evaluate(f->instruction, expr) };
    }
    Known a = expr->a ? value_of(f, expr->a) : (Known){ false, 0 };

    switch (expr->kind) {
    case EXPR_LOCAL:
        return f->locals[expr->local->index];
    case EXPR_READ:
        return expr->place->type->bits == expr->place->storage->type->bits
                   ? wrapped(f->storages[expr->place->storage->index],
                             expr->place->type)
                   : (Known){ false, 0 };
    case EXPR_WRAP:
        return wrapped(a, expr->type);
    case EXPR_SELECT:
        return a.is_known ? value_of(f, a.value ? expr->b : expr->c) : a;
    case EXPR_OP: {
        const Known b = expr->b ? value_of(f, expr->b) : a;

        a.is_known = a.is_known && b.is_known &&
                     op_apply_int64(&a.value, expr->op, a.value, b.value);
        return a;
    }
    default:
        return (Known){ false, 0 };
    }
}

/* Unless it `is_sure` to run, what the block assigns becomes unknown. */
static void follow_block(const Follower *f, const Stmt *stmt, bool is_sure)
{
    for (; stmt; stmt = stmt->next) {
        const Place *place = stmt->place;
        const Known value = is_sure && stmt->value ? value_of(f, stmt->value)
                                                   : (Known){ is_sure, 0 };

        if (stmt->kind == STMT_LET) {
            f->locals[stmt->local->index] = value;
        } else if (stmt->kind == STMT_IF && value.is_known) {
            follow_block(f, value.value ? stmt->body : stmt->otherwise, true);
        } else if (place) {
            Known *kept = &f->storages[place->storage->index];

            *kept = value;
            kept->is_known &=
                (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_CLEAR) &&
                place->type->bits == place->storage->type->bits;
        } else {
            follow_block(f, stmt->body, false);
            follow_block(f, stmt->otherwise, false);
        }
    }
}

/* The mode that the storage is a copy of, or NULL. */
static const Symbol *mode_in(const Storage *storage)
{
    return storage->kind == STORAGE_OPERAND ? storage->operand->file->mode
                                            : NULL;
}

static void follow_form(const Instruction *instruction, int64_t *next)
{
    const Form *form = instruction->form;
    g_autofree Known *all =
        g_new0(Known, form->local_count + form->storage_count + 1);
    const Follower f = { instruction, all, all + form->local_count };

    FOR_STORAGES (storage, form) {
        if (mode_in(storage)) {
            f.storages[storage->index] =
                (Known){ true, next[mode_in(storage)->index] };
        }
    }
    follow_block(&f, form->body, true);
    FOR_STORAGES (storage, form) {
        const Symbol *mode = mode_in(storage);
        const Known known = f.storages[storage->index];

        if (mode && known.is_known) {
            next[mode->index] = wrapped(known, mode->type).value;
        }
    }
}

void modes_follow(const Isa *isa, const Instruction *instruction, int64_t *next)
{
    memcpy(next, instruction->modes, isa->modes.count * sizeof(*next));
    /* The modes that a jump sets are for the place where it goes. */
    if (instruction->form && !(instruction->form->effects & EFFECT_JUMP)) {
        follow_form(instruction, next);
    }
    if (isa->hooks[HOOK_AFTER]) {
        follow_form(&(Instruction){ isa->hooks[HOOK_AFTER],
                                    .modes = instruction->modes },
                    next);
    }
}
