/*
 * Chooses what registers hold when a program starts. It draws random values,
 * then runs the interpreter and moves base registers until accesses land where
 * they should.
 */
#include "compiler/test/case.h"

#include "compiler/harness/values.h"

#include <string.h>

#define MAX_PULLS 8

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

static uint8_t draw_small(GRand *rand, const Region *region)
{
    const uint8_t value = g_rand_int(rand);

    if (region->usual && !one_in(rand, 16)) {
        return value % (region->usual + 1);
    }
    return region->bits > 4 && one_in(rand, 2) ? value % 8 - 2 : value;
}

/* A count or a set of fields, most often with few bits. */
static uint64_t draw_short(GRand *rand, const Region *region)
{
    return g_rand_int(rand) % (1U << MIN(random_below(rand, 12), region->bits));
}

/* A wide mode is often an address: where a loop ends, or a jump will go. */
static uint64_t draw_wide(const Draw *draw)
{
    GRand *rand = draw->rand;
    uint64_t value = draw->address;

    if (one_in(rand, 3)) {
        for (unsigned i = random_below(rand, draw->program->step_count + 1);
             i--;) {
            value +=
                draw->program->steps[i].instruction.form->encoding.bits / 8;
        }
    } else if (one_in(rand, 2)) {
        value =
            draw->target->map.memory + random_below(rand, GUEST_MEMORY_BYTES);
    } else {
        fill_lanes(rand, (Theme){ FLAVOUR_INTEGERS, 32, false },
                   (uint8_t *)&value, sizeof(value));
    }
    return value;
}

/* These come before the operands, whose registers may depend on them. */
static bool is_drawn_early(const Isa *isa, const Region *region)
{
    FOR_POINTERS (const Symbol, mode, isa->decoding_modes.items,
                  isa->decoding_modes.count) {
        if (region->mode == mode) {
            return true;
        }
    }
    return region->mode &&
           (region->file || region->steers_hooks || region->bits > 8);
}

/* Whether it is too wide for a setting, and too narrow for an address. */
static bool is_count(const Isa *isa, const Region *region)
{
    return region->bits > 8 && region->bits < MIN(isa->address_bits, 16);
}

/* Those that hooks read are mostly zero, or they would hide the instruction. */
static void draw_modes(const Draw *draw)
{
    GRand *rand = draw->rand;
    const Isa *isa = draw->target->isa;
    const bool wakes_hooks =
        isa->translated_count > isa->form_count && one_in(rand, 3);

    FOR_REGIONS (region, draw->target) {
        if (region->is_restored ||
            (is_drawn_early(isa, region) && is_count(isa, region))) {
            const uint64_t value =
                !region->mode     ? (one_in(rand, 2) ? g_rand_int(rand) % 256
                                                     : draw_short(rand, region))
                : one_in(rand, 4) ? draw_short(rand, region)
                                  : 0;

            image_set(draw->image, region, 0, (const uint8_t *)&value);
        } else if (is_drawn_early(isa, region)) {
            const bool is_zero = region->steers_hooks
                                     ? !wakes_hooks || one_in(rand, 3)
                                     : one_in(rand, 8);
            const uint64_t value = region->is_fixed ? region->fixed
                                   : is_zero        ? 0
                                   : region->bits > 8
                                       ? draw_wide(draw)
                                       : draw_small(rand, region);

            image_set(draw->image, region, 0, (const uint8_t *)&value);
        }
    }
    predict_restoring(draw->predictor, draw->image);
}

/* Keeps each mode that was drawn, unless the step's `when` refuses it. */
static void fit_modes(const Draw *draw, const Step *step)
{
    const Isa *isa = draw->target->isa;
    const int64_t *fitting = step->instruction.form->encoding.some_modes;
    Instruction trial = step->instruction;
    int64_t modes[MAX_MODES];

    if (!fitting) {
        return;
    }
    trial.modes = memcpy(modes, fitting, isa->modes.count * sizeof(*modes));
    FOR_POINTERS (const Symbol, mode, isa->decoding_modes.items,
                  isa->decoding_modes.count) {
        const Region *region = draw->target->mode_regions[mode->index];

        if (!region->is_present) {
            continue;
        }
        const uint64_t drawn = image_get_control(draw->image, region);

        modes[mode->index] = mode->type->is_signed
                                 ? as_signed(drawn, mode->type->bits)
                                 : (int64_t)drawn;
        if (!instruction_meets_when(&trial)) {
            modes[mode->index] = fitting[mode->index];
            image_set(draw->image, region, 0,
                      (const uint8_t *)&fitting[mode->index]);
        }
    }
}

