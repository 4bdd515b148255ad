/*
 * Exact arithmetic in LLVM's fixed widths. Whatever is known by compile time,
 * if only lane by lane, is worked out here and never reaches LLVM.
 */
#include "compiler/llvm/lowering.h"
#include "lib/abi/float-descriptor.h"
#include "compiler/llvm/survey.h"

#define MAX_VARIANTS 64

Term constant_term(Int constant)
{
    return (Term){ .variance = VARIES_NEVER, .constant = constant };
}

Term computed_term(LLVMValueRef value, const Term *from, unsigned count)
{
    Term term = { .variance = VARIES_OUTSIDE, .value = value };

    for (unsigned i = 0; i < count; i++) {
        if (!is_invariant(from[i])) {
            term.variance = VARIES_FREELY;
        }
        term.fields |= from[i].fields;
        term.on_run_time |= from[i].on_run_time;
        term.on_counter |= from[i].on_counter;
    }
    return term;
}

Term run_time_term(LLVMValueRef value, bool is_outside)
{
    return (Term){ .variance = is_outside ? VARIES_OUTSIDE : VARIES_FREELY,
                   .value = value,
                   .on_run_time = true };
}

unsigned width_for(Range range)
{
    unsigned needed = range_bits(range) + (mpz_sgn(range.lo) >= 0);

    return MAX(32, 1U << g_bit_storage(needed - 1));
}

LLVMBuilderRef builder_for(const Lowering *l, Term term)
{
    return is_invariant(term) ? l->outside : l->builder;
}

LLVMValueRef value_of(Lowering *l, Term term, unsigned bits)
{
    LLVMValueRef value = term.value;

    if (term.variance == VARIES_NEVER) {
        return exact_number(l, bits, term.constant);
    }
    if (term.lanes) {
        value = lane_constant(l, term.lanes);
        if (term.value) {
            value = LLVMBuildAdd(l->builder, value, term.value, "");
        }
    }
    return resize(l, builder_for(l, term), value, bits);
}

/* The lane graph works out its own ranges, and drops a needless clamp. */
LLVMValueRef bounded_value(Lowering *l, Term term, Range range)
{
    LLVMBuilderRef builder = builder_for(l, term);
    const uint64_t most = int_bits(range.hi, 0);
    const unsigned bits = width_for(range);
    LLVMValueRef value = value_of(l, term, bits);

    if (term.variance == VARIES_NEVER) {
        return number(l, 64, (int64_t)MIN(int_bits(term.constant, 0), most));
    }
    if (most & (most + 1)) {
        value = llvm_build_op(builder, OP_MAX, true, value, number(l, bits, 0));
        value = llvm_build_op(builder, OP_MIN, true, value,
                              exact_number(l, bits, range.hi));
    } else {
        value =
            LLVMBuildAnd(builder, value, exact_number(l, bits, range.hi), "");
    }
    return resize(l, builder, value, 64);
}

LLVMValueRef wrapped_value(const Lowering *l, LLVMBuilderRef builder,
                           LLVMValueRef value, const Type *type)
{
    unsigned bits =
        width_for(range_of_type(l->arena, type->bits, type->is_signed));

    return LLVMBuildIntCast2(builder, resize(l, builder, value, type->bits),
                             int_type(l, bits), type->is_signed, "");
}

void want_field(Lowering *l, OperandSet fields, int64_t most_values)
{
    int64_t variants = 1;

    FOR_EACH (const Selector, s, l->variant->selectors, l->variant->count) {
        variants *= s->most - s->least + 1;
    }
    most_values = MIN(most_values, MAX_VARIANTS / variants);
    for (unsigned i = 0; i < l->form->operand_count; i++) {
        Selector field = { .field = l->form->operands[i] };

        if (fields >> i & 1 && !l->variant->strips && !l->wanted.mode &&
            !l->wanted.field &&
            int_to_int64(field.field->field_range.lo, &field.least) &&
            int_to_int64(field.field->field_range.hi, &field.most) &&
            (uint64_t)field.most - (uint64_t)field.least <
                (uint64_t)most_values) {
            l->wanted = field;
        }
    }
}

static const Selector *find_selector(const Lowering *l, const Symbol *mode,
                                     const Operand *field)
{
    FOR_EACH (const Selector, selector, l->variant->selectors,
              l->variant->count) {
        if (selector->mode == mode && selector->field == field) {
            return selector;
        }
    }
    return NULL;
}

