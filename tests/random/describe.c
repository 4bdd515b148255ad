/*
 * Usage: describe SEED...
 * Prints a description for each seed: an instruction or a family on the
 * registers of machine.isa, with functions and tables of its own.
 */
#include "tests/random/author.h"

#include <stdio.h>

enum {
    SEED_BITS = 20,
    FIELD_BITS = 27, /* what is left for registers */
    REGISTER_BITS = 3,
    /* Of 12 operands, beside two immediates, two flags and ACC. */
    MAX_REGISTERS = 7,
};

typedef struct ScalarFile {
    const char *name;
    unsigned bits;
} ScalarFile;

typedef struct Heading {
    GString *operands, *syntax, *fields;
    unsigned field_bits;
} Heading;

static void add_field(Heading *heading, const char *direction, const char *name,
                      const char *file)
{
    g_string_append_printf(heading->operands, "%s%s: %s, ", direction, name,
                           file);
    g_string_append_printf(heading->syntax, "{%s}, ", name);
    g_string_append_printf(heading->fields, "%s:%d ", name, REGISTER_BITS);
    heading->field_bits += REGISTER_BITS;
}

static void add_operand(Author *a, Heading *heading, const char *spelling,
                        NameKind kind, bool is_place)
{
    static const ScalarFile scalars[] = {
        { "X", 64 }, { "G", 64 },  { "W", 32 },
        { "S", 32 }, { "WW", 64 }, { "P", 8 },
    };
    Name name = { spelling, kind,     a->vector_bits,
                  is_place, is_place, kind == NAME_INTEGER };
    const char *file = NULL;

    name.is_result &= !one_in(a, 3);
    if (kind == NAME_INTEGER) {
        const ScalarFile *scalar = &scalars[below(a, G_N_ELEMENTS(scalars))];
        file = scalar->name;
        name.bits = scalar->bits;
    } else if (kind == NAME_MASK) {
        file = text(a, "M%u", name.bits);
        name.bits /= 8;
    } else {
        if (one_in(a, 8)) {
            name.bits = one_in(a, 2) ? MIN(name.bits * 2, 1024)
                                     : MAX(name.bits / 2, 64);
        }
        file = text(a, "%s%u", pick(a, "V V V A"), name.bits);
    }
    add_field(heading,
              name.is_result ? "out "
              : is_place     ? "inout "
                             : "",
              spelling, file);
    add_name(a, name);
}

/* Registers that the body names outright, as many as there is room for. */
static void name_registers(Author *a, const Heading *heading)
{
    for (unsigned i = heading->field_bits / REGISTER_BITS; i < MAX_REGISTERS;
         i++) {
        add_name(a, (Name){ text(a, "S[%u]", i), NAME_INTEGER, 32, true, false,
                            true });
    }
}

/* Gives how many results there are. They come first among the names. */
static unsigned add_operands(Author *a, Heading *heading)
{
    bool is_scalar = a->licence != LICENCE_FLOAT &&
                     one_in(a, a->licence == LICENCE_FAULT ? 2 : 5);
    unsigned results = 1 + one_in(a, 5);

    for (unsigned i = 0; i < results; i++) {
        NameKind kind = is_scalar || one_in(a, 8) ? NAME_INTEGER
                        : one_in(a, 10)           ? NAME_MASK
                                                  : NAME_VECTOR;
        add_operand(a, heading, i ? "e" : "d", kind, true);
    }
    add_operand(a, heading, "u", is_scalar ? NAME_INTEGER : NAME_VECTOR, false);
    add_operand(a, heading, "v", is_scalar ? NAME_INTEGER : NAME_VECTOR, false);
    if (one_in(a, 2)) {
        add_operand(a, heading, "r", NAME_INTEGER, false);
    }
    if (!is_scalar && one_in(a, 4)) {
        add_operand(a, heading, "q", NAME_MASK, false);
    }
    if (a->licence == LICENCE_FAULT) {
        add_field(heading, "inout ", "base", "G");
    }
    if (one_in(a, 3)) {
        add_name(a, (Name){ pick(a, "small wide"), NAME_INTEGER, 12, false,
                            false, false });
    }
    if (one_in(a, 12)) {
        add_name(a, (Name){ "ACC", NAME_INTEGER, 40, true, false, false });
    }
    if (is_scalar && one_in(a, 3)) {
        name_registers(a, heading);
    }
    return results;
}

static void write_body(Author *a, unsigned results)
{
    while (one_in(a, 3)) {
        write_statement(a, 2);
    }
    if (a->licence == LICENCE_FAULT) {
        (one_in(a, 2) ? write_access : write_control)(a);
    }
    if (a->licence == LICENCE_FAULT && one_in(a, 8)) {
        a->licence = LICENCE_FLOAT;
    }
    for (unsigned i = 0; i < results; i++) {
        if (a->names[i].is_result || a->licence != LICENCE_FAULT) {
            write_result(a, &a->names[i]);
        }
        a->names[i].is_result = false;
    }
    while (one_in(a, a->licence == LICENCE_FILE ? 2 : 5)) {
        write_statement(a, 2);
    }
    if (a->licence == LICENCE_FAULT && one_in(a, 2)) {
        write_control(a);
    }
    if (a->licence == LICENCE_FAULT && one_in(a, 3)) {
        line(a, "base += wide;");
    }
}

static Licence choose_licence(Author *a)
{
    unsigned kind = below(a, 32);

    return kind < 9    ? LICENCE_FAULT
           : kind < 13 ? LICENCE_FLOAT
           : kind < 14 ? LICENCE_FILE
                       : LICENCE_NONE;
}

static void describe(unsigned seed)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GString) declarations = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) operands = g_string_new(NULL);
    g_autoptr(GString) syntax = g_string_new(NULL);
    g_autoptr(GString) fields = g_string_new(NULL);
    Heading heading = { operands, syntax, fields, 0 };
    Author author = { .rand = rand,
                      .texts = texts,
                      .declarations = declarations,
                      .body = body,
                      .number = seed,
                      .indent = 1 };
    Author *a = &author;

    a->vector_bits = one_in(a, 3) ? 128 : 64U << below(a, 5);
    a->lane_bits = 8U << below(a, 4);
    a->licence = choose_licence(a);
    a->family_bits = one_in(a, 8) ? a->lane_bits : 0;
    write_body(a, add_operands(a, &heading));

    printf("// Seed %u\n%s", seed, declarations->str);
    printf("insn r%u_%s(%ssmall: u4, wide: s12)\n", seed,
           a->family_bits ? "{K}" : "0", operands->str);
    if (a->family_bits) {
        printf("    for (K, T) in (0, u%u), (1, s%u)\n", a->lane_bits,
               a->lane_bits);
    }
    printf("    syntax   \"r%u_%s %s{small}%s\"\n", seed,
           a->family_bits ? "{K}" : "0", syntax->str,
           one_in(a, 8) ? "{wide == 0 ? \"\" : \", {wide}\"}" : ", {wide}");
    printf("    encoding (%u):%d %s %s(0):%u small:4 wide:12\n", seed,
           SEED_BITS, a->family_bits ? "K" : "0", fields->str,
           FIELD_BITS - heading.field_bits);
    printf("{\n%s}\n\n", body->str);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        guint64 seed = 0;
        g_autoptr(GError) error = NULL;

        if (!g_ascii_string_to_unsigned(argv[i], 10, 1, (1U << SEED_BITS) - 1,
                                        &seed, &error)) {
            g_printerr("describe: %s\n", error->message);
            return 2;
        }
        describe((unsigned)seed);
    }
    return 0;
}
