/* The properties of `isa`, `abi` and the like, which tables describe. */
#include "lang/check/checker.h"

const Ast *items_of(const Ast *node)
{
    return node->kind == AST_LIST ? node->a : node;
}

uint64_t evaluate_unsigned(Checker *c, const Ast *node, unsigned bits)
{
    const Value value = evaluate(c, node);
    Int number = as_constant(c, node->at,
                             value.kind == VALUE_ADDRESS
                                 ? value_int(value.address->flat, NULL)
                                 : value);

    if (!range_fits((Range){ number, number }, bits, false)) {
        fail(c, node->at, "this does not fit u%u", bits);
    }
    return int_bits(number, 0);
}

const char *evaluate_matching(Checker *c, const Ast *node, const char *pattern,
                              const char *rule)
{
    const char *text = evaluate_text(c, node);

    if (!g_regex_match_simple(pattern, text, 0, 0)) {
        fail(c, node->at, "%s", rule);
    }
    return text;
}

void set_true(Checker *c G_GNUC_UNUSED, const Ast *value G_GNUC_UNUSED,
              void *member)
{
    *(bool *)member = true;
}

typedef struct Assignment {
    const Ast *declaration, *node;
    const Property *table;
} Assignment;

static void check_property(Checker *c, void *data)
{
    static const char *const kinds[AST_KIND_COUNT] = {
        [AST_ISA] = "an isa",
        [AST_ABI] = "an abi",
        [AST_MEMORY] = "a memory",
        [AST_CPU] = "a cpu",
    };
    const Assignment *assignment = data;
    const Ast *node = assignment->node;
    const char *name = node->name->text;
    const Property *row = assignment->table;
    Suggestion suggestion = { .wanted = name };

    for (; row->name && !g_str_equal(row->name, name); row++) {
        suggestion_offer(&suggestion, row->name);
    }
    if (!row->name) {
        fail(c, node->at, "%s has no property '%s'%s",
             kinds[assignment->declaration->kind], name,
             suggestion_text(&suggestion, c->arena));
    }
    if ((node->a == NULL) != (row->set == set_true)) {
        fail(c, node->at, "'%s' takes %s value", name, node->a ? "no" : "a");
    }
    row->set(c, node->a, row->member);
}

void check_properties(Checker *c, const Ast *declaration, const Property *table)
{
    for (const Ast *p = declaration->a; p && !c->is_stopped; p = p->next) {
        const Ast *first = declaration->a;

        while (first->name != p->name) {
            first = first->next;
        }
        if (first != p) {
            complain(c, p->at, "'%s' is set twice", p->name->text);
        }
        attempt(c, check_property, &(Assignment){ declaration, p, table });
    }
}
