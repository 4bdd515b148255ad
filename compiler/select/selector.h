/*
 * Selection: from the lane graph's exact nodes to values in fixed lanes.
 *
 * It is driven by demand. fetch() is asked for a vector with given bytes in
 * given places, and tries each lane width; limb() is asked for some bits of a
 * node in such lanes, and comes back to fetch() at every view.
 */
#pragma once

#include "compiler/graph/idiom.h"
#include "compiler/select/value.h"

/* Which of a node's lanes is in each lane of a value; -1 for any. */
typedef struct Layout {
    unsigned bytes, bits, count;
    int16_t lanes[];
} Layout;

/*
 * A limb is one lane-wide slice of a value that may be wider than the lanes, as
 * in a big number. This is a result of limb(), kept for reuse.
 */
typedef struct Limb {
    const Node *node;
    const Layout *layout;
    unsigned index, needed;
    Value *value;
} Limb;

/*
 * The state of selection. Its tables remember the values already chosen. They
 * are emptied at each label, since no TCG temp lives past one.
 */
typedef struct Selection {
    Graph *graph;
    Values values;
    GHashTable *layouts, *limbs;
    GHashTable *fetched; /* results of fetch(), by the bytes asked for */
    GHashTable *spilled; /* areas of find_span(), likewise */
    GHashTable *images;  /* areas of image_span(), likewise */
    GPtrArray *limb_order;
    Value **variables;   /* those set since that label */
    unsigned nesting;    /* of calls to limb() */
    const char *refusal; /* the limit that it has met, or NULL */
} Selection;

/* Counts a step. Once it is false, what is selected no longer matters. */
bool selection_goes_on(Selection *selection);

/* In a request, a byte that may come out as anything. Zero has lane 0. */
#define DONT_CARE ((Byte){ NULL, 1, 0 })

static inline bool byte_matters(Byte byte)
{
    return byte.node || !byte.lane;
}

/* limb.c */
Lanes lanes_of(Selection *selection, unsigned bytes, unsigned bits,
               const int16_t *lanes);
Lanes scalar_lanes(Selection *selection, unsigned lane);
/*
 * Bits `index * l.bits` and up of a node's two's complement. Only the first
 * `needed` of them are sure to be right.
 */
Value *limb(Lanes l, const Node *node, unsigned index, unsigned needed);
Value *whole_limb(Lanes l, const Node *node, unsigned index);
Value *scalar_of(Selection *selection, const Node *node, unsigned needed);
/* How many limbs hold it, as unsigned if it is never negative. */
unsigned limb_count(Lanes l, Range range);
bool fits(Lanes l, const Node *node, bool is_signed);
bool fits_somehow(Lanes l, const Node *node);
Value *sign_of(Lanes l, const Node *node);
Value *cheaper(Lanes l, Value *a, Value *b);
/* All ones in the lanes that matter. */
Value *lanes_in_use(Lanes l);

/* sum.c */
Value *select_sum(Lanes l, const Node *node, unsigned index, unsigned needed);
Value *select_product(Lanes l, const Node *node, unsigned index,
                      unsigned needed);
Value *select_quotient(Lanes l, const Node *node, unsigned index,
                       unsigned needed);
/* `node >> count` without its wide sums and products, or NULL. */
const Node *shift_terms(Lanes l, const Node *node, unsigned count);

/* shift.c */
Value *select_choice(Lanes l, const Node *node, unsigned index,
                     unsigned needed);
Value *select_shift(Lanes l, const Node *node, unsigned index, unsigned needed);

/* compare.c */
Value *select_compare(Lanes l, const Node *node);
Value *select_min_max(Lanes l, const Node *node, unsigned index);
Value *select_abs(Lanes l, const Node *node, unsigned index);

/* count.c */
Value *select_bit_count(Lanes l, const Node *node);

/* fetch.c */
Value *fetch(Selection *selection, const Byte *map, unsigned bytes);
/* From the lanes of one node, worked in `least_bits` or more. */
Value *compute(Selection *selection, const Node *node, const Byte *map,
               unsigned bytes, unsigned least_bits);
/*
 * Whether 16 bytes of a register, which fetch() gave as `vector`, are better
 * stored as two scalars. They are if general registers do the work anyway.
 */
bool suits_two_words(Selection *selection, const Byte *map, Value *vector);
/* The scalar of 8 bytes. */
Value *fetch_word(Selection *selection, const Byte *map);

/* spill.c */
/* Fills a request for `bytes` with `count` bytes of `data`, from `at` on. */
Byte *request(Byte *map, unsigned bytes, Bytes data, unsigned at,
              unsigned count);
/* Appends to `pieces` the stores that put `data` at an offset in an area. */
void choose_pieces(Selection *selection, const Area *area, unsigned offset,
                   Bytes data, GArray *pieces);
/* Where these bytes are, side by side, in scratch if need be. */
Span find_span(Selection *selection, Bytes data, unsigned alignment);
/* A node's image: scratch with its lanes in order, each `lane_bytes` wide. */
Span image_span(Selection *selection, const Node *node, unsigned lane_bytes);
unsigned vector_extent(unsigned bytes);

/* permute.c */
/* Bytes of an area, of a scalar, or of a computed node's lanes in order. */
typedef struct Origin {
    const Node *node;
    unsigned lane_bytes;
} Origin;
/* `map` has an offset in the origin for each byte, or -1. */
Value *permute(Selection *selection, Origin origin, const int *map,
               unsigned bytes);

/* merge.c */
typedef struct Part {
    Value *value;
    bool supplies[VECTOR_MAX];
} Part;
/* Bytes that matter and that no part supplies are zero. It changes `parts`. */
Value *merge(Selection *selection, Part *parts, unsigned count,
             const bool *matters, unsigned bytes);
/* A constant from those bytes that matter, repeating if it can. */
Value *constant_of(Selection *selection, const uint8_t *data,
                   const bool *matters, unsigned bytes);

/* flag.c */
void choose_flag(Selection *selection, unsigned operand, const Node *condition,
                 GArray *pieces);
