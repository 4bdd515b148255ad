/* What guest.c lends to guest-block.c. */
#ifndef TINSEL_GUEST_ACCESS_H
#define TINSEL_GUEST_ACCESS_H

#include "tinsel/internal.h"

typedef struct Access {
    TinselAccess glue; /* as the glue has filled it in */
    unsigned known_alignment;
    unsigned scope;
    bool may_fault; /* up to its end, so that results must wait for that */
} Access;

/* Whether TCG has an access of this size. */
static inline bool is_plain_size(unsigned bytes)
{
    return bytes <= 16 && is_power_of_2(bytes);
}

static inline bool swaps_elements(const Access *access)
{
    return access->glue.flags & MO_BSWAP && access->glue.element_bytes > 1;
}

static inline bool may_cross_pages(const Access *access)
{
    return access->glue.bytes > access->known_alignment &&
           access->glue.bytes > 1;
}

/* Has the glue prepare it, and opens a scope. */
Access tinsel_open_access(TinselAccess request, unsigned known_alignment,
                          TV address);
TV tinsel_close_access(const Access *access, TV result);
/* Raises a store's faults ahead of it where needed. False if that is all. */
bool tinsel_prepare_store(const Access *access);

/* The address plus an offset, as TCG wants it. Free it with the next. */
TCGTemp *tinsel_address_at(TCGv_i64 address, unsigned offset);
void tinsel_free_address(const Access *access, TCGTemp *address);
MemOp tinsel_memop_at(const Access *access, unsigned offset, unsigned bytes);
TV tinsel_load_word(const Access *access, unsigned offset, unsigned bytes);
void tinsel_store_word(const Access *access, unsigned offset, unsigned bytes,
                       TV word);

#endif
