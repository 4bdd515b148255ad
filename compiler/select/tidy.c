/* What can be left out once the whole plan is known. */
#include "compiler/select/plan.h"

/* What the steps read, as far as they have been visited. */
typedef struct Reads {
    GHashTable *values;
    bool *variables;
    const Area *area; /* the one to watch */
    bool has_area;
} Reads;

/* Stores that only copy a guest load's scratch somewhere else. */
typedef struct Copies {
    const Area *from, *to;
    unsigned offset;
    unsigned bytes;
    bool is_mixed;
} Copies;

void plan_visit(const GArray *steps, StepVisitor *visit, void *data)
{
    for (unsigned i = 0; i < steps->len; i++) {
        Step *step = &g_array_index(steps, Step, i);

        if (step->kind != STEP_REMOVED) {
            visit(step, data);
        }
        if (step->kind == STEP_LOOP) {
            plan_visit(step->body, visit, data);
        }
    }
}

static bool copies_from(const Step *step, const Area *area)
{
    return step->kind == STEP_STORE &&
           step->arguments[1].value->kind == VALUE_LOAD &&
           step->arguments[1].value->place.area == area;
}

static void note_value(Reads *reads, const Value *value)
{
    if (!value || !g_hash_table_add(reads->values, (gpointer)value)) {
        return;
    }
    if (value->kind == VALUE_VARIABLE && reads->variables) {
        reads->variables[value->number] = true;
    }
    reads->has_area |= value->place.area == reads->area;
    for (unsigned i = 0; i < 3; i++) {
        note_value(reads, value->operands[i]);
    }
}

static void note_reads(Step *step, void *data)
{
    Reads *reads = data;

    for (unsigned i = 0; i < STEP_ARGUMENTS && !copies_from(step, reads->area);
         i++) {
        note_value(reads, argument_value(&step->arguments[i]));
        reads->has_area |= argument_area(&step->arguments[i]) == reads->area &&
                           step->kind != STEP_GUEST_LOAD;
    }
}

static void remove_unread_set(Step *step, void *data)
{
    if (step->kind == STEP_SET &&
        !((const bool *)data)[step->arguments[0].number]) {
        step->kind = STEP_REMOVED;
    }
}

static void note_copy(Step *step, void *data)
{
    Copies *copies = data;

    if (copies_from(step, copies->from)) {
        const Value *load = step->arguments[1].value;
        const StatePlace to = step->arguments[0].place;
        const unsigned offset = to.offset - load->place.offset;

        copies->is_mixed |=
            copies->to && (copies->to != to.area || copies->offset != offset);
        copies->to = to.area;
        copies->offset = offset;
        copies->bytes += load->bytes;
    }
}

static void remove_copy(Step *step, void *data)
{
    if (copies_from(step, data)) {
        step->kind = STEP_REMOVED;
    }
}

static void count_step(Step *step G_GNUC_UNUSED, void *data)
{
    ++*(unsigned *)data;
}

/* Whether the store can be made as early as the load at step `first`. */
static bool can_store_early(const GArray *steps, unsigned first,
                            const Copies *copies)
{
    if (copies->to->kind != AREA_REGISTER) {
        const Step *next = &g_array_index(steps, Step, first + 1);
        Copies there = { .from = copies->from };

        if (next->kind == STEP_LOOP) {
            plan_visit(next->body, note_copy, &there);
        }
        return there.bytes == copies->bytes;
    }
    for (unsigned i = first; i < steps->len; i++) {
        if (g_array_index(steps, Step, i).kind == STEP_LABEL) {
            return false;
        }
    }
    return true;
}

/* A guest load whose scratch is only copied elsewhere goes straight there. */
static void load_in_place(const GArray *steps, unsigned index)
{
    StatePlace *target = &g_array_index(steps, Step, index).arguments[0].place;
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    Reads reads = { values, NULL, target->area, false };
    Copies copies = { .from = target->area };

    plan_visit(steps, note_reads, &reads);
    plan_visit(steps, note_copy, &copies);
    if (!reads.has_area && !copies.is_mixed &&
        copies.bytes == target->area->bytes &&
        can_store_early(steps, index, &copies)) {
        plan_visit(steps, remove_copy, (void *)target->area);
        *target = (StatePlace){ copies.to, copies.offset };
    }
}

void plan_tidy(Plan *plan, unsigned variable_count)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autofree bool *is_read = g_new0(bool, variable_count + 1);
    const Area none = { 0 };

    plan_visit(plan->steps, note_reads,
               &(Reads){ values, is_read, &none, false });
    plan_visit(plan->steps, remove_unread_set, is_read);
    for (unsigned i = 0; i < plan->steps->len; i++) {
        Step *step = &g_array_index(plan->steps, Step, i);
        unsigned count = 0;

        if (step->kind == STEP_GUEST_LOAD) {
            load_in_place(plan->steps, i);
        } else if (step->kind == STEP_LOOP) {
            plan_visit(step->body, count_step, &count);
            step->kind = count ? STEP_LOOP : STEP_REMOVED;
        }
    }
}
