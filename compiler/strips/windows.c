/*
 * Whether a loop can run several turns at once. It can if each turn has its own
 * part of every operand and of memory.
 */
#include "compiler/strips/splitter.h"

/* Of memory, for one turn. */
#define MAX_TURN_BYTES 64

typedef struct Search {
    Splitter *s;
    GPtrArray *accesses; /* of memory */
    bool has_failed;
} Search;

static bool is_at_top(const Splitter *s, const Place *written)
{
    const Stmt *stmt = s->body;

    while (stmt && stmt->place != written) {
        stmt = stmt->next;
    }
    return stmt;
}

static unsigned add_window(const Splitter *s, Window window)
{
    GArray *windows = s->loop->windows;

    FOR_ARRAY (Window, other, windows) {
        if (other->storage == window.storage && other->bits == window.bits &&
            same_value(other->offset, window.offset)) {
            other->direction |= window.direction;
            return (unsigned)(other - (Window *)(void *)windows->data);
        }
    }
    g_array_append_val(windows, window);
    return windows->len - 1;
}

static void add_spot(const Splitter *s, const void *key, unsigned window,
                     const Expr *lane)
{
    g_hash_table_insert(s->spots, (void *)key,
                        ARENA_MAKE(s->arena, Spot, window, lane));
}

static bool find_window(const Splitter *s, const Place *place, bool is_written)
{
    Arena *arena = s->arena;
    const Linear index = linear_of(s, place->index);
    const int64_t bits = index.scale * place->type->bits;

    if (bits <= 0 || bits & (bits - 1) ||
        bits > INT64_C(8) * TINSEL_MAX_WINDOW_BYTES) {
        return false;
    }
    const int64_t within =
        index.inside ? index.constant : index.constant & (index.scale - 1);
    const Expr *lane =
        operation_of(arena, OP_ADD, index.inside, number_term(arena, within));
    const Expr *offset =
        operation_of(arena, OP_MUL,
                     operation_of(arena, OP_ADD, index.outside,
                                  number_term(arena, index.constant - within)),
                     number_term(arena, place->type->bits));
    /* The runtime merges bits itself, so it need not unpack the old ones. */
    const Direction written =
        bits == 1 && is_at_top(s, place) ? DIRECTION_OUT : DIRECTION_INOUT;

    if (mpz_sgn(lane->range.lo) < 0 ||
        mpz_cmp_si(lane->range.hi, index.scale) >= 0 ||
        !range_fits(offset->range, 48, true) ||
        (place->type->bits < 8 &&
         (bits > 1 || index.outside || index.constant))) {
        return false;
    }
    add_spot(s, place,
             add_window(s, (Window){ place->storage, (unsigned)bits, offset,
                                     is_written ? written : DIRECTION_IN }),
             lane);
    return true;
}

static void note_place(const Place *place, bool is_written, void *data)
{
    Search *search = data;
    const Splitter *s = search->s;
    const Storage *storage = place->storage;

    if (!is_scalable(storage)) {
        return;
    }
    if (s->is_written[storage->index] || !is_invariant_in(s, place->index)) {
        search->has_failed |= !find_window(s, place, is_written);
    } else if (place->type->kind != TYPE_INT || place->type->bits > 64) {
        /* It is too wide for a scalar, so the strip fetches it each time. */
        s->loop->has_strays = true;
    }
}

static bool note_access(const Stmt *stmt, void *data)
{
    const Search *search = data;

    if (stmt->kind == STMT_LOAD || stmt->kind == STMT_STORE) {
        g_ptr_array_add(search->accesses, (void *)stmt);
    }
    return true;
}

static const Place *moved_by(const Stmt *access)
{
    return access->kind == STMT_LOAD ? access->place : access->source;
}

static Linear address_of(const Splitter *s, const Stmt *access)
{
    const Expr *address = access->value;

    /* A strip wraps its own address, and an access wraps in its middle. */
    return linear_of(s, address->kind == EXPR_WRAP &&
                                address->type->bits >= s->isa->flat_bits
                            ? address->a
                            : address);
}

/* Whether together they move each byte of one run once, and in every turn. */
static bool find_memory_run(Splitter *s, const GPtrArray *accesses)
{
    const Stmt *first = accesses->pdata[0];
    const Type *type = moved_by(first)->type;
    const unsigned size = type->bits / 8;
    const Linear start = address_of(s, first);
    unsigned count = 0;

    for (const Stmt *stmt = s->body; stmt; stmt = stmt->next) {
        if (stmt->kind != first->kind) {
            continue;
        }
        const Linear address = address_of(s, stmt);
        const Type *own = moved_by(stmt)->type;

        if (address.inside || address.scale != start.scale ||
            !same_value(address.outside, start.outside) ||
            address.constant != start.constant + (int64_t)count * size ||
            own->kind != TYPE_INT || own->bits != type->bits ||
            stmt->alignment > 1 || stmt->memory || stmt->mask) {
            return false;
        }
        add_spot(s, stmt, 0, number_term(s->arena, count++));
    }
    s->memory =
        (MemoryRun){ first,
                     operation_of(s->arena, OP_ADD, start.outside,
                                  number_term(s->arena, start.constant)),
                     count * size };
    return count == accesses->len && start.scale == s->memory.bytes &&
           !(size & (size - 1)) && s->memory.bytes <= MAX_TURN_BYTES;
}

/* Only the runtime can tell whether a result has its windows to itself. */
static bool may_clash(const GArray *windows)
{
    FOR_ARRAY (const Window, result, windows) {
        FOR_ARRAY (const Window, other, windows) {
            if (result->direction & DIRECTION_OUT &&
                (other == result ? result->offset->kind != EXPR_CONSTANT ||
                                       mpz_sgn(result->offset->range.lo)
                                 : other->storage == result->storage)) {
                return true;
            }
        }
    }
    return false;
}

bool find_windows(Splitter *s)
{
    ScalableLoop *loop = s->loop;
    Search search = { s, arena_list(s->arena), false };
    unsigned widest = 1;
    unsigned staged = TINSEL_STRIP_BYTES;

    visit_block(&(Visitor){ note_access, NULL, &search, note_place }, s->body);
    if (search.has_failed || loop->windows->len > TINSEL_MAX_WINDOWS ||
        (search.accesses->len && !find_memory_run(s, search.accesses))) {
        return false;
    }
    FOR_ARRAY (const Window, window, loop->windows) {
        widest = MAX(widest, window->bits / 8);
        staged += MAX(window->bits / 8, TINSEL_STRIP_BYTES);
    }
    if (search.accesses->len) {
        widest = MAX(widest, moved_by(s->memory.first)->type->bits / 8);
    }
    loop->turns = MAX(TINSEL_STRIP_BYTES / widest, 1);
    loop->needs_step = loop->accesses_memory || may_clash(loop->windows);
    /* The other half of that scratch is for flags. */
    return staged <= (TINSEL_STRIP_SCRATCH - TINSEL_WINDOW_SCRATCH) / 2;
}
