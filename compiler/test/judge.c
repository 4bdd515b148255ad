/* Decides what counts as a mismatch; report.c describes it. */
#include "compiler/test/judge.h"

#include "compiler/test/report.h"

static bool ends_as_expected(const Emulator *emulator, const Ending *ending,
                             const GuestResult *result)
{
    if (ending->kind == ENDING_NORMAL) {
        return result->signal == 0;
    }
    if (result->signal == 0 || result->pc != ending->pc) {
        return false;
    }
    switch (ending->kind) {
    case ENDING_UNDEFINED:
        return result->signal == GUEST_SIGILL;
    case ENDING_MISALIGNED:
        return result->signal == GUEST_SIGBUS &&
               result->address == ending->address;
    case ENDING_PAGE_FAULT:
        return result->signal == GUEST_SIGSEGV &&
               (emulator->rounds_faults
                    ? result->address / 16 == ending->address / 16
                    : result->address == ending->address);
    default:
        return true;
    }
}

static void forgive_region(Image *actual, const Image *expected,
                           const Region *region)
{
    uint8_t value[GUEST_STATE_BYTES];

    for (unsigned number = 0; number < region->count; number++) {
        image_get(expected, region, number, value);
        image_set(actual, region, number, value);
    }
}

/* Before a fault, stock QEMU may write anything but integer registers. */
static void forgive_reference(const Target *target, const Case *test,
                              Image *actual, const Image *expected)
{
    bool has_faulted = test->ending.kind == ENDING_PAGE_FAULT ||
                       test->ending.kind == ENDING_MISALIGNED;
    const char *ignored =
        test->difference ? test->difference->ignored_region : NULL;

    for (unsigned i = 0; i < target->region_count; i++) {
        const Region *region = &target->regions[i];
        bool is_integer = region->file && region->file->type->kind == TYPE_INT;
        if ((has_faulted && !is_integer) ||
            g_strcmp0(region->name, ignored) == 0) {
            forgive_region(actual, expected, region);
        }
    }
    if (has_faulted) {
        memcpy(actual->memory, expected->memory, sizeof(actual->memory));
    }
}

static void forgive_stores(const GArray *stores, Image *actual,
                           const Image *expected)
{
    for (unsigned i = 0; i < stores->len; i++) {
        const Store *store = &g_array_index(stores, Store, i);

        if (actual->memory[store->offset] == store->value) {
            actual->memory[store->offset] = expected->memory[store->offset];
        }
    }
}

static bool is_excused_fault(const Case *test, const Emulator *emulator,
                             const Reply *reply)
{
    return emulator->is_reference && test->difference &&
           test->difference->excuses_faults &&
           reply->result.signal == GUEST_SIGSEGV;
}

bool judge(const Target *target, const Image *baseline, const Case *test,
           const Emulator *emulator, const Reply *reply, GString *report)
{
    bool ends_well = reply->changes &&
                     ends_as_expected(emulator, &test->ending, &reply->result);
    if ((ends_well && g_bytes_equal(reply->changes, test->expected)) ||
        is_excused_fault(test, emulator, reply)) {
        return true;
    }

    Image expected, actual, other;
    image_apply(&expected, baseline, test->expected);
    if (ends_well) {
        image_apply(&actual, baseline, reply->changes);
        if (emulator->is_reference) {
            forgive_reference(target, test, &actual, &expected);
        } else if (test->stores) {
            forgive_stores(test->stores, &actual, &expected);
        }
        if (memcmp(actual.words, expected.words, sizeof(actual.words)) == 0) {
            return true;
        }
    }
    if (report) {
        image_apply(&other, baseline, test->input);
        report_inputs(report, target, test->program, slot_address(test->slot),
                      &other);
        if (ends_well) {
            report_images(report, target, test->program, &expected, &actual);
        } else {
            report_ending(report, &test->ending, reply);
        }
    }
    return false;
}
