/*
 * Strings. One may hold fields and registers, whose text is known only for a
 * given word. So each is a list of pieces, as a form's syntax is.
 */
#include "lang/check/member.h"
#include "lang/interpret/interpret.h"

#include <string.h>

enum {
    MAX_TEXT_BYTES = 1024,
    MAX_PIECES = 256,
    MAX_CHOICES = 1024,
    MAX_WORDINGS = 1024,
};

Value value_piece(Checker *c, SyntaxPiece piece)
{
    return (Value){ .kind = VALUE_STRING,
                    .pieces = arena_copy(c->arena, &piece, sizeof(piece)) };
}

const char *piece_text(Checker *c, const SyntaxPiece *piece, Int value)
{
    g_autoptr(GString) text = g_string_new(NULL);

    syntax_piece_print(piece, value, text);
    return arena_strndup(c->arena, text->str, text->len);
}

const char *plain_text(Value value)
{
    return value.kind == VALUE_STRING && value.pieces->kind == SYNTAX_TEXT &&
                   !value.pieces->next
               ? value.pieces->text
               : NULL;
}

const char *as_text(Checker *c, Location at, Value value)
{
    const char *text = plain_text(as_kind(c, at, value, VALUE_STRING));

    if (!text) {
        fail(c, at, "this string must be known at compile time");
    }
    return text;
}

const char *evaluate_text(Checker *c, const Ast *node)
{
    return as_text(c, node->at, evaluate(c, node));
}

static const char *join_texts(Checker *c, Location at, const char *a,
                              const char *b)
{
    size_t length = strlen(a) + strlen(b);

    if (length > MAX_TEXT_BYTES) {
        fail(c, at, "a string has at most %d bytes", MAX_TEXT_BYTES);
    }
    if (!*a) {
        return b;
    }
    char *text = arena_alloc(c->arena, length + 1);
    g_stpcpy(g_stpcpy(text, a), b);
    return text;
}

/* What `{value}` inserts. For a string, the rest follows through `next`. */
static SyntaxPiece piece_of(Checker *c, Location at, Value value)
{
    SyntaxPiece piece = { .kind = SYNTAX_TEXT };

    if (value.kind == VALUE_CASE) {
        piece = *case_syntax(c, value.member).pieces;
    } else if (value.operand && value.operand->file) {
        piece.kind = SYNTAX_REGISTER;
        piece.operand = value.operand;
    } else if (value.kind == VALUE_STRING) {
        piece = *value.pieces;
    } else if (value.kind == VALUE_TYPE) {
        piece.text = value.type->name;
    } else if (value.kind == VALUE_FUNCTION) {
        piece.text = value.function->name->text;
    } else if (value.kind == VALUE_BUILTIN) {
        piece.text = value.builtin->name;
    } else if (value.kind == VALUE_FILE && !value.selection->file->is_single) {
        piece.text = value.selection->file->name;
    } else if (value.kind == VALUE_FILE || value.kind == VALUE_REGISTER) {
        piece.text =
            value.selection->file->registers[value.selection->first].name;
    } else {
        piece.value = as_int(c, at, value);
        if (piece.value->kind == EXPR_CONSTANT) {
            piece.text = int_text(c->arena, piece.value->range.lo);
            c->work += 4 * strlen(piece.text);
        } else {
            piece.kind = SYNTAX_DECIMAL;
        }
    }
    return piece;
}

/* A string that is being put together. */
typedef struct Builder {
    SyntaxPiece *first, *last;
    unsigned count;
} Builder;

static Builder new_builder(Checker *c)
{
    SyntaxPiece *empty = NEW(c, SyntaxPiece, .kind = SYNTAX_TEXT, .text = "");

    return (Builder){ empty, empty, 0 };
}

/* Appends from `piece` up to `end`, joining texts that meet. */
static void append_pieces(Checker *c, Location at, Builder *builder,
                          const SyntaxPiece *piece, const SyntaxPiece *end)
{
    for (; piece != end; piece = piece->next) {
        if (piece->kind == SYNTAX_TEXT && builder->last->kind == SYNTAX_TEXT) {
            builder->last->text =
                join_texts(c, at, builder->last->text, piece->text);
            continue;
        }
        if (++builder->count > MAX_PIECES) {
            fail(c, at, "a string has at most %d parts", MAX_PIECES);
        }
        SyntaxPiece *copy = arena_copy(c->arena, piece, sizeof(*piece));
        copy->next = NULL;
        builder->last->next = copy;
        builder->last = copy;
    }
}

static const SyntaxPiece *pieces_of(const Builder *builder)
{
    return builder->first->next && !*builder->first->text ? builder->first->next
                                                          : builder->first;
}

Value evaluate_string(Checker *c, const Ast *node)
{
    Builder builder = new_builder(c);

    for (const Ast *part = node->a; part; part = part->next) {
        SyntaxPiece head =
            part->kind == AST_TEXT
                ? (SyntaxPiece){ .kind = SYNTAX_TEXT, .text = part->text }
                : piece_of(c, part->at, evaluate(c, part));

        append_pieces(c, part->at, &builder, &head, NULL);
    }
    return (Value){ .kind = VALUE_STRING, .pieces = pieces_of(&builder) };
}

/* Every text that a string can be, and which of them it is. */
typedef struct Choices {
    const Expr *index;
    const char **texts;
    unsigned count;
} Choices;

static Choices new_choices(Checker *c, const Expr *index)
{
    unsigned count = (unsigned)mpz_get_ui(index->range.hi) + 1;
    return (Choices){ index, ARENA_NEW(c->arena, const char *, count + 1),
                      count };
}

