/* Statements and functions. */
#include "tests/random/author.h"

/* What a block declares ends with it. */
static void write_block(Author *a, unsigned depth)
{
    unsigned outer_names = a->name_count;

    for (unsigned count = 1 + one_in(a, 3); count; count--) {
        write_statement(a, depth);
    }
    a->name_count = outer_names;
}

static void write_let(Author *a)
{
    Phrase value = integer(a, 1 + below(a, 2));
    const char *name = fresh_name(a, "t");

    line(a, "let %s = %s;", name, value.text);
    add_name(a, (Name){ name, NAME_INTEGER, value.bits, false, false, false });
}

static void write_var(Author *a)
{
    const Name *vector = choose_name(a, NAME_VECTOR, false);
    const char *name = fresh_name(a, "v");
    unsigned bits = one_in(a, 4) ? 1 + below(a, 100) : choose_lane_bits(a);
    const char *type = lane_type(a, bits);

    if (vector && !a->counter && one_in(a, 2)) {
        line(a, "var %s = %s;", name, vector->text);
        add_name(a,
                 (Name){ name, NAME_VECTOR, vector->bits, true, false, false });
    } else {
        line(a, "var %s: %s = %s;", name, type, stored_value(a, bits));
        add_name(a, (Name){ name, NAME_INTEGER, bits, true, false,
                            bits >= 8 && !(bits & (bits - 1)) });
    }
}

static void write_assignment(Author *a, const char *place, unsigned bits)
{
    if (one_in(a, 6)) {
        const char *operator= pick(a, "+= += -= ^= |= &= *=");
        line(a, "%s %s %s;", place, operator, integer(a, 2).text);
    } else {
        line(a, "%s = %s;", place, stored_value(a, bits));
    }
}

static void write_lane(Author *a, const Name *place, unsigned bits)
{
    if (place->kind == NAME_MASK) {
        const char *index = lane_index(a, place->bits, 1);
        line(a, "%s[%s] = %s != 0;", place->text, index, condition(a, 2));
        return;
    }
    bits = MIN(bits, place->bits & -place->bits);
    const char *type = lane_type(a, bits);
    write_assignment(a,
                     text(a, "%s.%s[%s]", place->text, type,
                          lane_index(a, place->bits / bits, 1)),
                     bits);
}

static void write_part(Author *a, const Name *place)
{
    if (place->kind != NAME_INTEGER || (place->has_lanes && one_in(a, 4))) {
        write_lane(a, place, choose_lane_bits(a));
    } else if (place->has_lanes && one_in(a, 6)) {
        unsigned low = below(a, place->bits);
        unsigned high = low + below(a, place->bits - low);

        write_assignment(a, text(a, "%s[%u:%u]", place->text, high, low),
                         high - low + 1);
    } else {
        write_assignment(a, place->text, place->bits);
    }
}

/* Writes lanes of `place`, or with none does anything in each turn. */
static void write_loop(Author *a, const Name *place)
{
    unsigned outer_names = a->name_count;
    unsigned bits = !place                     ? a->vector_bits
                    : place->kind == NAME_MASK ? place->bits * 8
                                               : place->bits;
    unsigned lane_bits = choose_lane_bits(a);

    a->counter = fresh_name(a, "i");
    bits >>= one_in(a, 6);
    a->turns = MAX(bits / lane_bits, 1);
    a->turns = one_in(a, 20) ? 1 + below(a, a->turns) : a->turns;
    line(a, "for %s in 0..%u {", a->counter, a->turns);
    while (one_in(a, 4)) {
        write_statement(a, 1);
    }
    if (!place) {
        write_block(a, 1);
    } else if (one_in(a, 6)) {
        line(a, "if %s {", condition(a, 1));
        write_lane(a, place, lane_bits);
        if (one_in(a, 2)) {
            line(a, "} else {");
            write_lane(a, place, lane_bits);
        }
        line(a, "}");
    } else {
        do {
            write_lane(a, place, lane_bits);
        } while (one_in(a, 8));
    }
    line(a, "}");
    a->name_count = outer_names;
    a->counter = NULL;
    a->turns = 0;
}

static void write_whole_vector(Author *a, const Name *place)
{
    const Name *x = choose_name(a, NAME_VECTOR, false);
    const Name *y = choose_name(a, NAME_VECTOR, false);

    if (!x || !y || x->bits != place->bits || y->bits != place->bits) {
        line(a, "%s = 0;", place->text);
    } else if (place->bits <= 256 && one_in(a, 2)) {
        const char *operator= pick(a, "+ - ^ *");
        line(a, "%s = bits(%u)(u%u(u%u(%s) %s u%u(%s) >> u6(%s)));",
             place->text, place->bits, place->bits, place->bits,
             x->text, operator, place->bits, y->text, integer(a, 0).text);
    } else {
        line(a, "%s = %s ? %s : %s;", place->text, condition(a, 1), x->text,
             y->text);
    }
}

