/*
 * A search, one field at a time, that checks each equation as soon as its
 * fields are known. A narrow field tries every value. A wide one tries those
 * that a straight line through an equation points to.
 */
#include "compiler/asm/solve.h"

#define NARROW_VALUES 4096
#define MAX_TRIALS (1U << 20)

typedef struct Search {
    Instruction instruction;
    const Equation *equations;
    unsigned count;
    unsigned trials;
    uint64_t word;
} Search;

/* A bit for each operand that it reads. */
static unsigned operands_of(const Expr *expr)
{
    if (!expr) {
        return 0;
    }
    if (expr->kind == EXPR_FIELD) {
        return 1U << expr->operand->index;
    }
    return (expr->kind == EXPR_READ ? operands_of(expr->place->index) : 0) |
           operands_of(expr->a) | operands_of(expr->b) | operands_of(expr->c);
}

static unsigned operands_in(const SyntaxPiece *piece)
{
    return piece->kind == SYNTAX_REGISTER ? 1U << piece->operand->index
                                          : operands_of(piece->value);
}

static uint64_t evaluate(const Search *search, const SyntaxPiece *piece)
{
    const Instruction *instruction = &search->instruction;

    return (uint64_t)(piece->kind == SYNTAX_REGISTER
                          ? instruction_field(instruction, piece->operand)
                          : instruction_evaluate(instruction, piece->value));
}

/* Checks the equations that read only the first `known` operands. */
static bool holds(const Search *search, unsigned known)
{
    for (unsigned i = 0; i < search->count; i++) {
        const Equation *equation = &search->equations[i];

        if (operands_in(equation->piece) >> known == 0 &&
            evaluate(search, equation->piece) != equation->value) {
            return false;
        }
    }
    return true;
}

static bool solve_from(Search *search, unsigned index);

static bool try_field(Search *search, const Operand *operand, int64_t field)
{
    uint64_t word = 0;

    search->instruction.field[operand->index] = field;
    return search->trials++ < MAX_TRIALS &&
           (operand->is_implicit || operand_encode(operand, field, &word)) &&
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

static bool try_line(Search *search, const Operand *operand,
                     const Equation *equation)
{
    int64_t *field = &search->instruction.field[operand->index];
    const int64_t step = step_of(operand);

    *field = 0;
    const uint64_t at_zero = evaluate(search, equation->piece);
    *field = step;
    const int64_t rise = (int64_t)(evaluate(search, equation->piece) - at_zero);
    const int64_t needed = (int64_t)(equation->value - at_zero);

    return rise != 0 && needed != INT64_MIN &&
           try_field(search, operand,
                     (int64_t)((uint64_t)(needed / rise) * (uint64_t)step));
}

static bool solve_from(Search *search, unsigned index)
{
    const Form *form = search->instruction.form;

    if (!holds(search, index)) {
        return false;
    }
    if (index == form->operand_count) {
        return instruction_encode(&search->instruction, &search->word);
    }
    const Operand *operand = form->operands[index];
    int64_t least = 0;
    int64_t most = 0;

    if (operand->is_implicit) {
        return try_field(search, operand, operand->bias);
    }
    int_to_int64(operand->field_range.lo, &least);
    int_to_int64(operand->field_range.hi, &most);
    if ((uint64_t)most - (uint64_t)least < NARROW_VALUES) {
        /* From zero up first, for a field that the syntax leaves out. */
        const int64_t first = MAX(least, 0);

        for (int64_t i = 0; i <= most - least; i++) {
            const int64_t field = first + i;

            if (try_field(search, operand,
                          field > most ? field - (most - least + 1) : field)) {
                return true;
            }
        }
        return false;
    }
    for (unsigned i = 0; i < search->count; i++) {
        if (operands_in(search->equations[i].piece) >> index == 1 &&
            try_line(search, operand, &search->equations[i])) {
            return true;
        }
    }
    return try_field(search, operand, 0);
}

bool solve_word(const Form *form, const Equation *equations, unsigned count,
                uint64_t *word)
{
    Search search = { { .form = form }, equations, count, 0, 0 };
    const bool is_solved = solve_from(&search, 0);

    *word = search.word;
    return is_solved;
}
