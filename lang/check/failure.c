/*
 * Errors. A function or a family is checked many times, so each place is
 * reported only once, with notes on the calls and the member that led to it.
 */
#include "lang/check/checker.h"

enum {
    MAX_NOTES = 8,
    WORK_OF_FAILURE = 8 * WORK_OF_STEP,
};

bool is_reported(const Checker *c, Location at)
{
    for (unsigned i = 0; i < c->error_count; i++) {
        if (same_location(c->errors[i], at)) {
            return true;
        }
    }
    return false;
}

static void report_context(const Context *now)
{
    const Frame *frame = now->frame;

    for (unsigned i = 0; frame && i < MAX_NOTES; frame = frame->caller, i++) {
        report_note(frame->called_at, "in this call of '%s'",
                    frame->function->name->text);
    }
    if (now->member && (now->row || now->frame)) {
        report_note(now->family->at, "in the instruction '%s'", now->member);
    }
    for (const Row *row = now->row; row && !now->member; row = row->outer) {
        report_note(row->clause->at, "in row %u of this 'for'", row->index + 1);
    }
}

bool complain(Checker *c, Location at, const char *format, ...)
{
    va_list arguments;

    c->failure_count++;
    c->work += WORK_OF_FAILURE;
    if (c->is_stopped || is_reported(c, at)) {
        return false;
    }
    c->errors[c->error_count++] = at;
    va_start(arguments, format);
    report_error(at, "%s", arena_vprintf(c->arena, format, arguments));
    va_end(arguments);
    report_hint(at);
    report_context(&c->now);
    if (c->error_count == MAX_ERRORS) {
        report_note(at, "stopping after %d errors", MAX_ERRORS);
        c->is_stopped = true;
    }
    return true;
}

void fail_expected(Checker *c, Location at, const char *wanted, Value found)
{
    fail(c, at, "expected %s, not %s", wanted, describe(c, found));
}

void abandon(Checker *c)
{
    c->failure_count += !c->is_deferring;
    longjmp(*c->now.recovery, 1);
}

bool attempt(Checker *c, void (*action)(Checker *c, void *data), void *data)
{
    const Context saved = c->now;
    jmp_buf recovery;

    if (c->is_stopped) {
        return false;
    }
    if (setjmp(recovery) != 0) {
        c->now = saved;
        return false;
    }
    c->now.recovery = &recovery;
    action(c, data);
    c->now.recovery = saved.recovery;
    return true;
}
