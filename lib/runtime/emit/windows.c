/*
 * Windows: the parts of scalable operands that one strip reaches. A strip uses
 * a window in place if it can. Otherwise the window is staged in scratch.
 */
#include "qemu/osdep.h"
#include "qemu/range.h"
#include "tinsel/strips.h"

/* In bits, from the start of the CPU state. Only if its offset is known. */
static int64_t first_bit(const Window *window)
{
    return 8 * (tinsel_scalable()->operands[window->operand].at +
                (int64_t)window->offset->constant);
}

static int64_t whole_turns(const Loop *loop)
{
    return ROUND_UP(loop->most, loop->turns);
}

static bool is_aligned(const Loop *loop, const Window *window)
{
    return !window->offset->temp &&
           window->offset->constant %
                   MIN(tinsel_window_bytes(loop, window), 8) ==
               0;
}

static bool may_meet(const Loop *loop, const Window *a, const Window *b)
{
    return a->offset->temp || b->offset->temp ||
           (first_bit(a) < first_bit(b) + whole_turns(loop) * b->bits &&
            first_bit(b) < first_bit(a) + whole_turns(loop) * a->bits);
}

bool tinsel_windows_are_apart(const Loop *loop)
{
    const Window *end = loop->windows + loop->window_count;

    for (const Window *result = loop->windows; result < end; result++) {
        for (const Window *other = loop->windows;
             result->direction & TINSEL_OUT && other < end; other++) {
            if (other == result ? !is_aligned(loop, result)
                                : other->operand == result->operand &&
                                      may_meet(loop, result, other)) {
                return false;
            }
        }
    }
    return true;
}

/* Both move steadily, so it is enough to look after the first strip and before
 * the last. */
static bool keeps_ahead(const Loop *loop, const Window *result,
                        const Window *source)
{
    const int64_t gain = (int64_t)source->bits - result->bits;
    const int64_t lead = first_bit(source) - first_bit(result);

    return loop->most <= loop->turns || !may_meet(loop, result, source) ||
           (!source->offset->temp && lead + gain * loop->turns >= 0 &&
            lead + gain * (whole_turns(loop) - loop->turns) >= 0);
}

bool tinsel_reads_keep_ahead(const Loop *loop, unsigned result, unsigned source)
{
    const Window *end = loop->windows + loop->window_count;
    const Window guard = { source, 1, TINSEL_IN, &(struct TinselValue){ 0 } };
    bool is_safe = true;

    for (const Window *written = loop->windows; written < end; written++) {
        if (written->operand != result || !(written->direction & TINSEL_OUT)) {
            continue;
        }
        is_safe &=
            loop->guard != (int)source || keeps_ahead(loop, written, &guard);
        for (const Window *read = loop->windows; read < end; read++) {
            is_safe &=
                read->operand != source || keeps_ahead(loop, written, read);
        }
    }
    return is_safe;
}

static TV word_with_bit(TV counter)
{
    return tv_shls(64, tv_shrs(64, counter, tv_const(6)), tv_const(3));
}

static PieceKind kind_of_bits(unsigned operand)
{
    const Scalable *scalable = tinsel_scalable();

    return scalable->loop.most <= 8 * scalable->operands[operand].bytes
               ? PIECE_INSIDE
               : PIECE_ALIGNED;
}

TV tinsel_read_bits(unsigned operand, TV counter, unsigned turns)
{
    TV word = tinsel_read_piece(operand, word_with_bit(counter), 8,
                                kind_of_bits(operand));

    return tv_and(64, tv_shrs(64, word, tv_and(64, counter, tv_const(63))),
                  tv_const(lane_ones(turns)));
}

static void write_bits(unsigned operand, TV counter, TV bits, TV active)
{
    const PieceKind kind = kind_of_bits(operand);
    TV offset = word_with_bit(counter);
    TV shift = tv_and(64, counter, tv_const(63));
    TV kept = tv_andc(64, tinsel_read_piece(operand, offset, 8, kind),
                      tv_shls(64, active, shift));

    tinsel_write_piece(
        operand, offset, 8, kind,
        tv_or(64, kept, tv_shls(64, tv_and(64, bits, active), shift)));
}

static unsigned truth_bits(unsigned turns)
{
    return MIN(8 * TINSEL_STRIP_BYTES / turns, 64);
}

/* Lane k has bit k set. Bytes start again in the second word. */
static const uint64_t *own_bits(unsigned lane_bits)
{
    static const uint64_t words[][2] = {
        { 0x8040201008040201, 0x8040201008040201 },
        { 0x0008000400020001, 0x0080004000200010 },
        { 0x0000000200000001, 0x0000000800000004 },
        { 1, 2 },
    };

    return words[ctz32(lane_bits / 8)];
}

void tinsel_spread_bits(TV bits, unsigned turns, TinselPlace to)
{
    static const uint64_t first_word[] = { UINT64_MAX, 0 };
    const unsigned lane = truth_bits(turns);
    TV upper = lane == 8 ? tv_shrs(64, bits, tv_const(8)) : NULL;

    for (tv_begin(TINSEL_STRIP_BYTES); tv_next();) {
        TV own = tv_words(own_bits(lane));
        TV all = tv_dup(lane, bits);

        if (upper) {
            all = tv_select(64, tv_words(first_word), all, tv_dup(lane, upper));
        }
        tv_store(to, tv_eq(lane, tv_and(64, all, own), own));
    }
}

