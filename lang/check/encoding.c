/* Encodings: where each fixed bit and each operand's bits lie in the word. */
#include "lang/check/member.h"

#include <string.h>

enum {
    MAX_WORD_BITS = 64,
    MAX_STRING_DEPTH = 8,
    /* A register's field may be too wide for its file if there is a `when`. */
    MAX_REGISTER_FIELD_BITS = 16,
};

/*
 * An encoding that is being read. Its length is not known until the end, so its
 * items fill a 64-bit word from the top, and are then moved down.
 */
typedef struct Layout {
    Encoding *encoding;
    bool has_when;
    FieldSlice slices[MAX_OPERANDS][MAX_WORD_BITS];
    uint64_t given[MAX_OPERANDS]; /* which bits of each field are placed */
} Layout;

static uint64_t low_mask(unsigned bits)
{
    return bits == 0 ? 0 : UINT64_MAX >> (64 - bits);
}

/* Claims the next `bits` of the word, and gives the position of the lowest. */
static unsigned take_bits(Checker *c, Location at, Layout *layout,
                          unsigned bits)
{
    layout->encoding->bits += bits;
    if (layout->encoding->bits > MAX_WORD_BITS) {
        fail(c, at, "an encoding has at most %d bits", MAX_WORD_BITS);
    }
    return MAX_WORD_BITS - layout->encoding->bits;
}

static void add_pattern(Checker *c, Layout *layout, const Ast *item)
{
    Encoding *encoding = layout->encoding;

    for (const char *p = item->text; *p; p++) {
        uint64_t bit = UINT64_C(1) << take_bits(c, item->at, layout, 1);

        *(*p == '-' ? &encoding->ignored : &encoding->mask) |= bit;
        encoding->match |= *p == '1' ? bit : 0;
    }
}

/* How many bits an operand's field needs. */
static unsigned field_bits(const Operand *operand)
{
    int64_t last = mpz_get_si(operand->field_range.hi) - operand->bias;

    if (!operand->file) {
        return operand->type->bits;
    }
    return last == 0 ? 0 : g_bit_storage((gulong)last);
}

static void add_slice(Checker *c, Location at, Layout *layout,
                      const Operand *used, FieldSlice slice)
{
    Operand *operand = c->now.draft->operands[used->index];
    uint64_t bits = low_mask(slice.bits) << slice.field_bit;

    if (operand->is_implicit) {
        fail(c, at, "'%s' is not among the operands", operand->name);
    }
    if (slice.field_bit + slice.bits > (operand->file && layout->has_when
                                            ? MAX_REGISTER_FIELD_BITS
                                            : field_bits(operand))) {
        fail(c, at,
             operand->file ? "the field of '%s' has %u bits; more would name "
                             "registers that do not exist"
                           : "'%s' has only %u bits",
             operand->name, field_bits(operand));
    }
    if (layout->given[operand->index] & bits) {
        fail(c, at, "bits of '%s' are encoded twice", operand->name);
    }
    layout->given[operand->index] |= bits;
    layout->slices[operand->index][operand->slice_count++] = slice;
}

static void add_case(Checker *c, Layout *layout, const Ast *item,
                     Member *member);

