/* Checking what the printer and the runtime assume of a plan. */
#include "compiler/select/plan.h"

typedef struct Verifier {
    const char *problem; /* the first */
    const Step *loop;
    GHashTable *regions; /* each value, to the number of labels before it */
    GHashTable *filled;  /* areas that a step has written */
    GHashTable *set;     /* variables, likewise */
    GHashTable *labels;  /* placed so far */
    GPtrArray *jumps;    /* the labels that steps name */
    unsigned ports;      /* listed since the last fragment */
} Verifier;

static bool require(Verifier *v, bool holds, const char *problem)
{
    v->problem = v->problem || holds ? v->problem : problem;
    return holds;
}

static void verify_read(Verifier *v, const Area *area)
{
    require(v,
            !area || !area->is_spill || g_hash_table_contains(v->filled, area),
            "a spill is read before it is filled");
}

static void verify_extent(Verifier *v, const Area *area, unsigned end)
{
    /* Scratch is padded to whole chunks. */
    const unsigned unit = area->kind == AREA_SCRATCH ? CHUNK_BYTES : 1;

    require(v, end <= (area->bytes + unit - 1) / unit * unit,
            "an access goes past its area");
}

static unsigned arity(const Value *value)
{
    return value->kind == VALUE_OP
               ? lane_op_rows[value->op].operands
               : value->kind == VALUE_DUP || value->kind == VALUE_LOOKUP ||
                     value->kind == VALUE_WINDOW ||
                     value->kind == VALUE_GUEST_READ ||
                     value->kind == VALUE_GET;
}

static bool takes_scalar(const Value *value, unsigned operand)
{
    return value->kind == VALUE_OP
               ? operand == 1 && lane_op_shifts_by_scalar(value->op)
               : value->kind != VALUE_LOOKUP;
}

/* Its user wants a vector of `bytes`, or a scalar for 0. */
static void verify_value(Verifier *v, const Value *value, unsigned bytes)
{
    const gpointer region = GUINT_TO_POINTER(g_hash_table_size(v->labels));
    gpointer first;

    if (value->kind == VALUE_CONSTANT && !value->table) {
        return; /* a number has any size, and needs no temp */
    }
    require(v, value->kind != VALUE_IMPOSSIBLE, "a value is impossible");
    require(v, value->bytes == bytes, "a value has the wrong size");
    if (g_hash_table_lookup_extended(v->regions, value, NULL, &first)) {
        require(v, first == region, "a value lives past a label");
        return;
    }
    g_hash_table_insert(v->regions, (gpointer)value, region);
    for (unsigned i = 0; i < G_N_ELEMENTS(value->operands); i++) {
        if (require(v, !value->operands[i] == (i >= arity(value)),
                    "a value has the wrong number of operands") &&
            value->operands[i]) {
            verify_value(v, value->operands[i],
                         takes_scalar(value, i) ? 0 : bytes);
        }
    }
    verify_read(v, value->place.area);
    if (value->kind == VALUE_OP) {
        const bool is_width =
            value->bits == 64 ||
            (bytes &&
             (value->bits == 8 || value->bits == 16 || value->bits == 32));

        require(v, is_width && lane_op_cost(value->op, value->bits, !bytes),
                "an operation has no form for its lanes");
    } else if (value->kind == VALUE_LOAD || value->kind == VALUE_READ) {
        verify_extent(v, value->place.area,
                      value->place.offset + (bytes ? bytes : value->size));
    } else if (value->kind == VALUE_VARIABLE) {
        require(v,
                g_hash_table_contains(v->set, GUINT_TO_POINTER(value->number)),
                "a variable is read before it is set");
    }
}

static void verify_argument(Verifier *v, const Step *step,
                            const Argument *argument)
{
    if (argument->kind == ARG_VALUE) {
        verify_value(v, argument->value, v->loop ? v->loop->bytes : 0);
    } else if (step->kind == STEP_PORT_IN) {
        /* A called fragment may write the scratch that it is given. */
        g_hash_table_add(v->filled, (gpointer)argument->place.area);
    } else if (argument->kind == ARG_SOURCE) {
        verify_read(v, argument->place.area);
    } else if (argument->kind == ARG_TARGET) {
        if (step->kind != STEP_FLOAT) {
            verify_extent(v, argument->place.area,
                          argument->place.offset + step_bytes(step, v->loop));
        }
        g_hash_table_add(v->filled, (gpointer)argument->place.area);
    } else if (argument->kind == ARG_VARIABLE) {
        g_hash_table_add(v->set, GUINT_TO_POINTER(argument->number));
    } else if (argument->kind == ARG_LABEL) {
        g_ptr_array_add(v->jumps, GUINT_TO_POINTER(argument->number));
    }
}

static void verify_step(Verifier *v, const Step *step)
{
    const StepKind kind = step->kind;

    require(v,
            v->loop ? kind == STEP_STORE || kind == STEP_SET_FLAG
                    : kind != STEP_STORE,
            "a step is on the wrong side of a loop");
    /* Last first, since a step reads its value before it writes its target. */
    for (unsigned i = STEP_ARGUMENTS; i--;) {
        if (require(v, step->arguments[i].kind == step_info(kind)->arguments[i],
                    "a step has the wrong arguments")) {
            verify_argument(v, step, &step->arguments[i]);
        }
    }
    if (kind == STEP_LABEL) {
        require(v,
                g_hash_table_add(v->labels,
                                 GUINT_TO_POINTER(step->arguments[0].number)),
                "a label is placed twice");
    } else if (kind == STEP_INLINE || kind == STEP_CALL) {
        require(v, v->ports, "a fragment has no port");
        v->ports = 0;
    }
    v->ports += kind == STEP_PORT_IN || kind == STEP_PORT_OUT ||
                kind == STEP_PORT_FLAG || kind == STEP_PORT_SCALAR;
}

static void verify_steps(Verifier *v, const GArray *steps)
{
    FOR_ARRAY (const Step, step, steps) {
        if (step->kind != STEP_REMOVED) {
            verify_step(v, step);
        }
        if (step->kind == STEP_LOOP) {
            require(v,
                    step->bytes && step->bytes % 8 == 0 &&
                        step->bytes <= VECTOR_MAX,
                    "a loop has a size that no vector has");
            v->loop = step;
            verify_steps(v, step->body);
            v->loop = NULL;
        }
    }
}

const char *plan_verify(const Plan *plan)
{
    Arena *arena = plan->graph->arena;
    Verifier v = { .regions = arena_table(arena),
                   arena_table(arena),
                   arena_table(arena),
                   arena_table(arena),
                   arena_list(arena) };

    verify_steps(&v, plan->steps);
    for (unsigned i = 0; i < v.jumps->len; i++) {
        require(&v, g_hash_table_contains(v.labels, v.jumps->pdata[i]),
                "a jump has no label");
    }
    require(&v, !v.ports, "a port has no fragment");
    return v.problem;
}
