/* x[i], x[hi:lo] and x.name, on every kind of value. */
#include "lang/check/member.h"

#include <string.h>

enum {
    MAX_CHOSEN_ITEMS = 64
};

/* Gives VALUE_NONE if the value has no such property. */
static Value find_property(Checker *c, Location at, Value base,
                           const char *name)
{
    bool has_type = base.type && base.kind != VALUE_FIELD;
    bool is_int_type =
        has_type && base.kind == VALUE_TYPE && base.type->kind == TYPE_INT;

    if (has_type && strcmp(name, "bits") == 0) {
        return base.type->length ? value_int(base.type->length, NULL)
                                 : value_small(c, at, base.type->bits);
    }
    if (is_int_type && strcmp(name, "signed") == 0) {
        return value_small(c, at, base.type->is_signed);
    }
    if (is_int_type && (strcmp(name, "min") == 0 || strcmp(name, "max") == 0)) {
        Range range = type_range(c, base.type);
        Int end = strcmp(name, "min") == 0 ? range.lo : range.hi;

        return value_int(term_constant(c, at, end), NULL);
    }
    if (base.operand && base.operand->file && strcmp(name, "number") == 0) {
        return value_int(term_field(c, at, base.operand), NULL);
    }
    if (has_items(base) && strcmp(name, "length") == 0) {
        return value_small(c, at, base.list->count);
    }
    return float_property(c, at, base, name);
}

static bool has_lanes(Value value)
{
    return value_is_int(value) || value.kind == VALUE_PLACE ||
           value.kind == VALUE_REGISTER;
}

/* `base.name` with no index after it: a property, or a view as an array. */
static Value select_member(Checker *c, const Ast *node, Value base)
{
    static const char *const properties[] = {
        "bits",   "signed", "min",      "max",
        "number", "length", "exponent", "fraction",
    };
    if (base.kind == VALUE_CASE) {
        return case_property(c, node, base.member);
    }
    Value property = find_property(c, node->at, base, node->name->text);

    if (property.kind != VALUE_NONE) {
        return property;
    }
    const Type *lane = has_lanes(base) ? look_up_type(c, node) : NULL;
    if (lane && base.kind == VALUE_PLACE && base.type->kind == TYPE_BITS &&
        lane->kind != TYPE_MASK && base.type->bits % lane->bits == 0) {
        require_lane_type(c, node->at, lane);
        return retype(c, base,
                      type_array(c, lane, base.type->bits / lane->bits));
    }
    if (lane) {
        fail(c, node->at, "this view needs an index, as in .%s[0]",
             node->name->text);
    }
    Suggestion suggestion = { .wanted = node->name->text };
    FOR_TABLE (name, properties) {
        if (find_property(c, node->at, base, *name).kind != VALUE_NONE) {
            suggestion_offer(&suggestion, *name);
        }
    }
    if (has_lanes(base)) {
        offer_names(c, node->at, &suggestion, true);
    }
    fail(c, node->at, "%s has no %s '%s'%s", describe(c, base),
         has_lanes(base) ? "view" : "property", node->name->text,
         suggestion.best || !has_lanes(base)
             ? suggestion_text(&suggestion, c->arena)
             : "; a view is the name of a type, such as u8");
}

static Value evaluate_base(Checker *c, const Ast *node)
{
    return single_register(resolve(c, node->at, evaluate(c, node)));
}

Value evaluate_member(Checker *c, const Ast *node)
{
    return select_member(c, node, evaluate_base(c, node->a));
}

static Range items_range(const List *list, unsigned first, unsigned last)
{
    Range range = list->items[first].expr->range;

    for (unsigned i = first + 1; i <= last; i++) {
        range = range_union(range, list->items[i].expr->range);
    }
    return range;
}

/* The storage that holds a list of constants. */
static Cell *new_table(Checker *c, Location at, const List *list,
                       const char *name)
{
    const Range range = items_range(list, 0, list->count - 1);

    if (range_bits(range) > 64) {
        fail(c, at, "a list indexed at run time holds at most 64-bit integers");
    }
    const Type *lane = type_holding(c, at, range);
    uint64_t *words = g_new(uint64_t, list->count);
    mpz_t contents;

    for (unsigned i = 0; i < list->count; i++) {
        words[i] = int_bits(list->items[i].expr->range.lo, 0);
    }
    mpz_init(contents);
    /* Packs the lanes by having GMP skip the upper bits of each word. */
    mpz_import(contents, list->count, -1, sizeof(*words), 0, 64 - lane->bits,
               words);
    g_free(words);

    Int kept = int_keep(c->arena, contents);

    Cell *cell = new_cell(c, at,
                          (Storage){ .kind = STORAGE_TABLE,
                                     .name = name,
                                     .type = type_array(c, lane, list->count),
                                     .contents = kept });
    cell->is_fixed = true;
    cell->origin = list;
    return cell;
}

const Expr *table_item(Checker *c, Location at, const List *list,
                       const char *name, const Expr *index)
{
    Cell *known = find_cell(c, at, list);
    Cell *table = known ? known : new_table(c, at, list, name);
    const Value item = select_lane(c, at, whole_place(c, at, table),
                                   table->storage.type->lane, index);

    return term_read(c, at, item.place,
                     items_range(list, (unsigned)mpz_get_ui(index->range.lo),
                                 (unsigned)mpz_get_ui(index->range.hi)));
}

