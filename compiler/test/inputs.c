/*
 * Chooses what registers hold when a program starts. It draws random values,
 * then runs the interpreter and moves base registers until accesses land where
 * they should.
 */
#include "compiler/test/case.h"

#include "compiler/harness/values.h"

#include <string.h>

void inputs_baseline(Image *image, const Target *target, GRand *rand)
{
    const Theme noise = { FLAVOUR_NOISE, 8, false };
    uint8_t value[GUEST_STATE_BYTES];

    *image = (Image){ 0 };
    FOR_REGIONS (region, target) {
        for (unsigned n = 0; !region_is_control(region) && n < region->count;
             n++) {
            fill_lanes(rand, noise, value, (region->bits + 7) / 8);
            image_set(image, region, n, value);
        }
    }
    for (unsigned i = 0; i < GUEST_MEMORY_BYTES; i++) {
        image->memory[i] = g_rand_int(rand);
    }
}

static void draw_controls(const Draw *draw)
{
    GRand *rand = draw->rand;
    /* A flag that starts set hides whether the program sets it. */
    bool varies_flags = one_in(rand, 4);
    bool varies_others = !one_in(rand, 4);

    FOR_REGIONS (region, draw->target) {
        if (!region_is_control(region)) {
            continue;
        }
        bool is_flag = region->file && region->file->is_sticky;
        uint8_t value = 0;
        if (is_flag ? varies_flags : varies_others) {
            value = g_rand_int(rand);
            if (region->usual && !one_in(rand, 16)) {
                value %= region->usual + 1;
            } else if (region->bits > 4 && one_in(rand, 2)) {
                value = value % 8 - 2;
            }
        }
        image_set(draw->image, region, 0, &value);
    }
}

static const Usage *usage_in(const Draw *draw, const Step *step)
{
    return &draw->target->usages[step->instruction.form->index];
}

static void draw_operands(const Draw *draw, const Step *step)
{
    GRand *rand = draw->rand;
    const Form *form = step->instruction.form;
    const Usage *usage = usage_in(draw, step);
    bool is_float = form->effects & EFFECT_FLOAT;
    Theme shared = random_theme(rand, usage->lane_widths, is_float);
    uint8_t value[MAX_REGISTER_BYTES], model[MAX_REGISTER_BYTES];
    unsigned model_bytes = 0;

    FOR_OPERANDS (operand, form) {
        if (!operand->file || !(operand->direction & DIRECTION_IN)) {
            continue;
        }
        const Type *type = operand->type;
        unsigned bytes = type_bytes(type);
        unsigned own_bits = usage->lane_bits[operand->index];
        Theme theme = one_in(rand, 2)
                          ? shared
                          : random_theme(rand, usage->lane_widths, is_float);
        if (own_bits && !one_in(rand, 6)) {
            theme.lane_bits = own_bits;
        }

        if (type->kind == TYPE_MASK) {
            fill_mask(rand, value, bytes);
        } else {
            fill_lanes(rand, theme, value, bytes);
            if (bytes == model_bytes && one_in(rand, 6)) {
                echo_lanes(rand, theme, value, model, bytes);
            }
            memcpy(model, value, bytes);
            model_bytes = bytes;
        }
        image_set_register(draw->image, draw->target,
                           step_register(step, operand->index), value);
    }
}

/* Comes last, since another operand may share the register. */
static void draw_offsets(const Draw *draw, const Step *step)
{
    const Form *form = step->instruction.form;
    const Usage *usage = usage_in(draw, step);
    uint8_t value[MAX_REGISTER_BYTES];

    for (unsigned i = 0; i < form->operand_count; i++) {
        if (usage->offset_operands >> i & 1) {
            fill_offsets(draw->rand, MAX(usage->lane_bits[i], 8), value,
                         type_bytes(form->operands[i]->type));
            image_set_register(draw->image, draw->target,
                               step_register(step, i), value);
        }
    }
}

