/* Describes a mismatch. Values are hexadecimal lanes, lane 0 first. */
#include "compiler/test/case.h"

#include <inttypes.h>
#include <string.h>

#define MAX_REGISTERS_SHOWN 4
#define MEMORY_BYTES_SHOWN 32

static uint64_t lane_at(const uint8_t *value, unsigned bytes, unsigned step,
                        unsigned at)
{
    uint64_t lane = 0;
    memcpy(&lane, value + at, MIN(step, bytes - at));
    return lane;
}

static void append_lanes(GString *report, const char *label,
                         const uint8_t *value, unsigned bytes, unsigned step)
{
    g_string_append_printf(report, "  %-12s", label);
    for (unsigned at = 0; at < bytes; at += step) {
        if (at && at % 32 == 0) {
            g_string_append_printf(report, "\n  %11u:", at / step);
        }
        g_string_append_printf(report, " %0*" PRIx64, 2 * (int)MIN(step, bytes),
                               lane_at(value, bytes, step, at));
    }
    g_string_append_c(report, '\n');
}

/* The size of the lanes in which to show an operand. */
static unsigned lane_bytes(const Target *target, const Form *form,
                           const Operand *operand)
{
    const Usage *usage = &target->usages[form->index];
    unsigned bits = usage->lane_bits[operand->index];

    if (operand->type->kind == TYPE_INT) {
        return 8;
    }
    return MAX(bits ? bits : usage->lane_widths & -usage->lane_widths, 8) / 8;
}

static bool is_shown_input(const Target *target, const Step *step,
                           const Operand *operand)
{
    const Register *reg = step_register(step, operand->index);

    FOR_EACH (const Forward, forward, step->forwards, step->forward_count) {
        if (reg == &forward->file->registers[forward->number]) {
            return false;
        }
    }
    return reg && reg->part_count && operand->direction & DIRECTION_IN &&
           target->file_regions[reg->parts->file->index]->is_present &&
           !region_is_control(target->file_regions[reg->parts->file->index]);
}

void report_inputs(GString *report, const Situation *s, uint64_t address)
{
    const Target *target = s->target;
    const Program *program = s->program;

    g_string_append(report, "  ");
    program_print_words(program, target, report);
    g_string_append(report, "  ");
    program_print(program, report);
    g_string_append_printf(report, "  (%s, at %#" PRIx64 ")\n",
                           target->variants[program->variant].name, address);

    FOR_STEPS (step, program) {
        const Form *form = step->instruction.form;
        FOR_OPERANDS (operand, form) {
            if (!is_shown_input(target, step, operand)) {
                continue;
            }
            const Register *reg = step_register(step, operand->index);
            g_autofree char *label =
                g_strdup_printf("%s (%s)", operand->name, reg->name);
            const unsigned count =
                instruction_group_size(&step->instruction, operand);
            const unsigned bytes =
                instruction_length(&step->instruction, operand->file->type);
            uint8_t value[MAX_REGISTER_BYTES] = { 0 };

            for (unsigned i = 0; i < count; i++) {
                image_get_register(s->input, target, reg + i,
                                   value + (size_t)i * bytes);
            }
            append_lanes(report, label, value, count * bytes,
                         lane_bytes(target, form, operand));
        }
    }

    g_string_append_printf(report, "  %-12s", "controls");
    gsize empty_length = report->len;
    FOR_REGIONS (region, target) {
        const uint64_t control =
            region_is_control(region) || region->is_restored
                ? image_get_control(s->input, region)
                : 0;

        if (control) {
            g_string_append_printf(report, " %s=%" PRIu64, region->name,
                                   control);
        }
    }
    g_string_append(report, report->len == empty_length ? " all zero\n" : "\n");
}

static const char *signal_name(unsigned number)
{
    static const char *const names[] = {
        [GUEST_SIGILL] = "SIGILL",   [GUEST_SIGTRAP] = "SIGTRAP",
        [GUEST_SIGBUS] = "SIGBUS",   [GUEST_SIGFPE] = "SIGFPE",
        [GUEST_SIGSEGV] = "SIGSEGV", [GUEST_EXCEPTION] = "an exception",
    };
    return number < G_N_ELEMENTS(names) && names[number] ? names[number]
                                                         : "a signal";
}

static void append_ending(GString *report, const char *label, const char *event,
                          uint64_t pc, uint64_t address)
{
    g_string_append_printf(report, "  %-12s %s", label, event);
    if (pc || address) {
        g_string_append_printf(report, ", pc %#" PRIx64, pc);
    }
    if (address) {
        g_string_append_printf(report, ", address %#" PRIx64, address);
    }
    g_string_append_c(report, '\n');
}

