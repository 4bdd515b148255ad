/*
 * Conditions that share no bits are solved apart, each group by trying every
 * value of the bits that it reads.
 */
#include "lang/check/search.h"

#include "lang/interpret/interpret.h"

enum {
    MOST_PARTS = 16, /* into which a form's constraint is taken apart */
    MAX_CONDITIONS = 2 * (MOST_PARTS + MAX_WORD_BITS) + 1,
    MAX_TRIES = 1 << 20,
    NARROW_BITS = 16,      /* as many as a register's field can have */
    MOST_FIXING_BITS = 10, /* that search_fixed_modes() tries together */
    MAX_EFFORT = 1 << 26,  /* in operations evaluated, over all forms */
};

typedef struct Condition {
    Demand demand; /* with no `expr`, the two bits of `pair` must be equal */
    Word pair;
    Bits bits; /* those that it reads and no form fixes */
} Condition;

typedef struct Search {
    Searcher *searcher;
    Bits fixed;  /* the bits that the forms settle */
    Bits values; /* of those, and of the bits solved so far */
    unsigned count;
    Condition conditions[MAX_CONDITIONS];
} Search;

static Bits joined(Bits a, Bits b)
{
    return (Bits){ a.word | b.word, a.modes | b.modes };
}

static Bits without(Bits a, Bits b)
{
    return (Bits){ a.word & ~b.word, a.modes & ~b.modes };
}

static unsigned count_of(Bits bits)
{
    return (unsigned)(__builtin_popcountll((uint64_t)bits.word) +
                      __builtin_popcountll((uint64_t)(bits.word >> 64)) +
                      __builtin_popcountll(bits.modes));
}

static bool is_empty(Bits bits)
{
    return !bits.word && !bits.modes;
}

/* The next value of the bits in `group`. After the last it is empty. */
static Bits next_value(Bits value, Bits group)
{
    value.word = (value.word - group.word) & group.word;
    if (!value.word) {
        value.modes = (value.modes - group.modes) & group.modes;
    }
    return value;
}

void searcher_unpack(const Searcher *searcher, uint64_t packed, int64_t *modes)
{
    FOR_POINTERS (const Symbol, mode, searcher->modes, searcher->mode_count) {
        const unsigned bits = mode->type->bits;

        modes[mode->index] = mode->type->is_signed
                                 ? as_signed(packed, bits)
                                 : (int64_t)(packed & word_ones(bits));
        packed >>= bits;
    }
}

/* Moves bits of a mode to its place, which it is given if it is new. */
static uint64_t pack(Searcher *searcher, const Symbol *mode, uint64_t bits)
{
    unsigned first = 0;

    FOR_POINTERS (const Symbol, met, searcher->modes, searcher->mode_count) {
        if (met == mode) {
            return bits << first;
        }
        first += met->type->bits;
    }
    if (first + mode->type->bits > MAX_KEY_BITS) {
        searcher->has_overflowed = true;
        return 0;
    }
    searcher->modes[searcher->mode_count++] = mode;
    return bits << first;
}

/* Here and below, bit 63 of `wanted` also stands for all that lie above it. */
static uint64_t wanted_of(const Type *type, uint64_t wanted)
{
    const unsigned top = MIN(type->bits, 64) - 1;

    return (wanted & (uint64_t)word_ones(top + 1)) |
           (uint64_t)(type->is_signed && wanted >> top) << top;
}

/* What the wanted bits of `expr` need of its first operand. */
static uint64_t wanted_below(const Expr *expr, uint64_t wanted)
{
    int64_t constant = 0;

    if (expr->kind == EXPR_WRAP) {
        return wanted_of(expr->type, wanted);
    }
    if (expr->kind != EXPR_OP || !expr->b || expr->b->kind != EXPR_CONSTANT ||
        !int_to_int64(expr->b->range.lo, &constant)) {
        return UINT64_MAX;
    }
    if (expr->op == OP_SHR && constant >= 0 && constant < 64) {
        return wanted << constant | (uint64_t)(wanted >> (63 - constant) != 0)
                                        << 63;
    }
    return expr->op == OP_AND ? wanted & (uint64_t)constant : UINT64_MAX;
}

