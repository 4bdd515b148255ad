/* The decoder: the decision tree as a table, and a reader for each layout. */
#include "compiler/tables/pool.h"

#include "lang/decision.h"

#include <inttypes.h>

enum {
    NODE_HEADER = 2,
    LINE_WIDTH = 72,
};

static const char *print_expr(Pool *pool, const Expr *expr);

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

static const char *print_op(Pool *pool, const Expr *expr)
{
    static const char *const spellings[OP_COUNT] = {
        [OP_ADD] = "+", [OP_SUB] = "-", [OP_MUL] = "*", [OP_DIV] = "/",
        [OP_MOD] = "%", [OP_AND] = "&", [OP_OR] = "|",  [OP_XOR] = "^",
        [OP_EQ] = "==", [OP_NE] = "!=", [OP_LT] = "<",  [OP_LE] = "<=",
    };
    Arena *arena = pool->arena;
    const char *a = print_expr(pool, expr->a);
    const char *b = expr->b ? print_expr(pool, expr->b) : NULL;
    bool is_negative = mpz_sgn(expr->a->range.lo) < 0 ||
                       (expr->b && mpz_sgn(expr->b->range.lo) < 0);

    switch (expr->op) {
    case OP_SHL:
        return arena_printf(arena, "((int64_t)%s << MIN(%s, 63))", a, b);
    case OP_SHR:
        return arena_printf(arena, "((int64_t)%s >> MIN(%s, 63))", a, b);
    case OP_MIN:
    case OP_MAX:
        return arena_printf(arena, "%s(%s, %s)",
                            expr->op == OP_MIN ? "MIN" : "MAX", a, b);
    case OP_ABS:
        return arena_printf(arena, "llabs(%s)", a);
    case OP_POPCOUNT:
        return arena_printf(arena, "ctpop64(%s)", a);
    case OP_BITLEN:
        return arena_printf(arena, "(64 - clz64(%s))", a);
    default:
        break;
    }
    if (is_negative && expr->op == OP_DIV) {
        return floor_quotient(pool, a, b);
    }
    if (is_negative && expr->op == OP_MOD) {
        return arena_printf(arena, "(%s - %s * %s)", a, b,
                            floor_quotient(pool, a, b));
    }
    /* A comparison or a small constant is only an int. */
    bool needs_cast = !range_fits(expr->range, 32, true);
    return arena_printf(arena, "(%s%s %s %s)", needs_cast ? "(int64_t)" : "", a,
                        spellings[expr->op], b);
}

static const char *print_int64(Arena *arena, int64_t value)
{
    return value == INT64_MIN ? "INT64_MIN"
                              : arena_printf(arena, "%" PRId64, value);
}

static const char *print_lookup(Pool *pool, const Place *place)
{
    const Type *lane = place->type;
    g_autoptr(GString) text = g_string_new("[] = {\n");

    for (unsigned bit = 0; bit < place->storage->type->bits;
         bit += lane->bits) {
        Int raw = int_of_unsigned(pool->arena,
                                  int_bits(place->storage->contents, bit));
        Int item = int_wrap(pool->arena, raw, lane->bits, lane->is_signed);

        g_string_append_printf(
            text, "    %s,\n",
            print_int64(pool->arena, (int64_t)int_bits(item, 0)));
    }
    g_string_append(text, "};\n");

    const char *name = pool_define(pool, "const int64_t", "table", text->str);
    return arena_printf(pool->arena, "%s[%s]", name,
                        print_expr(pool, place->index));
}

/* The checker has seen to it that every value fits int64_t. */
static const char *print_expr(Pool *pool, const Expr *expr)
{
    Arena *arena = pool->arena;

    switch (expr->kind) {
    case EXPR_CONSTANT:
        return print_int64(arena, mpz_get_si(expr->range.lo));
    case EXPR_FIELD:
        return arena_printf(arena, "field[%u]", expr->operand->index);
    case EXPR_READ:
        return print_lookup(pool, expr->place);
    case EXPR_OP:
        return print_op(pool, expr);
    case EXPR_WRAP:
        return arena_printf(arena, "(int64_t)%sextract64(%s, 0, %u)",
                            expr->type->is_signed ? "s" : "",
                            print_expr(pool, expr->a),
                            MIN(expr->type->bits, 64));
    case EXPR_SELECT: {
        const char *condition = print_expr(pool, expr->a);
        const char *yes = print_expr(pool, expr->b);

        return arena_printf(arena, "(%s ? %s : %s)", condition, yes,
                            print_expr(pool, expr->c));
    }
    default:
        g_assert_not_reached();
    }
}

