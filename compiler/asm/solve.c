/*
 * Searches one field at a time, and checks each equation as soon as its fields
 * are known. Most values are `a * field + b`, so a field first tries what a
 * straight line through the equation points to. If that fails, a narrow field
 * tries every value. Where an equation reads that field alone, a table of the
 * hashes of its results passes over most of them.
 */
#include "compiler/asm/solve.h"

#include "compiler/support/query.h"

#include <string.h>

#define NARROW_VALUES 4096
#define MAX_TRIALS (1U << 20)

typedef struct Search {
    WordSolver *solver;
    Instruction instruction;
    const Expr *when; /* of the wording, or NULL */
    const Equation *equations;
    unsigned count;
    unsigned trials;
    Word word;
} Search;

static OperandSet operands_in(const SyntaxPiece *piece)
{
    return piece->kind == SYNTAX_REGISTER ? OPERAND_BIT(piece->operand->index)
                                          : fields_read_by(piece->value);
}

/* Whether it is `a * field + b`, where only `b` may read other fields. */
static bool is_straight(const Expr *expr, OperandSet operand_bit)
{
    if (expr->kind == EXPR_FIELD || !(fields_read_by(expr) & operand_bit)) {
        return true;
    }
    if (expr->kind != EXPR_OP) {
        return false;
    }
    const bool is_scaled =
        (expr->op == OP_MUL && expr->a->kind == EXPR_CONSTANT) ||
        ((expr->op == OP_MUL || expr->op == OP_SHL) &&
         expr->b->kind == EXPR_CONSTANT);

    return (is_scaled || expr->op == OP_ADD || expr->op == OP_SUB) &&
           expr->is_narrow && is_straight(expr->a, operand_bit) &&
           is_straight(expr->b, operand_bit);
}

static uint64_t evaluate(const Search *search, const SyntaxPiece *piece)
{
    const Instruction *instruction = &search->instruction;

    return (uint64_t)(piece->kind == SYNTAX_REGISTER
                          ? instruction_field(instruction, piece->operand)
                          : instruction_evaluate(instruction, piece->value));
}

/* Whether operand `known - 1` is the last that it reads. */
static bool is_decided_by(const Equation *equation, unsigned known)
{
    const OperandSet read = operands_in(equation->piece);

    return known ? read >> (known - 1) == 1 : !read;
}

/* Checks the parts of `a && b` that the first `known` operands decide. */
static bool may_hold(const Search *search, const Expr *condition,
                     unsigned known)
{
    if (!condition || known == MAX_OPERANDS ||
        fields_read_by(condition) >> known == 0) {
        return !condition ||
               instruction_evaluate(&search->instruction, condition);
    }
    const bool is_conjunction = condition->kind == EXPR_SELECT &&
                                condition->c->kind == EXPR_CONSTANT &&
                                !mpz_sgn(condition->c->range.lo);

    return !is_conjunction || (may_hold(search, condition->a, known) &&
                               may_hold(search, condition->b, known));
}

/* Checks the equations that the last of `known` operands has decided. */
static bool holds(const Search *search, unsigned known)
{
    FOR_EACH (const Equation, equation, search->equations, search->count) {
        if (is_decided_by(equation, known) &&
            evaluate(search, equation->piece) != equation->value) {
            return false;
        }
    }
    return true;
}

static bool solve_from(Search *search, unsigned index);

/* False if the encoding cannot hold that value. */
static bool set_field(Search *search, const Operand *operand, int64_t field)
{
    search->instruction.field[operand->index] = field;
    return operand->is_implicit || operand_holds(operand, field);
}

static bool try_field(Search *search, const Operand *operand, int64_t field)
{
    return search->trials++ < MAX_TRIALS && set_field(search, operand, field) &&
           solve_from(search, operand->index + 1);
}

/* The least step of a field, whose lowest bits may be left out of the word. */
static int64_t step_of(const Operand *operand)
{
    unsigned lowest = 62;

    for (unsigned i = 0; i < operand->slice_count; i++) {
        lowest = MIN(lowest, operand->slices[i].field_bit);
    }
    return INT64_C(1) << lowest;
}

