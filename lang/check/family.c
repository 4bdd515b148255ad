/*
 * Instructions. A family is checked in two phases. First its `for`, `where` and
 * `let` clauses run, to find its members. Then each member gets its operands,
 * the other clauses and the body, and becomes a form. The operands' types may
 * depend on the clauses, so a `when`, or a `let` that reads an operand, is
 * deferred to the second phase.
 */
#include "lang/check/checker.h"
#include "lang/interpret/interpret.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_MEMBERS = 4096,
    MAX_FORMS = 32768,
    MAX_CLAUSES = 64,
    MAX_NAME_LENGTH = 128,
};

/*
 * A deferred clause. The bindings between its two scopes are those that it
 * declares, which have no values until it runs.
 */
typedef struct Deferred {
    const Ast *clause;
    const Binding *before, *after;
} Deferred;

typedef struct Family {
    const Ast *node;
    const Binding *operands;
    const Ast *clause; /* the next to run */
    Deferred deferred[MAX_CLAUSES];
    unsigned deferred_count, member_count;
} Family;

const Ast *find_clause(const Ast *clauses, AstKind kind)
{
    while (clauses && clauses->kind != kind) {
        clauses = clauses->next;
    }
    return clauses;
}

static Binding *find_binding(const Binding *scope, const Name *name)
{
    while (scope && scope->name != name) {
        scope = scope->outer;
    }
    return (Binding *)scope;
}

/* A member fills in names in place, and the next must find them empty. */
static const Value *save_scope(Checker *c)
{
    g_autoptr(GArray) saved = g_array_new(FALSE, FALSE, sizeof(Value));

    for (const Binding *b = c->now.scope; b; b = b->outer) {
        g_array_append_val(saved, b->value);
    }
    return saved->len
               ? arena_copy(c->arena, saved->data, saved->len * sizeof(Value))
               : NULL;
}

static void restore_scope(Checker *c, const Value *saved)
{
    for (const Binding *b = c->now.scope; b; b = b->outer) {
        ((Binding *)b)->value = *saved++;
    }
}

static Value check_operand(Checker *c, const Ast *node)
{
    Value kind = evaluate(c, node->a);
    Operand operand = { .name = node->name->text,
                        .direction = node->c && !evaluate_choice(c, node->c)
                                         ? DIRECTION_OUT
                                         : node->direction };

    if (kind.kind == VALUE_FILE && !is_flag(kind)) {
        return whole_place(
            c, node->at,
            new_register_operand(c, node->at, operand, *kind.selection));
    }
    if (kind.kind != VALUE_TYPE || kind.type->kind != TYPE_INT) {
        fail_expected(c, node->a->at, "a register file or an integer type",
                      kind);
    }
    if (operand.direction != DIRECTION_IN) {
        fail(c, node->at, "an immediate can only be an input");
    }
    if (kind.type->bits > 63) {
        fail(c, node->a->at, "an immediate has at most 63 bits");
    }
    operand.type = kind.type;
    operand.field_range = type_range(c, kind.type);

    const Operand *kept = new_operand(c, node->at, operand);
    Value value = value_int(term_field(c, node->at, kept), kind.type);
    value.operand = kept;
    return value;
}

static void check_operands(Checker *c, const Family *family)
{
    /* An operand's type cannot use another, so none is bound until the end. */
    Value values[MAX_OPERANDS];
    const Ast *nodes[MAX_OPERANDS];
    unsigned count = 0;

    for (const Ast *node = family->node->b; node; node = node->next) {
        if (!node->b || evaluate_choice(c, node->b)) {
            Value value = check_operand(c, node);

            values[count] = value;
            nodes[count++] = node;
        }
    }
    for (const Binding *b = family->operands; b; b = b->outer) {
        ((Binding *)b)->value.kind = VALUE_ABSENT;
    }
    for (unsigned i = 0; i < count; i++) {
        Binding *binding = find_binding(family->operands, nodes[i]->name);

        if (binding->value.kind != VALUE_ABSENT) {
            fail(c, nodes[i]->at, "there are two operands named '%s'",
                 nodes[i]->name->text);
        }
        binding->value = values[i];
    }
}

