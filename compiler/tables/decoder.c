/* The decoder: the decision tree as a table, and where each field lies. */
#include "compiler/tables/pool.h"

#include "lang/model/decision.h"

#include <inttypes.h>

enum {
    NODE_HEADER = 2,
};

/* C's division truncates, where the language's floors. */
static const char *floor_quotient(Pool *pool, const char *a, const char *b)
{
    const char *name = pool_define(
        pool, "int64_t", "floor_quotient",
        "(int64_t a, int64_t b)\n{\n"
        "    return b == -1 ? -a : a / b - (a % b && (a ^ b) < 0);\n"
        "}\n");

    return arena_printf(pool->arena, "%s(%s, %s)", name, a, b);
}

/* The sign that the language has; a format for the operands; a definition. */
#define C_OPERATOR .format = NULL
#define C_FORMAT(text) .format = (text)
#define C_FUNCTION(text) .function = (text)

static const char *print_op(Pool *pool, const Expr *expr)
{
    static const struct {
        const char *format, *function;
    } spellings[] = {
#define OP(id, name, language, range, llvm, smt, c, ...) [OP_##id] = { c },
#include "lang/model/op-table.h"
    };
    const Op op = expr->op;
    const bool is_binary = op_arity(op) == 2;
    Arena *arena = pool->arena;
    const char *a = pool_expression(pool, expr->a);
    const char *b = is_binary ? pool_expression(pool, expr->b) : "";

    if (spellings[op].format) {
        return arena_printf(arena, spellings[op].format, a, b);
    }
    if (spellings[op].function) {
        return arena_printf(
            arena, "%s(%s%s%s)",
            pool_define(pool, "int64_t", op_name(op), spellings[op].function),
            a, is_binary ? ", " : "", b);
    }
    if (op_has(op, TRAIT_DIVIDES) &&
        mpz_sgn(range_union(expr->a->range, expr->b->range).lo) < 0) {
        const char *quotient = floor_quotient(pool, a, b);

        return op == OP_DIV
                   ? quotient
                   : arena_printf(arena, "(%s - %s * %s)", a, b, quotient);
    }
    /* A comparison or a small constant is only an int. */
    bool needs_cast = !range_fits(expr->range, 32, true);
    return arena_printf(arena, "(%s%s %s %s)", needs_cast ? "(int64_t)" : "", a,
                        op_sign(op), b);
}

static const char *print_int64(Arena *arena, int64_t value)
{
    return value == INT64_MIN ? "INT64_MIN"
                              : arena_printf(arena, "%" PRId64, value);
}

static const char *print_lookup(Pool *pool, const Place *place)
{
    const Type *lane = place->type;
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    for (unsigned bit = 0; bit < place->storage->type->bits;
         bit += lane->bits) {
        Int raw = int_of_unsigned(pool->arena,
                                  int_bits(place->storage->contents, bit));
        Int item = int_wrap(pool->arena, raw, lane->bits, lane->is_signed);

        pool_add(pool, items, "%s",
                 print_int64(pool->arena, (int64_t)int_bits(item, 0)));
    }
    const char *name = pool_define_array(pool, "const int64_t", "table", items);
    return arena_printf(pool->arena, "%s[%s]", name,
                        pool_expression(pool, place->index));
}

/* The checker has seen to it that every value fits int64_t. */
const char *pool_expression(Pool *pool, const Expr *expr)
{
    Arena *arena = pool->arena;

    switch (expr->kind) {
    case EXPR_CONSTANT:
        return print_int64(arena, mpz_get_si(expr->range.lo));
    case EXPR_FIELD:
        return arena_printf(arena, "field[%u]", expr->operand->index);
    case EXPR_MODE:
        return arena_printf(arena, "mode[%u]", expr->mode->index);
    case EXPR_PC:
        return "(int64_t)pc";
    case EXPR_LOCAL:
        return arena_printf(arena, "local_%u", expr->local->index);
    case EXPR_READ:
        return expr->place->storage->kind == STORAGE_TABLE
                   ? print_lookup(pool, expr->place)
                   : arena_printf(arena, "value[%u]",
                                  expr->place->storage->index);
    case EXPR_OP:
        return print_op(pool, expr);
    case EXPR_WRAP:
        return arena_printf(arena, "(int64_t)%sextract64(%s, 0, %u)",
                            expr->type->is_signed ? "s" : "",
                            pool_expression(pool, expr->a),
                            MIN(expr->type->bits, 64));
    case EXPR_SELECT: {
        const char *condition = pool_expression(pool, expr->a);
        const char *yes = pool_expression(pool, expr->b);

        return arena_printf(arena, "(%s ? %s : %s)", condition, yes,
                            pool_expression(pool, expr->c));
    }
    default:
        g_assert_not_reached();
    }
}

static const char types[] =
    "\n/* Adds bits of the word, and a bias, to a field. A list ends in zeros. "
    "*/\n"
    "typedef struct Slice {\n"
    "    uint8_t operand, word_bit, bits, field_bit;\n"
    "    bool has_sign;\n"
    "    uint16_t bias;\n"
    "} Slice;\n\n"
    "typedef bool Constraint(const int64_t *field);\n\n"
    "/* It has indices, not pointers, which would slow QEMU's start. */\n"
    "typedef struct Pattern {\n"
    "    uint64_t mask, match;\n"
    "    uint32_t slices, when;\n"
    "} Pattern;\n\n";

