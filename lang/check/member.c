/*
 * Makes a form of one member of a family, with a case for each operand that has
 * a decoder: its operands, its remaining clauses and its body.
 */
#include "lang/check/member.h"
#include "lang/interpret/interpret.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_MEMBERS = 4096,
    MAX_FORMS = 32768,
    MAX_NAME_LENGTH = 128,
};

/* A form fills in names in place, and the next must find them empty. */
static const Value *save_scopes(Checker *c, const Family *family)
{
    g_autoptr(GArray) saved = g_array_new(FALSE, FALSE, sizeof(Value));

    FOR_MEMBERS (member, family) {
        for (const Binding *b = member->scope; b; b = b->outer) {
            g_array_append_val(saved, b->value);
        }
    }
    return saved->len
               ? arena_copy(c->arena, saved->data, saved->len * sizeof(Value))
               : NULL;
}

static void restore_scopes(const Family *family, const Value *saved)
{
    FOR_MEMBERS (member, family) {
        for (const Binding *b = member->scope; b; b = b->outer) {
            ((Binding *)b)->value = *saved++;
        }
    }
}

bool has_when(const Family *family)
{
    FOR_MEMBERS (member, family) {
        if (find_clause(member->node->c, AST_WHEN)) {
            return true;
        }
    }
    return false;
}

static void require_fields(Checker *c, Location at, const Expr *expr)
{
    if (expr && expr->depends & ~(DEPENDS_ON_FIELD | DEPENDS_ON_MODE)) {
        fail(c, at,
             "this must depend on nothing but the encoding's fields and modes");
    }
}

static void check_when(Checker *c, const Ast *node)
{
    Encoding *encoding = &c->now.draft->form->encoding;

    c->now.forbids_statements = true;
    const Expr *condition = evaluate_condition(c, node->a, NULL);
    c->now.forbids_statements = false;

    require_fields(c, ast_start(node->a), condition);
    if (!term_is_all_narrow(condition)) {
        fail(c, node->at, "the values in a 'when' must fit 64 signed bits");
    }
    if (!term_is(condition, 1)) {
        encoding->constraint =
            conjoin(c, encoding->constraint, condition, true);
        assume(c, condition, true);
    }
}

/* Clauses run first, so they would miss what earlier operands' cases do. */
static void refuse_early_reads(Checker *c, const Ast *clause, const Stmt *added)
{
    for (; added && c->now.draft->has_decoders; added = added->next) {
        if (added->kind != STMT_LET ||
            added->value->depends & (DEPENDS_ON_WRITES | DEPENDS_ON_EFFECT)) {
            fail(c, clause->at,
                 "with operand decoders, a clause cannot read registers or "
                 "memory; move this 'let' into the body");
        }
    }
}

/* Runs the clause in its own scope, and fills in the names that it declares. */
static void run_deferred(Checker *c, void *data)
{
    const Deferred *deferred = data;
    const Binding *scope = c->now.scope;

    c->now.scope = deferred->before;
    if (deferred->clause->kind == AST_WHEN) {
        check_when(c, deferred->clause);
    } else {
        const Stmt *last = c->now.block->last;

        run_let(c, deferred->clause);
        refuse_early_reads(c, deferred->clause,
                           last ? last->next : c->now.block->first);
    }
    const Binding *made = c->now.scope;
    for (const Binding *b = deferred->after; b != deferred->before;
         b = b->outer) {
        ((Binding *)b)->value = made->value;
        made = made->outer;
    }
    c->now.scope = scope;
}

typedef enum Clauses {
    CLAUSES_ALL,
    CLAUSES_TO_LAST_WHEN,
    CLAUSES_LET,
} Clauses;

/*
 * Runs the deferred clauses, those of cases first. A `let` that needs a mode at
 * compile time gets no value until the body, which runs for each of its values.
 */
static void run_clauses(Checker *c, const Family *family, Clauses which)
{
    for (unsigned i = family->member_count; i-- > 0;) {
        Member *member = family->members[i];

        FOR_EACH (Deferred, deferred, member->deferred,
                  member->deferred_count) {
            const bool is_let = deferred->clause->kind == AST_LET;

            if ((which == CLAUSES_LET && !is_let) ||
                (which == CLAUSES_TO_LAST_WHEN && i == 0 &&
                 !find_clause(deferred->clause, AST_WHEN))) {
                continue;
            }
            c->now.awaits_member = is_let && which != CLAUSES_LET;
            if (!attempt(c, run_deferred, deferred) && !c->is_deferring) {
                abandon(c);
            }
            c->now.awaits_member = c->is_deferring = false;
        }
    }
}

/* Whether the bits of its field can name a register beyond its last. */
static bool can_leave_range(const Operand *operand)
{
    return operand->file && !operand->is_implicit &&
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
    const Value *saved = save_scopes(c, family);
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
    run_clauses(c, family, CLAUSES_TO_LAST_WHEN);
    c->now = before;
    restore_scopes(family, saved);
    for (unsigned i = 0; i < count; i++) {
        draft->operands[i]->field_range.hi = lasts[i];
    }
}