static void require_fields(Checker *c, Location at, const Expr *expr)
{
    if (expr && expr->depends & ~DEPENDS_ON_FIELD) {
        fail(c, at, "this must depend on nothing but the encoding's fields");
    }
}

static bool is_all_narrow(const Expr *expr)
{
    return !expr || (expr->is_narrow &&
                     is_all_narrow(expr->kind == EXPR_READ ? expr->place->index
                                                           : expr->a) &&
                     is_all_narrow(expr->b) && is_all_narrow(expr->c));
}

static void check_when(Checker *c, const Ast *node)
{
    Encoding *encoding = &c->now.draft->form->encoding;

    c->now.forbids_statements = true;
    const Expr *condition = evaluate_condition(c, node->a, NULL);
    c->now.forbids_statements = false;

    require_fields(c, ast_start(node->a), condition);
    if (!is_all_narrow(condition)) {
        fail(c, node->at, "the values in a 'when' must fit 64 signed bits");
    }
    if (!term_is(condition, 1)) {
        encoding->constraint =
            conjoin(c, encoding->constraint, condition, true);
        assume(c, condition, true);
    }
}

/* Runs the clause in its own scope, and fills in the names that it declares. */
static void run_deferred(Checker *c, const Deferred *deferred)
{
    const Binding *scope = c->now.scope;

    c->now.scope = deferred->before;
    if (deferred->clause->kind == AST_WHEN) {
        check_when(c, deferred->clause);
    } else {
        run_let(c, deferred->clause);
    }
    const Binding *made = c->now.scope;
    for (const Binding *b = deferred->after; b != deferred->before;
         b = b->outer) {
        ((Binding *)b)->value = made->value;
        made = made->outer;
    }
    c->now.scope = scope;
}

/* Whether the bits of its field can name a register beyond its last. */
static bool can_leave_range(const Operand *operand)
{
    return operand->file &&
           mpz_cmp_si(operand->field_range.hi, operand_reach(operand)) < 0;
}

/*
 * The clauses ran on the assumption that every field names a register that
 * exists, so a `when` that only ensures this has folded to true. Runs them
 * again over all that the fields can hold, to get the whole constraint.
 */
static void widen_constraint(Checker *c, const Family *family)
{
    Draft *draft = c->now.draft;
    const unsigned count = draft->form->operand_count;
    const Context before = c->now;
    const Value *saved = save_scope(c);
    Block ignored = { NULL, NULL };
    Int lasts[MAX_OPERANDS];

    for (unsigned i = 0; i < count; i++) {
        Operand *operand = draft->operands[i];

        lasts[i] = operand->field_range.hi;
        if (can_leave_range(operand)) {
            operand->field_range.hi = int_of(c->arena, operand_reach(operand));
        }
    }
    draft->form->encoding.constraint = NULL;
    c->now.facts = NULL;
    c->now.block = &ignored;
    for (const Deferred *deferred = family->deferred;
         deferred < family->deferred + family->deferred_count &&
         find_clause(deferred->clause, AST_WHEN);
         deferred++) {
        run_deferred(c, deferred);
    }
    c->now = before;
    restore_scope(c, saved);
    for (unsigned i = 0; i < count; i++) {
        draft->operands[i]->field_range.hi = lasts[i];
    }
}

/* No word that meets the `when` clauses may name a register out of range. */
static void check_register_ranges(Checker *c, Location at, const Family *family)
{
    const Form *form = c->now.draft->form;
    bool is_widened = !find_clause(family->node->c, AST_WHEN);

    FOR_OPERANDS (operand, form) {
        if (!can_leave_range(operand)) {
            continue;
        }
        if (!is_widened) {
            widen_constraint(c, family);
            is_widened = true;
        }
        const Expr last = expr_constant(at, operand->field_range.hi);
        const Expr field = { .kind = EXPR_FIELD,
                             .is_narrow = true,
                             .operand = operand };
        const Expr is_beyond = { .kind = EXPR_OP,
                                 .is_narrow = true,
                                 .size = 3,
                                 .op = OP_LT,
                                 .a = &last,
                                 .b = &field };
        uint64_t word = 0;
        const Finding finding = find_word_where(c, form, &is_beyond, &word);

        if (finding == FOUND_TOO_HARD) {
            fail(c, at,
                 "only 'when' keeps '%s' within its range, and it reads too "
                 "many bits to check",
                 operand->name);
        }
        if (finding == FOUND_WORD) {
            fail(c, at,
                 "the field of '%s' can name register %" PRId64
                 ", which is out of its range",
                 operand->name, operand_field(operand, word));
        }
    }
}