void report_ending(GString *report, const Ending *expected, const Reply *reply)
{
    static const char *const events[] = {
        [ENDING_NORMAL] = "no signal",   [ENDING_JUMP] = "a jump",
        [ENDING_RAISE] = "an exception", [ENDING_UNDEFINED] = "SIGILL",
        [ENDING_MISALIGNED] = "SIGBUS",  [ENDING_PAGE_FAULT] = "SIGSEGV",
    };
    const GuestResult *result = &reply->result;

    if (!reply->changes) {
        g_string_append_printf(report, "  The emulator died:\n%s\n",
                               reply->last_words);
        return;
    }
    const bool raises = expected->kind == ENDING_RAISE;
    const bool has_raised = result->signal == GUEST_EXCEPTION;

    append_ending(report, "interpreter", events[expected->kind], expected->pc,
                  raises ? 0 : expected->address);
    append_ending(report, "emulator",
                  result->signal ? signal_name(result->signal) : "no signal",
                  result->pc, has_raised ? 0 : result->address);
    if (raises && has_raised && expected->address != result->address) {
        g_string_append(report,
                        "  The exception, or an argument of it, differs.\n");
    }
}

/* The lanes of the result that lies in this register, if any does. */
static unsigned result_lane_bytes(const Situation *s, const Region *region,
                                  unsigned number)
{
    for (unsigned i = s->program->step_count; i--;) {
        const Step *step = &s->program->steps[i];
        const Operand *result =
            step_operand_with(step, DIRECTION_OUT, region->file, number);

        if (result) {
            return lane_bytes(s->target, step->instruction.form, result);
        }
    }
    return 8;
}

static void append_both(GString *report, const uint8_t *expected,
                        const uint8_t *actual, unsigned bytes, unsigned step)
{
    append_lanes(report, "interpreter", expected, bytes, step);
    append_lanes(report, "emulator", actual, bytes, step);
}

static void append_register(GString *report, const Region *region,
                            unsigned number, const uint8_t *expected,
                            const uint8_t *actual, unsigned step)
{
    unsigned bytes = (region->bits + 7) / 8, at = 0;

    while (expected[at] == actual[at]) {
        at++;
    }
    at -= at % step;
    if (region->file && number < region->file->count) {
        g_string_append_printf(report, "  %s",
                               region->file->registers[number].name);
    } else if (region->count > 1) {
        g_string_append_printf(report, "  %s[%u]", region->name, number);
    } else {
        g_string_append_printf(report, "  %s", region->name);
    }
    if (bytes > step) {
        g_string_append_printf(report, " lane %u", at / step);
    }
    g_string_append_printf(report, " is 0x%" PRIx64 ", not 0x%" PRIx64 "\n",
                           lane_at(actual, bytes, step, at),
                           lane_at(expected, bytes, step, at));
    if (bytes > step) {
        append_both(report, expected, actual, bytes, step);
    }
}

/* Shows the first difference among `bytes` bytes that lie at `address`. */
static void append_bytes(GString *report, const char *what, unsigned address,
                         const uint8_t *expected, const uint8_t *actual,
                         unsigned bytes)
{
    for (unsigned at = 0; at < bytes; at++) {
        if (expected[at] != actual[at]) {
            g_string_append_printf(report, "  %s differs from 0x%x on\n", what,
                                   address + at);
            append_both(report, expected + at, actual + at,
                        MIN(MEMORY_BYTES_SHOWN, bytes - at), 1);
            return;
        }
    }
}

void report_images(GString *report, const Situation *s, const Image *expected,
                   const Image *actual)
{
    uint8_t wanted[GUEST_STATE_BYTES], found[GUEST_STATE_BYTES];
    unsigned shown = 0;

    FOR_REGIONS (region, s->target) {
        for (unsigned n = 0; region->is_present && n < region->count; n++) {
            image_get(expected, region, n, wanted);
            image_get(actual, region, n, found);
            if (memcmp(wanted, found, (region->bits + 7) / 8) != 0 &&
                shown++ < MAX_REGISTERS_SHOWN) {
                append_register(report, region, n, wanted, found,
                                result_lane_bytes(s, region, n));
            }
        }
    }
    if (shown == 0) {
        append_bytes(report, "the state block", 0, expected->state,
                     actual->state, GUEST_STATE_BYTES);
    }
    append_bytes(report, "memory", s->target->map.memory, expected->memory,
                 actual->memory, GUEST_MEMORY_BYTES);
}
