/*
 * What the tests need to know about the CPU that runs a description. It comes
 * from the frontend's guest.ini, which doc/testing.md explains.
 */
#pragma once

#include "compiler/harness/usage.h"
#include "compiler/support/fatal.h"
#include "compiler/support/query.h"
#include "lib/frontends/guest-protocol.h"

/*
 * The runner copies the CPU's registers to and from a block of bytes, the state
 * block. This says where that holds a register file, a mode or other state.
 */
typedef struct Region {
    const char *name;
    unsigned first_bit, bits, count, stride_bits;
    unsigned spread; /* the distance from one of its bits to the next */
    unsigned usual;  /* a control seldom gets a value above this, if not 0 */
    bool is_fixed;   /* a control that starts every case as `fixed` */
    uint8_t fixed;
    const char *feature; /* that the CPU needs to have it, or NULL */
    bool is_hidden;      /* it exists only inside a packet */
    bool is_lasting;     /* hidden, but it passes from packet to packet */
    bool is_present;     /* the runner sets and reads it on this CPU */
    const struct Region *clears; /* what a write to it zeroes */
    const RegisterFile *file;    /* NULL if the description has none */
    const Symbol *mode;          /* likewise */
    bool is_restored;            /* `on restore` reads it */
    bool is_derived;             /* that only assigns it */
    bool steers_hooks;           /* it is a mode that a hook reads */
} Region;

/* A flag, a mode or a small field of a control register. */
static inline bool region_is_control(const Region *region)
{
    return region->mode || (region->count == 1 && region->bits <= 8);
}

/* Replaces the bits under `mask` with `to` if they equal `from`. */
typedef struct Recoding {
    uint64_t mask, from, to;
} Recoding;

/* One way to run a word: an instruction set and a byte order for data. */
typedef struct Variant {
    const char *name;
    bool is_big_endian;
    unsigned unit_bytes; /* if not 0, a word is such units, highest first */
    const Recoding *recodings;
    unsigned recoding_count;
} Variant;

typedef struct Target {
    Arena *arena;
    const Isa *isa;
    const char *path; /* of guest.ini */
    GKeyFile *settings;
    GError *error;      /* the first thing that is wrong with them */
    bool is_own_runner; /* a generated target, with no guest program */
    const char *cpu;
    const char
        *stock_cpu; /* stock QEMU's name for it, or NULL if that is the same */
    bool has_model; /* it is one of the description's */
    uint64_t features;        /* of the description's, those that the CPU has */
    const int64_t *cpu_modes; /* by index, for those that a CPU model fixes */
    GuestMap map;
    unsigned state_bytes;
    bool has_moving_registers; /* modes choose those of some operands */
    bool has_distinct_results; /* no instruction may write a register twice */
    uint64_t join_mask, join_bits; /* put a word in the next one's packet */
    Region *regions;
    unsigned region_count;
    const Region **file_regions, **mode_regions; /* by index */
    Variant *variants;
    unsigned variant_count;
    const Usage *usages;     /* by form index, the hooks' too */
    GPtrArray *packet_rules; /* of PacketRule */
} Target;

#define FOR_REGIONS(x, target)                                                 \
    FOR_EACH (const Region, x, (target)->regions, (target)->region_count)

bool has_assigned_modes(const Isa *isa);
/* Whether its generated target can be its own runner. */
bool isa_serves_tests(const Isa *isa);

/*
 * `library` is the lib/ folder, or NULL to pass over any guest program. A `cpu`
 * of NULL is the first in guest.ini.
 */
Target *target_load(const Isa *isa, const char *library, const char *cpu,
                    GError **error);
void target_free(Target *target);

bool target_has_form(const Target *target, const Form *form);
/* Whether it assigns a mode that a hook reads, as a delayed branch does. */
bool form_steers_hooks(const Target *target, const Form *form);
/* NULL if [state] has no such name. */
const Region *target_find_region(const Target *target, const char *name);

/* No patterns select every form. Exits if a pattern matches nothing. */
GPtrArray *select_forms(const Target *target, char *const *patterns);
/* Reads a decimal or 0x number that fills `text`. */
bool parse_number(const char *text, uint64_t *number);
/* Unless `holds`, notes an error in the settings. Reading may go on. */
bool target_check(Target *target, bool holds, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* generated.c: a target that is its own runner. */

/* What a guest.ini would say of it. NULL if its state is too large. */
GKeyFile *generated_settings(const Isa *isa, GError **error);
GuestMap generated_map(const Isa *isa);
/* QEMU must load some program first, though this one never runs. */
bool generated_write_program(const Isa *isa, const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_free)
