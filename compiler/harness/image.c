/* Moves values in and out of images. */
#include "compiler/harness/image.h"

#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

GBytes *image_changes(const Image *image, const Image *baseline)
{
    enum {
        STEP = 32
    };
    GuestChange changes[G_N_ELEMENTS(image->words)];
    size_t count = 0;

    for (size_t step = 0; step < G_N_ELEMENTS(image->words); step += STEP) {
        if (memcmp(&image->words[step], &baseline->words[step],
                   STEP * sizeof(uint64_t)) == 0) {
            continue;
        }
        for (size_t i = step; i < step + STEP; i++) {
            if (image->words[i] != baseline->words[i]) {
                changes[count++] = (GuestChange){ i, image->words[i] };
            }
        }
    }
    return g_bytes_new(changes, count * sizeof(GuestChange));
}

void image_apply(Image *image, const Image *baseline, GBytes *changes)
{
    gsize bytes = 0;
    const GuestChange *change = g_bytes_get_data(changes, &bytes);

    *image = *baseline;
    for (size_t i = 0; i < bytes / sizeof(GuestChange); i++) {
        image->words[change[i].index % G_N_ELEMENTS(image->words)] =
            change[i].value;
    }
}

/* Bits that start at `first` and lie `step` apart. */
typedef struct Bits {
    unsigned first, step;
} Bits;

static void copy_bits(uint8_t *to, Bits target, const uint8_t *from,
                      Bits source, unsigned count)
{
    if (target.step == 1 && source.step == 1 &&
        (target.first | source.first | count) % 8 == 0) {
        memcpy(to + target.first / 8, from + source.first / 8, count / 8);
        return;
    }
    for (unsigned i = 0; i < count; i++) {
        unsigned at = source.first + i * source.step;
        unsigned place = target.first + i * target.step;
        unsigned bit = from[at / 8] >> at % 8 & 1;
        to[place / 8] = (to[place / 8] & ~(1U << place % 8)) | bit << place % 8;
    }
}

static Bits bits_of(const Region *region, unsigned number, unsigned first_bit)
{
    return (Bits){ region->first_bit + number * region->stride_bits +
                       first_bit * region->spread,
                   region->spread };
}

void image_get(const Image *image, const Region *region, unsigned number,
               uint8_t *value)
{
    memset(value, 0, (region->bits + 7) / 8);
    copy_bits(value, (Bits){ 0, 1 }, image->state, bits_of(region, number, 0),
              region->bits);
}

void image_set(Image *image, const Region *region, unsigned number,
               const uint8_t *value)
{
    if (region->is_present && number < region->count) {
        copy_bits(image->state, bits_of(region, number, 0), value,
                  (Bits){ 0, 1 }, region->bits);
    }
}

static const Region *region_of(const Target *target, const RegisterPart *part)
{
    const Region *region = target->file_regions[part->file->index];
    return region->is_present && part->number < region->count ? region : NULL;
}

void image_get_register(const Image *image, const Target *target,
                        const Register *reg, uint8_t *value)
{
    for (unsigned i = 0, at = 0; i < reg->part_count;
         at += reg->parts[i++].bits) {
        const RegisterPart *part = &reg->parts[i];
        const Region *region = region_of(target, part);
        if (region) {
            copy_bits(value, (Bits){ at, 1 }, image->state,
                      bits_of(region, part->number, part->first_bit),
                      MIN(part->bits, region->bits));
        }
    }
}

void image_set_register(Image *image, const Target *target, const Register *reg,
                        const uint8_t *value)
{
    for (unsigned i = 0, at = 0; i < reg->part_count;
         at += reg->parts[i++].bits) {
        const RegisterPart *part = &reg->parts[i];
        const Region *region = region_of(target, part);
        if (region) {
            copy_bits(image->state,
                      bits_of(region, part->number, part->first_bit), value,
                      (Bits){ at, 1 }, MIN(part->bits, region->bits));
        }
    }
}

uint64_t image_get_integer(const Image *image, const Target *target,
                           const Register *reg)
{
    uint64_t value[MAX_REGISTER_BYTES / 8];

    value[0] = reg->part_count ? 0 : int_bits(reg->constant, 0);
    image_get_register(image, target, reg, (uint8_t *)value);
    return value[0];
}

uint64_t image_get_control(const Image *image, const Region *region)
{
    uint64_t value = 0;

    if (region->is_present) {
        image_get(image, region, 0, (uint8_t *)&value);
    }
    return value;
}
