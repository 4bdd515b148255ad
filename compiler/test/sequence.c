/* Tests of instructions that feed each other in one translation block. */
#include "compiler/test/suite.h"

#include "compiler/harness/values.h"
#include "lang/model/decision.h"

#define SHORT_FORMS 4
/* One sequence in so many is long. */
#define LONG_PERIOD 4
/* A long one mostly takes forms that are alike, and one in so many others. */
#define STRANGER_PERIOD 64
#define MAX_DRAWS 4096
#define MAX_FOLLOWERS 4
/* So many draws look for a form that assigns a mode. */
#define MODE_DRAWS 64

GPtrArray *sequence_pool(const Target *target, const GPtrArray *forms)
{
    GPtrArray *pool = arena_list(target->arena);

    FOR_LIST (const Form, form, forms) {
        /* No scatter or gather: earlier results are no use as offsets. */
        if (target_has_form(target, form) && !form_skip_reason(target, form) &&
            !target->usages[form->index].offset_operands) {
            g_ptr_array_add(pool, (void *)form);
        }
    }
    return pool;
}

/* False if the form needs other modes than the steps before it leave. */
static bool can_follow(const Program *program, const Isa *isa, const Form *form)
{
    const Encoding *wanted = &form->encoding;
    int64_t assigned[MAX_MODES];

    memset(assigned, 0, isa->modes.count * sizeof(*assigned));
    for (unsigned i = wanted->mode_mask ? program->step_count : 0; i--;) {
        const Form *earlier = program->steps[i].instruction.form;

        FOR_OPERANDS (operand, earlier) {
            if (operand->file && operand->file->mode &&
                operand->direction & DIRECTION_OUT &&
                !(earlier->effects & EFFECT_JUMP)) {
                assigned[operand->file->mode->index] = -1;
            }
        }
        if ((wanted->mode_match ^ earlier->encoding.mode_match) &
            wanted->mode_mask & earlier->encoding.mode_mask &
            ~mode_key(isa, assigned)) {
            return false;
        }
    }
    return true;
}

static const Form *draw_form(const Program *program, const Target *target,
                             const GPtrArray *pool, GRand *rand)
{
    const Form *form = NULL;

    for (unsigned i = 0;
         i < MAX_DRAWS && (!form || !can_follow(program, target->isa, form));
         i++) {
        form = pool->pdata[random_below(rand, pool->len)];
    }
    return form;
}

static bool assigns_mode(const Form *form)
{
    FOR_OPERANDS (operand, form) {
        if (operand->file && operand->file->mode &&
            operand->direction & DIRECTION_OUT) {
            return true;
        }
    }
    return false;
}

/* Few forms assign modes, and what follows one in a block is worth testing. */
static const Form *draw_favouring_modes(const Program *program,
                                        const Target *target,
                                        const GPtrArray *pool, GRand *rand)
{
    const Form *form = draw_form(program, target, pool, rand);
    const bool has_modes = has_assigned_modes(target->isa);

    for (unsigned i = has_modes && one_in(rand, 4) ? MODE_DRAWS : 0;
         i > 0 && !assigns_mode(form); i--) {
        form = draw_form(program, target, pool, rand);
    }
    return form;
}

bool sequence_add_followers(Program *program, const Target *target,
                            const GPtrArray *pool, GRand *rand)
{
    const unsigned count =
        one_in(rand, 2) ? 1 : random_below(rand, MAX_FOLLOWERS + 1);

    for (unsigned i = 0; pool->len && i < count; i++) {
        if (!program_add_form(program, target,
                              draw_form(program, target, pool, rand),
                              OPERANDS_AWKWARD, rand)) {
            return false;
        }
    }
    return true;
}

static bool choose_short(Program *program, const Target *target,
                         const void *pool, GRand *rand)
{
    for (unsigned i = 0; i < SHORT_FORMS; i++) {
        if (!program_add_form(program, target,
                              draw_favouring_modes(program, target, pool, rand),
                              OPERANDS_AWKWARD, rand)) {
            return false;
        }
    }
    return true;
}

/* The size of the widest register that it names. */
static unsigned register_bytes(const Form *form)
{
    unsigned bytes = 0;

    FOR_OPERANDS (operand, form) {
        if (operand->file && !operand->is_implicit) {
            bytes = MAX(bytes, type_bytes(operand->type));
        }
    }
    return bytes;
}

/*
 * Whether the form tends to leave values like the model's in host registers. A
 * value goes through memory at a call, or if it is read at another width.
 */
static bool keeps_values(const Form *form, const Form *model)
{
    const unsigned disturbing = EFFECT_LOAD | EFFECT_STORE | EFFECT_JUMP |
                                EFFECT_RAISE | (~model->effects & EFFECT_FLOAT);

    return !(form->effects & disturbing) &&
           register_bytes(form) == register_bytes(model);
}

/* Appends forms that keep values alive, as many as fit of half a program. */
static void add_half(Program *program, const Target *target,
                     const GPtrArray *pool, GRand *rand)
{
    const Form *model = draw_form(program, target, pool, rand);
    const unsigned end = program->step_count + MAX_STEPS / 2;

    for (unsigned i = 0; i < MAX_DRAWS && program->step_count < end; i++) {
        const Form *form = draw_form(program, target, pool, rand);

        if ((keeps_values(form, model) || one_in(rand, STRANGER_PERIOD)) &&
            !program_add_form(program, target, form, OPERANDS_PLAIN, rand)) {
            return;
        }
    }
}

/*
 * The same instructions twice, as in an unrolled loop. Their constants live
 * from one turn to the next, and with the latest results that is more than the
 * host has registers for. TCG then spills, also in the middle of an
 * instruction.
 */
static bool choose_long(Program *program, const Target *target,
                        const void *pool, GRand *rand)
{
    g_autoptr(GRand) again = g_rand_copy(rand);

    add_half(program, target, pool, rand);
    add_half(program, target, pool, again);
    return program->step_count > 0;
}

Test sequence_test(Arena *arena, const GPtrArray *pool, unsigned number,
                   unsigned cases)
{
    return (Test){
        .name = arena_printf(arena, "sequence %u", number),
        .skip_reason = pool->len ? NULL : "no form can stand in one",
        .case_count = cases,
        .choose = number % LONG_PERIOD ? choose_short : choose_long,
        .subject = pool,
    };
}
