/* Lanes within little-endian bytes. */
#pragma once

#include "lang/model/model.h"

/* At most 64 bits, from any bit of little-endian bytes. */
uint64_t bytes_get(const uint8_t *bytes, size_t first_bit, unsigned bits);
void bytes_set(uint8_t *bytes, size_t first_bit, unsigned bits, uint64_t value);
void bytes_get_int(mpz_ptr value, const uint8_t *bytes, size_t first_bit,
                   const Type *type);
void bytes_set_int(uint8_t *bytes, size_t first_bit, unsigned bits, Int value);
/* The two ranges may overlap. */
void bytes_copy(uint8_t *to, size_t to_bit, const uint8_t *from,
                size_t from_bit, unsigned bits);
