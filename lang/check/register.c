/* Register files. An alias is reduced to parts of the files that store it. */
#include "lang/check/checker.h"

#include <string.h>

enum {
    MAX_REGISTER_BITS = 8192,
    MAX_BANKED_REGISTERS = 4096,
};

typedef struct Parts {
    RegisterPart items[MAX_PARTS];
    unsigned count, bits;
} Parts;

static void add_part(Checker *c, Location at, Parts *parts, RegisterPart part)
{
    const RegisterPart *first = parts->count ? &parts->items[0] : &part;

    if (parts->count == MAX_PARTS) {
        fail(c, at, "a register has at most %d parts", MAX_PARTS);
    }
    if (part.file->type->kind != first->file->type->kind ||
        (part.bits != first->bits && part.file->type->kind != TYPE_INT)) {
        fail(c, at,
             "the parts of a register must be all integers, or of one kind and "
             "width");
    }
    parts->bits += part.bits;
    parts->items[parts->count++] = part;
}

/* The register, in the bank that the modes of this try choose. */
static const Register *selected(Checker *c, const Selection *selection)
{
    const RegisterFile *file = selection->file;
    unsigned bank = 0;

    if (file->bank) {
        bank =
            as_count(c, file->at, value_int(term_rebuild(c, file->bank), NULL),
                     0, file->bank_count, "the bank");
    }
    return &file->registers[bank * file->count + selection->first];
}

/* Adds the stored bits that `value` names, and gives its type. */
static const Type *add_parts(Checker *c, Location at, Parts *parts, Value value)
{
    value = single_register(value);

    const Selection *selection =
        as_kind(c, at, value, VALUE_REGISTER).selection;
    const Type *whole = selection->file->type;
    const Register *reg = selected(c, selection);
    unsigned start = selection->first_bit;
    unsigned end = start + value.type->bits;

    if (value.type != whole &&
        (value.type->kind != TYPE_BITS || whole->kind != TYPE_BITS)) {
        fail(c, at, "a part is a whole register, or a bits lane of one");
    }
    require_fixed(c, at, whole);
    if (reg->part_count == 0) {
        fail(c, at, "a constant register cannot be joined to others");
    }
    for (unsigned i = 0, at_bit = 0; i < reg->part_count;
         at_bit += reg->parts[i++].bits) {
        RegisterPart part = reg->parts[i];
        unsigned from = MAX(start, at_bit);
        unsigned to = MIN(end, at_bit + part.bits);

        if (from < to) {
            part.first_bit += from - at_bit;
            part.bits = to - from;
            add_part(c, at, parts, part);
        }
    }
    return value.type;
}

/* A mode that is named outright stands for the register that holds it. */
static Value evaluate_part(Checker *c, const Ast *node)
{
    const Value value = evaluate(c, node);

    return value.mode && !value.mode->property ? mode_register(c, value.mode)
                                               : value;
}

/* Fills in one register of an alias from its parts, and gives its type. */
static const Type *define_alias(Checker *c, const Ast *nodes, Register *reg)
{
    Value only = nodes->next ? (Value){ .kind = VALUE_NONE }
                             : single_register(evaluate_part(c, nodes));
    Parts parts = { .count = 0 };
    const Type *type = NULL;

    if (only.kind == VALUE_REGISTER &&
        only.type == only.selection->file->type) {
        *reg = *selected(c, only.selection);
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
        type = add_parts(c, ast_start(node), &parts, evaluate_part(c, node));
    }
    reg->part_count = parts.count;
    reg->parts =
        arena_copy(c->arena, parts.items, parts.count * sizeof(RegisterPart));
    if (!nodes->next) {
        return type;
    }
    const unsigned bits = parts.bits;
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

        if (file->type && !type_equal(type, file->type)) {
            fail(c, node->at, "register %u %s %s, but register 0 is %s", number,
                 reg - file->registers < file->count ? "is"
                                                     : "in other modes is",
                 type->name, file->type->name);
        }
        file->type = type;
    } else {
        reg->parts = NEW(c, RegisterPart, file, number, 0, file->type->bits);
        reg->part_count = 1;
    }
    if (node->d) {
        reg->name = evaluate_text(c, node->d);
    } else if (!reg->name || file->bank) {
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
    const bool is_int = file->type->kind == TYPE_INT;
    const unsigned most = is_int ? 64 : MAX_REGISTER_BITS;

    if (file->type->bits > most) {
        fail(c, file->at, "%s register has at most %u bits, not %u%s",
             is_int ? "an integer" : "a", most, file->type->bits,
             is_int ? "; declare it, or its parts, as bits(N)" : "");
    }
    FOR_REGISTERS (reg, file) {
        FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
            if (part->first_bit / 8 > UINT8_MAX) {
                fail(
                    c, file->at,
                    "a part must start in the first 256 bytes of its register");
            }
        }
    }
}

