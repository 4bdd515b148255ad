/* `before` and `after`, each checked as an instruction that has no word. */
#include "lang/check/checker.h"

#include <string.h>

static const struct {
    const char *name;
    unsigned effects; /* that it may have */
    const char *rule;
} hooks[HOOK_COUNT] = {
    [HOOK_BEFORE] = { "before", EFFECT_RAISE | EFFECT_JUMP,
                      "'before' only reads modes and integer registers, "
                      "raises and returns; assign them in 'after'" },
    [HOOK_AFTER] = { "after", EFFECT_JUMP,
                     "'after' only reads and assigns pc, modes and integer "
                     "registers; raise an exception in 'before'" },
};

typedef struct HookCheck {
    const Ast *node;
    Hook hook;
} HookCheck;

static void declare_jumped(Checker *c, Location at)
{
    const Name *name = name_intern(c->reader, "jumped", strlen("jumped"));
    const RegisterFile *file =
        NEW(c, RegisterFile, name->text, .at = at, .type = type_bool(c),
            .is_alias = true, .is_single = true,
            .registers =
                NEW(c, Register, name->text, .constant = int_of(c->arena, 0)),
            .count = 1, .bank_count = 1);

    c->isa->jumped = file;
    declare(c, name,
            (Value){ .kind = VALUE_FILE,
                     .selection = NEW(c, Selection, file, 0, 1, 0) });
}

static void run_hook(Checker *c, void *data)
{
    const Binding *scope = c->now.scope;

    run_statements(c, ((const Ast *)data)->a);
    c->now.scope = scope;
}

static bool keeps_to_rule(const Checker *c, const Form *form, Hook hook)
{
    bool keeps = !(form->effects & ~hooks[hook].effects);

    FOR_OPERANDS (operand, form) {
        keeps &= operand->type->kind == TYPE_INT && !operand->file->is_sticky &&
                 (operand->direction == DIRECTION_IN ||
                  (hook != HOOK_BEFORE && operand->file != c->isa->jumped));
    }
    return keeps;
}

static void try_hook(Checker *c, void *data)
{
    const HookCheck *check = data;
    const Ast *node = check->node;
    Form *form = NEW(c, Form, node->name->text, node->text, .at = node->at);

    begin_draft(c, &c->draft, form);
    c->draft.returns_by_jump = check->hook == HOOK_BEFORE;
    c->now.is_body = true;
    if (check->hook == HOOK_AFTER) {
        declare_jumped(c, node->at);
    }
    branch_on_modes(c, node, run_hook, (void *)node);
    finish_draft(c);
    if (!keeps_to_rule(c, form, check->hook)) {
        fail(c, node->at, "%s", hooks[check->hook].rule);
    }
    /* No decoder fills in the fields of a hook. */
    for (unsigned i = 0; i < form->operand_count; i++) {
        Operand *operand = c->draft.operands[i];

        if (!operand->number) {
            operand->number = term_small(c, node->at, operand->bias);
        }
    }
    c->isa->hooks[check->hook] = form;
}

static void check_with_retries(Checker *c, void *data)
{
    run_with_retries(c, try_hook, data);
}

void check_hook(Checker *c, const Ast *node)
{
    HookCheck check = { node, 0 };

    while (!g_str_equal(hooks[check.hook].name, node->name->text)) {
        check.hook++;
    }
    const Form *first = c->isa->hooks[check.hook];

    if (first &&
        complain(c, node->at, "'%s' is declared twice; join the two in one",
                 first->name)) {
        report_note(first->at, "the first is here");
    }
    attempt(c, check_with_retries, &check);
    c->now = (Context){ 0 };
}
