/* What can be left out once the whole plan is known. */
#include "compiler/select/plan.h"

#include <string.h>

typedef struct Reads {
    GHashTable *values;
    bool *variables;
    const Area *area; /* the one to watch */
    bool has_area;
} Reads;

/* Stores that only copy a guest load's scratch somewhere else. */
typedef struct Copies {
    const Area *from, *to;
    uint64_t offset;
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

static bool calls(const Step *step, const char *function)
{
    return step->kind == STEP_CALL && !strcmp(step->function, function);
}

static bool copies_from(const Step *step, const Area *area)
{
    const Value *value = step->arguments[1].value;

    return calls(step, "store") && value->kind == VALUE_LOAD &&
           value->place.area == area;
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
        note_value(reads, step->arguments[i].value);
        reads->has_area |= step->arguments[i].area == reads->area &&
                           !calls(step, "guest_load");
    }
}

static void remove_unread_set(Step *step, void *data)
{
    if (calls(step, "set") &&
        !((const bool *)data)[step->arguments[0].number]) {
        step->kind = STEP_REMOVED;
    }
}

static void note_copy(Step *step, void *data)
{
    Copies *copies = data;

    if (copies_from(step, copies->from)) {
        const Value *load = step->arguments[1].value;
        const uint64_t offset = step->arguments[0].number - load->place.offset;

        copies->is_mixed |=
            copies->to &&
            (copies->to != step->arguments[0].area || copies->offset != offset);
        copies->to = step->arguments[0].area;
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
        if (calls(&g_array_index(steps, Step, i), "label")) {
            return false;
        }
    }
    return true;
}

static void load_in_place(const GArray *steps, unsigned index)
{
    Argument *target = &g_array_index(steps, Step, index).arguments[0];
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    Reads reads = { values, NULL, target->area, false };
    Copies copies = { .from = target->area };

    plan_visit(steps, note_reads, &reads);
    plan_visit(steps, note_copy, &copies);
    if (!reads.has_area && !copies.is_mixed &&
        copies.bytes == target->area->bytes &&
        can_store_early(steps, index, &copies)) {
        plan_visit(steps, remove_copy, (void *)target->area);
        target->area = copies.to;
        target->number = copies.offset;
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

        if (calls(step, "guest_load")) {
            load_in_place(plan->steps, i);
        } else if (step->kind == STEP_LOOP) {
            plan_visit(step->body, count_step, &count);
            step->kind = count ? STEP_LOOP : STEP_REMOVED;
        }
    }
}