/*
 * Finds the field that a line through two of its values points to; false if
 * the line is level. `is_only` tells whether no other field meets the equation.
 */
static bool follow_line(Search *search, const Operand *operand,
                        const Equation *equation, int64_t *found, bool *is_only)
{
    const SyntaxPiece *piece = equation->piece;

    if (piece->kind == SYNTAX_REGISTER || piece->value->kind == EXPR_FIELD) {
        *found = (int64_t)equation->value;
        *is_only = true;
        return true;
    }
    int64_t *field = &search->instruction.field[operand->index];
    int64_t step = step_of(operand);
    int64_t rise = 0;

    *field = operand->bias;
    const uint64_t at_start = evaluate(search, piece);

    /* A value such as `x >> 8` rises only over a longer step. */
    for (;; step *= 2) {
        *field = operand->bias + step;
        rise = (int64_t)(evaluate(search, piece) - at_start);
        if (rise || mpz_cmp_si(operand->field_range.hi, step) <= 0 ||
            step > INT64_MAX / 2) {
            break;
        }
    }
    const int64_t needed = (int64_t)(equation->value - at_start);

    if (rise == 0 || needed == INT64_MIN) {
        return false;
    }
    *found = (int64_t)((uint64_t)(needed / rise) * (uint64_t)step +
                       (uint64_t)operand->bias);
    *is_only = is_straight(piece->value, OPERAND_BIT(operand->index));
    return true;
}

/* A wide field tries the values that a condition compares it with, and +-1. */
static bool try_compared(Search *search, const Operand *operand,
                         const Expr *expr)
{
    if (!expr || !(fields_read_by(expr) >> operand->index & 1)) {
        return false;
    }
    if (expr->kind == EXPR_OP && op_has(expr->op, TRAIT_COMPARES)) {
        const bool is_left = fields_read_by(expr->a) >> operand->index & 1;
        const uint64_t other = (uint64_t)instruction_evaluate(
            &search->instruction, is_left ? expr->b : expr->a);
        const uint64_t step = (uint64_t)step_of(operand);

        if (try_field(search, operand, (int64_t)other) ||
            try_field(search, operand, (int64_t)(other + step)) ||
            try_field(search, operand, (int64_t)(other - step))) {
            return true;
        }
    }
    return try_compared(search, operand, expr->a) ||
           try_compared(search, operand, expr->b) ||
           try_compared(search, operand, expr->c);
}

/* How many of the equations that the operand decides are not met. */
static unsigned count_unmet(const Search *search, const Operand *operand)
{
    unsigned count = 0;

    FOR_EACH (const Equation, equation, search->equations, search->count) {
        count += is_decided_by(equation, operand->index + 1) &&
                 evaluate(search, equation->piece) != equation->value;
    }
    return count;
}

/* For a list of registers: flips each bit whose flip meets more equations. */
static bool try_bits(Search *search, const Operand *operand)
{
    uint64_t field = 0;

    search->instruction.field[operand->index] = 0;
    unsigned unmet = count_unmet(search, operand);

    for (unsigned before = UINT_MAX; unmet && unmet < before;) {
        before = unmet;
        for (unsigned bit = 0; bit < operand->type->bits; bit++) {
            const uint64_t flipped = field ^ UINT64_C(1) << bit;

            if (set_field(search, operand, (int64_t)flipped) &&
                count_unmet(search, operand) < unmet) {
                unmet = count_unmet(search, operand);
                field = flipped;
            }
        }
    }
    return !unmet && try_field(search, operand, (int64_t)field);
}

/* The values of a narrow field. */
typedef struct Values {
    int64_t least, most;
    size_t count;
} Values;

/* Zero comes first, so that a field that the syntax leaves out becomes zero. */
static int64_t value_at(Values values, size_t index)
{
    const int64_t field = MAX(values.least, 0) + (int64_t)index;

    return field > values.most ? field - (int64_t)values.count : field;
}

