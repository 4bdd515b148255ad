/* `before`, `after` and `on`, each checked as an instruction that has no word.
 */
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
                     .selection = NEW(c, Selection, file, 0, .count = 1) });
}

static void run_hook(Checker *c, void *data)
{
    const Binding *scope = c->now.scope;

    run_statements(c, ((const Ast *)data)->a);
    c->now.scope = scope;
}

void begin_routine(Checker *c, Form *form)
{
    begin_draft(c, &c->draft, form);
    c->draft.is_routine = true;
    c->now.is_body = true;
}

void declare_parameter(Checker *c, TypedName parameter, bool is_result)
{
    Form *form = c->draft.form;
    const Value place = (is_result ? fresh_variable : new_temporary)(
        c, form->at, parameter.name, parameter.type);

    form->parameter_count++;
    declare(c, name_intern(c->reader, parameter.name, strlen(parameter.name)),
            place);
}

bool finish_routine(Checker *c, unsigned effects, bool may_assign)
{
    const Form *form = c->draft.form;
    bool keeps = !(form->effects & ~effects);

    finish_draft(c);
    for (unsigned i = 0; i < form->operand_count; i++) {
        Operand *operand = c->draft.operands[i];

        keeps &= operand->type->kind == TYPE_INT && !operand->file->is_sticky &&
                 (operand->direction == DIRECTION_IN ||
                  (may_assign && operand->file != c->isa->jumped));
        /* No decoder fills in its fields. */
        if (!operand->number) {
            operand->number = term_small(c, form->at, operand->bias);
        }
    }
    return keeps;
}

static void try_hook(Checker *c, void *data)
{
    const HookCheck *check = data;
    const Ast *node = check->node;
    Form *form = NEW(c, Form, node->name->text, node->text, .at = node->at);

    begin_routine(c, form);
    c->draft.returns_by_jump = check->hook == HOOK_BEFORE;
    if (check->hook == HOOK_AFTER) {
        declare_jumped(c, node->at);
    }
    branch_on_modes(c, node, run_hook, (void *)node);
    if (form->effects & EFFECT_INDEX_FILE) {
        fail(c, node->at,
             "'%s' cannot index registers at run time; make the index a mode",
             form->name);
    }
    if (!finish_routine(c, hooks[check->hook].effects,
                        check->hook != HOOK_BEFORE)) {
        fail(c, node->at, "%s", hooks[check->hook].rule);
    }
    c->isa->hooks[check->hook] = form;
}

static void refuse_second(Checker *c, const Ast *node, const Form *first)
{
    if (first &&
        complain(c, node->at, "'%s' is declared twice; join the two in one",
                 first->name)) {
        report_note(first->at, "the first is here");
    }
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
    refuse_second(c, node, c->isa->hooks[check.hook]);
    attempt(c, check_with_retries, &check);
    c->now = (Context){ 0 };
}

static const char *const occasion_names[OCCASION_COUNT] = {
#define X(id, name) name,
    TINSEL_OCCASIONS(X)
#undef X
};

/* OCCASION_COUNT if it names none. */
static Occasion occasion_of(const Ast *node)
{
    Occasion occasion = 0;

    while (occasion != OCCASION_COUNT &&
           !g_str_equal(occasion_names[occasion], node->name->text)) {
        occasion++;
    }
    return occasion;
}

/* In the order in which lib/target/ passes them. */
static void declare_parameters(Checker *c, Occasion occasion)
{
    const Type *flag = type_bool(c);

    if (occasion == ON_PROGRAM_START) {
        declare_parameter(c, (TypedName){ "elf_flags", type_int(c, 32, false) },
                          false);
        declare_parameter(c, (TypedName){ "program_headers", c->address_type },
                          false);
        declare_parameter(
            c, (TypedName){ "program_header_count", type_int(c, 16, false) },
            false);
    } else if (occasion == ON_LINUX_CALL) {
        declare_parameter(c, (TypedName){ "answered", flag }, true);
    } else if (occasion == ON_CLONE) {
        declare_parameter(c, (TypedName){ "is_child", flag }, false);
        declare_parameter(c, (TypedName){ "has_new_stack", flag }, false);
    }
}

static void try_occasion(Checker *c, void *data)
{
    const Ast *node = data;
    const Occasion occasion = occasion_of(node);
    const bool is_in_call = occasion == ON_LINUX_CALL || occasion == ON_CLONE;
    Form *form = NEW(c, Form, node->name->text, node->text, .at = node->at);

    begin_routine(c, form);
    declare_parameters(c, occasion);
    branch_on_modes(c, node, run_hook, data);
    if (!finish_routine(c,
                        EFFECT_LOAD | EFFECT_STORE | EFFECT_INDEX_FILE |
                            (is_in_call ? 0 : EFFECT_JUMP),
                        true)) {
        fail(c, node->at,
             "'on %s' only reads and assigns %smodes, integer registers and "
             "memory",
             form->name, is_in_call ? "" : "pc, ");
    }
    c->isa->occasions[occasion] = form;
}

static void check_named_occasion(Checker *c, void *data)
{
    const Ast *node = data;
#define X(id, name) " " name
    const char *choices = TINSEL_OCCASIONS(X);
#undef X

    if (occasion_of(node) == OCCASION_COUNT) {
        fail(c, node->at, "there is no event '%s'; choose one of:%s",
             node->name->text, choices);
    }
    refuse_second(c, node, c->isa->occasions[occasion_of(node)]);
    run_with_retries(c, try_occasion, data);
}

void check_occasion(Checker *c, const Ast *node)
{
    attempt(c, check_named_occasion, (void *)node);
    c->now = (Context){ 0 };
}