typedef struct FileCheck {
    const Ast *node;
    RegisterFile *file;
} FileCheck;

/* The modes that the file has been found to need, joined, the first lowest. */
static const Expr *bank_of_modes(Checker *c, Location at)
{
    const Needs *needs = c->now.needs;
    const Expr *bank = term_small(c, at, 0);

    for (unsigned i = needs->mode_count; i-- > 0;) {
        const Symbol *mode = needs->modes[i];
        const Expr *own =
            term_op(c, at, OP_SUB, term_mode(c, at, mode),
                    term_constant(c, at, type_range(c, mode->type).lo));

        bank = term_op(c, at, OP_ADD,
                       term_op_small(c, OP_SHL, bank, mode->type->bits), own);
    }
    return needs->mode_count ? bank : NULL;
}

static void assume_bank(Checker *c, Location at, unsigned bank)
{
    const Needs *needs = c->now.needs;

    c->now.facts = NULL;
    FOR_POINTERS (const Symbol, mode, needs->modes, needs->mode_count) {
        const Expr *value = term_mode(c, at, mode);
        const long own = bank % (1U << mode->type->bits);

        assume(
            c,
            term_op_small(c, OP_EQ, value, mpz_get_si(value->range.lo) + own),
            true);
        bank >>= mode->type->bits;
    }
}

static void define_registers(Checker *c, void *data)
{
    const Ast *node = ((const FileCheck *)data)->node;
    RegisterFile *file = ((const FileCheck *)data)->file;

    file->bank = bank_of_modes(c, node->at);
    file->bank_count = 1U << c->now.needs->mode_bits;
    if (file->bank_count * file->count > MAX_BANKED_REGISTERS) {
        fail(c, node->at,
             "for all values of its modes, an alias has at most %d registers",
             MAX_BANKED_REGISTERS);
    }
    Register *registers =
        ARENA_NEW(c->arena, Register, file->bank_count * file->count);

    file->registers = registers;
    c->now.is_alias = file->is_alias;
    for (unsigned i = 0; i < file->bank_count * file->count; i++) {
        const unsigned number = i % file->count;

        assume_bank(c, node->at, i / file->count);
        c->now.scope = NULL;
        if (node->a) {
            declare_pattern(c, node->a->a, value_small(c, node->at, number));
        }
        define_register(c, node, file, &registers[i], number);
        if (!g_str_equal(registers[i].name, registers[number].name)) {
            fail(c, node->d->at,
                 "a register has one name in all modes; choose its name in the "
                 "'syntax'");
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
    run_with_retries(c, define_registers, &(FileCheck){ node, file });
    check_sizes(c, file);
    if (file->is_alias && file->type->length) {
        fail(c, node->at,
             "a scalable file has no alias; an operand can be a range or a "
             "group() of it");
    }
    return (Value){ .kind = VALUE_FILE,
                    .selection =
                        NEW(c, Selection, .file = file, .count = file->count) };
}