void want_mode(Lowering *l, const Symbol *mode)
{
    const Range range =
        range_of_type(l->arena, mode->type->bits, mode->type->is_signed);

    if (mode->type->bits <= MAX_SELECTOR_BITS &&
        !find_selector(l, mode, NULL) && !l->wanted.mode && !l->wanted.field) {
        l->wanted = (Selector){ mode, NULL, mpz_get_si(range.lo),
                                mpz_get_si(range.hi), 0 };
    }
}

static Term lower_selectable(Lowering *l, const Symbol *mode,
                             const Operand *field)
{
    const Selector *selector = find_selector(l, mode, field);

    if (selector) {
        return constant_term(int_of(l->arena, selector->value));
    }
    g_assert(mode || field);

    const Range range =
        mode ? range_of_type(l->arena, mode->type->bits, mode->type->is_signed)
             : field->field_range;

    if (mode && mode->type->bits <= MAX_SELECTOR_BITS && !l->has_many_modes) {
        want_mode(l, mode);
        return constant_term(range.lo);
    }
    LLVMValueRef value = call_interface(
        l->outside, CALL_FIELD, MEMORY_NONE, 0, int_type(l, 64),
        ARGUMENTS(
            number(l, 32, mode ? MAX_OPERANDS + mode->index : field->index),
            exact_number(l, 64, range.lo), exact_number(l, 64, range.hi)));
    const Type type = { .bits = 64, .is_signed = mpz_sgn(range.lo) < 0 };

    return (Term){ .variance = VARIES_OUTSIDE,
                   .value = wrapped_value(l, l->outside, value, &type),
                   .fields = mode ? 0 : OPERAND_BIT(field->index) };
}

static bool lane_of(Term term, unsigned lane, int64_t *value)
{
    if (term.variance == VARIES_NEVER) {
        return int_to_int64(term.constant, value);
    }
    *value = term.lanes ? term.lanes[lane] : 0;
    return term.variance != VARIES_FREELY;
}

static bool is_known(Term term)
{
    return term.variance == VARIES_NEVER || term.variance == VARIES_BY_LANE;
}

/* The constant parts of `a op b`, lane by lane, or NULL. */
static const int64_t *fold_lanes(const Lowering *l, Op op, Term a, Term b)
{
    int64_t *lanes = ARENA_NEW(l->arena, int64_t, lane_count(l));

    for (unsigned i = 0; i < lane_count(l); i++) {
        int64_t left;
        int64_t right;

        if (!lane_of(a, i, &left) || !lane_of(b, i, &right) ||
            (op == OP_SHL && right > 63) ||
            !op_apply_int64(&lanes[i], op, left, right)) {
            return NULL;
        }
    }
    return lanes;
}

static Term lanes_term(const int64_t *lanes)
{
    return (Term){ VARIES_BY_LANE, .lanes = lanes, .on_counter = true };
}

static LLVMValueRef outside_part(Lowering *l, Term term)
{
    return term.value ? resize(l, l->outside, term.value, 64)
                      : number(l, 64, 0);
}

static bool fits_window(const Expr *expr)
{
    return range_fits(expr->range, 40, true);
}

/* A sum or a multiple of windows is a window too. See VARIES_AS_WINDOW. */
static bool lower_window(Lowering *l, const Expr *expr, Term a, Term b,
                         Term *window)
{
    const bool is_sum = expr->op == OP_ADD || expr->op == OP_SUB;
    const bool is_multiple =
        (expr->op == OP_MUL && a.variance == VARIES_NEVER) ||
        ((expr->op == OP_MUL || expr->op == OP_SHL) &&
         b.variance == VARIES_NEVER);
    const int64_t *lanes = NULL;
    LLVMValueRef parts[2];
    const Term terms[] = { a, b };

    if ((a.lanes || b.lanes) && (is_sum || is_multiple) && fits_window(expr) &&
        fits_window(expr->a) && fits_window(expr->b)) {
        lanes = fold_lanes(l, expr->op, a, b);
    }
    if (!lanes) {
        return false;
    }
    for (unsigned i = 0; i < 2; i++) {
        parts[i] = is_multiple && terms[i].variance == VARIES_NEVER
                       ? exact_number(l, 64, terms[i].constant)
                       : outside_part(l, terms[i]);
    }
    *window = computed_term(
        llvm_build_op(l->outside, expr->op, true, parts[0], parts[1]), terms,
        2);
    window->variance = VARIES_AS_WINDOW;
    window->lanes = lanes;
    return true;
}

