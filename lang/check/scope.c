/* Names: local bindings first, then declarations, then the prelude. */
#include "lang/check/checker.h"

#include <string.h>

void declare(Checker *c, const Name *name, Value value)
{
    c->now.scope = NEW(c, Binding, name, value, c->now.scope);
}

void declare_pattern(Checker *c, const Ast *pattern, Value value)
{
    if (pattern->kind == AST_NAME) {
        declare(c, pattern->name, value);
        return;
    }
    unsigned count = ast_count(pattern->a);
    if (!has_items(value) || value.list->count != count) {
        fail_expected(c, pattern->at,
                      arena_printf(c->arena, "a tuple of %u", count), value);
    }
    const Value *item = value.list->items;
    for (const Ast *part = pattern->a; part; part = part->next) {
        declare_pattern(c, part, *item++);
    }
}

void declare_unknown(Checker *c, const Ast *pattern, ValueKind kind)
{
    if (pattern->kind == AST_NAME) {
        declare(c, pattern->name, (Value){ .kind = kind });
    }
    for (const Ast *part = pattern->a; part; part = part->next) {
        declare_unknown(c, part, kind);
    }
}

/* The prelude keeps its own meanings, whatever a description redeclares. */
static Global *find_global(Checker *c, Location at, Name *name)
{
    if (name->declared && !at.source->is_prelude) {
        return name->declared;
    }
    /* A name such as u8 or s33 is declared when it is first used. */
    Type type;
    if (!name->standard && type_parse(name->text, &type)) {
        declare_builtin(c, name->text,
                        value_type(type_int(c, type.bits, type.is_signed)));
    }
    return name->standard;
}

static bool is_unimported_signal(Checker *c, const Name *name)
{
    return c->now.draft && c->now.draft->is_routine &&
           g_str_has_prefix(name->text, "SIG") &&
           !name_intern(c->reader, "SIGILL", strlen("SIGILL"))->declared;
}

static bool is_type(const Global *global)
{
    return global && (global->value.kind == VALUE_TYPE ||
                      (global->node && global->node->kind == AST_TYPE));
}

static void offer_name(Checker *c, Suggestion *suggestion, const Name *name)
{
    if (!is_over_budget(c)) {
        c->work += 2 * strlen(suggestion->wanted) * strlen(name->text);
        suggestion_offer(suggestion, name->text);
    }
}

void offer_names(Checker *c, Location at, Suggestion *suggestion,
                 bool only_types)
{
    if (is_reported(c, at)) {
        return;
    }
    for (const Binding *b = c->now.scope; b; b = b->outer) {
        if (!only_types || b->value.kind == VALUE_TYPE) {
            offer_name(c, suggestion, b->name);
        }
    }
    FOR_LIST (const Name, name, c->reader->name_list) {
        const Global *global = name->declared ? name->declared : name->standard;

        if (only_types ? is_type(global) : global != NULL) {
            offer_name(c, suggestion, name);
        }
    }
}

/*
 * Unwinds if the name has no value to give. Otherwise gives it, with an integer
 * narrowed by what has become known since it was named.
 */
static Value usable(Checker *c, Value value)
{
    if (value.kind == VALUE_LATER || value.kind == VALUE_BROKEN) {
        c->is_deferring = value.kind == VALUE_LATER;
        abandon(c);
    }
    c->derivations +=
        value.is_derived ||
        (value.kind == VALUE_INT && value.expr->kind != EXPR_CONSTANT) ||
        (value.kind == VALUE_PLACE && value.type->kind == TYPE_INT);
    if (value.kind == VALUE_INT) {
        const bool may_be_settled = value.expr->depends == DEPENDS_ON_MODE &&
                                    c->now.needs && c->now.needs->mode_count;

        value.expr = may_be_settled ? term_rebuild(c, value.expr)
                                    : term_refresh(c, value.expr);
    }
    return value;
}

static Value use_global(Checker *c, const Ast *node, Global *global)
{
    ((Ast *)node)->meant = global->node;
    return usable(c, global_value(c, node->at, global));
}

Value look_up(Checker *c, const Ast *node)
{
    Location at = node->at;
    Name *name = node->name;

    for (const Binding *b = c->now.scope; b; b = b->outer) {
        c->work++;
        if (b->name != name) {
            continue;
        }
        if (b->value.kind == VALUE_LATER && !c->now.awaits_member) {
            fail(c, at, "'%s' depends on %s, so it is not known yet",
                 name->text,
                 c->now.needs && c->now.needs->mode_count ? "a mode"
                                                          : "an operand");
        }
        return usable(c, b->value);
    }
    Global *global = find_global(c, at, name);
    if (!global) {
        Suggestion suggestion = { .wanted = name->text };

        offer_names(c, at, &suggestion, false);
        fail(c, at, "'%s' is not declared%s", name->text,
             is_unimported_signal(c, name)
                 ? "; add 'import \"linux.isa\";'"
                 : suggestion_text(&suggestion, c->arena));
    }
    return use_global(c, node, global);
}

const Type *look_up_type(Checker *c, const Ast *node)
{
    for (const Binding *b = c->now.scope; b; b = b->outer) {
        c->work++;
        if (b->name == node->name &&
            (b->value.kind == VALUE_TYPE || b->value.kind == VALUE_BROKEN ||
             (b->value.kind == VALUE_LATER && c->now.draft &&
              c->now.awaits_member))) {
            return usable(c, b->value).type;
        }
    }
    Global *global = find_global(c, node->at, node->name);
    if (!is_type(global) &&
        !(global && global->node && global->node->kind == AST_CONST)) {
        return NULL;
    }
    Value value = use_global(c, node, global);
    return value.kind == VALUE_TYPE ? value.type : NULL;
}