static const char *define_slices(Pool *pool, const Form *form)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    FOR_OPERANDS (operand, form) {
        FOR_EACH (const FieldSlice, slice, operand->slices,
                  operand->slice_count) {
            bool has_sign =
                !operand->file && operand->type->is_signed &&
                slice->field_bit + slice->bits == operand->type->bits;

            pool_add(pool, items, "{%u, %u, %u, %u%s}", operand->index,
                     slice->word_bit + form->encoding.window_bit, slice->bits,
                     slice->field_bit, has_sign ? ", true" : "");
        }
        if (operand->bias != 0) {
            pool_add(pool, items, "{%u, .bias = %" PRId64 "}", operand->index,
                     operand->bias);
        }
    }
    pool_add(pool, items, "{0}");
    return pool_define_array(pool, "const Slice", "slices", items);
}

static const char *define_constraint(Pool *pool, const Expr *constraint)
{
    return !constraint
               ? "NULL"
               : pool_define(
                     pool, "bool", "when",
                     arena_printf(
                         pool->arena,
                         "(const int64_t *field)\n{\n    return %s;\n}\n",
                         pool_expression(pool, constraint)));
}

static void write_patterns(const Isa *isa, Pool *pool)
{
    g_autoptr(GPtrArray) slices = g_ptr_array_new();
    g_autoptr(GPtrArray) constraints = g_ptr_array_new();
    g_autoptr(GString) rows = g_string_new(NULL);

    unsigned most_operands = 1;

    g_string_append(pool->out, types);
    FOR_FORMS (form, isa) {
        const Encoding *encoding = &form->encoding;
        const int digits = (int)encoding->bits / 4;
        const unsigned when = pool_index(
            constraints, define_constraint(pool, encoding->constraint));

        most_operands = MAX(most_operands, form->operand_count);
        g_string_append_printf(
            rows,
            "    { 0x%0*" PRIx64 ", 0x%0*" PRIx64 ", %u, %u }, /* %s */\n",
            digits, window_mask(encoding), digits, window_match(encoding),
            pool_index(slices, define_slices(pool, form)), when, form->name);
    }
    const char *slice_lists =
        pool_define_array(pool, "const Slice *const", "slice_lists", slices);
    const char *whens = pool_define_array(pool, "Constraint *const",
                                          "constraints", constraints);

    g_string_append_printf(
        pool->out,
        "\nstatic const Pattern patterns[] = {\n%s};\n"
        "\nstatic bool matches(const Pattern *pattern, int64_t *field, "
        "uint64_t word)\n"
        "{\n"
        "    if ((word & pattern->mask) != pattern->match) {\n"
        "        return false;\n"
        "    }\n"
        "    Constraint *when = %s[pattern->when];\n"
        "    const Slice *s = %s[pattern->slices];\n\n"
        "    memset(field, 0, %u * sizeof(*field));\n"
        "    for (; s->bits || s->bias; s++) {\n"
        "        uint64_t bits = !s->bits ? 0\n"
        "            : s->has_sign ? sextract64(word, s->word_bit, s->bits)\n"
        "            : extract64(word, s->word_bit, s->bits);\n\n"
        "        field[s->operand] += (bits << s->field_bit) + s->bias;\n"
        "    }\n"
        "    return !when || when(field);\n"
        "}\n",
        rows->str, whens, slice_lists, most_operands);
}

/* Gives the node's position. Position 0 is the leaf with no forms. */
static unsigned flatten(GArray *tree, const Decision *node)
{
    if (!node) {
        return 0;
    }
    unsigned start = tree->len;
    unsigned count = node->bits ? 1U << node->bits : node->form_count;

    g_array_set_size(tree, start + NODE_HEADER + count);
    g_array_index(tree, unsigned, start) = node->bits;
    g_array_index(tree, unsigned, start + 1) =
        node->bits ? node->first_bit : count;
    for (unsigned i = 0; i < count; i++) {
        unsigned entry = node->bits ? flatten(tree, node->children[i])
                                    : node->forms[i]->index;

        g_array_index(tree, unsigned, start + NODE_HEADER + i) = entry;
    }
    return start;
}

void decoder_write(const Isa *isa, Pool *pool)
{
    g_autoptr(GArray) tree = g_array_new(FALSE, TRUE, sizeof(unsigned));
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    write_patterns(isa, pool);
    g_array_set_size(tree, NODE_HEADER);
    flatten(tree, isa->decoder);
    for (unsigned i = 0; i < tree->len; i++) {
        pool_add(pool, items, "%u", g_array_index(tree, unsigned, i));
    }
    g_string_append(pool->out, "\n/*\n * A node is a number of bits, the first "
                               "of them, and where each "
                               "value leads.\n * A leaf is 0, a number of "
                               "forms, and those forms.\n */\n");

    const char *type =
        tree->len <= UINT16_MAX ? "const uint16_t" : "const uint32_t";
    const char *name = pool_define_array(pool, type, "tree", items);
    g_string_append_printf(
        pool->out,
        "\nstatic bool decode(TinselInsn *insn, uint64_t word)\n"
        "{\n"
        "    %1$s *node = &%2$s[2];\n\n"
        "    while (node[0]) {\n"
        "        node = &%2$s[node[2 + extract64(word, node[1], node[0])]];\n"
        "    }\n"
        "    for (unsigned i = 0; i < node[1]; i++) {\n"
        "        if (matches(&patterns[node[2 + i]], insn->field, word)) {\n"
        "            insn->isa = &%3$s_isa;\n"
        "            insn->form = form_at(node[2 + i]);\n"
        "            return true;\n"
        "        }\n"
        "    }\n"
        "    return false;\n"
        "}\n",
        type, name, isa->name);
}
