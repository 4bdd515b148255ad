/* Control flow around effects, in the shapes that real instruction sets have.
 */
#include "tests/random/author.h"

/* Often a flag or a field, which lets LLVM merge and thread the branches. */
static const char *guard(Author *a)
{
    const Name *name = choose_name(a, NAME_INTEGER, false);

    if (!name || one_in(a, 3)) {
        return condition(a, 1);
    }
    const char *negation = one_in(a, 2) ? "!" : "";

    return text(a, "%s(%s & %u)", negation, name->text, 1U << below(a, 4));
}

/* Orders that a field chooses are known only as QEMU translates. */
static void write_fence(Author *a)
{
    static const char sides[] = "LOADS STORES LOADS|STORES 0 small&3 "
                                "small>>2 wide<0?LOADS:3 [3,1,2,0][small&3] "
                                "(wide<<70)/(small+1)&3 u16(wide<<8|wide>>8)%3";
    const char *earlier = pick(a, sides);

    line(a, "fence(%s, %s);", earlier, pick(a, sides));
}

/* Something that cannot run both ways, so that it needs a real branch. */
static void write_effect(Author *a)
{
    const Name *vector = choose_name(a, NAME_VECTOR, true);

    if (a->licence == LICENCE_FAULT && !one_in(a, 8)) {
        write_access(a);
    } else if (a->licence == LICENCE_FLOAT && vector && !a->counter) {
        write_float_loop(a, vector);
    } else if (one_in(a, 2)) {
        write_fence(a);
    } else {
        write_statement(a, 0);
    }
}

/* Arms often end by giving one place different operands. */
static void write_arm(Author *a, const Name *place, bool may_end)
{
    const unsigned outer_names = a->name_count;
    const Name *source = place ? choose_name(a, place->kind, false) : NULL;

    if (!source || !one_in(a, 4)) {
        write_effect(a);
    }
    if (source && place->has_lanes && a->licence == LICENCE_FAULT &&
        !one_in(a, 3)) {
        line(a, "%s = load(u%u, at(base));", place->text, place->bits);
    } else if (source &&
               (place->kind == NAME_INTEGER || source->bits == place->bits)) {
        line(a, "%s = %s;", place->text, source->text);
    } else if (one_in(a, 4)) {
        write_statement(a, 0);
    }
    if (may_end && a->licence == LICENCE_FAULT && one_in(a, 12)) {
        line(a, "%s", raising(a));
    } else if (may_end && !a->counter && !a->repeats && a->returns < 3 &&
               one_in(a, 6)) {
        a->returns++;
        line(a, "return;");
    }
    a->name_count = outer_names;
}

static const Name *shared_place(Author *a)
{
    if (one_in(a, 3)) {
        return NULL;
    }
    return choose_name(a, one_in(a, 3) ? NAME_VECTOR : NAME_INTEGER, true);
}

static void write_guarded(Author *a)
{
    const Name *place = shared_place(a);

    line(a, "if %s {", guard(a));
    write_arm(a, place, true);
    while (one_in(a, 5)) {
        line(a, "} else if %s {", guard(a));
        write_arm(a, place, true);
    }
    if (one_in(a, 2)) {
        line(a, "} else {");
        write_arm(a, place, false);
    }
    line(a, "}");
}

/* Separate tests or a chain, of every value of a selector or of most. */
static void write_switch(Author *a)
{
    const Name *place = shared_place(a);
    const char *selector = fresh_name(a, "s");
    const unsigned bits = 1 + below(a, 2) + one_in(a, 8);
    const unsigned order = one_in(a, 2) ? 0 : below(a, 1U << bits);
    const unsigned cases = (1U << bits) - one_in(a, 4);
    const bool is_chain = one_in(a, 2);

    line(a, "let %s = u%u(%s);", selector, bits, integer(a, 0).text);
    for (unsigned i = 0; i < cases; i++) {
        line(a, is_chain && i ? "} else if %s == %u {" : "if %s == %u {",
             selector, i ^ order);
        write_arm(a, place, i + 1 < cases);
        if (!is_chain || i + 1 == cases) {
            line(a, "}");
        }
    }
}

/* A load-multiple or a store-multiple. */
typedef struct Multiple {
    const char *pointer, *list, *type, *step;
    unsigned bits;
    bool is_load;
} Multiple;