/* No word that meets the `when` clauses may name a register out of range. */
static void check_register_ranges(Checker *c, Location at, const Family *family)
{
    const Form *form = c->now.draft->form;
    bool is_widened = !has_when(family);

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
        Word word = 0;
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

static const Wording *outline_syntax(Checker *c, const Member *member)
{
    c->now.scope = member->scope;
    member->family->is_outlining = true;

    const Wording *outline =
        check_syntax(c, find_clause(member->node->c, AST_SYNTAX)->a);

    member->family->is_outlining = false;
    return outline;
}

static void record_cases(Checker *c, Family *family)
{
    Form *form = c->now.draft->form;
    ChosenCase *cases =
        ARENA_NEW(c->arena, ChosenCase, family->member_count - 1);

    form->cases = cases;
    form->case_count = family->member_count - 1;
    for (unsigned i = 0; i < form->case_count; i++) {
        Member *member = family->members[i + 1];

        member->record = &cases[i];
        cases[i] =
            (ChosenCase){ member->name,    member->operand->name->text,
                          member->prefix,  member->node,
                          member->decoder, .owner = member->owner->record };
    }
    for (unsigned i = form->case_count; i-- > 0;) {
        cases[i].outline = outline_syntax(c, family->members[i + 1]);
    }
    form->outline = outline_syntax(c, family->members[0]);
}

/* The `requires`, `syntax` and `encoding` clauses. */
static void check_member_clauses(Checker *c, void *data)
{
    Family *family = data;

    c->now.forbids_statements = true;
    if (family->member_count > 1) {
        record_cases(c, family);
    }
    for (unsigned i = family->member_count; i-- > 0;) {
        const Member *member = family->members[i];

        c->now.scope = member->scope;
        for (const Ast *node = member->node->c; node; node = node->next) {
            if (node->kind == AST_REQUIRES) {
                for (const Ast *item = node->a; item; item = item->next) {
                    require_features(c, item->at, evaluate(c, item));
                }
            } else if (node->kind == AST_SYNTAX && !member->owner) {
                c->now.draft->form->syntax = check_syntax(c, node->a);
            }
        }
    }
    const Location at = check_encoding(c, family);

    c->now.forbids_statements = false;
    check_register_ranges(c, at, family);
}

/* The instruction's name, and then that of each case. */
static const char *check_name(Checker *c, const Family *family)
{
    const Ast *node = family->members[0]->node->a;
    const char *name = evaluate_text(c, node);

    for (unsigned i = 1; i < family->member_count; i++) {
        name = arena_printf(c->arena, "%s_%s", name, family->members[i]->name);
    }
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

typedef struct FormCheck {
    Family *family;
    const Value *empty; /* the scopes, as the family left them */
    unsigned failures;  /* before it */
} FormCheck;

static void check_body(Checker *c, void *data)
{
    const Family *family = data;
    const bool is_split = c->now.needs->mode_count > 0;
    const Value *saved = is_split ? save_scopes(c, family) : NULL;

    if (is_split) {
        run_clauses(c, family, CLAUSES_LET);
    }
    c->now.is_body = true;
    run_body(c, family->members[0]);
    if (is_split) {
        restore_scopes(family, saved);
    }
}

static void try_form(Checker *c, void *data)
{
    const FormCheck *check = data;
    Family *family = check->family;
    const Ast *node = family->members[0]->node;
    Form *form = NEW(c, Form, c->now.member, node->text, node->at,
                     .index = c->forms->len);

    restore_scopes(family, check->empty);
    begin_draft(c, &c->draft, form);
    c->draft.has_decoders = family->member_count > 1;
    family->is_outlining = false;
    declare_operands(c, family->members[0]);
    run_clauses(c, family, CLAUSES_ALL);
    /* That is how an instruction leaves out some pairs of cases. */
    if (c->draft.has_decoders && form->encoding.constraint &&
        term_is(form->encoding.constraint, 0)) {
        family->form_count--;
        return;
    }
    attempt(c, check_member_clauses, family);
    if (c->now.needs->mode_count > 0) {
        *c->now.block = (Block){ NULL, NULL };
        g_ptr_array_set_size(c->draft.shared_writes, 0);
        c->draft.deeds = 0;
    }
    branch_on_modes(c, node, check_body, family);
    if (c->failure_count == check->failures) {
        finish_draft(c);
        g_ptr_array_add(c->forms, form);
    }
}

static void check_form(Checker *c, void *data)
{
    const FormCheck *check = data;

    c->now.scope = check->family->members[0]->scope;
    c->now.member = check_name(c, check->family);
    run_with_retries(c, try_form, data);
}

void add_form(Checker *c, Family *family)
{
    const Context outside = c->now;
    const size_t work_left = c->work_limit - MIN(c->work, c->work_limit);
    FormCheck check = { family, save_scopes(c, family), c->failure_count };

    if (++family->form_count > MAX_MEMBERS || c->forms->len == MAX_FORMS) {
        complain(c, family->members[0]->node->at,
                 "a family has at most %d members, and an isa %d", MAX_MEMBERS,
                 MAX_FORMS);
        c->is_stopped = true;
    }
    /* A member has its own budget, and does not use up the family's. */
    renew_budget(c);
    attempt(c, check_form, &check);
    c->work_limit = c->work + work_left;
    c->now = outside;
    restore_scopes(family, check.empty);
}
