/*
 * Finds the members of an instruction family, by running its `for`, `where` and
 * `let` clauses, and then those of each case of each operand decoder. Operands'
 * types may depend on the clauses, so a `when`, or a `let` that reads an
 * operand, is deferred until member.c has declared them.
 */
#include "lang/check/member.h"

enum {
    MAX_PIECES = 64
};

const Ast *find_clause(const Ast *clauses, AstKind kind)
{
    while (clauses && clauses->kind != kind) {
        clauses = clauses->next;
    }
    return clauses;
}

Binding *find_binding(const Binding *scope, const Name *name)
{
    while (scope && scope->name != name) {
        scope = scope->outer;
    }
    return (Binding *)scope;
}

/* The value of a `let` clause, tried before there is a member. */
typedef struct EarlyLet {
    const Ast *node;
    Value value;
} EarlyLet;

static void evaluate_early(Checker *c, void *data)
{
    EarlyLet *early = data;

    c->now.awaits_member = true;
    early->value =
        snapshot(c, early->node->at, evaluate(c, early->node), "value");
    c->now.awaits_member = false;
}

/*
 * Declares the names of a `let` clause whose values need no operand, taking a
 * tuple item by item. False if the clause must be deferred for the rest.
 */
static bool declare_early(Checker *c, const Ast *pattern, const Ast *node,
                          const Binding *scope)
{
    const Binding *declared = c->now.scope;
    EarlyLet early = { .node = node };
    bool is_known = true;

    if (pattern->kind == AST_TUPLE && node->kind == AST_TUPLE &&
        ast_count(pattern->a) == ast_count(node->a)) {
        node = node->a;
        for (pattern = pattern->a; pattern; pattern = pattern->next) {
            is_known &= declare_early(c, pattern, node, scope);
            node = node->next;
        }
        return is_known;
    }
    c->now.scope = scope;
    is_known = attempt(c, evaluate_early, &early);
    c->now.scope = declared;
    if (is_known) {
        declare_pattern(c, pattern, early.value);
    } else if (c->is_deferring) {
        c->is_deferring = false;
        declare_unknown(c, pattern, VALUE_LATER);
    } else {
        abandon(c);
    }
    return is_known;
}

static void choose_cases(Checker *c, Member *member, const Ast *operand);

/* Runs the clauses from `member->clause` on, once for each row of a `for`. */
static void expand(Checker *c, void *data)
{
    Member *member = data;
    const Ast *clause = member->clause;

    for (; clause && clause->kind != AST_FOR; clause = clause->next) {
        const Binding *before = c->now.scope;

        if (clause->kind == AST_WHERE && !evaluate_choice(c, clause->a)) {
            return;
        }
        if (clause->kind == AST_WHEN ||
            (clause->kind == AST_LET &&
             !declare_early(c, clause->a, clause->b, before))) {
            member->deferred[member->deferred_count++] =
                (Deferred){ clause, before, c->now.scope };
        }
    }
    if (!clause) {
        member->scope = c->now.scope;
        member->name = member->owner ? evaluate_text(c, member->node->a) : NULL;
        choose_cases(c, member, member->node->b);
        return;
    }
    const List *rows = evaluate_rows(c, clause->b);
    const Binding *scope = c->now.scope;
    unsigned deferred_count = member->deferred_count;
    Row row = { clause, 0, c->now.row };

    c->now.row = &row;
    for (; row.index < rows->count && !c->is_stopped; row.index++) {
        spend(c, clause->at);
        declare_pattern(c, clause->a, rows->items[row.index]);
        member->clause = clause->next;
        member->deferred_count = deferred_count;
        attempt(c, expand, member);
        c->now.scope = scope;
    }
    c->now.row = row.outer;
}

/* Declares the operands with no values, and expands the rest. */
static void expand_from_start(Checker *c, void *data)
{
    Member *member = data;

    c->now.scope = member->outside;
    for (const Ast *node = member->node->b; node; node = node->next) {
        declare(c, node->name, (Value){ .kind = VALUE_LATER });
    }
    member->operands = c->now.scope;
    member->clause = member->node->c;
    expand(c, member);
}