static void write_transfer(Author *a, const Multiple *m, const char *item,
                           const char *number)
{
    line(a, "if %s >> %s %% 12 & 1 {", m->list, number);
    if (m->is_load) {
        line(a, "%s = load(%s, at(%s));", item, m->type, m->pointer);
    } else {
        line(a, "store(%s, at(%s), %s);", m->type, m->pointer, item);
    }
    line(a, "%s %s %u;", m->pointer, m->step, m->bits / 8);
    line(a, "}");
}

/* Of the lanes of a vector, or else of every integer that can be assigned. */
static void write_multiple(Author *a)
{
    const Name *vector = choose_name(a, NAME_VECTOR, true);
    Multiple m = { .pointer = fresh_name(a, "p") };

    m.list = one_in(a, 2) ? "wide" : integer(a, 0).text;
    m.bits = choose_lane_bits(a);
    m.type = lane_type(a, m.bits);
    m.step = pick(a, "+= += -=");
    m.is_load = one_in(a, 2);
    line(a, "var %s: u64 = base;", m.pointer);
    if (vector) {
        const char *k = fresh_name(a, "k");
        const unsigned lanes = vector->bits / m.bits;

        line(a,
             lanes <= 16 && one_in(a, 2) ? "for %s in [0..%u] {"
                                         : "for %s in 0..%u {",
             k, lanes);
        write_transfer(a, &m, text(a, "%s.u%u[%s]", vector->text, m.bits, k),
                       k);
        line(a, "}");
    }
    for (unsigned i = 0; !vector && i < a->name_count; i++) {
        if (a->names[i].kind == NAME_INTEGER && a->names[i].is_place) {
            write_transfer(a, &m, a->names[i].text, text(a, "%u", i));
        }
    }
    if (one_in(a, 2)) {
        line(a, "if %s { base = %s; }", guard(a), m.pointer);
    }
}

/* A string instruction: it goes on until it finds something. */
static void write_search(Author *a)
{
    const char *length = fresh_name(a, "n");
    const char *is_done = fresh_name(a, "z");
    const char *counter = fresh_name(a, "k");

    line(a, "var %s: u8;", length);
    line(a, "var %s: bool;", is_done);
    line(a, "for %s in %s {", counter, pick(a, "0..2 0..5 0..40 [0..3]"));
    line(a, "if !%s {", is_done);
    line(a, "%s = load(u8, at(base + %s)) < u6(%s);", is_done, counter,
         integer(a, 0).text);
    line(a, "%s += !%s;", length, is_done);
    line(a, "}");
    line(a, "}");
    add_name(a, (Name){ length, NAME_INTEGER, 8, true, false, true });
}

/* An addressing mode, as a function with effects that returns early. */
static void write_operand_fetch(Author *a)
{
    const char *function = fresh_name(a, "f");
    const char *name = fresh_name(a, "m");
    const unsigned bits = choose_lane_bits(a);
    const char *type = lane_type(a, bits);
    const char *mode = integer(a, 0).text;

    g_string_append_printf(
        a->declarations,
        "fn %s(T, mode: u2, inout p, direct) {\n"
        "    if mode == 0 { return T(direct); }\n"
        "    if mode == 1 { return load(T, at(p)); }\n"
        "    if mode == 2 { p -= T.bits / 8; return load(T, at(p)); }\n"
        "    let value = load(T, at(p));\n"
        "    p += T.bits / 8;\n"
        "    return value;\n"
        "}\n",
        function);
    line(a, "let %s = %s(%s, %s, base, %s);", name, function, type, mode,
         integer(a, 0).text);
    add_name(a, (Name){ name, NAME_INTEGER, bits, false, false, false });
}

void write_control(Author *a)
{
    const bool may_access = a->licence == LICENCE_FAULT && !a->counter;

    switch (below(a, may_access ? 9 : 5)) {
    case 0:
    case 1:
    case 2:
        write_guarded(a);
        break;
    case 3:
    case 4:
        write_switch(a);
        break;
    case 5:
    case 6:
        write_multiple(a);
        break;
    case 7:
        write_search(a);
        break;
    default:
        write_operand_fetch(a);
    }
}
