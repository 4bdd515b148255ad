/* Strings. They are syntax pieces, so they may hold fields and registers. */
#include "lang/checker.h"
#include "lang/interpret.h"

#include <string.h>

enum {
    MAX_TEXT_BYTES = 1024,
    MAX_PIECES = 256,
    MAX_CHOICES = 1024,
};

Value value_piece(Checker *c, SyntaxPiece piece)
{
    return (Value){ .kind = VALUE_STRING,
                    .pieces = arena_copy(c->arena, &piece, sizeof(piece)) };
}

Value value_text(Checker *c, const char *text)
{
    return value_piece(c, (SyntaxPiece){ .kind = SYNTAX_TEXT, .text = text });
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

static SyntaxPiece piece_of(Checker *c, Location at, Value value)
{
    SyntaxPiece piece = { .kind = SYNTAX_TEXT };

    if (value.operand && value.operand->file) {
        piece.kind = SYNTAX_REGISTER;
        piece.operand = value.operand;
        return piece;
    }
    switch (value.kind) {
    case VALUE_STRING:
        return *value.pieces;
    case VALUE_TYPE:
        piece.text = value.type->name;
        break;
    case VALUE_FUNCTION:
        piece.text = value.function->name->text;
        break;
    case VALUE_BUILTIN:
        piece.text = value.builtin->name;
        break;
    case VALUE_FILE:
    case VALUE_REGISTER: {
        const RegisterFile *file = value.selection->file;

        piece.text = value.kind == VALUE_FILE && !file->is_single
                         ? file->name
                         : file->registers[value.selection->first].name;
        break;
    }
    default:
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

Value evaluate_string(Checker *c, const Node *node)
{
    SyntaxPiece *first = ARENA_NEW(c->arena, SyntaxPiece, 1);
    SyntaxPiece *last = first;
    unsigned count = 0;

    first->text = "";
    for (const Node *part = node->a; part; part = part->next) {
        SyntaxPiece head =
            part->kind == NODE_TEXT
                ? (SyntaxPiece){ .kind = SYNTAX_TEXT, .text = part->text }
                : piece_of(c, part->at, evaluate(c, part));

        for (const SyntaxPiece *piece = &head; piece; piece = piece->next) {
            if (piece->kind == SYNTAX_TEXT && last->kind == SYNTAX_TEXT) {
                last->text = join_texts(c, part->at, last->text, piece->text);
                continue;
            }
            if (++count > MAX_PIECES) {
                fail(c, part->at, "a string has at most %d parts", MAX_PIECES);
            }
            SyntaxPiece *copy = arena_copy(c->arena, piece, sizeof(*piece));
            copy->next = NULL;
            last->next = copy;
            last = copy;
        }
    }
    return (Value){ .kind = VALUE_STRING,
                    .pieces =
                        first->next && !*first->text ? first->next : first };
}

/* Every text that a string can be, and which of them it is. */
typedef struct Choices {
    const Expr *index;
    const char **texts;
    unsigned count;
} Choices;

static Choices new_choices(Checker *c, Location at, const Expr *index)
{
    if (mpz_cmp_ui(index->range.hi, MAX_CHOICES) >= 0) {
        fail(c, at, "a choice between strings has at most %d outcomes",
             MAX_CHOICES);
    }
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
    Choices choices = new_choices(
        c, at, term_op(c, at, OP_SUB, value, term_constant(c, at, lo)));

    for (unsigned i = 0; i < choices.count; i++) {
        spend(c, at);

        g_autoptr(GString) text = g_string_new(NULL);

        syntax_piece_print(
            piece, op_evaluate(c->arena, OP_ADD, lo, int_of(c->arena, i)),
            text);
        choices.texts[i] = arena_strndup(c->arena, text->str, text->len);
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
    Choices all = new_choices(c, at, term_op(c, at, OP_ADD, row, tail.index));
    for (unsigned i = 0; i < all.count; i++) {
        all.texts[i] = join_texts(c, at, head.texts[i / tail.count],
                                  tail.texts[i % tail.count]);
    }
    return all;
}

Value choose_text(Checker *c, Location at, const Expr *condition, Value yes,
                  Value no)
{
    Choices first = string_choices(c, at, no.pieces);
    Choices second = string_choices(c, at, yes.pieces);
    const Expr *later = term_op_small(c, OP_ADD, second.index, first.count);
    Choices all =
        new_choices(c, at, term_select(c, condition, later, first.index));

    for (unsigned i = 0; i < all.count; i++) {
        all.texts[i] =
            i < first.count ? first.texts[i] : second.texts[i - first.count];
    }
    return value_piece(c, (SyntaxPiece){ .kind = SYNTAX_CHOICE,
                                         .value = all.index,
                                         .choices = all.texts });
}
