/* A block's flags, and the registers that they stand for. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "tcg/tcg-op-common.h"
#include "tinsel/tinsel.h"
#include "flags.h"
#include "globals.h"

static uint64_t bits_of(const FileLayout *file)
{
    return file->flag_bit < 0 ? 0 : MAKE_64BIT_MASK(file->flag_bit, file->bits);
}

static uint64_t value_in(uint64_t flags, const FileLayout *file)
{
    return extract64(flags, file->flag_bit, file->bits);
}

void set_block_flags(CPUArchState *env, uint64_t flags)
{
    for (unsigned i = 0; i < description.file_count; i++) {
        const FileLayout *file = &description.files[i];

        if (bits_of(file)) {
            env->state[file->word] = value_in(flags, file);
        }
    }
}

int64_t mode_in_flags(uint64_t flags, unsigned mode)
{
    const ModeLayout *layout = &description.modes[mode];

    return !layout->bits ? cpu_choice.modes[mode]
           : layout->is_signed
               ? sextract64(flags, layout->flag_bit, layout->bits)
               : (int64_t)extract64(flags, layout->flag_bit, layout->bits);
}

void read_modes(const CPUArchState *env, int64_t *modes)
{
    for (unsigned i = 0; i < description.isa->mode_count; i++) {
        modes[i] = mode_in_flags(TINSEL_BLOCK_FLAGS(env->state), i);
    }
}

TCGv_i64 flags_lend(const Flags *flags, const FileLayout *file)
{
    return flags->guessed & bits_of(file)
               ? NULL
               : tcg_constant_i64(value_in(flags->now, file));
}

void flags_write(Flags *flags, const FileLayout *file, TCGv_i64 value)
{
    const TCGTemp *temp = tcgv_i64_temp(value);
    const uint64_t bits = bits_of(file);

    if (temp->kind == TEMP_CONST) {
        flags->now =
            deposit64(flags->now, file->flag_bit, file->bits, temp->val);
        if (!(flags->guessed & bits)) {
            return;
        }
    }
    TCGv_i64 kept = tcg_temp_new_i64();

    tcg_gen_extract_i64(kept, value, 0, file->bits);
    tcg_gen_st_i64(kept, tcg_env, word_offset(file->word));
    flags->stored = (flags->stored & ~bits) | (flags->now & bits);
    flags->guessed = temp->kind == TEMP_CONST ? flags->guessed & ~bits
                                              : flags->guessed | bits;
}

void flags_store(const Flags *flags)
{
    const uint64_t stale = flags->now ^ flags->stored;

    transients_store(&flags->transients, flags->now | flags->guessed);

    for (unsigned i = 0; stale && i < description.file_count; i++) {
        const FileLayout *file = &description.files[i];

        if (stale & bits_of(file)) {
            tcg_gen_st_i64(tcg_constant_i64(value_in(flags->now, file)),
                           tcg_env, word_offset(file->word));
        }
    }
}

TCGv_i64 flags_actual(const Flags *flags)
{
    TCGv_i64 actual = tcg_temp_new_i64();
    TCGv_i64 value = tcg_temp_new_i64();

    tcg_gen_movi_i64(actual, flags->now & ~flags->guessed);
    for (unsigned i = 0; i < description.file_count; i++) {
        const FileLayout *file = &description.files[i];

        if (flags->guessed & bits_of(file)) {
            tcg_gen_ld_i64(value, tcg_env, word_offset(file->word));
            tcg_gen_shli_i64(value, value, file->flag_bit);
            tcg_gen_or_i64(actual, actual, value);
        }
    }
    return actual;
}
