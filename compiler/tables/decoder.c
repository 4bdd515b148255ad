/* The decoder: the decision tree as a table, and where each field lies. */
#include "compiler/tables/pool.h"

#include "compiler/support/query.h"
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

const char *pool_operation(Pool *pool, const Expr *expr, const char *a,
                           const char *b)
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
    case EXPR_OP: {
        const char *a = pool_expression(pool, expr->a);

        return pool_operation(
            pool, expr, a,
            op_arity(expr->op) == 2 ? pool_expression(pool, expr->b) : "");
    }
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

const char *pool_mode_key(Pool *pool, const Isa *isa)
{
    const char *key = "0";
    unsigned first = 0;

    FOR_POINTERS (const Symbol, mode, isa->decoding_modes.items,
                  isa->decoding_modes.count) {
        key = arena_printf(pool->arena, "%s | extract64(mode[%u], 0, %u) << %u",
                           key, mode->index, mode->type->bits, first);
        first += mode->type->bits;
    }
    return key;
}

static const char types[] =
    "\n/* Adds bits of the word, and a bias, to a field. A list ends in zeros. "
    "*/\n"
    "typedef struct Slice {\n"
    "    uint8_t operand, word_bit, bits, field_bit;\n"
    "    bool has_sign;\n"
    "    uint16_t bias;\n"
    "} Slice;\n\n"
    "typedef bool Constraint(const int64_t *field, const int64_t *mode,\n"
    "                        const uint64_t *key);\n\n"
    "/* It has indices, not pointers, which would slow QEMU's start. */\n"
    "typedef struct Pattern {\n"
    "    uint64_t mask[WORD_LIMBS], match[WORD_LIMBS];\n"
    "    uint32_t slices, when;\n"
    "} Pattern;\n\n"
    "/* A key has the word in 64-bit limbs, and then any modes. */\n"
    "#define LIMB(key, bit) (key)[KEY_LIMBS > 1 ? (bit) / 64 : 0]\n\n";

/* How many of these bits lie in the limb where they start. */
static unsigned bits_in_limb(unsigned first, unsigned bits)
{
    return MIN(bits, 64 - first % 64);
}

static const char *define_slices(Pool *pool, const Form *form)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    FOR_OPERANDS (operand, form) {
        FOR_EACH (const FieldSlice, slice, operand->slices,
                  operand->slice_count) {
            for (unsigned done = 0, bits = 0; done < slice->bits;
                 done += bits) {
                const unsigned first =
                    slice->word_bit + form->encoding.window_bit + done;

                bits = bits_in_limb(first, slice->bits - done);

                const bool has_sign =
                    !operand->file && operand->type->is_signed &&
                    slice->field_bit + done + bits == operand->type->bits;

                pool_add(pool, items, "{%u, %u, %u, %u%s}", operand->index,
                         first, bits, slice->field_bit + done,
                         has_sign ? ", true" : "");
            }
        }
        if (operand->bias != 0) {
            pool_add(pool, items, "{%u, .bias = %" PRId64 "}", operand->index,
                     operand->bias);
        }
    }
    pool_add(pool, items, "{0}");
    return pool_define_array(pool, "const Slice", "slices", items);
}

/* With no modes, which is how `decode` calls it, one that needs them fails. */
static const char *define_constraint(Pool *pool, const Encoding *encoding)
{
    const Expr *constraint = encoding->constraint;
    g_autoptr(GString) all = g_string_new(NULL);

    FOR_EACH (const WordCopy, copy, encoding->copies, encoding->copy_count) {
        for (unsigned done = 0, bits = 0; done < copy->bits; done += bits) {
            const unsigned a = copy->word_bit + encoding->window_bit + done;
            const unsigned b = copy->original_bit + encoding->window_bit + done;

            bits = bits_in_limb(a, bits_in_limb(b, copy->bits - done));
            g_string_append_printf(
                all,
                "extract64(key[%u], %u, %u) == extract64(key[%u], %u, %u) && ",
                a / 64, a % 64, bits, b / 64, b % 64, bits);
        }
    }
    if (!constraint && all->len == 0) {
        return "NULL";
    }
    return pool_define(
        pool, "bool", "when",
        arena_printf(pool->arena,
                     "(const int64_t *field, const int64_t *mode,\n"
                     "    const uint64_t *key)\n{\n    return %s%s%s;\n}\n",
                     all->str,
                     constraint && constraint->depends & DEPENDS_ON_MODE
                         ? "mode && "
                         : "",
                     constraint ? pool_expression(pool, constraint) : "true"));
}

static const char *print_limbs(Arena *arena, Word word, unsigned limbs)
{
    return arena_printf(
        arena, limbs > 1 ? "{%#" PRIx64 ", %#" PRIx64 "}" : "{%#" PRIx64 "}",
        (uint64_t)word, (uint64_t)(word >> 64));
}

