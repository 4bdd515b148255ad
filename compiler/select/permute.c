/*
 * Constant permutations, for a TCG that has no shuffle. Loads bring whole words
 * or half words to the right word; shifts and masks then move bytes within it,
 * the same way in every word.
 */
#include "compiler/select/selector.h"

#include <string.h>

#define MAX_ROUTES 8

/* Where in its word a load puts the bytes, before shifts move them. */
typedef enum Landing {
    LAND_WORD, /* whole words */
    LAND_LOW,  /* half words, from here on */
    LAND_HIGH,
    LAND_OWN, /* in the half that wants them */
    LANDING_COUNT,
} Landing;

/* A route: the bytes that one gather and one series of shifts deliver. */
typedef struct Route {
    int from[8]; /* for each position in a word, or -1 */
    int gathered[VECTOR_MAX];
} Route;

typedef struct Permuter {
    Selection *selection;
    Origin origin;
    unsigned bytes;
} Permuter;

static unsigned origin_bytes(Origin origin)
{
    return origin.node->lanes * origin.lane_bytes;
}

/* The offset of the aligned vector that has every byte in place, or -1. */
static int in_place(const int *map, unsigned bytes, unsigned period)
{
    int start = -1;

    for (unsigned i = 0; i < bytes; i++) {
        const int here = map[i] - (int)(i % period);

        if (map[i] >= 0 && (here < 0 || here % (int)MIN(period, CHUNK_BYTES) ||
                            (start >= 0 && here != start))) {
            return -1;
        }
        start = map[i] >= 0 ? here : start;
    }
    return start;
}

static Value *compute_in_order(const Permuter *p, unsigned start)
{
    const Origin origin = p->origin;
    Byte map[VECTOR_MAX];

    for (unsigned i = 0; i < p->bytes; i++) {
        map[i] = start + i < origin_bytes(origin)
                     ? (Byte){ origin.node, (start + i) / origin.lane_bytes,
                               (start + i) % origin.lane_bytes }
                     : DONT_CARE;
    }
    return compute(p->selection, origin.node, map, p->bytes, 8);
}

static unsigned largest_unit(const int *map, unsigned bytes)
{
    for (unsigned unit = 8;; unit /= 2) {
        bool holds = true;

        for (unsigned at = 0; at < bytes && holds; at += unit) {
            bool is_empty = true;

            for (unsigned i = 0; i < unit; i++) {
                is_empty &= map[at + i] < 0;
            }
            holds = is_empty || in_place(map + at, unit, unit) >= 0;
        }
        if (holds) {
            return unit;
        }
    }
}

static Value *gather_from(const Permuter *p, Span span, const int *map)
{
    const unsigned unit = largest_unit(map, p->bytes);
    int16_t units[VECTOR_MAX];
    int filled[VECTOR_MAX];
    Value gather = {
        VALUE_GATHER,
        .bytes = p->bytes,
        .size = unit,
        .place = span,
        .table = units,
        .table_bytes = p->bytes / unit * (unsigned)sizeof(int16_t)
    };

    for (unsigned at = 0; at < p->bytes; at += unit) {
        const int start = in_place(map + at, unit, unit);

        units[at / unit] = (int16_t)(start < 0 ? -1 : start / (int)unit);
        for (unsigned i = 0; i < unit; i++) {
            filled[at + i] = start < 0 ? -1 : start + (int)i;
        }
    }
    gather.repeats = !memcmp(filled, filled + 8, (p->bytes - 8) * sizeof(int));
    gather.cost = gather_cost(filled, p->bytes);
    return value_intern(&p->selection->values, gather);
}

static Value *gather(const Permuter *p, const int *map)
{
    Values *values = &p->selection->values;
    const Node *node = p->origin.node;
    const unsigned width = p->origin.lane_bytes;
    const int start = in_place(map, p->bytes, p->bytes);
    Span span = { node->area, node->index, 0, 0 };

    if (node->lanes == 1 && width <= 8 && in_place(map, p->bytes, width) == 0) {
        return value_dup((Lanes){ values, p->bytes, .bits = width * 8 },
                         scalar_of(p->selection, node, width * 8));
    }
    if (node->kind != NODE_AREA) {
        if (start >= 0 && node->lanes > 1) {
            return compute_in_order(p, (unsigned)start);
        }
        span = image_span(p->selection, node, width);
    } else if (start >= 0 &&
               (unsigned)start + p->bytes <= (node->area->kind == AREA_SCRATCH
                                                  ? MAX(node->area->bytes, 16)
                                                  : node->area->bytes)) {
        span.offset = (unsigned)start;
        return value_intern(
            values, (Value){ VALUE_LOAD, .bytes = p->bytes, .place = span });
    }
    span.bytes = 0;
    return span.area ? gather_from(p, span, map) : values->impossible;
}

/*
 * Moves each byte its whole distance in steps of 1, 2 and 4, in that order or
 * the reverse. With no value it only tries: false if two bytes would collide.
 */
