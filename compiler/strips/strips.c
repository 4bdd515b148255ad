/* Finds a form's scalable loops, and makes the strips that each needs. */
#include "compiler/strips/splitter.h"

typedef struct Finder {
    Arena *arena;
    Strips *strips;
    unsigned *mentions; /* of each storage */
} Finder;

static void count_mention(const Place *place, bool is_written G_GNUC_UNUSED,
                          void *finder)
{
    ((Finder *)finder)->mentions[place->storage->index]++;
}

static bool add_loop(const Stmt *stmt, void *data)
{
    const Finder *finder = data;
    GPtrArray *loops = finder->strips->loops;
    Arena *arena = finder->arena;

    if (stmt->kind == STMT_SCALABLE_FOR) {
        g_ptr_array_add(loops,
                        ARENA_MAKE(arena, ScalableLoop, stmt, arena_list(arena),
                                   .scalars = ARENA_ARRAY(arena, LoopScalar),
                                   ARENA_ARRAY(arena, Window)));
    }
    return true;
}

static void note_operand(const Place *place, bool is_written, void *data)
{
    ScalableLoop *loop = data;

    if (is_scalable(place->storage)) {
        *(is_written ? &loop->writes : &loop->reads) |=
            OPERAND_BIT(place->storage->operand->index);
    }
}

static void split(Splitter *s)
{
    ScalableLoop *loop = s->loop;

    find_shape(s);
    visit_block(&(Visitor){ .place = note_operand, .data = loop },
                loop->stmt->body);
    if (!find_windows(s)) {
        g_array_set_size(loop->windows, 0);
        loop->turns = 1;
        loop->needs_step = true;
        loop->strips[STRIP_STEP] = build_strip(s, STRIP_STEP);
        return;
    }
    loop->strips[STRIP_WHOLE] = build_strip(s, STRIP_WHOLE);
    /* A store of all the lanes would write those that are off too. */
    if (loop->turns > 1 &&
        !(loop->accesses_memory && s->memory.first->kind == STMT_STORE)) {
        loop->strips[STRIP_PARTIAL] = build_strip(s, STRIP_PARTIAL);
    }
    loop->strips[STRIP_STEP] = build_strip(s, STRIP_STEP);
}

Strips strips_of(Arena *arena, const Isa *isa, const Form *form)
{
    const unsigned storages = form->storage_count;
    Strips strips = { arena_list(arena), arena_table(arena), NULL };
    Finder finder = { arena, &strips, ARENA_NEW(arena, unsigned, storages) };

    visit_block(&(Visitor){ add_loop, NULL, &finder, count_mention },
                form->body);
    note_order(arena, form, strips.needed);
    FOR_LIST (ScalableLoop, loop, strips.loops) {
        split(&(Splitter){ arena, isa, form, loop,
                           .form_mentions = finder.mentions,
                           ARENA_NEW(arena, unsigned, storages),
                           ARENA_NEW(arena, unsigned, storages),
                           ARENA_NEW(arena, bool, storages),
                           ARENA_NEW(arena, const Linear *, form->local_count),
                           arena_table(arena) });
        if (loop->scalars->len > TINSEL_MAX_LOOP_SCALARS) {
            strips.refusal =
                "a scalable loop has too many values from outside, and the "
                "limit is " G_STRINGIFY(TINSEL_MAX_LOOP_SCALARS);
        }
    }
    return strips;
}

const ScalableLoop *loop_for(const Strips *strips, const Stmt *stmt)
{
    FOR_LIST (const ScalableLoop, loop, strips->loops) {
        if (loop->stmt == stmt) {
            return loop;
        }
    }
    g_assert_not_reached();
}