/* Settings of floating point that are too wide to count as controls. */
static void draw_float_settings(const Draw *draw)
{
    FOR_REGIONS (region, draw->target) {
        if (region->file && region->count == 1 && !region_is_control(region) &&
            region->bits <= 32 &&
            environment_use(draw->target->isa, region->file) & DIRECTION_IN) {
            const uint32_t value = g_rand_int(draw->rand);

            image_set(draw->image, region, 0, (const uint8_t *)&value);
        }
    }
}

static void draw_controls(const Draw *draw)
{
    GRand *rand = draw->rand;
    /* A flag that starts set hides whether the program sets it. */
    bool varies_flags = one_in(rand, 4);
    bool varies_others = !one_in(rand, 4);

    FOR_REGIONS (region, draw->target) {
        if (!region_is_control(region) || region->is_restored ||
            region->is_derived || is_drawn_early(draw->target->isa, region)) {
            continue;
        }
        bool is_flag = region->file && region->file->is_sticky;
        uint8_t value = region->is_fixed ? region->fixed
                        : (is_flag ? varies_flags : varies_others)
                            ? draw_small(rand, region)
                            : 0;

        image_set(draw->image, region, 0, &value);
    }
}

static const Usage *usage_in(const Draw *draw, const Step *step)
{
    return &draw->target->usages[step->instruction.form->index];
}

/* NULL unless the operand is an input, and draw_modes() has left it open. */
static const Register *input_register(const Draw *draw, const Step *step,
                                      const Operand *operand)
{
    const Register *reg = operand->direction & DIRECTION_IN
                              ? step_register(step, operand->index)
                              : NULL;

    for (unsigned i = 0; reg && i < reg->part_count; i++) {
        const Region *region =
            draw->target->file_regions[reg->parts[i].file->index];

        if (region->mode || region->is_restored) {
            return NULL;
        }
    }
    return reg;
}

static void set_operand(const Draw *draw, const Step *step,
                        const Operand *operand, const uint8_t *value)
{
    const Register *reg = step_register(step, operand->index);
    const unsigned count = instruction_group_size(&step->instruction, operand);

    for (unsigned i = 0; i < count; i++) {
        image_set_register(draw->image, draw->target, reg + i, value);
        value += count > 1 ? instruction_length(&step->instruction,
                                                operand->file->type)
                           : 0;
    }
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
        if (!input_register(draw, step, operand)) {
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
            if (usage->wide_fraction_bits && !one_in(rand, 8)) {
                fill_wide_floats(rand, usage->wide_fraction_bits, value, bytes);
            } else {
                fill_lanes(rand, theme, value, bytes);
            }
            if (bytes == model_bytes && one_in(rand, 6)) {
                echo_lanes(rand, theme, value, model, bytes);
            }
            memcpy(model, value, bytes);
            model_bytes = bytes;
        }
        set_operand(draw, step, operand, value);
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
            set_operand(draw, step, form->operands[i], value);
        }
    }
}

static bool can_be_base(const Draw *draw, const Type *type)
{
    const Isa *isa = draw->target->isa;
    unsigned least = MIN(isa->address_bits, 32);

    FOR_POINTERS (const Memory, memory, isa->memories, isa->memory_count) {
        least = MIN(least, memory->address_bits);
    }
    return type->kind == TYPE_INT && type->bits <= 64 && type->bits >= least;
}

/* NULL unless it is an integer that the step computes an address from. */
static const Register *as_base(const Draw *draw, const Step *step,
                               const Operand *operand)
{
    const Register *reg = input_register(draw, step, operand);

    return usage_in(draw, step)->address_operands &
                       OPERAND_BIT(operand->index) &&
                   reg && reg->part_count && can_be_base(draw, operand->type)
               ? reg
               : NULL;
}

