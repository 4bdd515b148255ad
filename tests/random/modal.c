/* Modes, hooks, indexed registers and operand decoders, on modal.isa. */
#include "tests/random/author.h"

static const Name modes[] = {
    { "WINDOW", NAME_INTEGER, 2, true, false, false },
    { "SIZE", NAME_INTEGER, 2, true, false, false },
    { "BIAS", NAME_INTEGER, 3, true, false, false },
    { "WIDE", NAME_INTEGER, 32, true, false, false },
    { "IN_SLOT", NAME_INTEGER, 1, true, false, false },
    { "SKIPS", NAME_INTEGER, 1, true, false, false },
    { "BLOCK", NAME_INTEGER, 2, true, false, false },
    { "SHADOWED", NAME_INTEGER, 1, true, false, false },
    { "ROUNDING", NAME_INTEGER, 2, true, false, false },
    { "TAKEN", NAME_INTEGER, 1, true, false, false },
};

static void add_mode(Author *a)
{
    add_name(a, modes[below(a, G_N_ELEMENTS(modes))]);
}

/* From 0 to 7, and known at translation time. */
static const char *early_index(Author *a)
{
    return pick(
        a, "small%8 small/2 wide&7 wide>>3&7 (small+WINDOW)%8 SIZE 2*SIZE+1 "
           "BIAS+4 WIDE%8 [3,1,4,1,5,7,2,6][small%8] wide<0?small/2:7");
}

static void add_indexed_integers(Author *a)
{
    static const struct {
        const char *files;
        unsigned bits;
    } groups[] = {
        { "W R", 32 }, { "G X H", 64 }, { "S", 32 }, { "P", 8 }, { "TW TB", 32 }
    };
    /* A file that is indexed at run time cannot be written before a fault. */
    const unsigned group =
        below(a, G_N_ELEMENTS(groups) - (a->licence != LICENCE_FILE));

    for (unsigned count = 1 + below(a, 3); count; count--) {
        const char *file = pick(a, groups[group].files);
        const char *index = one_in(a, 6) ? pick(a, "0 1 7") : early_index(a);

        add_name(a, (Name){ text(a, "%s[%s]", file, index), NAME_INTEGER,
                            groups[group].bits, true, false, true });
    }
}

static void add_indexed_vectors(Author *a)
{
    const bool has_aliases = a->vector_bits == 64 && a->licence != LICENCE_FILE;

    for (unsigned count = 1 + below(a, 2); count; count--) {
        const char *file = has_aliases ? pick(a, "V B A") : "V";

        add_name(a, (Name){ text(a, "%s%u[%s]", file, a->vector_bits,
                                 early_index(a)),
                            NAME_VECTOR, a->vector_bits, true, false, false });
    }
}

void add_modal_names(Author *a)
{
    while (one_in(a, 2)) {
        add_mode(a);
    }
    if (one_in(a, 8)) {
        add_name(a, (Name){ "SETTING", NAME_INTEGER, 4, false, false, false });
    }
    if (one_in(a, 2)) {
        add_indexed_integers(a);
    }
    if (one_in(a, 5)) {
        add_indexed_vectors(a);
    }
}

/* Lanes whose width a mode chooses. */
static void write_sized_loop(Author *a, const Name *place)
{
    const Name *source = choose_name(a, NAME_VECTOR, false);
    const char *type = fresh_name(a, "L"), *i = fresh_name(a, "i");
    const char *operator= pick(a, "+ - * ^ >");

    source = source ? source : place;
    line(a, "let %s = [u8, s16, u32, s64][SIZE];", type);
    line(a, "for %s in 0..%u / %s.bits {", i, MIN(place->bits, source->bits),
         type);
    line(a, "%s.%s[%s] = %s.%s[%s] %s %s;", place->text, type, i, source->text,
         type, i, operator, integer(a, 0).text);
    line(a, "}");
}

/* A load-multiple, or the like, of registers that its counter indexes. */
static void write_register_loop(Author *a)
{
    const char *i = fresh_name(a, "k");
    const bool is_long = one_in(a, 4);
    const char *file = is_long ? "MANY" : pick(a, "W R S X");
    const char *index = is_long || one_in(a, 2) ? i
                                                : text(a, "(%s + %s) %% 8", i,
                                                       pick(a, "small WINDOW"));
    const char *reg = text(a, "%s[%s]", file, index);

    line(a, "for %s in 0..%u {", i,
         is_long ? 9 + below(a, 24) : 2 + below(a, 7));
    line(a, "if %s >> %s %% 12 & 1 {",
         one_in(a, 4) ? integer(a, 0).text : "wide", i);
    if (a->licence != LICENCE_FAULT) {
        line(a, "%s += %s;", reg, integer(a, 0).text);
    } else if (one_in(a, 2)) {
        line(a, "%s = load(u16, at(base + 2 * %s));", reg, i);
    } else {
        line(a, "store(u16, at(base + 2 * %s), %s);", i, reg);
    }
    line(a, "}");
    line(a, "}");
}

