#include "compiler/llvm/survey.h"

uint64_t loop_trips(const Stmt *loop)
{
    const Range range = loop->local->range;

    return int_bits(range.hi, 0) - int_bits(range.lo, 0) + 1;
}

static void survey_place(Survey *survey, const Place *place, bool is_written)
{
    if (!place) {
        return;
    }
    survey->indexes_file |= place->storage->kind == STORAGE_FILE;
    if (survey->mentions) {
        survey->mentions[place->storage->index]++;
    }
    if (survey->is_written && is_written) {
        survey->is_written[place->storage->index] = true;
    }
    survey_expression(survey, place->index);
}

void survey_expression(Survey *survey, const Expr *expr)
{
    if (!expr) {
        return;
    }
    survey->size++;
    if (expr->kind == EXPR_READ) {
        survey_place(survey, expr->place, false);
    } else if (expr->kind == EXPR_BLOCK) {
        survey_statements(survey, expr->body);
    } else if (expr->kind == EXPR_FLOAT) {
        survey->has_float = true;
        for (unsigned i = 0; i < expr->call->argument_count; i++) {
            survey_expression(survey, expr->call->arguments[i]);
        }
    }
    survey_expression(survey, expr->a);
    survey_expression(survey, expr->b);
    survey_expression(survey, expr->c);
}

void survey_statements(Survey *survey, const Stmt *first)
{
    for (const Stmt *stmt = first; stmt; stmt = stmt->next) {
        const double before = survey->size++;

        survey->may_fault |=
            stmt->kind == STMT_LOAD || stmt->kind == STMT_STORE ||
            stmt->kind == STMT_ATOMIC || stmt->kind == STMT_FENCE ||
            stmt->kind == STMT_RAISE || stmt->kind == STMT_CHECK ||
            stmt->kind == STMT_SCALABLE_FOR || stmt->kind == STMT_FAULT_AGAIN;
        survey->jumps |= stmt->kind == STMT_JUMP;
        survey_expression(survey, stmt->value);
        survey_place(survey, stmt->place, true);
        survey_place(survey, stmt->source, false);
        survey_place(survey, stmt->mask, false);
        survey_statements(survey, stmt->body);
        survey_statements(survey, stmt->otherwise);
        if (stmt->kind == STMT_FOR) {
            survey->longest_loop = MAX(survey->longest_loop, loop_trips(stmt));
            survey->size =
                before + (survey->size - before) * (double)loop_trips(stmt);
        }
    }
}
