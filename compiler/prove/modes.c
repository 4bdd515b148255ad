/* Code is translated for its modes, so a proof holds for one value of them. */
#include "compiler/prove/proof.h"

#include "compiler/harness/image.h"
#include "compiler/harness/values.h"

#include <inttypes.h>

#define MAX_TRIES 8

static int64_t mode_in(const int64_t *modes, const Symbol *mode)
{
    return modes ? modes[mode->index] : 0;
}

static bool can_be_set(const Target *target, const Symbol *mode)
{
    return mode->file && target->mode_regions[mode->index]->is_present;
}

static int64_t draw_mode(const Target *target, const Symbol *mode, GRand *rand)
{
    const unsigned bits = mode->type->bits;
    const uint64_t noise = random_bits(rand) >> (64 - bits);

    if (target->mode_regions[mode->index]->steers_hooks && !one_in(rand, 3)) {
        return 0;
    }
    return mode->type->is_signed ? as_signed(noise, bits) : (int64_t)noise;
}

bool take_cpu_modes(Arena *arena, const Target *target,
                    Instruction *instruction)
{
    int64_t *modes = ARENA_NEW(arena, int64_t, target->isa->modes.count);
    Word word;

    FOR_MODES (mode, target->isa) {
        modes[mode->index] = mode_in(
            mode->property ? target->cpu_modes : instruction->modes, mode);
    }
    instruction->modes = modes;
    return instruction_encode(instruction, &word);
}

void choose_modes(Arena *arena, const Target *target, Instruction *instruction,
                  uint64_t pc, GRand *rand)
{
    const Isa *isa = target->isa;
    int64_t *modes = ARENA_NEW(arena, int64_t, isa->modes.count);
    Instruction changed = *instruction;
    bool has_choice = true;
    Word word;

    changed.modes = modes;
    for (unsigned i = 0; has_choice && i < MAX_TRIES; i++) {
        has_choice = false;
        FOR_MODES (mode, isa) {
            has_choice |= can_be_set(target, mode);
            modes[mode->index] = can_be_set(target, mode)
                                     ? draw_mode(target, mode, rand)
                                     : mode_in(instruction->modes, mode);
        }
        if (has_choice && instruction_encode(&changed, &word) &&
            !proof_obstacle(isa, &changed, pc)) {
            *instruction = changed;
            return;
        }
    }
}

bool have_same_modes(const Isa *isa, const Instruction *a, const Instruction *b)
{
    FOR_MODES (mode, isa) {
        if (mode_in(a->modes, mode) != mode_in(b->modes, mode)) {
            return false;
        }
    }
    return true;
}

GBytes *modes_as_input(const Target *target, const int64_t *modes)
{
    static const Image zeros;
    Image image = zeros;

    FOR_MODES (mode, target->isa) {
        const int64_t value = mode_in(modes, mode);

        image_set(&image, target->mode_regions[mode->index], 0,
                  (const uint8_t *)&value);
    }
    return image_changes(&image, &zeros);
}

void append_modes(const Isa *isa, const int64_t *modes, GString *text)
{
    FOR_MODES (mode, isa) {
        if (mode_in(modes, mode) && !mode->property) {
            g_string_append_printf(text, " %s=%" PRId64, mode->name,
                                   mode_in(modes, mode));
        }
    }
}