static const Register *find_base(const Draw *draw, const Step *step)
{
    FOR_OPERANDS (operand, step->instruction.form) {
        if (as_base(draw, step, operand)) {
            return as_base(draw, step, operand);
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
    const Prediction *prediction =
        predict(draw->predictor, draw->program, draw->address, draw->image);

    program_set_modes(draw->program, draw->target->isa, prediction->modes);
    return prediction;
}

static int64_t distance(const Draw *draw, uint64_t from, uint64_t to)
{
    return as_signed(to - from, draw->target->isa->flat_bits);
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

/* Brings the first far address near, if it follows this register. */
static bool pull_by(const Draw *draw, const Register *base, unsigned turn,
                    uint64_t address)
{
    if (!base) {
        return false;
    }
    const uint64_t value = image_get_integer(draw->image, draw->target, base);

    set_base(draw, base, value + GUEST_PAGE_BYTES);
    const Prediction *moved = try_inputs(draw);
    const int64_t slope =
        moved->far_turn == turn
            ? distance(draw, address, moved->far_address) / GUEST_PAGE_BYTES
            : 0;

    set_base(draw, base,
             value + (slope > 0
                          ? distance(draw, address,
                                     choose_goal(draw->rand, sizeof(value))) /
                                slope
                          : 0));
    return slope > 0;
}

static bool pull_in_step(const Draw *draw, const Step *step, unsigned turn,
                         uint64_t address)
{
    const Form *form = step->instruction.form;

    FOR_OPERANDS (operand, form) {
        if (pull_by(draw, as_base(draw, step, operand), turn, address)) {
            return true;
        }
    }
    FOR_STORAGES (storage, form) {
        const RegisterFile *file = storage->file;

        for (unsigned n = 0; storage->kind == STORAGE_FILE &&
                             can_be_base(draw, file->type) && n < file->count;
             n++) {
            if (pull_by(draw, &file->registers[n], turn, address)) {
                return true;
            }
        }
    }
    return false;
}

/*
 * An instruction may have several bases, or one that only running it shows.
 * This finds them by trial, one far address after another.
 */
static const Prediction *pull_far_addresses(const Draw *draw)
{
    const Prediction *prediction = try_inputs(draw);

    for (unsigned pulls = 0; pulls < MAX_PULLS && prediction->far_turn;
         pulls++) {
        const unsigned turn = prediction->far_turn;
        const uint64_t address = prediction->far_address;
        const unsigned index = prediction->far_step;
        const bool has_moved =
            index < MAX_STEPS &&
            pull_in_step(draw, &draw->program->steps[index], turn, address);

        prediction = try_inputs(draw);
        if (!has_moved) {
            break;
        }
    }
    return prediction;
}

/* Faults far from the test memory teach little, so most are not kept. */
static bool is_worthwhile(const Draw *draw, const Prediction *prediction)
{
    const Ending *ending = &prediction->ending;

    return !prediction->is_stray &&
           (ending->kind != ENDING_PAGE_FAULT ||
            !is_far(in_usual_map(draw->target, ending->address)) ||
            one_in(draw->rand, 1000));
}

/* Most configurations do not suit a scalable instruction's registers. */
static bool is_mostly_illegal(const Draw *draw, const Prediction *prediction)
{
    bool is_scalable = false;

    FOR_EACH (const Step, step, draw->program->steps,
              draw->program->step_count) {
        is_scalable |= step->instruction.form->effects & EFFECT_SCALABLE;
    }
    return is_scalable && prediction->ending.kind == ENDING_RAISE;
}

static void draw_for_hook(const Draw *draw, const Form *hook)
{
    const Step step = {
        .instruction = { hook,
                         .modes = draw->program->steps->instruction.modes }
    };
    const Register *base = find_base(draw, &step);

    draw_operands(draw, &step);
    if (base) {
        set_base(draw, base, choose_goal(draw->rand, 1));
    }
}

const Prediction *inputs_choose(const Draw *draw)
{
    const Isa *isa = draw->target->isa;
    const Program *program = draw->program;
    const Register *bases[MAX_STEPS] = { 0 };

    draw_modes(draw);
    draw_float_settings(draw);
    /* Backwards, here and below, so that the first step has the last word. */
    for (unsigned i = program->step_count; i--;) {
        fit_modes(draw, &program->steps[i]);
    }
    if (draw->target->has_moving_registers &&
        is_mostly_illegal(draw, try_inputs(draw)) && !one_in(draw->rand, 16)) {
        return NULL;
    }
    for (unsigned i = isa->form_count; i < isa->translated_count; i++) {
        draw_for_hook(draw, isa->forms[i]);
    }

    for (unsigned i = program->step_count; i--;) {
        draw_operands(draw, &program->steps[i]);
    }
    draw_controls(draw);
    for (unsigned i = 0; i < program->step_count; i++) {
        draw_offsets(draw, &program->steps[i]);
        bases[i] = find_base(draw, &program->steps[i]);
        /* In a small memory no address is far, and 0 is only one of them. */
        if (bases[i] && draw->target->isa->address_bits >= 32) {
            set_base(draw, bases[i], GUEST_MEMORY);
        }
    }
    for (unsigned i = 0; i < program->step_count; i++) {
        if (bases[i]) {
            steer(draw, i, bases[i]);
        }
    }
    const Prediction *prediction = pull_far_addresses(draw);
    return is_worthwhile(draw, prediction) ? prediction : NULL;
}