static void append_field(GString *out, const Operand *operand)
{
    const char *separator = "";

    g_string_append_printf(out, "    field[%u] = ", operand->index);
    if (operand->bias != 0 || operand->slice_count == 0) {
        g_string_append_printf(out, "%" PRId64, operand->bias);
        separator = " + ";
    }
    for (unsigned i = 0; i < operand->slice_count; i++) {
        const FieldSlice *slice = &operand->slices[i];
        bool has_sign = !operand->file && operand->type->is_signed &&
                        slice->field_bit + slice->bits == operand->type->bits;

        g_string_append_printf(out, "%s%sextract64(word, %u, %u)", separator,
                               has_sign ? "s" : "", slice->word_bit,
                               slice->bits);
        if (slice->field_bit > 0) {
            g_string_append_printf(out, " * %#" PRIx64,
                                   UINT64_C(1) << slice->field_bit);
        }
        separator = " +\n               ";
    }
    g_string_append(out, ";\n");
}

static const char *define_reader(Pool *pool, const Form *form)
{
    const Expr *constraint = form->encoding.constraint;
    g_autoptr(GString) text =
        g_string_new("(int64_t *field, uint64_t word)\n{\n");

    for (unsigned i = 0; i < form->operand_count; i++) {
        append_field(text, form->operands[i]);
    }
    g_string_append_printf(text, "    return %s;\n}\n",
                           constraint ? print_expr(pool, constraint) : "true");
    return pool_define(pool, "bool", "read_fields", text->str);
}

static void write_patterns(const Isa *isa, Pool *pool)
{
    g_autoptr(GString) rows = g_string_new(NULL);

    for (unsigned i = 0; i < isa->form_count; i++) {
        const Form *form = isa->forms[i];
        int digits = (int)form->encoding.bits / 4;

        g_string_append_printf(
            rows, "    { 0x%0*" PRIx64 ", 0x%0*" PRIx64 ", %s }, /* %s */\n",
            digits, form->encoding.mask, digits, form->encoding.match,
            define_reader(pool, form), form->name);
    }
    g_string_append_printf(
        pool->out,
        "\nstatic const struct {\n    uint64_t mask, match;\n"
        "    bool (*read_fields)(int64_t *field, uint64_t word);\n"
        "} patterns[] = {\n%s};\n",
        rows->str);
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

static void write_tree(const Isa *isa, GString *out, const char **entry_type)
{
    g_autoptr(GArray) tree = g_array_new(FALSE, TRUE, sizeof(unsigned));
    size_t line_start = 0;

    g_array_set_size(tree, NODE_HEADER);
    flatten(tree, isa->decoder);
    *entry_type = tree->len <= UINT16_MAX ? "uint16_t" : "uint32_t";
    g_string_append_printf(
        out,
        "\n/*\n * A node is a number of bits, the first of them, and where "
        "each "
        "value leads.\n * A leaf is 0, a number of forms, and those forms.\n"
        " */\nstatic const %s tree[] = {",
        *entry_type);
    for (unsigned i = 0; i < tree->len; i++) {
        if (i == 0 || out->len - line_start > LINE_WIDTH) {
            line_start = out->len;
            g_string_append(out, "\n   ");
        }
        g_string_append_printf(out, " %u,", g_array_index(tree, unsigned, i));
    }
    g_string_append(out, "\n};\n");
}

void decoder_write(const Isa *isa, Pool *pool)
{
    const char *entry_type = NULL;

    write_patterns(isa, pool);
    write_tree(isa, pool->out, &entry_type);
    g_string_append_printf(
        pool->out,
        "\nstatic bool decode(TinselInsn *insn, uint64_t word)\n"
        "{\n"
        "    const %s *node = &tree[2];\n\n"
        "    while (node[0]) {\n"
        "        node = &tree[node[2 + extract64(word, node[1], node[0])]];\n"
        "    }\n"
        "    for (unsigned i = 0; i < node[1]; i++) {\n"
        "        unsigned form = node[2 + i];\n\n"
        "        if ((word & patterns[form].mask) == patterns[form].match &&\n"
        "            patterns[form].read_fields(insn->field, word)) {\n"
        "            insn->isa = &%s_isa;\n"
        "            insn->form = &forms[form];\n"
        "            return true;\n"
        "        }\n"
        "    }\n"
        "    return false;\n"
        "}\n",
        entry_type, isa->name);
}