/* The first integer register that the step computes an address from. */
static const Register *find_base(const Draw *draw, const Step *step)
{
    const Form *form = step->instruction.form;

    for (unsigned i = 0; i < form->operand_count; i++) {
        const Type *type = form->operands[i]->type;
        const Register *reg = step_register(step, i);
        if (usage_in(draw, step)->address_operands >> i & 1 && reg &&
            reg->part_count && type->kind == TYPE_INT && type->bits >= 32 &&
            type->bits <= 64) {
            return reg;
        }
    }
    return NULL;
}

static void set_base(const Draw *draw, const Register *base, uint64_t value)
{
    image_set_register(draw->image, draw->target, base, (uint8_t *)&value);
}

/* Where accesses that span so many bytes should start. */
static uint64_t choose_goal(GRand *rand, uint64_t span)
{
    static const unsigned edges[] = { 0, GUEST_PAGE_BYTES, GUEST_PAGE_BYTES,
                                      GUEST_WRITABLE_BYTES,
                                      GUEST_MEMORY_BYTES };
    uint64_t alignment = 1U << MIN(random_below(rand, 12), 7);
    uint64_t goal = GUEST_MEMORY;

    span = MIN(span, GUEST_PAGE_BYTES);
    if (one_in(rand, 2)) {
        goal += random_below(rand, GUEST_WRITABLE_BYTES - span);
    } else {
        goal += edges[random_below(rand, G_N_ELEMENTS(edges))];
        goal -= random_below(rand, span + 1);
        alignment = one_in(rand, 2) ? 1 : alignment;
    }
    return goal & -alignment;
}

static const Prediction *try_inputs(const Draw *draw)
{
    return predict(draw->predictor, draw->program, draw->address, draw->image);
}

static int64_t distance(const Draw *draw, uint64_t from, uint64_t to)
{
    return as_signed(to - from, draw->target->isa->address_bits);
}

/* Changes the base so that step `index` accesses a place worth trying. */
static void steer(const Draw *draw, unsigned index, const Register *base)
{
    uint64_t value = image_get_integer(draw->image, draw->target, base);
    Accessed range = try_inputs(draw)->accessed[index];
    if (!range.exists) {
        return;
    }
    uint64_t goal = choose_goal(draw->rand, range.highest - range.lowest + 1);
    int64_t needed = distance(draw, range.lowest, goal);

    /* The base may count several times, as when it is also the index. */
    set_base(draw, base, value + GUEST_PAGE_BYTES);
    uint64_t moved = try_inputs(draw)->accessed[index].lowest;
    int64_t slope = distance(draw, range.lowest, moved) / GUEST_PAGE_BYTES;
    set_base(draw, base, value + (slope > 0 ? needed / slope : 0));
}

/* Faults far from the test memory teach little, so most are not kept. */
static bool is_worthwhile(const Draw *draw, const Prediction *prediction)
{
    const Ending *ending = &prediction->ending;
    bool is_far = ending->kind == ENDING_PAGE_FAULT &&
                  ending->address - (GUEST_MEMORY - GUEST_PAGE_BYTES) >
                      GUEST_MEMORY_BYTES + 2 * GUEST_PAGE_BYTES;
    return !prediction->is_stray && (!is_far || one_in(draw->rand, 1000));
}

const Prediction *inputs_choose(const Draw *draw)
{
    const Program *program = draw->program;
    const Register *bases[MAX_STEPS] = { 0 };

    /* Backwards, so that the first reader of a register picks its value. */
    for (unsigned i = program->step_count; i--;) {
        draw_operands(draw, &program->steps[i]);
    }
    draw_controls(draw);
    for (unsigned i = 0; i < program->step_count; i++) {
        draw_offsets(draw, &program->steps[i]);
        bases[i] = find_base(draw, &program->steps[i]);
        if (bases[i]) {
            set_base(draw, bases[i], GUEST_MEMORY);
        }
    }
    for (unsigned i = 0; i < program->step_count; i++) {
        if (bases[i]) {
            steer(draw, i, bases[i]);
        }
    }
    const Prediction *prediction = try_inputs(draw);
    return is_worthwhile(draw, prediction) ? prediction : NULL;
}
