/*
 * Usage: describe [--modal] SEED...
 * Prints a description for each seed: an instruction or a family on the
 * registers of machine.isa, with functions and tables of its own. With --modal
 * they use modal.isa too, and come after hooks that the first seed chooses.
 */
#include "tests/random/author.h"

#include <stdio.h>

enum {
    SEED_BITS = 20,
    FIELD_BITS = 27, /* what is left for registers */
    REGISTER_BITS = 3,

    MAX_REGISTERS = 7,
    ALIGNED_SCALARS = 4,
};

typedef struct ScalarFile {
    const char *name;
    unsigned bits;
} ScalarFile;

typedef struct Heading {
    GString *operands, *syntax, *fields;
    unsigned field_bits;
    bool has_decoders; /* so its registers must line up with each other */
} Heading;

static void add_field(Heading *heading, const char *direction, const char *name,
                      const char *file, bool is_decoded)
{
    g_string_append_printf(heading->operands, "%s%s: %s, ", direction, name,
                           file);
    g_string_append_printf(heading->syntax, "{%s}, ", name);
    g_string_append_printf(heading->fields, "%s%s ", name,
                           is_decoded ? "" : ":3");
    heading->field_bits += is_decoded ? DECODER_BITS : REGISTER_BITS;
}

static void add_operand(Author *a, Heading *heading, const char *spelling,
                        NameKind kind, bool is_place)
{
    static const ScalarFile scalars[] = {
        { "X", 64 }, { "G", 64 },  { "W", 32 },
        { "S", 32 }, { "WW", 64 }, { "P", 8 },
    }, modal_scalars[] = {
        { "R", 32 }, { "H", 64 }, { "S", 32 }, { "P", 8 },
        { "STATUS", 32 }, { "ROW", 60 }, { "TB", 32 },
    };
    const bool is_decoded = heading->has_decoders && kind == NAME_INTEGER &&
                            heading->field_bits < 3 * DECODER_BITS &&
                            one_in(a, 2);
    Name name = { spelling, kind,     a->vector_bits,
                  is_place, is_place, kind == NAME_INTEGER };
    const char *file = NULL;

    name.is_result &= !one_in(a, 3);
    if (is_decoded) {
        name.bits = 8U << below(a, 4);
        file = write_decoder(a, name.bits, is_place);
    } else if (kind == NAME_INTEGER) {
        const ScalarFile *scalar =
            heading->has_decoders ? &modal_scalars[below(a, ALIGNED_SCALARS)]
            : a->is_modal && one_in(a, 2)
                ? &modal_scalars[below(a, G_N_ELEMENTS(modal_scalars))]
                : &scalars[below(a, G_N_ELEMENTS(scalars))];
        file = scalar->name;
        name.bits = scalar->bits;
        name.has_lanes = name.bits % 8 == 0;
    } else if (kind == NAME_MASK) {
        file = text(a, "M%u", name.bits);
        name.bits /= 8;
    } else {
        if (one_in(a, 8)) {
            name.bits = one_in(a, 2) ? MIN(name.bits * 2, 1024)
                                     : MAX(name.bits / 2, 64);
        }
        file = text(a, "%s%u",
                    pick(a, heading->has_decoders ? "V"
                            : a->is_modal         ? "V V A B"
                                                  : "V V V A"),
                    name.bits);
    }
    add_field(heading,
              name.is_result ? "out "
              : is_place     ? "inout "
                             : "",
              spelling, file, is_decoded);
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

    heading->has_decoders =
        a->is_modal && a->licence != LICENCE_FILE && one_in(a, 3);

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
        add_field(heading, "inout ", "base", "G", false);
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
    if (a->is_modal) {
        add_modal_names(a);
    }
    return results;
}

/* Gives the items of up to 8 more bytes. */
static const char *add_extension(Author *a, Heading *heading)
{
    const unsigned bits = 8 + 8 * below(a, 8);

    g_string_append_printf(heading->operands, "long: %s%u, ", pick(a, "u s"),
                           bits);
    g_string_append(heading->syntax, "{long}, ");
    add_name(a, (Name){ "long", NAME_INTEGER, bits, false, false, false });
    return text(a, "%slong:%u",
                bits < 64 && one_in(a, 3) ? "small:4 1010 " : "", bits);
}