static bool run_steps(const Permuter *p, const Route *route, bool descends,
                      Value **value)
{
    const Lanes l = word_lanes(&p->selection->values, p->bytes);
    int least = 8;
    bool is_left = false;
    int at[8];

    for (int i = 0; i < 8; i++) {
        if (route->from[i] >= 0) {
            least = MIN(least, ABS(i - route->from[i]));
            is_left |= i > route->from[i];
        }
    }
    memcpy(at, route->from, sizeof(at));
    /* The distance that every byte must move goes first, as a plain shift. */
    for (int step = -1; step < 3; step++) {
        const int distance =
            step < 0 ? least : 1 << (descends ? 2 - step : step);
        int holder[8] = { -1, -1, -1, -1, -1, -1, -1, -1 };
        uint64_t moved = 0;
        uint64_t stayed = 0;

        for (int i = 0; i < 8; i++) {
            if (route->from[i] < 0) {
                continue;
            }
            const int way = is_left ? i - route->from[i] : route->from[i] - i;
            const bool moves = step < 0 || ((way - least) & distance);

            at[i] += moves ? (is_left ? distance : -distance) : 0;
            if (way < 0 ||
                (holder[at[i]] >= 0 && holder[at[i]] != route->from[i])) {
                return false;
            }
            holder[at[i]] = route->from[i];
            *(moves ? &moved : &stayed) |= UINT64_C(0xff) << at[i] * 8;
        }
        if (value && moved) {
            Value *shifted = op_by(l, is_left ? LANE_SHLS : LANE_SHRS, *value,
                                   (unsigned)distance * 8);

            *value = stayed ? op_select(l, each_lane(l, moved), shifted, *value)
                            : shifted;
        }
    }
    return true;
}

static bool is_possible(const Permuter *p, const Route *route, bool takes_steps)
{
    int distance = INT_MIN;

    if (takes_steps) {
        return run_steps(p, route, false, NULL) ||
               run_steps(p, route, true, NULL);
    }
    for (int i = 0; i < 8; i++) {
        if (route->from[i] >= 0 && distance != INT_MIN &&
            distance != i - route->from[i]) {
            return false;
        }
        distance = route->from[i] >= 0 ? i - route->from[i] : distance;
    }
    return true;
}

static int landing_position(Landing landing, int offset, unsigned position)
{
    return landing == LAND_WORD
               ? offset % 8
               : offset % 4 + (landing == LAND_OWN    ? (int)(position & 4)
                               : landing == LAND_HIGH ? 4
                                                      : 0);
}

/*
 * Adds the bytes that are still missing at one position of each word, unless
 * they conflict with those that the route already has.
 */
static void extend_route(const Permuter *p, Route *route, Part *part,
                         int *missing, unsigned position, Landing landing,
                         bool takes_steps)
{
    const int unit = landing == LAND_WORD ? 8 : 4;
    int from = -1;

    for (unsigned at = position; at < p->bytes; at += 8) {
        if (missing[at] < 0) {
            continue;
        }
        const int here = landing_position(landing, missing[at], position);
        const int held = route->gathered[at - position + (unsigned)here];

        from = from < 0 ? here : from;
        if (here == from && held >= 0 && held != missing[at]) {
            return;
        }
    }
    route->from[position] = from;
    if (from < 0 || !is_possible(p, route, takes_steps)) {
        route->from[position] = -1;
        return;
    }
    for (unsigned at = position; at < p->bytes; at += 8) {
        if (missing[at] >= 0 &&
            landing_position(landing, missing[at], position) == from) {
            for (int i = 0; i < unit; i++) {
                route->gathered[(int)(at - position) + from / unit * unit + i] =
                    missing[at] / unit * unit + i;
            }
            part->supplies[at] = true;
            missing[at] = -1;
        }
    }
}

static Value *by_routes(const Permuter *p, const int *map, Landing landing,
                        bool takes_steps)
{
    Part parts[MAX_ROUTES];
    bool matters[VECTOR_MAX];
    int missing[VECTOR_MAX];
    unsigned count = 0;

    for (unsigned i = 0; i < p->bytes; i++) {
        matters[i] = map[i] >= 0;
        missing[i] = map[i];
    }
    for (unsigned first = 0; first < p->bytes; first++) {
        while (missing[first] >= 0) {
            Route route;

            if (count == MAX_ROUTES) {
                return NULL;
            }
            Part *part = memset(&parts[count++], 0, sizeof(Part));

            memset(&route, -1, sizeof(route));
            for (unsigned position = 0; position < 8; position++) {
                extend_route(p, &route, part, missing, position, landing,
                             takes_steps);
            }
            part->value = gather(p, route.gathered);
            run_steps(p, &route, !run_steps(p, &route, false, NULL),
                      &part->value);
        }
    }
    return merge(p->selection, parts, count, matters, p->bytes);
}

Value *permute(Selection *selection, Origin origin, const int *map,
               unsigned bytes)
{
    const Permuter p = { selection, origin, bytes };
    Value *best = by_routes(&p, map, LAND_WORD, false);
    const Value *source =
        best && best->kind == VALUE_OP && lane_op_shifts_by_scalar(best->op)
            ? best->operands[0]
            : best;

    /* A vector that is in place but for one shift cannot be bettered. */
    if (in_place(map, bytes, bytes) >= 0 ||
        (source && source->kind == VALUE_LOAD)) {
        return best && best->kind != VALUE_GATHER ? best : gather(&p, map);
    }
    best = value_cheaper(&selection->values, best, gather(&p, map));
    for (Landing landing = LAND_WORD; landing < LANDING_COUNT; landing++) {
        best = value_cheaper(&selection->values, best,
                             by_routes(&p, map, landing, true));
    }
    return value_cheaper(&selection->values, best,
                         by_routes(&p, map, LAND_OWN, false));
}