static void require_features(Checker *c, Location at, Value value)
{
    spend(c, at);
    if (value.kind == VALUE_LIST) {
        for (unsigned i = 0; i < value.list->count; i++) {
            require_features(c, at, value.list->items[i]);
        }
    } else {
        c->now.draft->form->features |=
            UINT64_C(1) << as_kind(c, at, value, VALUE_FEATURE).symbol->index;
    }
}

static const Wording *check_syntax(Checker *c, const Ast *node)
{
    const Wording *first = list_wordings(
        c, node->at, as_kind(c, node->at, evaluate(c, node), VALUE_STRING));

    for (const Wording *wording = first; wording; wording = wording->next) {
        require_fields(c, node->at, wording->when);
        for (const SyntaxPiece *piece = wording->pieces; piece;
             piece = piece->next) {
            require_fields(c, node->at, piece->value);
        }
    }
    return first;
}

/* The `requires`, `syntax` and `encoding` clauses. */
static void check_member_clauses(Checker *c, void *data)
{
    const Family *family = data;
    Form *form = c->now.draft->form;

    c->now.forbids_statements = true;
    for (const Ast *node = family->node->c; node; node = node->next) {
        if (node->kind == AST_REQUIRES) {
            for (const Ast *item = node->a; item; item = item->next) {
                require_features(c, item->at, evaluate(c, item));
            }
        } else if (node->kind == AST_SYNTAX) {
            form->syntax = check_syntax(c, node->a);
        }
    }
    const Location at = check_encoding(c, family->node);

    c->now.forbids_statements = false;
    check_register_ranges(c, at, family);
}

static const char *check_name(Checker *c, const Ast *node)
{
    const char *name = evaluate_text(c, node);
    size_t length = strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");

    if (length == 0 || name[length] || length > MAX_NAME_LENGTH) {
        fail(c, node->at,
             "an instruction's name is 1 to %d letters, digits and '_', not "
             "'%s'",
             MAX_NAME_LENGTH, name);
    }
    const Location *other = g_hash_table_lookup(c->form_names, name);
    if (other == &node->at) {
        fail(c, node->at, "two members of this family are named '%s'", name);
    }
    if (other) {
        if (complain(c, node->at, "there are two instructions named '%s'",
                     name)) {
            report_note(*other, "the first is here");
        }
        abandon(c);
    }
    g_hash_table_insert(c->form_names, g_strdup(name), (void *)&node->at);
    return name;
}

static void check_member(Checker *c, void *data)
{
    const Family *family = data;
    const Ast *node = family->node;
    unsigned failures = c->failure_count;
    Form *form = NEW(c, Form, .name = check_name(c, node->a),
                     .prose = node->text, .at = node->at);
    Block *body = ARENA_NEW(c->arena, Block, 1);

    c->draft = (Draft){ .form = form, .cells = c->draft.cells };
    form->operands = (const Operand *const *)c->draft.operands;
    g_ptr_array_set_size(c->draft.cells, 0);
    c->now.member = form->name;
    c->now.draft = &c->draft;
    c->now.block = body;

    check_operands(c, family);
    for (unsigned i = 0; i < family->deferred_count; i++) {
        run_deferred(c, &family->deferred[i]);
    }
    attempt(c, check_member_clauses, data);
    c->now.is_body = true;
    run_statements(c, node->d);
    form->body = body->first;
    if (c->failure_count != failures) {
        return;
    }
    if (c->draft.file_write.source &&
        form->effects & (EFFECT_LOAD | EFFECT_STORE | EFFECT_RAISE)) {
        fail(c, c->draft.file_write,
             "an instruction that writes a file indexed at run time may not "
             "fault");
    }
    form->index = c->forms->len;
    finish_draft(c, &c->draft);
    g_ptr_array_add(c->forms, form);
}

