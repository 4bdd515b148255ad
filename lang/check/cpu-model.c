/*
 * Parameters and `cpu` models. A parameter, or a feature that is read as a
 * number, is an expression of a mode that nothing assigns: see cpu_mode_for().
 */
#include "lang/check/checker.h"

enum {
    MAX_PARAMETER_BITS = 32,
    MAX_LISTED_VALUES = 32,
    MAX_MODELS = 256,
};

static const Expr *term_property(Checker *c, Location at, const Symbol *mode)
{
    const CpuProperty *p = mode->property;
    const Expr *steps = term_mode(c, at, mode);
    const Expr *value = term_small(c, at, cpu_value_at(p, p->usual));

    if (!p->list) {
        const Expr *position = term_op_small(
            c, OP_MOD, term_op_small(c, OP_ADD, steps, p->usual), p->count);

        return term_op_small(c, OP_ADD, position, p->least);
    }
    for (int64_t i = 1; i < p->count; i++) {
        value = term_select(
            c,
            term_op_small(c, OP_EQ, term_op_small(c, OP_MOD, steps, p->count),
                          i),
            term_small(c, at, p->list[(p->usual + i) % p->count]), value);
    }
    return value;
}

static void attach(Checker *c, Symbol *mode, CpuProperty property)
{
    property.name = mode->name;
    property.mode = (int)mode->index;
    mode->property = arena_copy(c->arena, &property, sizeof(property));
    mode->type = type_int(c, g_bit_storage(property.count - 1), false);
    require_room_for_mode(c, mode);
}

static int64_t as_value_of(Checker *c, Location at, Int number,
                           const Type *type)
{
    if (!range_fits((Range){ number, number }, type->bits, type->is_signed)) {
        fail(c, at, "%s does not fit %s", int_text(c->arena, number),
             type->name);
    }
    return (int64_t)int_bits(number, 0);
}

static Int evaluate_constant(Checker *c, const Ast *node)
{
    return as_constant(c, node->at, evaluate(c, node));
}

static void list_values(Checker *c, const Ast *node, const Type *type,
                        CpuProperty *property)
{
    const List *rows = evaluate_rows(c, node);
    int64_t *list = ARENA_NEW(c->arena, int64_t, rows->count);

    if (rows->count == 0 || rows->count > MAX_LISTED_VALUES) {
        fail(c, node->at, "list 1 to %d values, or give a range such as 2..33",
             MAX_LISTED_VALUES);
    }
    for (unsigned i = 0; i < rows->count; i++) {
        list[i] = as_value_of(c, node->at,
                              as_constant(c, node->at, rows->items[i]), type);
        if (i && list[i] <= list[i - 1]) {
            fail(c, node->at, "each value must be greater than the one before");
        }
    }
    property->list = list;
    property->count = rows->count;
}

/* `node` gives a value for the property, in a declaration of either kind. */
static int64_t evaluate_setting(Checker *c, const Ast *node,
                                const CpuProperty *property)
{
    int64_t value = 0;

    if (!int_to_int64(evaluate_constant(c, node), &value) ||
        cpu_mode_for(property, value) < 0) {
        fail(
            c, node->at, "%s is %s", property->name,
            (char *)ARENA_OWN(c->arena, cpu_describe_values(property), g_free));
    }
    return value;
}

Value check_parameter(Checker *c, const Ast *node, Symbol *mode)
{
    const Type *type = as_int_type(c, node->a->at, evaluate(c, node->a));
    CpuProperty property = { mode->name, .feature = -1 };
    Range range = type_range(c, type);

    if (type->bits > MAX_PARAMETER_BITS) {
        fail(c, node->a->at, "a parameter has at most %d bits",
             MAX_PARAMETER_BITS);
    }
    if (node->c && node->c->kind != AST_RANGE) {
        list_values(c, node->c, type, &property);
    } else {
        if (node->c && evaluate_bounds(c, node->c, &range) == 0) {
            fail(c, node->c->at, "this range is empty");
        }
        property.least = as_value_of(c, node->at, range.lo, type);
        property.count =
            as_value_of(c, node->at, range.hi, type) - property.least + 1;
    }
    property.usual =
        cpu_mode_for(&property, evaluate_setting(c, node->b, &property));
    attach(c, mode, property);
    return (Value){ .kind = VALUE_INT,
                    .type = type,
                    .mode = mode,
                    .expr = term_property(c, node->at, mode) };
}

static CpuProperty feature_property(const Symbol *feature)
{
    return (CpuProperty){ feature->name, (int)feature->index, .mode = -1,
                          .count = 2, .usual = 1 };
}

const Expr *term_feature(Checker *c, Location at, const Symbol *feature)
{
    if (!feature->property) {
        Symbol *mode = NEW(c, Symbol, feature->name, feature->prose,
                           feature->at, .index = next_mode_index(c));

        attach(c, mode, feature_property(feature));
        g_ptr_array_add(c->implied_modes, mode);
        ((Symbol *)feature)->property = mode->property;
    }
    const unsigned index = feature->property->mode - c->declared[AST_MODE];

    return term_op_small(c, OP_EQ,
                         term_mode(c, at, c->implied_modes->pdata[index]), 0);
}

static bool depends_on_cpu_alone(const Expr *expr)
{
    return !expr ||
           ((expr->kind != EXPR_MODE || expr->mode->property) &&
            !(expr->depends & ~DEPENDS_ON_MODE) &&
            depends_on_cpu_alone(expr->a) && depends_on_cpu_alone(expr->b) &&
            depends_on_cpu_alone(expr->c));
}

