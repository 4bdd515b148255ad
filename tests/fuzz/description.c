/*
 * The input is a description. If the checker accepts it, its instructions are
 * run, and the assembler is given their syntax.
 */
#include "tests/fuzz/fuzz.h"

#include "lang/interpret/interpret.h"
#include "tests/lang/exercise.h"

enum {
    /* The assembler tries every form on every line. */
    ASSEMBLED_FORMS = 8
};

static void assemble_forms(const Isa *isa, GRand *random)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (unsigned i = 0; i < MIN(isa->form_count, ASSEMBLED_FORMS); i++) {
        const Encoding *encoding = &isa->forms[i]->encoding;
        Instruction instruction = { .modes = encoding->some_modes };

        if (instruction_decode_as(
                &instruction, isa->forms[i],
                encoding_fill(encoding, g_rand_int(random)))) {
            instruction_print(&instruction, text);
            g_string_append_c(text, '\n');
        }
    }
    fuzz_assemble(isa, text->str, text->len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Isa) isa = isa_load(fuzz_file(data, size), PRELUDE);

    if (isa) {
        g_autoptr(GRand) random = g_rand_new_with_seed(1);

        exercise(isa, random);
        assemble_forms(isa, random);
    }
    return 0;
}
