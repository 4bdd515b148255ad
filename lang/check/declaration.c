/* Declarations. Each is checked when first needed, so order does not matter. */
#include "lang/check/checker.h"

#include <string.h>

static Symbol *new_symbol(Checker *c, const Global *global)
{
    return NEW(c, Symbol, .name = global->node->name->text,
               .prose = global->node->text, .at = global->node->at,
               .index = global->index);
}

static Value check_field(Checker *c, const Ast *node)
{
    const Type *type = as_int_type(c, node->a->at, evaluate(c, node->a));
    Value value = evaluate(c, node->b);
    Int number = as_constant(c, node->b->at, value);

    if (!range_fits((Range){ number, number }, type->bits, type->is_signed)) {
        fail(c, node->b->at, "this does not fit %s", type->name);
    }
    return (Value){ .kind = VALUE_FIELD, .type = type, .expr = value.expr };
}

static Value check_function(Checker *c, const Ast *node)
{
    if (ast_count(node->a) > MAX_ARGUMENTS) {
        fail(c, node->at, "a function has at most %d parameters",
             MAX_ARGUMENTS);
    }
    for (const Ast *p = node->a; p; p = p->next) {
        for (const Ast *q = p->next; q; q = q->next) {
            if (p->name == q->name && strcmp(p->name->text, "_") != 0) {
                fail(c, q->at, "there are two parameters named '%s'",
                     q->name->text);
            }
        }
    }
    return (Value){ .kind = VALUE_FUNCTION, .function = node };
}

static Value check_declaration(Checker *c, const Global *global)
{
    const Ast *node = global->node;

    switch (node->kind) {
    case AST_TYPE: {
        Type *type =
            arena_copy(c->arena, evaluate_type(c, node->a), sizeof(Type));

        type->name = node->name->text;
        return value_type(type);
    }
    case AST_CONST:
        return snapshot(c, node->a->at, evaluate(c, node->a), node->name->text);
    case AST_FUNCTION:
        return check_function(c, node);
    case AST_REGISTER:
        return check_register_file(c, node, global->index);
    case AST_MODE:
        return (node->b ? check_parameter : check_mode)(c, node,
                                                        new_symbol(c, global));
    case AST_MEMORY:
        return check_memory(c, node);
    case AST_CPU:
        return (Value){ .kind = VALUE_CPU };
    case AST_DECODER:
        check_function(c, node);
        return check_decoder(c, node);
    case AST_ENVIRONMENT:
        return check_environment(c, node, new_symbol(c, global));
    case AST_FIELD:
        return check_field(c, node);
    case AST_EXCEPTION:
        check_function(c, node);
        return check_exception(c, node, new_symbol(c, global));
    default:
        return (Value){ .kind = node->kind == AST_FEATURE ? VALUE_FEATURE
                                                          : VALUE_CHECK,
                        .symbol = new_symbol(c, global) };
    }
}

static void define_global(Checker *c, void *data)
{
    ((Global *)data)->value = check_declaration(c, data);
}

Value global_value(Checker *c, Location at, Global *global)
{
    if (global->is_done) {
        return global->value;
    }
    if (global->is_started) {
        fail(c, at, "'%s' is defined in terms of itself",
             global->node->name->text);
    }
    /* A declaration sees nothing of the place where it is first used. */
    const Context user = c->now;

    c->now = (Context){ .depth = user.depth, .recovery = user.recovery };
    global->is_started = true;
    global->value.kind = VALUE_BROKEN;
    attempt(c, define_global, global);
    global->is_done = true;
    c->now = user;
    return global->value;
}

static Global **global_slot(const Ast *node)
{
    return node->at.source->is_prelude ? &node->name->standard
                                       : &node->name->declared;
}