static LLVMValueRef build_shift(Lowering *l, LLVMBuilderRef builder,
                                const Expr *expr, LLVMValueRef a, Term b)
{
    const unsigned bits = integer_bits(a);
    Range counts = expr->b->range;

    if (mpz_cmp_ui(counts.hi, bits - 1) > 0) {
        /* A larger count gives poison in LLVM, and changes nothing here. */
        const unsigned wide = width_for(counts);

        counts.hi = int_of(l->arena, bits - 1);
        b = b.variance == VARIES_NEVER
                ? constant_term(
                      op_evaluate(l->arena, OP_MIN, b.constant, counts.hi))
                : computed_term(llvm_build_op(builder_for(l, b), OP_MIN, true,
                                              value_of(l, b, wide),
                                              exact_number(l, wide, counts.hi)),
                                &b, 1);
    }
    return llvm_build_op(
        builder, expr->op, true, a,
        resize(l, builder_for(l, b), bounded_value(l, b, counts), bits));
}

/* It works in a width that holds the operands and the result as signed. */
static LLVMValueRef build_op(Lowering *l, LLVMBuilderRef builder,
                             const Expr *expr, Term left, Term right)
{
    const Op op = expr->op;
    const bool is_division = op == OP_DIV || op == OP_MOD;
    const bool is_signed = !op_has(op, TRAIT_NATURAL);
    unsigned bits = MAX(width_for(expr->range), width_for(expr->a->range));

    if (op == OP_SHL || op == OP_SHR) {
        return build_shift(l, builder, expr, value_of(l, left, bits), right);
    }
    if (op_arity(op) == 2) {
        bits = MAX(bits, width_for(expr->b->range));
    }
    if (is_division && mpz_sgn(expr->b->range.lo) < 0) {
        /* The dividend will be negated. */
        bits = MAX(bits, width_for(op_range(l->arena, OP_ABS, expr->a->range,
                                            expr->a->range)));
    }
    LLVMValueRef a = value_of(l, left, bits);
    LLVMValueRef b = op_arity(op) == 2 ? value_of(l, right, bits) : NULL;

    if (is_division) {
        return build_division(l, builder, expr, a, b);
    }
    if (!is_signed) {
        /* The masks tell the lane graph what conditions told the checker. */
        a = low_bits(l, builder, a, range_bits(expr->a->range));
        b = b ? low_bits(l, builder, b, range_bits(expr->b->range)) : NULL;
    }
    return llvm_has_op(op, is_signed)
               ? llvm_build_op(builder, op, is_signed, a, b)
               : call_interface(builder, llvm_ops[op].stand_in, MEMORY_NONE,
                                vector_width(l), int_type(l, bits),
                                (LLVMValueRef[]){ a, b }, op_arity(op));
}

static Term lower_op(Lowering *l, const Expr *expr)
{
    const Term first = lower_expression(l, expr->a);
    const Term terms[] = { first, op_arity(expr->op) == 2
                                      ? lower_expression(l, expr->b)
                                      : first };
    Term result;

    if (terms[0].variance == VARIES_NEVER &&
        terms[1].variance == VARIES_NEVER) {
        /* In dead code a count may exceed its range, and exhaust memory. */
        Int right = expr->op == OP_SHL
                        ? op_evaluate(l->arena, OP_MIN, terms[1].constant,
                                      expr->b->range.hi)
                        : terms[1].constant;

        return constant_term(
            op_evaluate(l->arena, expr->op, terms[0].constant, right));
    }
    if (is_known(terms[0]) && is_known(terms[1])) {
        const int64_t *lanes = fold_lanes(l, expr->op, terms[0], terms[1]);

        if (lanes) {
            return lanes_term(lanes);
        }
    } else if (lower_window(l, expr, terms[0], terms[1], &result)) {
        return result;
    }
    result = computed_term(NULL, terms, 2);
    result.value =
        build_op(l, builder_for(l, result), expr, terms[0], terms[1]);
    return result;
}

static Term lower_wrap(Lowering *l, const Expr *expr)
{
    const Type *type = expr->type;
    Term term = lower_expression(l, expr->a);

    if (range_fits(expr->a->range, type->bits, type->is_signed)) {
        return term;
    }
    if (term.variance == VARIES_NEVER) {
        return constant_term(
            int_wrap(l->arena, term.constant, type->bits, type->is_signed));
    }
    if (term.variance == VARIES_BY_LANE && type->bits < 64) {
        int64_t *lanes = ARENA_NEW(l->arena, int64_t, lane_count(l));

        for (unsigned i = 0; i < lane_count(l); i++) {
            int_to_int64(int_wrap(l->arena, int_of(l->arena, term.lanes[i]),
                                  type->bits, type->is_signed),
                         &lanes[i]);
        }
        return lanes_term(lanes);
    }
    return computed_term(wrapped_value(l, builder_for(l, term),
                                       value_of(l, term, type->bits), type),
                         &term, 1);
}

