/*
 * A form's operands: immediates, registers, and those that a decoder gives. In
 * a form with decoders, operands are found in order and share their registers.
 */
#include "lang/check/member.h"

/* The case that decodes this operand of the member, or NULL. */
static Member *case_for(const Member *owner, const Ast *operand)
{
    FOR_MEMBERS (member, owner->family) {
        if (member->owner == owner && member->operand == operand) {
            return member;
        }
    }
    return NULL;
}

static Direction direction_of(Checker *c, const Ast *node)
{
    return node->c && !evaluate_choice(c, node->c) ? DIRECTION_OUT
                                                   : node->direction;
}

static Value check_operand(Checker *c, const Member *member, const Ast *node)
{
    Value kind = evaluate(c, node->a);
    Operand operand = {
        .name = member->owner ? arena_printf(c->arena, "%s%s", member->prefix,
                                             node->name->text)
                              : node->name->text,
        .direction = direction_of(c, node),
    };

    FOR_OPERANDS (other, c->now.draft->form) {
        if (c->now.draft->has_decoders &&
            g_str_equal(other->name, operand.name)) {
            fail(c, node->at,
                 "there are two operands named '%s', counting those of cases; "
                 "rename one",
                 operand.name);
        }
    }
    if (kind.kind == VALUE_FILE && !is_flag(kind)) {
        Cell *cell =
            new_register_operand(c, node->at, operand, *kind.selection);

        return c->now.draft->has_decoders ? shared_register(c, node->at, cell)
                                          : whole_place(c, node->at, cell);
    }
    if (kind.kind != VALUE_TYPE || kind.type->kind != TYPE_INT) {
        fail_expected(c, node->a->at,
                      c->declared[AST_DECODER]
                          ? "a register file, an integer type or a decoder"
                          : "a register file or an integer type",
                      kind);
    }
    if (operand.direction != DIRECTION_IN) {
        fail(c, node->at, "an immediate can only be an input");
    }
    if (kind.type->bits > 64) {
        fail(c, node->a->at, "an immediate has at most 64 bits");
    }
    operand.type = kind.type;
    operand.field_range = type_range(c, kind.type);

    const Operand *kept = new_operand(c, node->at, operand);
    Value value = value_int(term_field(c, node->at, kept), kind.type);
    value.operand = kept;
    return value;
}

void declare_operands(Checker *c, Member *member)
{
    /* An operand's type cannot use another, so none is bound until the end. */
    Value values[MAX_CLAUSES];
    const Ast *nodes[MAX_CLAUSES];
    unsigned count = 0;

    member->used_pieces = 0;
    for (const Ast *node = member->node->b; node; node = node->next) {
        Member *inner = case_for(member, node);

        c->now.scope = member->scope;
        if (inner) {
            declare_operands(c, inner);
            values[count] = (Value){ .kind = VALUE_CASE, .member = inner };
        } else if (!node->b || evaluate_choice(c, node->b)) {
            values[count] = check_operand(c, member, node);
        } else {
            continue;
        }
        nodes[count++] = node;
    }
    for (const Binding *b = member->operands; b != member->outside;
         b = b->outer) {
        ((Binding *)b)->value.kind = VALUE_ABSENT;
    }
    for (unsigned i = 0; i < count; i++) {
        Binding *binding = find_binding(member->operands, nodes[i]->name);

        if (binding->value.kind != VALUE_ABSENT) {
            fail(c, nodes[i]->at, "there are two operands named '%s'",
                 nodes[i]->name->text);
        }
        binding->value = values[i];
    }
    c->now.scope = member->scope;
}

Value case_syntax(Checker *c, const Member *member)
{
    const Binding *scope = c->now.scope;
    const Ast *node = find_clause(member->node->c, AST_SYNTAX)->a;

    if (member->family->is_outlining) {
        return value_piece(
            c, (SyntaxPiece){ .kind = SYNTAX_TEXT,
                              .text = arena_printf(c->arena, "<%s>",
                                                   member->record->operand) });
    }
    c->now.scope = member->scope;

    const Value syntax = as_kind(c, node->at, evaluate(c, node), VALUE_STRING);

    c->now.scope = scope;
    return syntax;
}