static void write_patterns(const Isa *isa, Pool *pool, unsigned limbs)
{
    g_autoptr(GPtrArray) slices = g_ptr_array_new();
    g_autoptr(GPtrArray) constraints = g_ptr_array_new();
    g_autoptr(GString) rows = g_string_new(NULL);

    unsigned most_operands = 1;

    g_string_append_printf(
        pool->out, "\n#define WORD_LIMBS %u\n#define KEY_LIMBS %u\n%s", limbs,
        limbs + (isa->decoding_modes.count > 0), types);
    FOR_FORMS (form, isa) {
        const Encoding *encoding = &form->encoding;
        const unsigned when =
            pool_index(constraints, define_constraint(pool, encoding));

        most_operands = MAX(most_operands, form->operand_count);
        g_string_append_printf(
            rows, "    { %s, %s, %u, %u }, /* %s */\n",
            print_limbs(pool->arena, window_mask(encoding), limbs),
            print_limbs(pool->arena, window_match(encoding), limbs),
            pool_index(slices, define_slices(pool, form)), when, form->name);
    }
    const char *slice_lists =
        pool_define_array(pool, "const Slice *const", "slice_lists", slices);
    const char *whens = pool_define_array(pool, "Constraint *const",
                                          "constraints", constraints);

    g_string_append_printf(
        pool->out,
        "\nstatic const Pattern patterns[] = {\n%s};\n"
        "\nstatic bool matches(const Pattern *pattern, int64_t *field,\n"
        "                    const int64_t *mode, const uint64_t *key)\n"
        "{\n"
        "    for (unsigned i = 0; i < WORD_LIMBS; i++) {\n"
        "        if ((key[i] & pattern->mask[i]) != pattern->match[i]) {\n"
        "            return false;\n"
        "        }\n"
        "    }\n"
        "    Constraint *when = %s[pattern->when];\n"
        "    const Slice *s = %s[pattern->slices];\n\n"
        "    memset(field, 0, %u * sizeof(*field));\n"
        "    for (; s->bits || s->bias; s++) {\n"
        "        const uint64_t limb = LIMB(key, s->word_bit);\n"
        "        uint64_t bits = !s->bits ? 0\n"
        "            : s->has_sign ? sextract64(limb, s->word_bit %% 64, "
        "s->bits)\n"
        "            : extract64(limb, s->word_bit %% 64, s->bits);\n\n"
        "        field[s->operand] += (bits << s->field_bit) + s->bias;\n"
        "    }\n"
        "    return !when || when(field, mode, key);\n"
        "}\n",
        rows->str, whens, slice_lists, most_operands);
}

/* Gives the node's position. Position 0 is the leaf with no forms. */
static unsigned flatten(GArray *tree, const Decision *node, unsigned word_limbs)
{
    if (!node) {
        return 0;
    }
    unsigned start = tree->len;
    unsigned count = node->bits ? 1U << node->bits : node->form_count;

    g_array_set_size(tree, start + NODE_HEADER + count);
    g_array_index(tree, unsigned, start) = node->bits;
    g_array_index(tree, unsigned, start + 1) =
        node->bits ? 64 * MIN(node->limb, word_limbs) + node->first_bit : count;
    for (unsigned i = 0; i < count; i++) {
        unsigned entry = node->bits
                             ? flatten(tree, node->children[i], word_limbs)
                             : node->forms[i]->index;

        g_array_index(tree, unsigned, start + NODE_HEADER + i) = entry;
    }
    return start;
}

/* The functions of TinselIsa, for a window of so many bytes. */
static void write_entries(const Isa *isa, Pool *pool, unsigned bytes)
{
    const bool is_big = is_big_endian(isa);
    const char *limbs =
        !is_big ? bytes > 8 ? "ldq_le_p(bytes), ldq_le_p(bytes + 8)"
                            : "ldq_le_p(bytes)"
        : bytes > 8
            ? arena_printf(pool->arena,
                           "ldq_be_p(bytes + %u), ldq_be_p(bytes) >> %u",
                           bytes - 8, 128 - 8 * bytes)
            : arena_printf(pool->arena, "ldq_be_p(bytes) >> %u",
                           64 - 8 * bytes);

    g_string_append_printf(
        pool->out,
        "\nstatic bool decode_bytes(TinselInsn *insn, const uint8_t *bytes,\n"
        "                         const int64_t *mode)\n"
        "{\n"
        "    const uint64_t key[] = { %s, mode ? %s : 0 };\n\n"
        "    return decode_key(insn, mode, key);\n"
        "}\n"
        "\nstatic bool decode(TinselInsn *insn, uint64_t word)\n{\n",
        limbs, pool_mode_key(pool, isa));
    if (bytes <= 8) {
        g_string_append(pool->out, "    return decode_key(insn, NULL, "
                                   "(uint64_t[KEY_LIMBS]){ word });\n}\n");
        return;
    }
    g_string_append_printf(pool->out,
                           "    uint8_t bytes[TINSEL_MAX_BYTES] = { 0 };\n\n"
                           "    stq_%s_p(bytes, word);\n"
                           "    return decode_bytes(insn, bytes, NULL) && "
                           "insn->form->bytes <= 8;\n"
                           "}\n",
                           is_big ? "be" : "le");
}

void decoder_write(const Isa *isa, Pool *pool)
{
    const unsigned bytes = longest_of(lengths_of(isa->forms, isa->form_count));
    const unsigned limbs = bytes > 8 ? 2 : 1;
    g_autoptr(GArray) tree = g_array_new(FALSE, TRUE, sizeof(unsigned));
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    write_patterns(isa, pool, limbs);
    g_array_set_size(tree, NODE_HEADER);
    flatten(tree, isa->decoder, limbs);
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
        "\nstatic bool decode_key(TinselInsn *insn, const int64_t *mode,\n"
        "                       const uint64_t *key)\n"
        "{\n"
        "    %1$s *node = &%2$s[2];\n\n"
        "    while (node[0]) {\n"
        "        const uint64_t limb = LIMB(key, node[1]);\n\n"
        "        node = &%2$s[node[2 + extract64(limb, node[1] %% 64, "
        "node[0])]];\n"
        "    }\n"
        "    for (unsigned i = 0; i < node[1]; i++) {\n"
        "        if (matches(&patterns[node[2 + i]], insn->field, mode, key)) "
        "{\n"
        "            insn->isa = &%3$s_isa;\n"
        "            insn->form = form_at(node[2 + i]);\n"
        "            return true;\n"
        "        }\n"
        "    }\n"
        "    return false;\n"
        "}\n",
        type, name, isa->name);
    write_entries(isa, pool, bytes);
}
