/* An image is a copy of a guest's registers and test memory. */
#pragma once

#include "compiler/harness/target.h"
#include "lib/frontends/guest-protocol.h"

/* Enough for any register, alias or not. */
#define MAX_REGISTER_BYTES (4 * GUEST_STATE_BYTES / 8)

typedef union Image {
    uint64_t words[GUEST_IMAGE_BYTES / 8];
    struct {
        uint8_t state[GUEST_STATE_BYTES], memory[GUEST_MEMORY_BYTES];
    };
} Image;

/* The GuestChange array that turns `baseline` into `image`. */
GBytes *image_changes(const Image *image, const Image *baseline);
void image_apply(Image *image, const Image *baseline, GBytes *changes);

/* Values are little-endian bytes, with masks packed. */
void image_get(const Image *image, const Region *region, unsigned number,
               uint8_t *value);
void image_set(Image *image, const Region *region, unsigned number,
               const uint8_t *value);

/* Zero if the runner lacks it. */
uint64_t image_get_control(const Image *image, const Region *region);

/* A register of any file. Parts that the runner lacks are passed over. */
void image_get_register(const Image *image, const Target *target,
                        const Register *reg, uint8_t *value);
void image_set_register(Image *image, const Target *target, const Register *reg,
                        const uint8_t *value);
/* The low 64 bits of a register. */
uint64_t image_get_integer(const Image *image, const Target *target,
                           const Register *reg);