static Bits bits_read(Searcher *searcher, const Expr *expr, uint64_t wanted)
{
    Bits bits = { 0, 0 };

    if (!expr) {
        return bits;
    }
    if (expr->kind == EXPR_MODE) {
        bits.modes =
            pack(searcher, expr->mode, wanted_of(expr->mode->type, wanted));
        return bits;
    }
    if (expr->kind == EXPR_FIELD) {
        const Operand *operand = expr->operand;

        wanted = !operand->file  ? wanted_of(operand->type, wanted)
                 : operand->bias ? UINT64_MAX
                                 : wanted;
        FOR_EACH (const FieldSlice, slice, operand->slices,
                  operand->slice_count) {
            bits.word |= (wanted >> slice->field_bit & word_ones(slice->bits))
                         << slice->word_bit;
        }
        return bits;
    }
    bits = bits_read(searcher,
                     expr->kind == EXPR_READ ? expr->place->index : expr->a,
                     wanted_below(expr, wanted));
    bits = joined(bits, bits_read(searcher, expr->b, UINT64_MAX));
    return joined(bits, bits_read(searcher, expr->c, UINT64_MAX));
}

static bool is_conjunction(const Expr *expr)
{
    return expr->kind == EXPR_SELECT && term_is(expr->c, 0);
}

/* Takes `a && b` apart, while there is room. */
static void add_demand(Search *search, Demand demand, unsigned room)
{
    if (room > 1 && is_conjunction(demand.expr)) {
        add_demand(search, (Demand){ demand.form, demand.expr->a }, room - 1);
        demand.expr = demand.expr->b;
    }
    Bits bits = bits_read(search->searcher, demand.expr, UINT64_MAX);

    bits.word <<= demand.form->encoding.window_bit;
    search->conditions[search->count++] =
        (Condition){ demand, 0, without(bits, search->fixed) };
}

static void add_form_conditions(Search *search, const Form *form)
{
    const Encoding *encoding = &form->encoding;

    if (encoding->constraint) {
        add_demand(search, (Demand){ form, encoding->constraint }, MOST_PARTS);
    }
    FOR_EACH (const WordCopy, copy, encoding->copies, encoding->copy_count) {
        for (unsigned i = 0; i < copy->bits; i++) {
            const Word pair =
                ((Word)1 << copy->word_bit | (Word)1 << copy->original_bit)
                << (encoding->window_bit + i);

            search->conditions[search->count++] =
                (Condition){ .pair = pair,
                             .bits.word = pair & ~search->fixed.word };
        }
    }
}

static bool meets(Searcher *searcher, Demand demand, Bits values)
{
    int64_t modes[MAX_MODES];
    Instruction instruction;

    searcher->effort += demand.form->operand_count + demand.expr->size;
    if (demand.expr->depends & DEPENDS_ON_MODE) {
        searcher_unpack(searcher, values.modes, modes);
    }
    instruction.modes = modes;
    instruction_read_fields(&instruction, demand.form,
                            values.word >> demand.form->encoding.window_bit);
    return instruction_evaluate(&instruction, demand.expr) != 0;
}

static bool holds(Searcher *searcher, const Condition *condition, Bits values)
{
    const Word set = values.word & condition->pair;

    if (condition->demand.expr) {
        return meets(searcher, condition->demand, values);
    }
    searcher->effort++;
    return set == 0 || set == condition->pair;
}

/*
 * Tries each value of the bits in `group`, until one meets every condition that
 * reads no other bits. Leaves that value in the search.
 */
static Finding solve_group(Search *search, Bits group)
{
    Bits value = { 0, 0 };

    for (unsigned tries = 0;
         tries < MAX_TRIES && search->searcher->effort < MAX_EFFORT; tries++) {
        const Bits values = joined(search->values, value);
        bool all_hold = true;

        FOR_EACH (Condition, one, search->conditions, search->count) {
            all_hold = all_hold && (!is_empty(without(one->bits, group)) ||
                                    holds(search->searcher, one, values));
        }
        if (all_hold) {
            search->values = values;
            return FOUND_WORD;
        }
        value = next_value(value, group);
        if (is_empty(value)) {
            return FOUND_NONE;
        }
    }
    return FOUND_TOO_HARD;
}

