/* What can be left out once the whole plan is known. */
#include "compiler/select/plan.h"

/* What the steps read. */
typedef struct Reads {
    GHashTable *values;
    bool *variables;
    GHashTable *areas; /* other than by stores that only copy them */
} Reads;

/* Stores that only copy a guest load's scratch somewhere else. */
typedef struct Copies {
    StatePlace to;
    unsigned bytes;
    bool is_mixed;
} Copies;

/* The area that the step only copies, or NULL. */
static const Area *copied_area(const Step *step)
{
    return step->kind == STEP_STORE &&
                   step->arguments[1].value->kind == VALUE_LOAD
               ? step->arguments[1].value->place.area
               : NULL;
}

static void note_value(const Reads *reads, const Value *value)
{
    if (!value || !g_hash_table_add(reads->values, (gpointer)value)) {
        return;
    }
    if (value->kind == VALUE_VARIABLE) {
        reads->variables[value->number] = true;
    }
    g_hash_table_add(reads->areas, (gpointer)value->place.area);
    for (unsigned i = 0; i < 3; i++) {
        note_value(reads, value->operands[i]);
    }
}

/* Also lists the steps in `all`, with those of loops. */
static void note_reads(const Reads *reads, const GArray *steps, GPtrArray *all)
{
    FOR_ARRAY (Step, step, steps) {
        g_ptr_array_add(all, step);
        FOR_TABLE (argument, step->arguments) {
            note_value(reads, copied_area(step) ? NULL : argument->value);
            if (step->kind != STEP_GUEST_LOAD) {
                g_hash_table_add(reads->areas, (gpointer)argument->place.area);
            }
        }
        if (step->body) {
            note_reads(reads, step->body, all);
        }
    }
}

static void note_copy(Copies *copies, const Step *step, const Area *from)
{
    if (copied_area(step) == from) {
        const Value *load = step->arguments[1].value;
        StatePlace to = step->arguments[0].place;

        to.offset -= load->place.offset;
        copies->is_mixed |= copies->to.area && (copies->to.area != to.area ||
                                                copies->to.offset != to.offset);
        copies->to = to;
        copies->bytes += load->bytes;
    }
}

/* Whether the store can be made as early as the load. */
static bool can_store_early(const GArray *steps, const Step *load,
                            const Copies *copies)
{
    Copies next = { .bytes = 0 };

    if (copies->to.area->kind == AREA_REGISTER) {
        FOR_ARRAY (const Step, step, steps) {
            if (step > load && step->kind == STEP_LABEL) {
                return false;
            }
        }
        return true;
    }
    if (load[1].body) {
        FOR_ARRAY (const Step, step, load[1].body) {
            note_copy(&next, step, load->arguments[0].place.area);
        }
    }
    return next.bytes == copies->bytes;
}

/* A guest load whose scratch is only copied elsewhere goes straight there. */
static void load_in_place(const GArray *steps, const GPtrArray *all, Step *load)
{
    const Area *from = load->arguments[0].place.area;
    Copies copies = { .bytes = 0 };

    FOR_LIST (const Step, step, all) {
        note_copy(&copies, step, from);
    }
    if (copies.to.area && !copies.is_mixed && copies.bytes == from->bytes &&
        can_store_early(steps, load, &copies)) {
        FOR_LIST (Step, step, all) {
            step->kind = copied_area(step) == from ? STEP_REMOVED : step->kind;
        }
        load->arguments[0].place = copies.to;
    }
}

/* Drops the removed steps, and the loops that this leaves empty. */
static bool keeps_any(GArray *steps)
{
    for (unsigned i = steps->len; i--;) {
        const Step *step = &g_array_index(steps, Step, i);

        if (step->kind == STEP_REMOVED ||
            (step->body && !keeps_any(step->body))) {
            g_array_remove_index(steps, i);
        }
    }
    return steps->len;
}

void plan_tidy(const Plan *plan)
{
    Arena *arena = plan->graph->arena;
    const Reads reads = { arena_table(arena),
                          ARENA_NEW(arena, bool,
                                    plan->graph->variable_count + 1),
                          arena_table(arena) };
    GPtrArray *all = arena_list(arena);

    note_reads(&reads, plan->steps, all);
    FOR_ARRAY (Step, step, plan->steps) {
        const Argument *first = step->arguments;

        if (step->kind == STEP_SET && !reads.variables[first->number]) {
            step->kind = STEP_REMOVED;
        } else if (step->kind == STEP_GUEST_LOAD &&
                   !g_hash_table_contains(reads.areas, first->place.area)) {
            load_in_place(plan->steps, all, step);
        }
    }
    keeps_any(plan->steps);
}
