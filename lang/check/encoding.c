/* Encodings: where each fixed bit and each operand's bits lie in the word. */
#include "lang/check/member.h"
#include "lang/model/toolchain.h"

#include <string.h>

enum {
    MAX_STRING_DEPTH = 8,
    /* A register's field may be too wide for its file if there is a `when`. */
    MAX_REGISTER_FIELD_BITS = 16,
};

/* What one bit of an encoding is. */
typedef struct Bit {
    char digit; /* 0, 1 or -, unless it is an operand's */
    uint8_t field_bit;
    const Operand *operand;
    const char *frontend; /* the name of the `field` that it belongs to */
} Bit;

/* An encoding that is being read. */
typedef struct Layout {
    Bit bits[MAX_WORD_BITS]; /* in the order written */
    unsigned count, unit_bits;
    bool has_when;
    const CasePiece **next_piece;
} Layout;

static void add_bit(Checker *c, Location at, Layout *layout, Bit bit)
{
    if (layout->count == MAX_WORD_BITS) {
        fail(c, at, "an encoding has at most %d bits", MAX_WORD_BITS);
    }
    layout->bits[layout->count++] = bit;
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

static void add_operand(Checker *c, Location at, Layout *layout,
                        const Operand *operand, unsigned lo, unsigned bits)
{
    for (unsigned i = lo + bits; i-- > lo;) {
        add_bit(c, at, layout,
                (Bit){ .field_bit = (uint8_t)i, .operand = operand });
    }
    if (operand->is_implicit) {
        fail(c, at, "'%s' is not among the operands", operand->name);
    }
    if (lo + bits > (operand->file && layout->has_when ? MAX_REGISTER_FIELD_BITS
                                                       : field_bits(operand))) {
        fail(c, at,
             operand->file ? "the field of '%s' has %u bits; more would name "
                             "registers that do not exist"
                           : "'%s' has only %u bits",
             operand->name, field_bits(operand));
    }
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
    if (value.operand) {
        add_operand(c, item->at, layout, value.operand, lo, bits);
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
    const char *frontend = value.kind != VALUE_FIELD ? NULL
                           : item->a->name           ? item->a->name->text
                                                     : "field";

    for (unsigned i = lo + bits; i-- > lo;) {
        add_bit(c, item->at, layout,
                (Bit){ "01"[mpz_tstbit(value.expr->range.lo, i)],
                       .frontend = frontend });
    }
}

/* Turns the units of `<ITEM>` round. It has the bits from `first` on. */
static void put_low_first(Checker *c, Location at, Layout *layout,
                          unsigned first)
{
    const unsigned bits = layout->count - first;
    Bit written[MAX_WORD_BITS];

    if (!layout->unit_bits) {
        fail(c, at,
             "'<' and '>' put a number's low unit first, but this isa has no "
             "units; leave them out, or set 'unit_bytes'");
    }
    if (first % layout->unit_bits != 0 || bits % layout->unit_bits != 0) {
        fail(c, at,
             "'<' and '>' must enclose whole units of %u bits, not %u bits "
             "after %u others",
             layout->unit_bits, bits, first);
    }
    memcpy(written, &layout->bits[first], bits * sizeof(Bit));
    for (unsigned i = 0; i < bits; i++) {
        layout->bits[first + word_reverse_bit(i, bits, layout->unit_bits)] =
            written[i];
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
            for (const char *digit = item->text; *digit; digit++) {
                add_bit(c, item->at, layout, (Bit){ .digit = *digit });
            }
        } else if (item->kind == AST_LOW_FIRST) {
            const unsigned first = layout->count;

            add_items(c, layout, item->a, &(Pieces){ .wanted = 1, .count = 1 },
                      depth);
            put_low_first(c, item->at, layout, first);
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
    const Ast *name = member->decoder->c;

    for (uint64_t bit = 1; name || bit == 1; bit <<= 1) {
        if (wanted & bit) {
            CasePiece *piece =
                NEW(c, CasePiece, member->record,
                    name ? name->name->text : NULL, .offset = layout->count);

            *layout->next_piece = piece;
            layout->next_piece = &piece->next;
            add_pieces(c, layout, member, bit);
            piece->bits = layout->count - piece->offset;
        }
        name = name ? name->next : NULL;
    }
}

static void require_all_pieces(Checker *c, Location at, Layout *layout,
                               const Member *member)
{
    const uint64_t missing =
        add_pieces(c, layout, member, 0) & ~member->used_pieces;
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

/* The bit at a place in the model's word, where 0 is the least significant. */
static const Bit *bit_at(const Layout *layout, unsigned word_bit)
{
    return &layout->bits[layout->count - 1 -
                         word_reverse_bit(word_bit, layout->count,
                                          layout->unit_bits)];
}

typedef struct Copies {
    WordCopy items[MAX_WORD_BITS];
    unsigned count;
} Copies;

/* The highest place of each bit is in a slice, and any other is a copy. */
static void finish_operand(Checker *c, Location at, const Layout *layout,
                           Operand *operand, Copies *copies)
{
    FieldSlice slices[64];
    unsigned places[64];
    unsigned count = 0;
    uint64_t given = 0;

    for (unsigned place = layout->count; place-- > 0;) {
        const Bit *bit = bit_at(layout, place);

        if (bit->operand != operand) {
            continue;
        }
        if (given >> bit->field_bit & 1) {
            WordCopy copy = { place, places[bit->field_bit], 1 };
            const WordCopy *last =
                copies->count ? &copies->items[copies->count - 1] : NULL;

            if (last && last->word_bit == place + 1 &&
                last->original_bit == copy.original_bit + 1) {
                copy.bits += last->bits;
                copies->count--;
            }
            copies->items[copies->count++] = copy;
            continue;
        }
        FieldSlice slice = { place, bit->field_bit, 1 };

        if (count && slices[count - 1].word_bit == place + 1 &&
            slices[count - 1].field_bit == slice.field_bit + 1) {
            slice.bits += slices[--count].bits;
        }
        slices[count++] = slice;
        places[bit->field_bit] = place;
        given |= UINT64_C(1) << bit->field_bit;
    }
    uint64_t implied = (given & -given) - 1; /* zeros below the lowest given */
    unsigned bits = MAX(field_bits(operand), given ? g_bit_storage(given) : 0);
    uint64_t missing = (uint64_t)word_ones(bits) & ~given & ~implied;

    if (given == 0 && field_bits(operand) > 0) {
        fail(c, at, "the encoding has no field for '%s'", operand->name);
    }
    if (missing) {
        fail(c, at, "the encoding lacks bit %d of '%s'",
             __builtin_ctzll(missing), operand->name);
    }
    operand->slices = arena_copy(c->arena, slices, count * sizeof(*slices));
    operand->slice_count = count;
}

/* The bits that are no operand's. */
static void finish_others(Checker *c, const Layout *layout, Encoding *encoding)
{
    FrontendSlice *last = NULL;

    for (unsigned place = layout->count; place-- > 0;) {
        const Bit *bit = bit_at(layout, place);
        const Word own = (Word)1 << place;
        const Word value = bit->digit == '1' ? own : 0;

        if (bit->digit == '-') {
            encoding->ignored |= own;
        } else if (bit->frontend) {
            if (!last || last->name != bit->frontend ||
                last->word_bit != place + 1) {
                last = NEW(c, FrontendSlice, bit->frontend, .next = last);
            }
            last->word_bit = place;
            last->bits++;
            encoding->defaults |= value;
        } else if (!bit->operand) {
            encoding->mask |= own;
            encoding->match |= value;
        }
    }
    encoding->frontend_slices = last;
}

/* The isa's `unit_bytes`, in the modes that this form's `when` allows. */
static unsigned find_unit_bits(Checker *c, Location at)
{
    const Expr *stated = c->isa->toolchain->unit_bytes;
    const Expr *bytes = stated ? term_rebuild(c, stated) : NULL;

    if (bytes && !range_is_constant(bytes->range)) {
        fail(c, at,
             "'unit_bytes' depends on modes, so this needs a 'when' that "
             "settles it");
    }
    return bytes ? 8 * (unsigned)mpz_get_ui(bytes->range.lo) : 0;
}

Location check_encoding(Checker *c, const Family *family)
{
    Draft *draft = c->now.draft;
    Encoding *encoding = &draft->form->encoding;
    const Member *instruction = family->members[0];
    Location at = instruction->node->at;
    Layout layout;
    Copies copies;

    layout.next_piece = &c->now.draft->form->pieces;
    for (const Ast *node = instruction->node->c; node; node = node->next) {
        at = node->kind == AST_ENCODING ? node->at : at;
    }
    layout.count = 0;
    layout.unit_bits = find_unit_bits(c, at);
    layout.has_when = has_when(family);
    add_pieces(c, &layout, instruction, 1);
    for (unsigned i = 1; i < family->member_count; i++) {
        require_all_pieces(c, at, &layout, family->members[i]);
    }
    if (layout.count == 0 || layout.count % 8 != 0) {
        fail(c, at, "the encoding has %u bits, which is not whole bytes",
             layout.count);
    }
    if (layout.unit_bits && layout.count % layout.unit_bits != 0) {
        fail(c, at, "the encoding has %u bits, which is not whole units of %u",
             layout.count, layout.unit_bits);
    }
    encoding->bits = layout.count;
    encoding->unit_bits =
        layout.unit_bits < layout.count ? layout.unit_bits : 0;
    finish_others(c, &layout, encoding);
    copies.count = 0;
    for (unsigned i = 0; i < draft->form->operand_count; i++) {
        if (!draft->operands[i]->is_implicit) {
            finish_operand(c, at, &layout, draft->operands[i], &copies);
        }
    }
    if (copies.count > 0) {
        encoding->copy_count = copies.count;
        encoding->copies =
            arena_copy(c->arena, copies.items, copies.count * sizeof(WordCopy));
    }
    return at;
}