void write_result(Author *a, const Name *place)
{
    if (a->counter ||
        (place->kind == NAME_INTEGER ? !place->has_lanes || !one_in(a, 4)
                                     : one_in(a, 24))) {
        write_part(a, place);
    } else if (place->kind == NAME_VECTOR && a->licence == LICENCE_FLOAT &&
               !one_in(a, 4)) {
        write_float_loop(a, place);
    } else if (place->kind == NAME_VECTOR && one_in(a, 20)) {
        write_whole_vector(a, place);
    } else {
        write_loop(a, place);
    }
}

static void write_if(Author *a, unsigned depth)
{
    line(a, "if %s {", condition(a, 1));
    write_block(a, depth);
    if (one_in(a, 2)) {
        line(a, "} else {");
        write_block(a, depth);
    }
    line(a, "}");
}

/* A few turns around anything, lane loops too. */
static void write_repeat(Author *a, unsigned depth)
{
    const char *name = fresh_name(a, "k");
    unsigned outer_names = a->name_count;

    line(a, "for %s in %s {", name,
         pick(a, a->counter ? "0..2 1..4 [1,3]"
                            : "0..2 0..3 -2..2 0..40 [0,-1,7]"));
    a->repeats++;
    add_name(a, (Name){ name, NAME_INTEGER, 7, false, false, false });
    write_block(a, depth);
    line(a, "}");
    a->repeats--;
    a->name_count = outer_names;
}

static void write_exit(Author *a)
{
    const char *test = condition(a, 1);

    if (a->licence == LICENCE_FAULT && one_in(a, 2)) {
        line(a, "if %s { %s }", test, raising(a));
    } else if (!a->counter && !a->repeats && one_in(a, 2)) {
        line(a, "if %s { return; }", test);
    } else if (one_in(a, 2)) {
        line(a, "if %s { pc = pc + 0x400000 + u8(%s); }", test,
             integer(a, 0).text);
    } else {
        line(a, "SEEN |= %s != 0;", test);
    }
}

static void write_file_update(Author *a)
{
    const char *number = integer(a, 0).text;
    const char *type = lane_type(a, a->lane_bits);
    const char *index = lane_index(a, a->vector_bits / a->lane_bits, 1);

    write_assignment(
        a, text(a, "V%u[%s & 7].%s[%s]", a->vector_bits, number, type, index),
        a->lane_bits);
}

void write_statement(Author *a, unsigned depth)
{
    const Name *place = choose_name(a, (NameKind)below(a, 3), true);
    unsigned kind = below(a, 16);

    place = place ? place : choose_name(a, NAME_VECTOR, true);
    if (a->is_modal && one_in(a, 5)) {
        write_modal(a);
    } else if (a->licence == LICENCE_FAULT && one_in(a, a->counter ? 6 : 3)) {
        write_access(a);
    } else if (a->licence == LICENCE_FILE && one_in(a, 2)) {
        write_file_update(a);
    } else if (depth && one_in(a, 10)) {
        write_control(a);
    } else if (kind < 2) {
        write_var(a);
    } else if (kind < 4 && depth) {
        write_if(a, depth - 1);
    } else if (kind < 5) {
        write_exit(a);
    } else if (kind < 7 && depth && !a->counter) {
        write_loop(a, NULL);
    } else if (kind < 8 && depth) {
        write_repeat(a, depth - 1);
    } else if (kind < 13 && place) {
        write_result(a, place);
    } else {
        write_let(a);
    }
}

/* Of two integers. It sees none of the instruction's names. */
void write_function(Author *a, const char *name)
{
    g_autoptr(GString) body = g_string_new(NULL);
    Author inner = *a;
    Author *f = &inner;

    f->body = body;
    f->name_count = f->indent = f->turns = 0;
    f->counter = NULL;
    f->family_bits = 0;
    f->in_function = true;
    add_name(f, (Name){ "x", NAME_INTEGER, f->lane_bits, false, false, true });
    add_name(f, (Name){ "y", NAME_INTEGER, 64, false, false, true });
    line(f, "fn %s(x: %s, y: s64) {", name, lane_type(f, f->lane_bits));
    while (one_in(f, 2)) {
        const char *test = condition(f, 1);
        line(f, "if %s { return s64(%s); }", test, integer(f, 1).text);
    }
    line(f, "return s65(%s);", integer(f, 2).text);
    line(f, "}");
    g_string_append(a->declarations, body->str);
    a->serial = f->serial;
}