Value case_property(Checker *c, const Ast *node, const Member *member)
{
    const Binding *scope = c->now.scope;

    if (!find_binding(member->scope, node->name)) {
        fail(c, node->at,
             "the case '%s' has no '%s'; give it one with a 'let' clause",
             member->name, node->name->text);
    }
    c->now.scope = member->scope;

    const Value value = look_up(c, node);

    c->now.scope = scope;
    return value;
}

/* Runs the case's statements, after those of the cases inside it. */
static Value run_case(Checker *c, const Member *member)
{
    const Frame frame = { member->decoder, member->operand->at, NULL,
                          c->now.frame };
    const Binding *scope = c->now.scope;

    for (const Ast *node = member->node->b; node; node = node->next) {
        const Member *inner = case_for(member, node);

        if (inner) {
            find_binding(member->operands, node->name)->value =
                run_case(c, inner);
        }
    }
    c->now.scope = member->scope;
    c->now.frame = &frame;
    ((Ast *)member->node)->is_called = true;

    Value result = run_statements(c, member->node->d);

    c->now.frame = frame.caller;
    c->now.scope = scope;
    if (result.kind == VALUE_BROKEN) {
        abandon(c);
    }
    if (result.kind == VALUE_NONE) {
        return (Value){ .kind = VALUE_NONE, .member = (Member *)member };
    }
    if (result.kind != VALUE_MEMORY) {
        result = resolve(c, member->node->at, result);
    }
    if (result.kind == VALUE_PLACE) {
        return fix_index(c, result);
    }
    return result.kind == VALUE_INT
               ? snapshot(c, member->node->at, result, member->name)
               : result;
}

/* What the instruction's body sees of an operand that has come to `found`. */
static Value take_operand(Checker *c, const Ast *node, const Member *inner,
                          Value found)
{
    const Direction direction = direction_of(c, node);

    if (found.kind == VALUE_NONE || found.kind == VALUE_ABSENT) {
        return found;
    }
    if (direction == DIRECTION_IN) {
        return snapshot(c, node->at, found, node->name->text);
    }
    if (found.kind == VALUE_MEMORY) {
        return memory_place(c, found, direction);
    }
    if (inner && found.kind != VALUE_PC &&
        (found.kind != VALUE_PLACE || !found.is_writable)) {
        fail(c, node->at,
             "'%s' is a result, but the case '%s' does not return one place; "
             "leave it out with 'where', or split it with 'when'",
             node->name->text, inner->name);
    }
    return found;
}

/* An `out` register, and the variable that stands for it until the end. */
typedef struct Result {
    Value reg, variable;
} Result;

void run_body(Checker *c, const Member *member)
{
    Result results[MAX_CLAUSES];
    unsigned count = 0;

    c->now.scope = member->scope;
    for (const Ast *node = member->node->b; node && c->now.draft->has_decoders;
         node = node->next) {
        const Member *inner = case_for(member, node);
        Value *value = &find_binding(member->operands, node->name)->value;
        const Value found = inner ? run_case(c, inner) : *value;

        if (found.kind == VALUE_NEVER) {
            return;
        }
        *value = take_operand(c, node, inner, found);
        if (!inner && found.kind == VALUE_PLACE &&
            direction_of(c, node) == DIRECTION_OUT) {
            *value = fresh_variable(c, node->at, node->name->text, found.type);
            value->operand = found.operand;
            assign(c, node->at, *value, value_small(c, node->at, 0));
            results[count++] = (Result){ found, *value };
        }
    }
    if (run_statements(c, member->node->d).kind == VALUE_NEVER) {
        return;
    }
    while (count-- > 0) {
        assign(c, member->node->at, results[count].reg,
               results[count].variable);
    }
}