static void write_body(Author *a, unsigned results, bool has_decoders)
{
    while (one_in(a, 3)) {
        write_statement(a, 2);
    }
    if (a->licence == LICENCE_FAULT) {
        (one_in(a, 2) ? write_access : write_control)(a);
    }
    if (a->is_modal && one_in(a, 2)) {
        write_modal(a);
    }
    /* A decoded result may be a store, which cannot follow floating point. */
    if (a->licence == LICENCE_FAULT && !has_decoders && one_in(a, 8)) {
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

    return kind < 9                         ? LICENCE_FAULT
           : kind < 13                      ? LICENCE_FLOAT
           : kind < (a->is_modal ? 17 : 14) ? LICENCE_FILE
                                            : LICENCE_NONE;
}

static void describe(unsigned seed, bool is_modal)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GString) declarations = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) operands = g_string_new(NULL);
    g_autoptr(GString) syntax = g_string_new(NULL);
    g_autoptr(GString) fields = g_string_new(NULL);
    Heading heading = { operands, syntax, fields, 0, false };
    Author author = { .rand = rand,
                      .texts = texts,
                      .declarations = declarations,
                      .body = body,
                      .number = seed,
                      .is_modal = is_modal,
                      .indent = 1 };
    Author *a = &author;

    a->vector_bits = one_in(a, 3) ? 128 : 64U << below(a, 5);
    a->lane_bits = 8U << below(a, 4);
    a->licence = choose_licence(a);
    a->family_bits = one_in(a, 8) ? a->lane_bits : 0;
    const unsigned results = add_operands(a, &heading);
    const char *extension =
        is_modal && one_in(a, 3) ? add_extension(a, &heading) : NULL;
    const bool has_family = a->family_bits && !(is_modal && one_in(a, 2));

    write_body(a, results, heading.has_decoders);

    printf("// Seed %u\n%s", seed, declarations->str);
    printf("insn r%u_%s(%ssmall: u4, wide: s12)\n", seed,
           has_family ? "{K}" : "0", operands->str);
    if (has_family) {
        printf("    for (K, T) in (0, u%u), (1, s%u)\n", a->lane_bits,
               a->lane_bits);
    } else if (a->family_bits) {
        printf("    let (K, T) = [(0, u%u), (1, s%u)][SIZE & 1]\n",
               a->lane_bits, a->lane_bits);
    }
    printf("    syntax   \"r%u_%s %s{small}%s\"\n", seed,
           has_family ? "{K}" : "0", syntax->str,
           one_in(a, 8) ? "{wide == 0 ? \"\" : \", {wide}\"}" : ", {wide}");
    if (is_modal && one_in(a, 6)) {
        printf(
            "    when %s\n",
            pick(a,
                 "SIZE!=0 WINDOW<3 BIAS<0||small<8 !IN_SLOT SKIPS==small%2"));
    }
    /* Words are told apart by the bytes that lie first. */
    if (extension) {
        printf("    encoding {IS_BIG ? \"\" : \"%s\"}\n", extension);
    }
    printf("    encoding (%u):%d %s %s(0):%u small:4 wide:12\n", seed,
           SEED_BITS, has_family ? "K" : "0", fields->str,
           FIELD_BITS - heading.field_bits);
    if (extension) {
        printf("    encoding {IS_BIG ? \"%s\" : \"\"}\n", extension);
    }
    printf("{\n%s}\n\n", body->str);
}

static void describe_hooks(unsigned seed)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GString) body = g_string_new(NULL);

    write_hooks(&(Author){ .rand = rand, .texts = texts, .body = body });
    printf("%s\n", body->str);
}

int main(int argc, char **argv)
{
    const bool is_modal = argc > 1 && g_str_equal(argv[1], "--modal");

    for (int i = 1 + is_modal; i < argc; i++) {
        guint64 seed = 0;
        g_autoptr(GError) error = NULL;

        if (!g_ascii_string_to_unsigned(argv[i], 10, 1, (1U << SEED_BITS) - 1,
                                        &seed, &error)) {
            g_printerr("describe: %s\n", error->message);
            return 2;
        }
        if (is_modal && i == 2) {
            describe_hooks((unsigned)seed);
        }
        describe((unsigned)seed, is_modal);
    }
    return 0;
}