static const int64_t *select_lanes(const Lowering *l, const Term *terms)
{
    int64_t *lanes = ARENA_NEW(l->arena, int64_t, lane_count(l));

    for (unsigned i = 0; i < lane_count(l); i++) {
        Term arm = terms[terms[0].lanes[i] ? 1 : 2];

        if (!is_known(arm) || !lane_of(arm, i, &lanes[i])) {
            return NULL;
        }
    }
    return lanes;
}

static Term lower_select(Lowering *l, const Expr *expr)
{
    const unsigned bits = width_for(expr->range);
    Term terms[3];
    LLVMValueRef arms[2];
    Survey survey = { 0 };
    Choice choice;
    Term result;

    terms[0] = lower_expression(l, expr->a);
    if (terms[0].variance == VARIES_NEVER) {
        return lower_expression(l,
                                mpz_sgn(terms[0].constant) ? expr->b : expr->c);
    }
    survey_expression(&survey, expr->b);
    survey_expression(&survey, expr->c);
    choice = begin_choice(l, terms[0], &survey);
    terms[1] = lower_expression(l, expr->b);
    arms[0] = value_of(l, terms[1], bits);
    next_arm(l, &choice);
    terms[2] = lower_expression(l, expr->c);
    arms[1] = value_of(l, terms[2], bits);
    end_choice(l, &choice);

    if (terms[0].variance == VARIES_BY_LANE) {
        const int64_t *lanes = select_lanes(l, terms);

        if (lanes) {
            return lanes_term(lanes);
        }
    }
    result = computed_term(NULL, terms, 3);
    if (choice.join) {
        result.value = LLVMBuildPhi(l->builder, int_type(l, bits), "");
        result.on_run_time = true;
        LLVMAddIncoming(result.value, arms, choice.ends, 2);
    } else {
        result.value = LLVMBuildSelect(builder_for(l, result), choice.condition,
                                       arms[0], arms[1], "");
    }
    return result;
}

/* Says outright that nothing is flushed, where the environment never does. */
static uint32_t descriptor_in_full(const FloatCall *call)
{
    FloatDescriptor d = descriptor_unpack(call->descriptor);

    if (!call->environment->minds_subnormals) {
        d.options |=
            (d.options & OPTION_FLUSH_INPUTS ? 0 : OPTION_KEEP_INPUTS) |
            (d.options & OPTION_FLUSH_OUTPUTS ? 0 : OPTION_KEEP_OUTPUTS);
    }
    return descriptor_pack(d);
}

static Term lower_float(Lowering *l, const FloatCall *call)
{
    LLVMValueRef arguments[3 + FLOAT_MAX_ARGUMENTS] = {
        number(l, 32, descriptor_in_full(call)),
        number(l, 32, call->environment_index),
        l->active ? l->active : number(l, 1, 1),
    };
    LLVMValueRef result;

    for (unsigned i = 0; i < call->argument_count; i++) {
        arguments[3 + i] = value_of(l, lower_expression(l, call->arguments[i]),
                                    call->argument_types[i]->bits);
    }
    result =
        call_interface(l->builder, CALL_FLOAT, MEMORY_EFFECT, vector_width(l),
                       int_type(l, call->result_type->bits), arguments,
                       3 + call->argument_count);
    return run_time_term(
        wrapped_value(l, l->builder, result, call->result_type), !l->loop);
}

Term lower_expression(Lowering *l, const Expr *expr)
{
    if (!has_room(l, expr->kind != EXPR_CONSTANT)) {
        return constant_term(expr->range.lo);
    }
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return constant_term(expr->range.lo);
    case EXPR_LOCAL:
        return l->locals[expr->local->index];
    case EXPR_FIELD:
        return lower_selectable(l, NULL, expr->operand);
    case EXPR_MODE:
        return lower_selectable(l, expr->mode, NULL);
    case EXPR_PC:
        return run_time_term(
            wrapped_value(l, l->outside,
                          call_interface(l->outside, CALL_PC, MEMORY_NONE, 0,
                                         int_type(l, 64), NULL, 0),
                          &(Type){ .bits = l->isa->address_bits }),
            true);
    case EXPR_READ:
        return read_place(l, expr->place);
    case EXPR_OP:
        return lower_op(l, expr);
    case EXPR_WRAP:
        return lower_wrap(l, expr);
    case EXPR_SELECT:
        return lower_select(l, expr);
    case EXPR_BLOCK:
        lower_statements(l, expr->body);
        return lower_expression(l, expr->a);
    case EXPR_FLOAT:
        return lower_float(l, expr->call);
    }
    g_assert_not_reached();
}