/* An item such as `x:5`, `x[3:1]`, `(x + 1):2` or `source.mode`. */
static void add_named_bits(Checker *c, Layout *layout, const Ast *item)
{
    Value value = evaluate(c, item->a);
    bool is_whole = item->kind == AST_LOW_BITS;
    unsigned lo = 0;
    unsigned bits = 1;

    if (value.kind == VALUE_CASE || item->kind == AST_MEMBER) {
        add_case(c, layout, item,
                 as_kind(c, item->a->at, value, VALUE_CASE).member);
        return;
    }

    if (is_whole && item->b) {
        bits = evaluate_count(c, item->b, 0, MAX_WORD_BITS, "the width");
    } else if (!is_whole) {
        unsigned hi =
            evaluate_count(c, item->b, 0, MAX_WORD_BITS - 1, "the bit");

        lo = item->c ? evaluate_count(c, item->c, 0, hi, "the low bit") : hi;
        bits = hi - lo + 1;
    }
    if (bits == 0) {
        return;
    }
    unsigned position = take_bits(c, item->at, layout, bits);
    if (value.operand) {
        add_slice(c, item->at, layout, value.operand,
                  (FieldSlice){ position, lo, bits });
        return;
    }
    if (value.kind != VALUE_FIELD && !value_is_constant(value)) {
        fail_expected(c, item->at,
                      "an operand, a field or a compile-time integer", value);
    }
    if (value.kind == VALUE_FIELD && lo + bits > value.type->bits) {
        fail(c, item->at, "this field has only %u bits", value.type->bits);
    }
    if (is_whole && value.kind == VALUE_INT &&
        !range_fits(value.expr->range, bits, false)) {
        fail(c, item->at, "the value %s, which does not fit %u bit%s",
             describe_range(c, value.expr->range), bits, bits == 1 ? "" : "s");
    }
    uint64_t number = (int_bits(value.expr->range.lo, lo) & low_mask(bits))
                      << position;
    if (value.kind == VALUE_FIELD) {
        layout->encoding->frontend_slices =
            NEW(c, FrontendSlice, item->a->name ? item->a->name->text : "field",
                position, bits, layout->encoding->frontend_slices);
        layout->encoding->defaults |= number;
    } else {
        layout->encoding->match |= number;
        layout->encoding->mask |= low_mask(bits) << position;
    }
}

/* The items in the string of `{VALUE}`. Many members share one parse. */
static const Ast *parse_items(Checker *c, const Ast *item)
{
    const char *text = evaluate_text(c, item->a);
    const char *key =
        arena_printf(c->arena, "%u:%u:%p %s", item->at.line, item->at.column,
                     (const void *)item->at.source, text);
    void *items = NULL;

    if (!g_hash_table_lookup_extended(c->encodings, key, NULL, &items)) {
        items = parse_encoding(c->reader, text, item->at);
        g_hash_table_insert(c->encodings, g_strdup(key), items);
    }
    if (c->reader->error_count > 0) {
        report_note(item->at, "in the string \"%s\"", text);
        c->is_stopped = true;
        abandon(c);
    }
    return items;
}

/* The pieces of an encoding to add, and the one that has been reached. */
typedef struct Pieces {
    uint64_t wanted;
    unsigned current, count;
    uint64_t filled; /* those that have any item */
} Pieces;

static void add_items(Checker *c, Layout *layout, const Ast *items,
                      Pieces *pieces, unsigned depth)
{
    for (const Ast *item = items; item; item = item->next) {
        if (item->kind == AST_NEXT_PIECE) {
            if (++pieces->current == pieces->count) {
                fail(c, item->at,
                     "a comma starts a piece that has no name; a decoder names "
                     "its pieces, as in 'operand NAME encoding a, b'");
            }
        } else if (item->kind == AST_MORE_ITEMS) {
            if (depth == MAX_STRING_DEPTH) {
                fail(c, item->at, "encoding strings nest more than %d deep",
                     MAX_STRING_DEPTH);
            }
            add_items(c, layout, parse_items(c, item), pieces, depth + 1);
        } else if (!(pieces->wanted >> pieces->current & 1)) {
            pieces->filled |= UINT64_C(1) << pieces->current;
        } else if (item->kind == AST_PATTERN) {
            add_pattern(c, layout, item);
        } else {
            add_named_bits(c, layout, item);
        }
    }
}

/* Adds the wanted pieces, and gives the set of the others that are not empty.
 */
static uint64_t add_pieces(Checker *c, Layout *layout, const Member *member,
                           uint64_t wanted)
{
    const Binding *scope = c->now.scope;
    Pieces pieces = {
        .wanted = wanted,
        .count = MAX(member->owner ? ast_count(member->decoder->c) : 0, 1)
    };

    c->now.scope = member->scope;
    for (const Ast *clause = member->node->c; clause; clause = clause->next) {
        if (clause->kind == AST_ENCODING) {
            add_items(c, layout, clause->a, &pieces, 0);
        }
    }
    c->now.scope = scope;
    return pieces.filled;
}