/* Whether the conditions that read few bits already contradict each other. */
static bool is_ruled_out_cheaply(Search *search)
{
    const Bits values = search->values;

    FOR_EACH (const Condition, one, search->conditions, search->count) {
        search->values = without(values, one->bits);

        const bool is_ruled_out = count_of(one->bits) <= NARROW_BITS &&
                                  solve_group(search, one->bits) == FOUND_NONE;

        search->values = values;
        if (is_ruled_out) {
            return true;
        }
    }
    return false;
}

/* Groups the conditions that share bits, and solves each group by itself. */
static Finding solve(Search *search)
{
    Bits solved = { 0, 0 };
    Finding finding = solve_group(search, solved);

    for (unsigned i = 0; i < search->count && finding != FOUND_NONE; i++) {
        Bits group = without(search->conditions[i].bits, solved);

        for (Bits before = { 0, 0 }; !is_empty(without(group, before));) {
            before = group;
            FOR_EACH (Condition, other, search->conditions, search->count) {
                if (other->bits.word & group.word ||
                    other->bits.modes & group.modes) {
                    group = joined(group, other->bits);
                }
            }
        }
        if (count_of(group) > NARROW_BITS && is_ruled_out_cheaply(search)) {
            return FOUND_NONE;
        }
        Finding part =
            is_empty(group) ? FOUND_WORD : solve_group(search, group);
        finding = part == FOUND_WORD ? finding : part;
        solved = joined(solved, group);
    }
    return finding;
}

Finding search_word(Searcher *searcher, const Form *a, const Form *b,
                    const Demand *extra, Bits *found)
{
    const Encoding *x = &a->encoding;
    const Encoding *y = &b->encoding;
    Search search;

    if ((window_match(x) ^ window_match(y)) & window_mask(x) & window_mask(y) ||
        (x->mode_match ^ y->mode_match) & x->mode_mask & y->mode_mask) {
        return FOUND_NONE;
    }
    search.searcher = searcher;
    search.fixed =
        (Bits){ window_mask(x) | window_mask(y), x->mode_mask | y->mode_mask };
    search.values = (Bits){ window_match(x) | window_match(y),
                            x->mode_match | y->mode_match };
    search.count = 0;
    add_form_conditions(&search, a);
    if (a != b) {
        add_form_conditions(&search, b);
    }
    if (extra) {
        add_demand(&search, *extra, 1);
    }
    const Finding finding =
        searcher->has_overflowed ? FOUND_TOO_HARD : solve(&search);

    *found = search.values;
    return finding;
}

/* Fixes the bits that are the same in all modes that meet a part of `expr`. */
static void fix_modes(Searcher *searcher, Form *form, const Expr *expr)
{
    if (is_conjunction(expr)) {
        fix_modes(searcher, form, expr->a);
        fix_modes(searcher, form, expr->b);
        return;
    }
    const Bits group = bits_read(searcher, expr, UINT64_MAX);
    Bits value = { 0, 0 };
    uint64_t ones = group.modes;
    uint64_t zeros = group.modes;

    if (expr->depends != DEPENDS_ON_MODE || searcher->has_overflowed ||
        count_of(group) > MOST_FIXING_BITS || searcher->effort >= MAX_EFFORT) {
        return;
    }
    do {
        if (meets(searcher, (Demand){ form, expr }, value)) {
            ones &= value.modes;
            zeros &= ~value.modes;
        }
        value = next_value(value, group);
    } while (value.modes);
    form->encoding.mode_mask |= ones | zeros;
    form->encoding.mode_match |= ones;
}

void search_fixed_modes(Searcher *searcher, Form *form)
{
    const Expr *constraint = form->encoding.constraint;

    if (constraint && constraint->depends & DEPENDS_ON_MODE) {
        fix_modes(searcher, form, constraint);
    }
}

Finding find_word_where(Checker *c, const Form *form, const Expr *condition,
                        Word *word)
{
    Searcher searcher = { .effort = 0 };
    Bits found = { 0, 0 };
    const Finding finding = search_word(&searcher, form, form,
                                        &(Demand){ form, condition }, &found);

    c->work += searcher.effort;
    *word = found.word;
    return finding;
}