static uint8_t hash_of(uint64_t value)
{
    return (uint8_t)(value * UINT64_C(0x9e3779b97f4a7c15) >> 56);
}

/* The hash of what a piece that reads only `operand` gives for each value. */
static const uint8_t *hashes_of(Search *search, const SyntaxPiece *piece,
                                const Operand *operand, Values values)
{
    uint8_t *hashes = g_hash_table_lookup(search->solver->hashes, piece);

    if (hashes) {
        return hashes;
    }
    hashes = ARENA_NEW(search->solver->arena, uint8_t, values.count);
    for (size_t i = 0; i < values.count; i++) {
        if (set_field(search, operand, value_at(values, i))) {
            hashes[i] = hash_of(evaluate(search, piece));
        }
    }
    g_hash_table_insert(search->solver->hashes, (void *)piece, hashes);
    return hashes;
}

/* One that reads that operand, and neither another nor a mode. */
static const Equation *equation_of_one(const Search *search,
                                       const Operand *operand)
{
    for (unsigned i = 0; i < search->count; i++) {
        const SyntaxPiece *piece = search->equations[i].piece;

        if (operands_in(piece) == OPERAND_BIT(operand->index) &&
            !(piece->value && piece->value->depends & DEPENDS_ON_MODE)) {
            return &search->equations[i];
        }
    }
    return NULL;
}

static bool try_every_value(Search *search, const Operand *operand)
{
    Values values = { 0 };

    int_to_int64(operand->field_range.lo, &values.least);
    int_to_int64(operand->field_range.hi, &values.most);
    if ((uint64_t)values.most - (uint64_t)values.least >= NARROW_VALUES) {
        return try_field(search, operand, 0) ||
               try_compared(search, operand, search->when) ||
               try_compared(search, operand,
                            search->instruction.form->encoding.constraint) ||
               (!operand->file && try_bits(search, operand));
    }
    values.count = (size_t)(values.most - values.least) + 1;

    const Equation *own = equation_of_one(search, operand);
    const uint8_t *hashes =
        own ? hashes_of(search, own->piece, operand, values) : NULL;

    for (size_t i = 0; i < values.count; i++) {
        if (own) {
            const uint8_t *next =
                memchr(hashes + i, hash_of(own->value), values.count - i);

            if (!next) {
                return false;
            }
            i = (size_t)(next - hashes);
        }
        if (try_field(search, operand, value_at(values, i))) {
            return true;
        }
    }
    return false;
}

static bool solve_from(Search *search, unsigned index)
{
    const Form *form = search->instruction.form;

    if (!holds(search, index) || !may_hold(search, search->when, index)) {
        return false;
    }
    if (index == form->operand_count) {
        return instruction_encode(&search->instruction, &search->word);
    }
    const Operand *operand = form->operands[index];

    if (operand->is_implicit) {
        return try_field(search, operand, operand->bias);
    }
    FOR_EACH (const Equation, equation, search->equations, search->count) {
        int64_t field = 0;
        bool is_only = false;

        if (is_decided_by(equation, index + 1) &&
            follow_line(search, operand, equation, &field, &is_only)) {
            const bool is_solved = try_field(search, operand, field);

            if (is_solved || is_only) {
                return is_solved;
            }
        }
    }
    return try_every_value(search, operand);
}

bool piece_range(const SyntaxPiece *piece, int64_t *least, int64_t *most)
{
    const Range range = piece->kind == SYNTAX_REGISTER
                            ? piece->operand->field_range
                            : piece->value->range;

    return int_to_int64(range.lo, least) && int_to_int64(range.hi, most);
}

bool solve_word(WordSolver *solver, const Form *form, const Wording *wording,
                const Equation *equations, unsigned count, Word *word)
{
    Search search = { solver,
                      { .form = form, .modes = solver->modes },
                      wording->when,
                      equations,
                      count,
                      0,
                      0 };
    const bool is_solved = solve_from(&search, 0);

    *word = search.word;
    return is_solved;
}