static Choices piece_choices(Checker *c, Location at, const SyntaxPiece *piece)
{
    const Expr *value = piece->kind == SYNTAX_TEXT ? term_small(c, at, 0)
                        : piece->kind == SYNTAX_REGISTER
                            ? term_field(c, at, piece->operand)
                            : piece->value;
    Int lo = value->range.lo;
    Choices choices =
        new_choices(c, term_op(c, at, OP_SUB, value, term_constant(c, at, lo)));

    for (unsigned i = 0; i < choices.count; i++) {
        spend(c, at);
        choices.texts[i] = piece_text(
            c, piece, op_evaluate(c->arena, OP_ADD, lo, int_of(c->arena, i)));
    }
    return choices;
}

static Choices string_choices(Checker *c, Location at, const SyntaxPiece *piece)
{
    Choices head = piece_choices(c, at, piece);

    if (!piece->next) {
        return head;
    }
    Choices tail = string_choices(c, at, piece->next);
    const Expr *row = term_op_small(c, OP_MUL, head.index, tail.count);
    Choices all = new_choices(c, term_op(c, at, OP_ADD, row, tail.index));
    for (unsigned i = 0; i < all.count; i++) {
        all.texts[i] = join_texts(c, at, head.texts[i / tail.count],
                                  tail.texts[i % tail.count]);
    }
    return all;
}

/*
 * How many texts the string can be, or more than MAX_CHOICES. A number counts
 * as too many, so that the assembler can read an expression in its place.
 */
static unsigned count_texts(const SyntaxPiece *piece)
{
    unsigned count = 1;

    for (; piece && count <= MAX_CHOICES; piece = piece->next) {
        if (piece->kind == SYNTAX_REGISTER || piece->kind == SYNTAX_CHOICE) {
            const Range range = piece->kind == SYNTAX_CHOICE
                                    ? piece->value->range
                                    : piece->operand->field_range;

            count *=
                (unsigned)(mpz_get_ui(range.hi) - mpz_get_ui(range.lo) + 1);
        } else if (piece->kind != SYNTAX_TEXT) {
            count = MAX_CHOICES + 1;
        }
    }
    return count;
}

Value choose_text(Checker *c, Location at, const Expr *condition, Value yes,
                  Value no)
{
    /* A few texts make one table. Others become separate wordings later. */
    if (count_texts(yes.pieces) + count_texts(no.pieces) > MAX_CHOICES) {
        return value_piece(c,
                           (SyntaxPiece){ .kind = SYNTAX_EITHER,
                                          .value = condition,
                                          .arms = { no.pieces, yes.pieces } });
    }
    Choices first = string_choices(c, at, no.pieces);
    Choices second = string_choices(c, at, yes.pieces);
    const Expr *later = term_op_small(c, OP_ADD, second.index, first.count);
    Choices all = new_choices(c, term_select(c, condition, later, first.index));

    for (unsigned i = 0; i < all.count; i++) {
        all.texts[i] =
            i < first.count ? first.texts[i] : second.texts[i - first.count];
    }
    return value_piece(c, (SyntaxPiece){ .kind = SYNTAX_CHOICE,
                                         .value = all.index,
                                         .choices = all.texts });
}

typedef struct Wordings {
    Location at;
    const Wording *first;
    unsigned count;
} Wordings;

/* The pieces, with plain text for each choice that the facts have decided. */
static const SyntaxPiece *apply_facts(Checker *c, Location at,
                                      const SyntaxPiece *piece)
{
    Builder builder = new_builder(c);

    for (; piece; piece = piece->next) {
        SyntaxPiece settled = *piece;

        if (piece->kind == SYNTAX_CHOICE) {
            const Range range = known_range(c, piece->value);

            if (range_is_constant(range)) {
                const char *text = piece->choices[mpz_get_ui(range.lo)];

                settled = (SyntaxPiece){ .kind = SYNTAX_TEXT, .text = text };
            }
        }
        append_pieces(c, at, &builder, &settled, settled.next);
    }
    return pieces_of(&builder);
}

/*
 * Adds a wording for each arm of each SYNTAX_EITHER. New ones go to the front,
 * so the last is the one where no condition holds.
 */
static void add_wordings(Checker *c, Wordings *all, const SyntaxPiece *pieces,
                         const Expr *when)
{
    const SyntaxPiece *either = pieces;

    for (; either && either->kind != SYNTAX_EITHER; either = either->next) {
        c->work++;
    }
    spend(c, all->at);
    if (!either) {
        if (++all->count > MAX_WORDINGS) {
            fail(c, all->at, "a syntax has at most %d wordings", MAX_WORDINGS);
        }
        pieces = when ? apply_facts(c, all->at, pieces) : pieces;
        all->first = NEW(c, Wording, when, pieces, all->first);
        return;
    }
    const Fact *facts = c->now.facts;
    const Range possible = known_range(c, either->value);

    for (long truth = mpz_get_si(possible.lo); truth <= mpz_get_si(possible.hi);
         truth++) {
        Builder builder = new_builder(c);

        append_pieces(c, all->at, &builder, pieces, either);
        append_pieces(c, all->at, &builder, either->arms[truth], NULL);
        append_pieces(c, all->at, &builder, either->next, NULL);
        assume(c, either->value, truth);
        add_wordings(c, all, pieces_of(&builder),
                     range_is_constant(possible)
                         ? when
                         : conjoin(c, when, either->value, truth));
        c->now.facts = facts;
    }
}

const Wording *list_wordings(Checker *c, Location at, Value string)
{
    Wordings all = { .at = at };

    add_wordings(c, &all, string.pieces, NULL);
    return all.first;
}
