/* One walk over a form that follows which operands each value comes from. */
#include "compiler/harness/usage.h"
#include "lib/abi/float-descriptor.h"

typedef OperandSet Sources;

typedef struct Walk {
    Usage usage;
    Sources *locals, *storages;
} Walk;

static void walk_body(Walk *walk, const Stmt *stmt);
static Sources walk_expr(Walk *walk, const Expr *expr);

static unsigned lane_width(const Type *type)
{
    const Type *lane = type->lane ? type->lane : type;
    bool is_lane = lane->kind == TYPE_INT && lane->bits >= 8 &&
                   lane->bits <= 64 && (lane->bits & (lane->bits - 1)) == 0;
    return is_lane ? lane->bits : 0;
}

static void note_format(Walk *walk, FloatFormat format)
{
    if (format_is_wide(format)) {
        walk->usage.wide_fraction_bits =
            format_fraction_bits(format) + (format == FORMAT_EXTENDED);
    }
}

/* Gives the sources of the place's index. */
static Sources touch(Walk *walk, const Place *place)
{
    if (place->storage->kind == STORAGE_OPERAND) {
        uint8_t *bits = &walk->usage.lane_bits[place->storage->operand->index];
        *bits = MAX(*bits, lane_width(place->type));
    }
    return walk_expr(walk, place->index);
}

static Sources read_place(Walk *walk, const Place *place)
{
    if (!place) {
        return 0;
    }
    walk->usage.lane_widths |= lane_width(place->type);
    return touch(walk, place) | walk->storages[place->storage->index];
}

static Sources walk_expr(Walk *walk, const Expr *expr)
{
    if (!expr) {
        return 0;
    }
    Sources sources = 0;
    switch (expr->kind) {
    case EXPR_LOCAL:
        return walk->locals[expr->local->index];
    case EXPR_READ:
        return read_place(walk, expr->place);
    case EXPR_BLOCK:
        walk_body(walk, expr->body);
        break;
    case EXPR_FLOAT:
        note_format(walk, descriptor_unpack(expr->call->descriptor).source);
        for (unsigned i = 0; i < expr->call->argument_count; i++) {
            sources |= walk_expr(walk, expr->call->arguments[i]);
        }
        break;
    default:
        break;
    }
    sources |= walk_expr(walk, expr->a);
    sources |= walk_expr(walk, expr->b);
    return sources | walk_expr(walk, expr->c);
}

static void walk_body(Walk *walk, const Stmt *stmt)
{
    for (; stmt; stmt = stmt->next) {
        Sources value = walk_expr(walk, stmt->value);
        Sources copied = read_place(walk, stmt->source);

        if (stmt->kind == STMT_LOAD || stmt->kind == STMT_STORE ||
            stmt->kind == STMT_ATOMIC || stmt->kind == STMT_JUMP) {
            walk->usage.address_operands |= value;
        } else if (stmt->kind == STMT_LET) {
            walk->locals[stmt->local->index] = value;
        } else if (stmt->place) {
            walk->storages[stmt->place->storage->index] |= value | copied;
        }
        if (stmt->place) {
            touch(walk, stmt->place);
        }
        walk_body(walk, stmt->body);
        walk_body(walk, stmt->otherwise);
    }
}

/* Whether the hook `after` may jump to what the file holds. */
static bool holds_destination(const Isa *isa, const RegisterFile *file)
{
    const Form *after = isa->hooks[HOOK_AFTER];
    bool is_read = file->mode;

    if (!after || !file->is_single ||
        file->type->bits < MIN(isa->address_bits, 32)) {
        return false;
    }
    FOR_OPERANDS (operand, after) {
        is_read |= operand->file == file;
    }
    return is_read && after->effects & EFFECT_JUMP;
}

Usage usage_of(const Isa *isa, const Form *form)
{
    g_autofree Sources *locals = g_new0(Sources, form->local_count + 1);
    g_autofree Sources *storages = g_new0(Sources, form->storage_count + 1);
    Walk walk = { .locals = locals, .storages = storages };

    for (unsigned i = 0; i < form->storage_count; i++) {
        if (form->storages[i]->kind == STORAGE_OPERAND) {
            storages[i] = OPERAND_BIT(form->storages[i]->operand->index);
        }
    }
    walk_body(&walk, form->body);
    FOR_STORAGES (storage, form) {
        const Operand *operand = storage->operand;

        if (operand && holds_destination(isa, operand->file)) {
            walk.usage.address_operands |=
                storages[storage->index] & ~OPERAND_BIT(operand->index);
        }
    }
    FOR_OPERANDS (operand, form) {
        if (operand->type->kind == TYPE_BITS) {
            walk.usage.offset_operands |=
                walk.usage.address_operands & OPERAND_BIT(operand->index);
        }
    }
    return walk.usage;
}