static void add_member(Checker *c, Family *family)
{
    const Context outside = c->now;
    const Value *saved = save_scope(c);
    const size_t work_left = c->work_limit - MIN(c->work, c->work_limit);

    if (++family->member_count > MAX_MEMBERS || c->forms->len == MAX_FORMS) {
        complain(c, family->node->at,
                 "a family has at most %d members, and an isa %d", MAX_MEMBERS,
                 MAX_FORMS);
        c->is_stopped = true;
    }
    /* A member has its own budget, and does not use up the family's. */
    renew_budget(c);
    attempt(c, check_member, family);
    c->work_limit = c->work + work_left;
    c->now = outside;
    restore_scope(c, saved);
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

/* Runs the clauses from `family->clause` on, once for each row of a `for`. */
static void expand(Checker *c, void *data)
{
    Family *family = data;
    const Ast *clause = family->clause;

    for (; clause && clause->kind != AST_FOR; clause = clause->next) {
        const Binding *before = c->now.scope;

        if (clause->kind == AST_WHERE && !evaluate_choice(c, clause->a)) {
            return;
        }
        if (clause->kind == AST_WHEN ||
            (clause->kind == AST_LET &&
             !declare_early(c, clause->a, clause->b, before))) {
            family->deferred[family->deferred_count++] =
                (Deferred){ clause, before, c->now.scope };
        }
    }
    if (!clause) {
        add_member(c, family);
        return;
    }
    const List *rows = evaluate_rows(c, clause->b);
    const Binding *scope = c->now.scope;
    unsigned deferred_count = family->deferred_count;
    Row row = { clause, 0, c->now.row };

    c->now.row = &row;
    for (; row.index < rows->count && !c->is_stopped; row.index++) {
        spend(c, clause->at);
        declare_pattern(c, clause->a, rows->items[row.index]);
        family->clause = clause->next;
        family->deferred_count = deferred_count;
        attempt(c, expand, family);
        c->now.scope = scope;
    }
    c->now.row = row.outer;
}

static void refuse_hiding(Checker *c, const Ast *pattern)
{
    if (pattern->name && find_binding(c->now.scope, pattern->name)) {
        fail(c, pattern->at, "'%s' is already an operand", pattern->name->text);
    }
    for (const Ast *part = pattern->a; part; part = part->next) {
        refuse_hiding(c, part);
    }
}

/* Checks what all members share, and declares the operands with no values. */
static void check_header(Checker *c, void *data)
{
    Family *family = data;
    const Ast *node = family->node;
    const Ast *syntax = find_clause(node->c, AST_SYNTAX);
    const Ast *second = syntax ? find_clause(syntax->next, AST_SYNTAX) : NULL;

    if (!syntax || !find_clause(node->c, AST_ENCODING)) {
        fail(c, node->at, "this instruction has no '%s' clause",
             syntax ? "encoding" : "syntax");
    }
    if (second) {
        fail(c, second->at, "this instruction already has a 'syntax' clause");
    }
    if (ast_count(node->c) > MAX_CLAUSES || ast_count(node->b) > MAX_CLAUSES) {
        fail(c, node->at, "an instruction lists at most %d operands or clauses",
             MAX_CLAUSES);
    }
    for (const Ast *operand = node->b; operand; operand = operand->next) {
        declare(c, operand->name, (Value){ .kind = VALUE_LATER });
    }
    family->operands = c->now.scope;
    for (const Ast *clause = node->c; clause; clause = clause->next) {
        if (clause->kind == AST_FOR || clause->kind == AST_LET) {
            refuse_hiding(c, clause->a);
        }
    }
}

void check_family(Checker *c, const Ast *node)
{
    Family family = { .node = node, .clause = node->c };
    unsigned failures = c->failure_count;

    c->now = (Context){ .family = node };
    if (attempt(c, check_header, &family) && attempt(c, expand, &family) &&
        family.member_count == 0 && c->failure_count == failures) {
        complain(c, node->at, "this family has no members");
    }
    c->now = (Context){ 0 };
}
