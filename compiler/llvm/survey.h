/* What a piece of the model contains, to decide how to lower it. */
#pragma once

#include "lang/model/model.h"

typedef struct Survey {
    /* Set these to arrays, by storage index, or leave them NULL. */
    unsigned *mentions;
    bool *is_written;

    double size; /* in nodes, with loops unrolled */
    uint64_t longest_loop;
    bool may_fault; /* or does something else that only a branch can avoid */
    bool has_float, jumps, indexes_file;
} Survey;

/* Both add to what `survey` already holds. */
void survey_statements(Survey *survey, const Stmt *first);
void survey_expression(Survey *survey, const Expr *expr);

uint64_t loop_trips(const Stmt *loop);