static void expand_decoder(Checker *c, Member *owner, const Ast *operand,
                           const Decoder *decoder)
{
    Family *family = owner->family;

    if (decoder->node->a && !decoder->arguments) {
        fail(c, operand->a->at, "'%1$s' takes arguments, as in %1$s(...)",
             decoder->node->name->text);
    }
    if (family->member_count == G_N_ELEMENTS(family->members)) {
        fail(c, operand->at,
             "an instruction has at most %d decoded operands, counting those "
             "inside others",
             MAX_CASES);
    }
    for (const Ast *node = decoder->node->b; node; node = node->next) {
        Member member = {
            family,
            node,
            decoder->arguments,
            .prefix = arena_printf(c->arena, "%s%s_", owner->prefix,
                                   operand->name->text),
            .decoder = decoder->node,
            .owner = owner,
            .operand = operand,
        };

        spend(c, node->at);
        family->members[family->member_count++] = &member;
        attempt(c, expand_from_start, &member);
        family->members[--family->member_count] = NULL;
    }
}

/* Goes on from this operand of the member, and then from its owner's next. */
static void choose_cases(Checker *c, Member *member, const Ast *operand)
{
    for (; operand && c->declared[AST_DECODER]; operand = operand->next) {
        c->now.scope = member->scope;
        if (!operand->b || evaluate_choice(c, operand->b)) {
            const Value kind = evaluate(c, operand->a);

            if (kind.kind == VALUE_DECODER) {
                expand_decoder(c, member, operand, kind.decoder);
                return;
            }
        }
    }
    if (member->owner) {
        choose_cases(c, member->owner, member->operand->next);
    } else {
        add_form(c, member->family);
    }
}

static void refuse_hiding(Checker *c, const Ast *operands, const Ast *pattern)
{
    for (const Ast *operand = operands; operand; operand = operand->next) {
        if (operand->name == pattern->name) {
            fail(c, pattern->at, "'%s' is already an operand",
                 pattern->name->text);
        }
    }
    for (const Ast *part = pattern->a; part; part = part->next) {
        refuse_hiding(c, operands, part);
    }
}

/* Checks what all members of an instruction or a case share. */
static void check_header(Checker *c, void *data)
{
    const Ast *node = data;
    const char *what = node->kind == AST_CASE ? "case" : "instruction";
    const Ast *syntax = find_clause(node->c, AST_SYNTAX);
    const Ast *second = syntax ? find_clause(syntax->next, AST_SYNTAX) : NULL;

    if (!syntax || !find_clause(node->c, AST_ENCODING)) {
        fail(c, node->at, "this %s has no '%s' clause", what,
             syntax ? "encoding" : "syntax");
    }
    if (second) {
        fail(c, second->at, "this %s already has a 'syntax' clause", what);
    }
    if (ast_count(node->c) > MAX_CLAUSES || ast_count(node->b) > MAX_CLAUSES) {
        fail(c, node->at, "an instruction lists at most %d operands or clauses",
             MAX_CLAUSES);
    }
    for (const Ast *clause = node->c; clause; clause = clause->next) {
        if (clause->kind == AST_FOR || clause->kind == AST_LET) {
            refuse_hiding(c, node->b, clause->a);
        }
    }
}

Value check_decoder(Checker *c, const Ast *node)
{
    if (!node->b) {
        fail(c, node->at,
             "'%s' needs a case, as in 'case NAME(OPERANDS) CLAUSES { ... }'",
             node->name->text);
    }
    if (ast_count(node->c) > MAX_PIECES) {
        fail(c, node->at, "an encoding has at most %d pieces", MAX_PIECES);
    }
    for (const Ast *piece = node->c; piece; piece = piece->next) {
        if (piece->kind != AST_NAME) {
            fail(c, piece->at, "expected the name of a piece");
        }
        for (const Ast *other = node->c; other != piece; other = other->next) {
            if (other->name == piece->name) {
                fail(c, piece->at, "there are two pieces named '%s'",
                     piece->name->text);
            }
        }
    }
    for (const Ast *one = node->b; one; one = one->next) {
        check_header(c, (void *)one);
        for (const Ast *operand = one->b; operand; operand = operand->next) {
            if (operand->direction != DIRECTION_IN) {
                fail(c, operand->at,
                     "a case can assign all its registers; leave out 'out' and "
                     "'inout'");
            }
        }
    }
    return (Value){ .kind = VALUE_DECODER,
                    .decoder = NEW(c, Decoder, node, NULL) };
}

void check_family(Checker *c, const Ast *node)
{
    Family family = { .member_count = 1 };
    Member member = { &family, node, .prefix = "" };
    unsigned failures = c->failure_count;

    family.members[0] = &member;
    c->now = (Context){ .family = node };
    if (attempt(c, check_header, (void *)node) &&
        attempt(c, expand_from_start, &member) && family.form_count == 0 &&
        c->failure_count == failures) {
        complain(c, node->at, "this family has no members");
    }
    c->now = (Context){ 0 };
}