const Expr *as_cpu_number(Checker *c, Location at, const Expr *number)
{
    if (!depends_on_cpu_alone(number)) {
        fail(c, at, "this can depend only on features and parameters");
    }
    if (!range_fits(number->range, 64, false)) {
        fail(c, at, "this does not fit u64");
    }
    if (number->kind != EXPR_CONSTANT && !term_is_all_narrow(number)) {
        fail(c, at, "a number that depends on the CPU has at most 63 bits");
    }
    return number;
}

void set_cpu_number(Checker *c, const Ast *value, void *member)
{
    *(const Expr **)member =
        as_cpu_number(c, ast_start(value), evaluate_int(c, value));
}

/* The features in order, and then the parameters. */
static void list_properties(Checker *c, CpuCatalog *catalog)
{
    const Isa *isa = c->isa;
    CpuProperty *all = ARENA_NEW(c->arena, CpuProperty,
                                 isa->features.count + isa->modes.count);

    FOR_POINTERS (const Symbol, feature, isa->features.items,
                  isa->features.count) {
        all[catalog->property_count++] =
            feature->property ? *feature->property : feature_property(feature);
    }
    FOR_POINTERS (const Symbol, mode, isa->modes.items, isa->modes.count) {
        if (mode->property && mode->property->feature < 0) {
            all[catalog->property_count++] = *mode->property;
        }
    }
    catalog->properties = all;
}

static int64_t *usual_values(Checker *c, bool has_features)
{
    const CpuCatalog *catalog = &c->isa->cpus;
    int64_t *values = ARENA_NEW(c->arena, int64_t, catalog->property_count);

    for (unsigned i = 0; i < catalog->property_count; i++) {
        const CpuProperty *p = &catalog->properties[i];

        values[i] = p->feature < 0 ? cpu_value_at(p, p->usual) : has_features;
    }
    return values;
}

static void turn_on(Checker *c, Location at, Value value, int64_t *values)
{
    if (!has_items(value)) {
        values[as_kind(c, at, value, VALUE_FEATURE).symbol->index] = true;
        return;
    }
    FOR_EACH (const Value, item, value.list->items, value.list->count) {
        spend(c, at);
        turn_on(c, at, *item, values);
    }
}

static void set_features(Checker *c, const Ast *value, void *member)
{
    turn_on(c, value->at, evaluate(c, value), member);
}

static void set_name(Checker *c, const Ast *value, void *member)
{
    *(const char **)member = evaluate_matching(
        c, value, "^[A-Za-z0-9_.+-]+\\z",
        "a model's name has only letters, digits and any of _.+-");
}

typedef struct Setting {
    const CpuProperty *property;
    int64_t *value;
} Setting;

static void set_parameter(Checker *c, const Ast *value, void *member)
{
    const Setting *setting = member;

    *setting->value = evaluate_setting(c, value, setting->property);
}

static CpuModel check_model(Checker *c, const Ast *node, bool *is_default)
{
    const CpuCatalog *catalog = &c->isa->cpus;
    int64_t *values = usual_values(c, false);
    CpuModel model = { node->name->text, values };
    GArray *table = ARENA_ARRAY(c->arena, Property);
    const Property own[] = {
        { "default", set_true, is_default },
        { "features", set_features, values },
        { "name", set_name, (void *)&model.name },
    };

    g_array_append_vals(table, own, G_N_ELEMENTS(own));
    for (unsigned i = c->isa->features.count; i < catalog->property_count;
         i++) {
        const CpuProperty *p = &catalog->properties[i];
        const Property row = { p->name, set_parameter,
                               NEW(c, Setting, p, &values[i]) };

        g_array_append_val(table, row);
    }
    g_array_append_vals(table, &(Property){ 0 }, 1);
    check_properties(c, node, (const Property *)(void *)table->data);
    return model;
}

void check_cpu_models(Checker *c, const GPtrArray *declarations)
{
    CpuCatalog *catalog = &c->isa->cpus;
    CpuModel *models = ARENA_NEW(c->arena, CpuModel, c->declared[AST_CPU] + 2);
    const Ast *chosen = NULL;

    list_properties(c, catalog);
    catalog->models = models;
    models[catalog->model_count++] = (CpuModel){ "max", usual_values(c, true) };
    if (!cpu_find_model(catalog, c->isa->name)) {
        models[catalog->model_count++] =
            (CpuModel){ c->isa->name, models[0].values };
    }
    FOR_LIST (const Ast, node, declarations) {
        bool is_default = false;

        if (node->kind != AST_CPU || c->is_stopped) {
            continue;
        }
        c->now = (Context){ 0 };
        renew_budget(c);
        const CpuModel model = check_model(c, node, &is_default);

        if (catalog->model_count == MAX_MODELS) {
            complain(c, node->at, "an isa has at most %d models", MAX_MODELS);
            return;
        }
        if (cpu_find_model(catalog, model.name)) {
            complain(c, node->at,
                     "there is a model '%s' already; 'max' and the isa's name "
                     "are those with every feature",
                     model.name);
        }
        if (is_default && chosen &&
            complain(c, node->at, "only one model can be the default")) {
            report_note(chosen->at, "the first is here");
        }
        models[catalog->model_count++] = is_default ? models[0] : model;
        models[0] = is_default ? model : models[0];
        chosen = is_default ? node : chosen;
    }
}