/* Gives each declared name its Global. Gives the `isa`, or NULL. */
static const Ast *declare_globals(Checker *c, const GPtrArray *declarations)
{
    unsigned *counts = c->declared;
    const Ast *isa = NULL;

    FOR_LIST (const Ast, node, declarations) {
        const Ast *earlier = NULL;

        if (node->kind == AST_INSN || node->kind == AST_ABI ||
            node->kind == AST_HOOK || node->kind == AST_OCCASION) {
            continue;
        }
        if (node->kind == AST_ISA) {
            earlier = isa;
            isa = isa ? isa : node;
        } else if (*global_slot(node) && (*global_slot(node))->node) {
            earlier = (*global_slot(node))->node;
        } else {
            *global_slot(node) =
                NEW(c, Global, .node = node, .index = counts[node->kind]++);
        }
        if (earlier &&
            complain(c, node->at, "'%s' is declared twice",
                     node->kind == AST_ISA ? "isa" : node->name->text)) {
            report_note(earlier->at, "the first is here");
        }
        if (node->kind == AST_FEATURE &&
            counts[AST_FEATURE] == MAX_FEATURES + 1) {
            complain(c, node->at, "an isa has at most %d features",
                     MAX_FEATURES);
            c->is_stopped = true;
        }
        if (node->kind == AST_REGISTER &&
            counts[AST_REGISTER] == MAX_FILES + 1) {
            complain(c, node->at, "an isa has at most %d register files",
                     MAX_FILES);
        }
    }
    return isa;
}

/* Lists the model's objects for the declarations of one kind, in order. */
static void *list_kind(Checker *c, const GPtrArray *declarations, AstKind kind,
                       unsigned *count)
{
    const GPtrArray *more = kind == AST_REGISTER ? c->mode_files
                            : kind == AST_MODE   ? c->implied_modes
                                                 : &(GPtrArray){ .len = 0 };
    const void **items =
        ARENA_NEW(c->arena, const void *, declarations->len + more->len);

    FOR_LIST (const Ast, node, declarations) {
        if (node->kind == kind) {
            Value value = (*global_slot(node))->value;

            items[(*count)++] = kind == AST_REGISTER
                                    ? (const void *)value.selection->file
                                : kind == AST_TYPE ? (const void *)value.type
                                : kind == AST_MODE ? value.mode
                                                   : value.symbol;
        }
    }
    for (unsigned i = 0; i < more->len; i++) {
        items[(*count)++] = more->pdata[i];
    }
    return (void *)items;
}

static void fill_in_isa(Checker *c, const GPtrArray *all)
{
    Isa *isa = c->isa;

    isa->address_bits = c->address_type->bits;
    for (Hook hook = 0; hook != HOOK_COUNT; hook++) {
        if (isa->hooks[hook]) {
            ((Form *)isa->hooks[hook])->index = c->forms->len;
            g_ptr_array_add(c->forms, (void *)isa->hooks[hook]);
        }
    }
    isa->forms = (const Form *const *)c->forms->pdata;
    isa->translated_count = c->forms->len;
    isa->files = list_kind(c, all, AST_REGISTER, &isa->file_count);
    isa->types = list_kind(c, all, AST_TYPE, &isa->type_count);
    isa->modes.items = list_kind(c, all, AST_MODE, &isa->modes.count);
    isa->features.items = list_kind(c, all, AST_FEATURE, &isa->features.count);
    isa->checks.items = list_kind(c, all, AST_CHECK, &isa->checks.count);
    isa->exceptions.items =
        list_kind(c, all, AST_EXCEPTION, &isa->exceptions.count);
    isa->environments.items =
        list_kind(c, all, AST_ENVIRONMENT, &isa->environments.count);
}

void check_declarations(Checker *c, const GPtrArray *declarations,
                        Location start)
{
    const Ast *isa = declare_globals(c, declarations);

    c->address_type = type_int(c, 64, false);
    renew_budget(c);
    if (isa) {
        check_isa(c, isa);
    } else {
        complain(c, start, "the description has no 'isa NAME { }' declaration");
    }
    check_memories(c, declarations);
    for (unsigned i = 0; i < declarations->len && !c->is_stopped; i++) {
        const Ast *node = declarations->pdata[i];

        renew_budget(c);
        if (node->kind == AST_INSN) {
            check_family(c, node);
        } else if (node->kind == AST_ABI) {
            check_abi(c, node);
        } else if (node->kind == AST_HOOK) {
            check_hook(c, node);
        } else if (node->kind == AST_OCCASION) {
            check_occasion(c, node);
        } else if (node->kind != AST_ISA) {
            global_value(c, node->at, *global_slot(node));
        }
    }
    c->isa->form_count = c->forms->len;
    c->isa->forms = (const Form *const *)c->forms->pdata;
    check_overlaps(c);
    if (c->error_count == 0) {
        check_uncalled(c, declarations);
        fill_in_isa(c, declarations);
        check_cpu_models(c, declarations);
    }
}