/* A product adds up the lanes of a word in its top one. */
static TV gather_bits(TinselPlace from, unsigned turns)
{
    const unsigned lane = truth_bits(turns);
    TV words[2];

    for (unsigned i = 0; i < 2; i++) {
        TV own = tv_and(64, tv_read(from + 8 * i, MO_UQ),
                        tv_const(own_bits(lane)[i]));

        words[i] = tv_shrs(64, tv_mul(64, own, tv_const(lane_repeat(lane, 1))),
                           tv_const(64 - lane));
    }
    return tv_or(64, words[0],
                 tv_shls(64, words[1], tv_const(lane == 8 ? 8 : 0)));
}

/* The predicate comes first. */
static TinselPlace stage_of(const Loop *loop, unsigned index)
{
    TinselPlace place = TV_SCRATCH + TINSEL_WINDOW_SCRATCH + TINSEL_STRIP_BYTES;

    for (unsigned i = 0; i < index; i++) {
        place += MAX(tinsel_window_bytes(loop, &loop->windows[i]),
                     TINSEL_STRIP_BYTES);
    }
    return place;
}

/* Where a window is for one strip. */
typedef struct Position {
    TV offset;
    unsigned bytes;
    PieceKind kind;
    bool is_in_chunks; /* it is inside, and aligned as a vector of its size */
} Position;

static Position position_of(const Loop *loop, const Window *window, TV counter)
{
    const ScalableOperand *operand =
        &tinsel_scalable()->operands[window->operand];
    const unsigned bytes = tinsel_window_bytes(loop, window);
    TV offset = tv_add(64, window->offset,
                       tv_shls(64, counter, tv_const(ctz32(window->bits / 8))));
    const int64_t first =
        (int64_t)(offset->temp ? window->offset : offset)->constant;
    const int64_t span =
        offset->temp ? whole_turns(loop) * window->bits / 8 : bytes;
    const bool is_inside =
        !window->offset->temp && first >= 0 && first + span <= operand->bytes;

    return (Position){ offset, bytes,
                       is_inside                  ? PIECE_INSIDE
                       : is_aligned(loop, window) ? PIECE_ALIGNED
                                                  : PIECE_ANYWHERE,
                       is_inside &&
                           tinsel_is_aligned(operand->at + first, bytes) };
}

static bool is_in_place(Position position)
{
    return position.is_in_chunks && !position.offset->temp;
}

static TV read_word(const Window *window, Position position, unsigned at)
{
    return tinsel_read_piece(window->operand,
                             tv_add(64, position.offset, tv_const(at)),
                             MIN(position.bytes, 8), position.kind);
}

static void stage_by_words(const Window *window, Position position,
                           TinselPlace stage)
{
    const Emitter *e = tinsel_emitter;

    if (position.bytes < 16) {
        tv_write(stage, size_memop(position.bytes),
                 read_word(window, position, 0));
    }
    for (unsigned at = 0; at + 16 <= position.bytes; at += 16) {
        const unsigned scope = tinsel_open_scope();
        TV words[] = { read_word(window, position, at),
                       read_word(window, position, at + 8) };

        for (tv_begin(16); tv_next();) {
            tv_store(stage + at, tinsel_join_words(words + e->position / 8));
        }
        tinsel_close_scope(scope, NULL);
    }
}

intptr_t tinsel_open_window(const Loop *loop, unsigned index, TV counter)
{
    const Window *window = &loop->windows[index];
    const TinselPlace stage = stage_of(loop, index);

    if (window->bits == 1) {
        if (window->direction & TINSEL_IN) {
            tinsel_spread_bits(
                tinsel_read_bits(window->operand, counter, loop->turns),
                loop->turns, stage);
        }
        return tinsel_locate(stage, false);
    }
    const Position position = position_of(loop, window, counter);

    if (is_in_place(position)) {
        return tinsel_scalable()->operands[window->operand].at +
               (intptr_t)position.offset->constant;
    }
    if (position.is_in_chunks && position.bytes >= 16) {
        tinsel_move_chunks(window->operand, position.offset, position.bytes,
                           stage, false);
    } else {
        stage_by_words(window, position, stage);
    }
    return tinsel_locate(stage, false);
}

void tinsel_close_window(const Loop *loop, unsigned index, TV counter,
                         TV active)
{
    const Window *window = &loop->windows[index];
    const TinselPlace stage = stage_of(loop, index);

    if (window->bits == 1) {
        write_bits(window->operand, counter, gather_bits(stage, loop->turns),
                   active);
        return;
    }
    const Position position = position_of(loop, window, counter);
    const unsigned size = MIN(position.bytes, 8);

    if (is_in_place(position)) {
        return;
    }
    if (position.is_in_chunks && position.bytes >= 16) {
        tinsel_move_chunks(window->operand, position.offset, position.bytes,
                           stage, true);
        return;
    }
    for (unsigned at = 0; at < position.bytes; at += size) {
        tinsel_write_piece(
            window->operand, tv_add(64, position.offset, tv_const(at)), size,
            position.kind, tv_read(stage + at, size_memop(size)));
    }
}