/* A varying index reads a table, chooses a string, or selects among items. */
static Value index_list(Checker *c, const Ast *node, const List *list,
                        const Expr *index)
{
    require_index(c, node->b->at, index, list->count, "item");

    unsigned first = (unsigned)mpz_get_ui(index->range.lo);
    unsigned last = (unsigned)mpz_get_ui(index->range.hi);
    bool is_table = true;
    bool is_text = true;

    if (first == last) {
        return list->items[first];
    }
    c->work += list->count * WORK_OF_STEP / 2;
    for (unsigned i = 0; i < list->count; i++) {
        is_table &= value_is_constant(list->items[i]);
        is_text &= plain_text(list->items[i]) != NULL;
    }
    if (is_table) {
        const char *name = node->a->name ? node->a->name->text : "table";

        if (c->now.is_alias) {
            ask_for_constant(c, node->at, index);
        }
        return value_int(table_item(c, node->at, list, name, index), NULL);
    }
    if (is_text) {
        const char **texts = ARENA_NEW(c->arena, const char *, list->count + 1);

        for (unsigned i = 0; i < list->count; i++) {
            texts[i] = plain_text(list->items[i]);
        }
        return value_piece(c, (SyntaxPiece){ .kind = SYNTAX_CHOICE,
                                             .value = index,
                                             .choices = texts });
    }
    if (last - first >= MAX_CHOSEN_ITEMS) {
        fail(c, node->at,
             "this index chooses among more than %d values that are not "
             "constants",
             MAX_CHOSEN_ITEMS);
    }
    Value result = list->items[last];
    index = bind_local(c, index, "index");
    for (unsigned i = last; i-- > first;) {
        result = choose(c, node->at, term_op_small(c, OP_EQ, index, i),
                        list->items[i], result);
    }
    return result;
}

static Value index_type(Checker *c, const Ast *node, const Type *lane)
{
    unsigned count = evaluate_count(c, node->b, 1, MAX_TYPE_BITS / lane->bits,
                                    "the number of lanes");
    unsigned depth = 0;

    require_fixed(c, node->a->at, lane);
    require_lane_type(c, node->a->at, lane);
    if (lane->kind == TYPE_MASK || lane->bits * count % 8 != 0) {
        fail(c, node->at, "an array is whole bytes of integers or bits");
    }
    for (const Type *inner = lane; inner; inner = inner->lane) {
        if (++depth > 8) {
            fail(c, node->at, "arrays nest more than 8 deep");
        }
    }
    return value_type(type_array(c, lane, count));
}

static Value index_lanes(Checker *c, const Ast *node, Value base,
                         const Type *lane)
{
    if (node->b->kind == AST_RANGE) {
        fail(c, node->b->at,
             "lanes are taken one at a time, and bits as in x[7:0]");
    }
    if (base.kind == VALUE_INT) {
        base.expr = bind_before(c, base.expr, node->b);
    } else if (base.kind == VALUE_PLACE && node->b->has_call) {
        base = fix_index(c, base);
    }
    return select_lane(c, node->b->at, base, lane, evaluate_int(c, node->b));
}

Value evaluate_index(Checker *c, const Ast *node)
{
    bool is_member = node->a->kind == AST_MEMBER;
    Value base = evaluate_base(c, is_member ? node->a->a : node->a);

    if (is_member) {
        const Type *lane = has_lanes(base) ? look_up_type(c, node->a) : NULL;

        if (lane) {
            return index_lanes(c, node, base, lane);
        }
        base = select_member(c, node->a, base);
    }
    if (has_items(base)) {
        return index_list(c, node, base.list, evaluate_int(c, node->b));
    }
    if (base.kind == VALUE_FILE && !is_flag(base)) {
        return index_file(c, node, base.selection);
    }
    if (base.kind == VALUE_TYPE) {
        return index_type(c, node, base.type);
    }
    if (!has_lanes(base)) {
        fail(c, node->at, "%s cannot be indexed", describe(c, base));
    }
    if (value_is_int(base) || base.type->kind != TYPE_BITS) {
        return index_lanes(c, node, base, type_bool(c));
    }
    if (!base.type->lane) {
        fail(c, node->at,
             "%s has no lanes of its own; name them, as in x.u8[i]",
             base.type->name);
    }
    return index_lanes(c, node, base, base.type->lane);
}

Value evaluate_slice(Checker *c, const Ast *node)
{
    Value base = evaluate_base(c, node->a);

    if (!value_is_int(base)) {
        fail_expected(c, node->a->at, "an integer", base);
    }
    unsigned bits = base.type ? base.type->bits : MAX_VALUE_BITS;
    unsigned hi = evaluate_count(c, node->b, 0, bits - 1, "the high bit");
    unsigned lo = evaluate_count(c, node->c, 0, bits - 1, "the low bit");

    if (lo > hi) {
        fail(c, node->b->at, "the high bit comes first: write [%u:%u]", lo, hi);
    }
    return select_bits(c, node->at, base, term_small(c, node->at, lo),
                       type_int(c, hi - lo + 1, false));
}