static const char *late_register(Author *a)
{
    const char *file = pick(a, "TW TS TB");

    return text(a, "%s[%s & 7]", file, integer(a, 0).text);
}

static void write_mode_change(Author *a)
{
    const char *mode = modes[below(a, G_N_ELEMENTS(modes))].text;
    const char *value =
        one_in(a, 2) ? pick(a, "0 1 small wide SIZE+1") : integer(a, 1).text;

    if (one_in(a, 3)) {
        line(a, "if %s { %s = %s; }", condition(a, 0), mode, value);
    } else {
        line(a, "%s = %s;", mode, value);
    }
}

void write_modal(Author *a)
{
    const Name *vector = choose_name(a, NAME_VECTOR, true);
    const bool is_outside = !a->counter && !a->repeats;
    const unsigned kind = below(a, 8);

    if (kind < 2 && vector && is_outside) {
        write_sized_loop(a, vector);
    } else if (kind == 2 && is_outside) {
        write_register_loop(a);
    } else if (kind == 3) {
        const char *name = fresh_name(a, "t");

        line(a, "let %s = %s;", name, late_register(a));
        add_name(a, (Name){ name, NAME_INTEGER, 32, false, false, false });
    } else if (kind < 6 && a->licence == LICENCE_FILE) {
        const char *reg = late_register(a);

        line(a, "%s = %s;", reg, stored_value(a, 32));
    } else if (kind == 4) {
        line(a, "TAKEN = %s;", one_in(a, 3) ? "1" : condition(a, 0));
        line(a, "TARGET = %s;",
             one_in(a, 2) ? "pc + 0x400000 + wide"
                          : text(a, "1 << 28 | u16(%s)", integer(a, 0).text));
        line(a, "IN_SLOT = true;");
    } else {
        write_mode_change(a);
    }
}

const char *write_decoder(Author *a, unsigned bits, bool is_place)
{
    const char *name = fresh_name(a, "Decoder");
    const char *file = pick(a, "G X H");
    const char *type = text(a, "u%u", bits);
    GString *out = a->declarations;

    g_string_append_printf(out,
                           "operand %s encoding kind, number {\n"
                           "    case direct(r: %s) syntax \"{r}\" encoding 0, "
                           "r:3 { return r.%s[0]; }\n",
                           name, file, type);
    if (a->licence == LICENCE_FAULT) {
        const bool is_late = one_in(a, 2);

        g_string_append_printf(
            out,
            "    case stepped(r: G) syntax \"({r})\" encoding 1, r:3\n"
            "    { r += %d; return memory(%s, at(r - %u)); }\n",
            is_late ? (int)bits / 8 : -(int)bits / 8, type,
            is_late ? bits / 8 : 0);
    } else if (is_place) {
        g_string_append_printf(
            out,
            "    case next(n: u3) syntax \"#{n}\" encoding 1, n:3\n"
            "    { G[n] += 1; return %s[(n + WINDOW) %% 8].%s[0]; }\n",
            file, type);
    } else {
        g_string_append_printf(out,
                               "    case number(n: u3) syntax \"#{n}\" "
                               "encoding 1, n:3 { return %s(n - BIAS); }\n",
                               type);
    }
    g_string_append(out, "}\n");
    return name;
}

static const char *hook_test(Author *a)
{
    return pick(a, "!TAKEN W[1]&1 R[0]<R[1] P[BLOCK]>9 BIAS<0 pc&8");
}

void write_hooks(Author *a)
{
    line(a, "before {");
    line(a, "if BLOCK == 3 && %s { raise reported(pc, BIAS); }", hook_test(a));
    line(a, "if SKIPS || BLOCK != 0 && %s { return; }", hook_test(a));
    line(a, "}");
    line(a, "after {");
    line(a, "if IN_SLOT {");
    line(a, "if TAKEN %s { pc = TARGET; }", one_in(a, 2) ? "" : "&& !jumped");
    line(a, "IN_SLOT = false;");
    line(a, "}");
    line(a, "if SKIPS { SKIPS = false; }");
    line(a, "if BLOCK != 0 {");
    line(a, "BLOCK = %s ? BLOCK - 1 : 0;",
         one_in(a, 2) ? "true" : hook_test(a));
    line(a, "%s += pc + jumped;",
         pick(a, "R[2] H[BLOCK] TW[1] STATUS[1] WIDE"));
    line(a, "}");
    line(a, "if %s { TICKS += 1; }", pick(a, "true jumped SHADOWED"));
    line(a, "}");
}