/* One piece of a case's encoding, or all of them. */
static void add_case(Checker *c, Layout *layout, const Ast *item,
                     Member *member)
{
    uint64_t wanted = UINT64_MAX;

    if (item->kind == AST_MEMBER) {
        const Ast *piece = member->decoder->c;

        for (wanted = 1; piece && piece->name != item->name; wanted <<= 1) {
            piece = piece->next;
        }
        if (!piece) {
            fail(
                c, item->at,
                "'%1$s' has no piece '%2$s'; name it in 'operand %1$s encoding "
                "%2$s, ...'",
                member->decoder->name->text, item->name->text);
        }
    } else if (item->kind != AST_LOW_BITS || item->b) {
        fail(c, item->at,
             "a decoder gives its own bits; write '%1$s' or '%1$s.PIECE'",
             member->operand->name->text);
    }
    member->used_pieces |= wanted;
    add_pieces(c, layout, member, wanted);
}

static void require_all_pieces(Checker *c, Location at, const Member *member)
{
    const uint64_t missing =
        add_pieces(c, NULL, member, 0) & ~member->used_pieces;
    const Ast *piece = member->decoder->c;

    for (uint64_t rest = missing; piece && rest && !(rest & 1); rest >>= 1) {
        piece = piece->next;
    }
    if (missing) {
        fail(c, at, "the encoding lacks '%s%s%s', which the case '%s' has",
             member->operand->name->text, piece ? "." : "",
             piece && piece->name ? piece->name->text : "", member->name);
    }
}

static void finish_operand(Checker *c, Location at, Layout *layout,
                           Operand *operand)
{
    uint64_t given = layout->given[operand->index];
    uint64_t implied = (given & -given) - 1; /* zeros below the lowest given */
    unsigned bits = MAX(field_bits(operand), given ? g_bit_storage(given) : 0);
    uint64_t missing = low_mask(bits) & ~given & ~implied;
    FieldSlice *slices = layout->slices[operand->index];

    if (given == 0 && field_bits(operand) > 0) {
        fail(c, at, "the encoding has no field for '%s'", operand->name);
    }
    if (missing) {
        fail(c, at, "the encoding lacks bit %d of '%s'",
             __builtin_ctzll(missing), operand->name);
    }
    for (unsigned i = 0; i < operand->slice_count; i++) {
        slices[i].word_bit -= MAX_WORD_BITS - layout->encoding->bits;
    }
    operand->slices =
        arena_copy(c->arena, slices, operand->slice_count * sizeof(*slices));
}

Location check_encoding(Checker *c, const Family *family)
{
    Draft *draft = c->now.draft;
    Encoding *encoding = &draft->form->encoding;
    const Member *instruction = family->members[0];
    Location at = instruction->node->at;
    Layout layout;

    layout.encoding = encoding;
    layout.has_when = has_when(family);
    memset(layout.given, 0, sizeof(layout.given));
    add_pieces(c, &layout, instruction, 1);
    for (const Ast *node = instruction->node->c; node; node = node->next) {
        at = node->kind == AST_ENCODING ? node->at : at;
    }
    for (unsigned i = 1; i < family->member_count; i++) {
        require_all_pieces(c, at, family->members[i]);
    }
    if (encoding->bits == 0 || encoding->bits % 8 != 0) {
        fail(c, at, "the encoding has %u bits, which is not whole bytes",
             encoding->bits);
    }
    unsigned unused = MAX_WORD_BITS - encoding->bits;
    encoding->mask >>= unused;
    encoding->match >>= unused;
    encoding->defaults >>= unused;
    encoding->ignored >>= unused;
    for (const FrontendSlice *s = encoding->frontend_slices; s; s = s->next) {
        ((FrontendSlice *)s)->word_bit -= unused;
    }
    for (unsigned i = 0; i < draft->form->operand_count; i++) {
        if (!draft->operands[i]->is_implicit) {
            finish_operand(c, at, &layout, draft->operands[i]);
        }
    }
    return at;
}
