/* Register files. An alias is reduced to parts of the files that store it. */
#include "lang/check/checker.h"

#include <string.h>

enum {
    MAX_REGISTER_BITS = 8192
};

typedef struct Parts {
    RegisterPart items[MAX_PARTS];
    unsigned count;
} Parts;

static void add_part(Checker *c, Location at, Parts *parts, RegisterPart part)
{
    const RegisterPart *first = parts->count ? &parts->items[0] : &part;

    if (parts->count == MAX_PARTS) {
        fail(c, at, "a register has at most %d parts", MAX_PARTS);
    }
    if (part.bits != first->bits ||
        part.file->type->kind != first->file->type->kind) {
        fail(c, at, "the parts of a register must be of one kind and width");
    }
    parts->items[parts->count++] = part;
}

/* Adds the stored bits that `value` names, and gives its type. */
static const Type *add_parts(Checker *c, Location at, Parts *parts, Value value)
{
    value = single_register(value);

    const Selection *selection =
        as_kind(c, at, value, VALUE_REGISTER).selection;
    const Type *whole = selection->file->type;
    const Register *reg = &selection->file->registers[selection->first];
    unsigned start = selection->first_bit;
    unsigned end = start + value.type->bits;

    if (value.type != whole &&
        (value.type->kind != TYPE_BITS || whole->kind != TYPE_BITS)) {
        fail(c, at, "a part is a whole register, or a bits lane of one");
    }
    if (reg->part_count == 0) {
        fail(c, at, "a constant register cannot be joined to others");
    }
    for (unsigned i = 0; i < reg->part_count; i++) {
        RegisterPart part = reg->parts[i];
        unsigned from = MAX(start, i * part.bits);
        unsigned to = MIN(end, (i + 1) * part.bits);

        if (from < to) {
            part.first_bit += from - i * part.bits;
            part.bits = to - from;
            add_part(c, at, parts, part);
        }
    }
    return value.type;
}

/* Fills in one register of an alias from its parts, and gives its type. */
static const Type *define_alias(Checker *c, const Ast *nodes, Register *reg)
{
    Value only = nodes->next ? (Value){ .kind = VALUE_NONE }
                             : single_register(evaluate(c, nodes));
    Parts parts = { .count = 0 };
    const Type *type = NULL;

    if (only.kind == VALUE_REGISTER &&
        only.type == only.selection->file->type) {
        *reg = only.selection->file->registers[only.selection->first];
        return only.type;
    }
    if (only.kind == VALUE_INT) {
        if (!only.type) {
            fail(c, nodes->at,
                 "a constant register needs a type, as in u64(0)");
        }
        reg->constant = as_constant(c, nodes->at, only);
        return only.type;
    }
    for (const Ast *node = nodes; node; node = node->next) {
        type = add_parts(c, ast_start(node), &parts, evaluate(c, node));
    }
    reg->part_count = parts.count;
    reg->parts =
        arena_copy(c->arena, parts.items, parts.count * sizeof(RegisterPart));
    if (!nodes->next) {
        return type;
    }
    unsigned bits = parts.count * parts.items[0].bits;
    if (type->kind == TYPE_INT) {
        return type_int(c, bits, false);
    }
    return type->lane && bits % type->lane->bits == 0
               ? type_array(c, type->lane, bits / type->lane->bits)
               : type_sized(c, type->kind, bits);
}

static void define_register(Checker *c, const Ast *node, RegisterFile *file,
                            Register *reg, unsigned number)
{
    if (file->is_alias) {
        const Type *type = define_alias(c, node->c, reg);

        if (number > 0 && !type_equal(type, file->type)) {
            fail(c, node->at, "register %u is %s, but register 0 is %s", number,
                 type->name, file->type->name);
        }
        file->type = type;
    } else {
        reg->parts = NEW(c, RegisterPart, file, number, 0, file->type->bits);
        reg->part_count = 1;
    }
    if (node->d) {
        reg->name = evaluate_text(c, node->d);
    } else if (!reg->name) {
        reg->name = file->is_single
                        ? file->name
                        : arena_printf(c->arena, "%s%u", file->name, number);
    }
}

static unsigned count_registers(Checker *c, const Ast *rows)
{
    Range range;

    if (rows->kind != AST_RANGE) {
        fail(c, rows->at, "expected a range, such as 0..32");
    }
    unsigned count = evaluate_bounds(c, rows, &range);
    if (mpz_sgn(range.lo) != 0 || count == 0 || count > MAX_REGISTERS) {
        fail(c, rows->at, "a file has 1 to %d registers, numbered from 0",
             MAX_REGISTERS);
    }
    return count;
}

static void check_sizes(Checker *c, const RegisterFile *file)
{
    unsigned most = file->type->kind == TYPE_INT ? 64 : MAX_REGISTER_BITS;

    if (file->type->bits > most) {
        fail(c, file->at, "%s register has at most %u bits, not %u",
             file->type->kind == TYPE_INT ? "an integer" : "a", most,
             file->type->bits);
    }
    FOR_EACH (const Register, reg, file->registers, file->count) {
        FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
            if (part->first_bit / 8 > UINT8_MAX) {
                fail(
                    c, file->at,
                    "a part must start in the first 256 bytes of its register");
            }
        }
    }
}

Value check_register_file(Checker *c, const Ast *node, unsigned index)
{
    RegisterFile *file = ARENA_NEW(c->arena, RegisterFile, 1);

    *file = (RegisterFile){
        .name = node->name->text,
        .prose = node->text,
        .at = node->at,
        .index = index,
        .is_alias = !node->b,
        .is_sticky = node->b && node->b->kind == AST_NAME &&
                     strcmp(node->b->name->text, "sticky") == 0,
        .is_single = !node->a,
        .count = node->a ? count_registers(c, node->a->b) : 1,
    };
    if (file->is_sticky && !file->is_single) {
        fail(c, node->at, "a sticky flag is a single register");
    }
    if (node->b) {
        file->type = file->is_sticky ? type_bool(c) : evaluate_type(c, node->b);
    }
    Register *registers = ARENA_NEW(c->arena, Register, file->count);
    file->registers = registers;
    for (unsigned i = 0; i < file->count; i++) {
        c->now.scope = NULL;
        if (node->a) {
            declare_pattern(c, node->a->a, value_small(c, node->at, i));
        }
        define_register(c, node, file, &registers[i], i);
    }
    check_sizes(c, file);
    return (Value){ .kind = VALUE_FILE,
                    .selection =
                        NEW(c, Selection, .file = file, .count = file->count) };
}
