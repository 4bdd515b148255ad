/* Reads and writes registers for C code, such as system calls and gdb. */
#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "cpu.h"

static const Slot *in_bank(const CPUArchState *env, const Slot *slot)
{
    int64_t modes[TINSEL_MODES];

    if (!slot->banks) {
        return slot;
    }
    read_modes(env, modes);
    return &slot->banks[slot->bank(modes)];
}

unsigned first_word(const FileLayout *file, unsigned number)
{
    return file->word +
           number * (file->length
                         ? (unsigned)file->length(cpu_choice.modes) / 64
                         : file->words_each);
}

unsigned slot_bytes(const Slot *slot)
{
    const FileLayout *file = slot->parts[0].kind == PART_SCALABLE
                                 ? &description.files[slot->parts[0].bits]
                                 : NULL;

    return file ? (first_word(file, 1) - file->word) * 8 : slot->bytes;
}

static uint64_t vector_word(const Slot *slot)
{
    const Part *part = slot->parts;

    return part->kind == PART_SCALABLE
               ? first_word(&description.files[part->bits],
                            (unsigned)part->word)
               : part->word;
}

uint64_t slot_get(const CPUArchState *env, const Slot *slot)
{
    uint64_t value = 0;

    slot = in_bank(env, slot);
    for (unsigned i = 0, at = 0; i < slot->part_count; i++) {
        const Part *part = &slot->parts[i];
        uint64_t bits =
            part->kind == PART_CONSTANT ? part->word : env->state[part->word];

        if (part->kind == PART_STICKY) {
            bits = bits || env->state[part->word + 1];
        }
        value = deposit64(value, at, part->bits, bits);
        at += part->bits;
    }
    return value;
}

void slot_set(CPUArchState *env, const Slot *slot, uint64_t value)
{
    slot = in_bank(env, slot);
    for (unsigned i = 0, at = 0; i < slot->part_count; i++) {
        const Part *part = &slot->parts[i];

        if (part->kind != PART_CONSTANT) {
            env->state[part->word] = extract64(value, at, part->bits);
        }
        if (part->kind == PART_STICKY) {
            env->state[part->word + 1] = 0;
        }
        at += part->bits;
    }
}

/* A vector is saved lane 0 first, whatever the byte order. */
void slot_save(const CPUArchState *env, const Slot *slot, uint8_t *bytes)
{
    slot = in_bank(env, slot);
    if (slot_is_vector(slot)) {
        memcpy(bytes, &env->state[vector_word(slot)], slot_bytes(slot));
    } else {
        (TARGET_BIG_ENDIAN ? stn_be_p : stn_le_p)(bytes, slot->bytes,
                                                  slot_get(env, slot));
    }
}

void slot_restore(CPUArchState *env, const Slot *slot, const uint8_t *bytes)
{
    slot = in_bank(env, slot);
    if (slot_is_vector(slot)) {
        memcpy(&env->state[vector_word(slot)], bytes, slot_bytes(slot));
    } else {
        slot_set(env, slot,
                 (TARGET_BIG_ENDIAN ? ldn_be_p : ldn_le_p)(bytes, slot->bytes));
    }
}
