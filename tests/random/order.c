/*
 * Usage: order PRELUDE FILE FIRST-SEED LAST-SEED
 *
 * The checker keeps indexed registers coherent by adding statements, so the
 * interpreter and QEMU would share a fault in them. An instruction with one
 * assignment needs none. This checks that a random instruction does what its
 * statements do as one such instruction each. Each description is written to
 * FILE, beside order.isa, and the first that differs stays there.
 */
#include "lang/interpret/interpret.h"
#include "tests/random/order-author.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CASES 64
#define FIELD_COUNT 6

static bool read_byte(void *context G_GNUC_UNUSED, uint64_t address,
                      uint8_t *byte)
{
    *byte = address * UINT64_C(0x9e3779b97f4a7c15) >> 56;
    return true;
}

static bool is_compared(const RegisterFile *file)
{
    return !file->is_alias && !g_str_equal(file->name, "KEPT");
}

/* Small values are common, so that comparisons go both ways. */
static Machine *new_machine(const Isa *isa, unsigned seed)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    Machine *machine =
        machine_new(isa, &(MachineHooks){ .read = read_byte }, NULL);

    machine_verify_ranges(machine);
    FOR_FILES (file, isa) {
        for (unsigned n = 0; is_compared(file) && n < file->count; n++) {
            const uint32_t mask = g_rand_boolean(rand) ? 7 : UINT32_MAX;
            const uint32_t words[] = { g_rand_int(rand) & mask,
                                       g_rand_int(rand) };

            machine_write(machine, file, n, (const uint8_t *)words);
        }
    }
    machine_set_mode(machine, isa->modes.items[0],
                     g_rand_int_range(rand, 0, 4));
    return machine;
}

static bool agrees_once(const Isa *isa, GRand *rand)
{
    const unsigned seed = g_rand_int(rand);
    const int spread = g_rand_boolean(rand) ? 8 : 2;
    g_autoptr(Machine) whole = new_machine(isa, seed),
                       stepped = new_machine(isa, seed);
    Instruction instruction = { 0 };

    for (unsigned i = 0; i < FIELD_COUNT; i++) {
        instruction.field[i] = g_rand_int_range(rand, 0, spread);
    }
    FOR_FORMS (form, isa) {
        instruction.form = form;
        machine_run(g_str_has_prefix(form->name, "whole") ? whole : stepped,
                    &instruction);
    }
    FOR_FILES (file, isa) {
        if (is_compared(file) &&
            memcmp(machine_file(whole, file), machine_file(stepped, file),
                   (size_t)file->count * file_stride(file)) != 0) {
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    unsigned refused = 0;

    if (argc != 5) {
        return EXIT_FAILURE;
    }
    const unsigned last = strtoul(argv[4], NULL, 10);

    for (unsigned seed = strtoul(argv[3], NULL, 10); seed <= last; seed++) {
        g_autofree char *own = describe_in_order(seed);
        g_autofree char *text =
            g_strconcat("import \"order.isa\";\n", own, NULL);
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);

        (void)remove(argv[2]);
        if (!g_file_set_contents_full(argv[2], text, -1,
                                      G_FILE_SET_CONTENTS_NONE, 0600, NULL)) {
            return EXIT_FAILURE;
        }
        g_autoptr(Isa) isa = isa_load(argv[2], argv[1]);

        refused += !isa;
        for (unsigned i = 0; isa && i < CASES; i++) {
            if (!agrees_once(isa, rand)) {
                printf("seed %u differs from its steps\n", seed);
                return EXIT_FAILURE;
            }
        }
    }
    printf("%u refused\n", refused);
    return EXIT_SUCCESS;
}
