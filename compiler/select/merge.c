/* Putting a vector or a word together from parts, with constant masks. */
#include "compiler/select/selector.h"

#include <string.h>

/* Fills in the bytes that do not matter so that it repeats, if it can. */
static bool make_repeating(uint8_t *data, const bool *matters, unsigned bytes)
{
    uint8_t word[8] = { 0 };
    bool is_set[8] = { false };

    for (unsigned i = 0; i < bytes; i++) {
        if (matters[i] && is_set[i % 8] && word[i % 8] != data[i]) {
            return false;
        }
        if (matters[i]) {
            word[i % 8] = data[i];
            is_set[i % 8] = true;
        }
    }
    /* A free byte copies another, so that a mask can become all ones. */
    for (unsigned i = 0; i < 8; i++) {
        for (unsigned period = 4; !is_set[i] && period; period /= 2) {
            for (unsigned other = i % period; other < 8 && !is_set[i];
                 other += period) {
                word[i] = is_set[other] ? word[other] : word[i];
                is_set[i] = is_set[other];
            }
        }
    }
    for (unsigned i = 0; i < bytes; i++) {
        data[i] = word[i % 8];
    }
    return true;
}

Value *constant_of(Selection *selection, const uint8_t *data,
                   const bool *matters, unsigned bytes)
{
    const unsigned chunk = MIN(bytes, CHUNK_BYTES);
    uint8_t filled[VECTOR_MAX];
    uint64_t words[VECTOR_MAX / 8] = { 0 };

    memcpy(filled, data, bytes);
    if (!make_repeating(filled, matters, bytes)) {
        for (unsigned at = 0; at < bytes; at += chunk) {
            make_repeating(filled + at, matters + at, chunk);
        }
    }
    for (unsigned i = 0; i < bytes; i++) {
        words[i / 8] |= (uint64_t)filled[i] << i % 8 * 8;
    }
    return value_words(&selection->values, words, bytes);
}

static Value *keep_only(Selection *selection, const Part *part,
                        const bool *matters, unsigned bytes)
{
    const unsigned size = bytes ? bytes : 8;
    uint8_t mask[VECTOR_MAX];
    bool decides[VECTOR_MAX];

    for (unsigned i = 0; i < size; i++) {
        const bool is_zero = (uint8_t)(part->value->zeros >> i % 8 * 8) == 0xff;

        mask[i] = part->supplies[i] ? 0xff : 0;
        decides[i] = part->supplies[i] || (matters[i] && !is_zero);
    }
    return op2(word_lanes(&selection->values, bytes), LANE_AND, part->value,
               constant_of(selection, mask, decides, size));
}

Value *merge(Selection *selection, Part *parts, unsigned count,
             const bool *matters, unsigned bytes)
{

    Value *merged = value_number(&selection->values, 0);

    for (unsigned i = 0; i < count; i++) {
        for (unsigned k = i + 1; k < count && parts[i].value; k++) {
            if (parts[k].value == parts[i].value) {
                parts[k].value = NULL;
                for (unsigned at = 0; at < VECTOR_MAX; at++) {
                    parts[i].supplies[at] |= parts[k].supplies[at];
                }
            }
        }
        if (parts[i].value) {
            merged = op2(word_lanes(&selection->values, bytes), LANE_OR, merged,
                         keep_only(selection, &parts[i], matters, bytes));
        }
    }
    return merged;
}
