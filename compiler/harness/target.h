/* A description as one CPU model of its frontend runs it: see guest.ini. */
#ifndef TINSEL_HARNESS_TARGET_H
#define TINSEL_HARNESS_TARGET_H

#include "compiler/harness/usage.h"

#define TEST_ERROR g_quark_from_static_string("tinsel-test")

/* Where the state block holds a register file, a mode or other CPU state. */
typedef struct Region {
    const char *name;
    unsigned first_bit, bits, count, stride_bits;
    unsigned spread; /* from one bit to the next */
    unsigned usual;  /* the largest value of a control that is not rare */
    const char *feature;
    bool is_hidden;              /* it exists only inside a packet */
    bool is_present;             /* the runner sets and reads it on this CPU */
    const struct Region *clears; /* what a write to it zeroes */
    const RegisterFile *file;    /* NULL if the description has none */
} Region;

/* A flag, a mode or a small field of a control register. */
static inline bool region_is_control(const Region *region)
{
    return region->count == 1 && region->bits <= 8;
}

/* Replaces the bits under `mask` with `to` if they equal `from`. */
typedef struct Recoding {
    uint64_t mask, from, to;
} Recoding;

/* One way to run a word: an instruction set and a byte order for data. */
typedef struct Variant {
    const char *name;
    bool is_big_endian;
    unsigned unit_bytes; /* if not 0, a word's units go highest first */
    const Recoding *recodings;
    unsigned recoding_count;
} Variant;

typedef struct Target {
    Arena *arena;
    const Isa *isa;
    const char *path; /* of guest.ini */
    GKeyFile *settings;
    bool is_own_runner; /* a generated target, with no guest program */
    const char *cpu;
    uint64_t features; /* of the description's, those that the CPU has */
    unsigned state_bytes;
    bool has_distinct_results; /* no instruction may write a register twice */
    uint64_t join_mask, join_bits;
    Region *regions;
    unsigned region_count;
    const Region **file_regions, **mode_regions; /* by index */
    Variant *variants;
    unsigned variant_count;
    const Usage *usages;     /* by form index */
    GPtrArray *packet_rules; /* of PacketRule */
} Target;

/* `library` is the lib/ folder. `cpu` may be NULL for the first model in
 * guest.ini. */
Target *target_load(const Isa *isa, const char *library, const char *cpu,
                    GError **error);
void target_free(Target *target);

bool target_has_form(const Target *target, const Form *form);
/* NULL if [state] has no such name. */
const Region *target_find_region(const Target *target, const char *name);

/* Whether any of the glob patterns matches. */
bool matches_any(char *const *patterns, const char *name);
/* NULL if a pattern matches nothing. No patterns select every form. */
GPtrArray *select_forms(const Isa *isa, char *const *patterns, GError **error);
/* Reads a decimal or 0x number that fills `text`. */
bool parse_number(const char *text, uint64_t *number);
/* Sets an error about a settings file, and gives false. */
bool settings_error(GError **error, const char *path, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* What follows `kind` and a space in a group's name, or NULL. */
const char *group_of_kind(const char *group, const char *kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_free)

#endif
