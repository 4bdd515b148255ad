#include "tests/random/order-author.h"

#include "tests/random/author.h"

#define MAX_KNOWN 32
#define MAX_KEPT 256
#define FIELDS "a: u3, b: u3, c: u3"

/* The same thing as the whole instruction says it, and as a step does. */
typedef struct Twin {
    const char *whole, *step;
} Twin;

typedef struct Alias {
    const char *name;
    unsigned words;
    bool is_vector, can_be_found_late;
} Alias;

static const Alias aliases[] = {
    { "W", 1, false, true },        { "BANKED", 1, false, true },
    { "REVERSED", 1, false, true }, { "TWICE", 1, false, true },
    { "FIXED", 1, false, false },   { "PAIR", 2, false, false },
    { "V", 2, true, true },         { "TURNED", 2, true, true },
    { "HALF", 1, true, false },     { "DOUBLE", 4, true, false },
};

typedef struct Script {
    Author *a;
    GPtrArray *steps;
    const Alias *used[3];

    bool indexes_late, may_access;
    const char *counter;
    Twin values[MAX_KNOWN], places[MAX_KNOWN];
    unsigned value_count, place_count, kept_count;
} Script;

static Twin same(const char *both)
{
    return (Twin){ both, both };
}

static Twin join(Script *s, Twin x, const char *between, Twin y,
                 const char *end)
{
    return (Twin){ text(s->a, "%s%s%s%s", x.whole, between, y.whole, end),
                   text(s->a, "%s%s%s%s", x.step, between, y.step, end) };
}

static void add_step(Script *s, const char *step)
{
    g_ptr_array_add(s->steps, (void *)step);
}

/* Has a step save a value, and gives the register that holds it. */
static const char *keep(Script *s, const char *value)
{
    const char *kept = text(s->a, "KEPT[%u]", s->kept_count++ % MAX_KEPT);

    add_step(s, text(s->a, "%s = %s;", kept, value));
    return kept;
}

static Twin index_for(Script *s, const Alias *alias)
{
    Author *a = s->a;

    if (s->indexes_late && alias->can_be_found_late && s->value_count &&
        one_in(a, 3)) {
        return join(s, s->values[below(a, s->value_count)], " % ", same("8"),
                    "");
    }
    if (s->counter && one_in(a, 2)) {
        return same(
            text(a, "(%s + %s) %% 8", s->counter, pick(a, "0 0 1 a BANK")));
    }
    /* A vector that is named outright may be a private copy. */
    if (!alias->is_vector && one_in(a, 4)) {
        return same(pick(a, "0 1 7"));
    }
    return same(pick(a, "a a b b c (a+1)%8 a^b 2*(b%4) BANK (c+BANK)%8 "
                        "[3,1,4,1,5,7,2,6][a] a<4?b:7"));
}

/* 32 bits of a register, or fewer. */
static Twin choose_place(Script *s)
{
    Author *a = s->a;

    if (s->place_count && one_in(a, 3)) {
        return s->places[below(a, s->place_count)];
    }
    const Alias *alias = s->used[below(a, G_N_ELEMENTS(s->used))];
    const Twin index = index_for(s, alias);
    const char *lane = one_in(a, 4)
                           ? text(a, "].u8[c %% %u]", MIN(4 * alias->words, 8))
                       : alias->is_vector || alias->words > 1
                           ? text(a, "].u32[%u]", below(a, alias->words))
                           : pick(a, "] ] ] ][20:3]");

    return join(s, same(alias->name), "[", index, lane);
}

static Twin choose_value(Script *s)
{
    Author *a = s->a;
    Twin value = same(text(a, "%u", below(a, 100)));

    for (unsigned i = 1 + below(a, 2); i > 0; i--) {
        const Twin term = s->value_count && one_in(a, 4)
                              ? s->values[below(a, s->value_count)]
                              : choose_place(s);

        value = join(s, value, text(a, " + %u * ", 2 * i + 1), term, "");
    }
    return value;
}

static void know_value(Script *s, const char *name, const char *value)
{
    const char *kept = keep(s, value);

    if (s->value_count < MAX_KNOWN) {
        s->values[s->value_count++] = (Twin){ name, kept };
    }
}

static void write_let(Script *s)
{
    const char *name = fresh_name(s->a, "t");
    const bool is_plain = one_in(s->a, 2);
    const Twin value = is_plain ? choose_place(s) : choose_value(s);

    line(s->a, is_plain ? "let %s = %s;" : "let %s = u32(%s);", name,
         value.whole);
    know_value(s, name, value.step);
}

static void write_both(Script *s, Twin statement)
{
    line(s->a, "%s", statement.whole);
    add_step(s, statement.step);
}

static void write_steps(Script *s, unsigned count, unsigned depth);

/* Gives its steps, which are not yet among the script's. */
static GPtrArray *write_block(Script *s, unsigned depth)
{
    GPtrArray *outer = s->steps, *inner = g_ptr_array_new();
    const unsigned value_count = s->value_count;

    s->steps = inner;
    write_steps(s, 1 + below(s->a, 3), depth);
    s->steps = outer;
    s->value_count = value_count;
    return inner;
}

static void write_if(Script *s, unsigned depth)
{
    Author *a = s->a;
    const Twin tested =
        one_in(a, 3) ? same(pick(a, "a b BANK")) : choose_place(s);
    const Twin test = join(s, tested, pick(a, "< < == !="), same("3"), "");
    const char *kept = keep(s, test.step);

    line(a, "if %s {", test.whole);
    for (unsigned arm = 0, arms = 1 + one_in(a, 3); arm < arms; arm++) {
        if (arm) {
            line(a, "} else {");
        }
        g_autoptr(GPtrArray) steps = write_block(s, depth);

        for (unsigned i = 0; i < steps->len; i++) {
            add_step(s, text(a, "if %s != %u { %s }", kept, arm,
                             (const char *)steps->pdata[i]));
        }
    }
    line(a, "}");
}

static void write_loop(Script *s, unsigned depth)
{
    Author *a = s->a;
    const char *outer = s->counter, *counter = fresh_name(a, "i");
    const unsigned turns = 2 + below(a, 2);

    s->counter = counter;
    line(a, "for %s in 0..%u {", counter, turns);
    g_autoptr(GPtrArray) steps = write_block(s, depth);
    line(a, "}");
    s->counter = outer;
    for (unsigned i = 0; i < turns * steps->len; i++) {
        add_step(s, text(a, "let %s = %u; %s", counter, i / steps->len,
                         (const char *)steps->pdata[i % steps->len]));
    }
}

static void write_steps(Script *s, unsigned count, unsigned depth)
{
    Author *a = s->a;

    while (count-- > 0) {
        const unsigned kind = below(a, 10);

        if (kind < 2) {
            write_let(s);
        } else if (kind < 4 && depth) {
            (kind == 2 ? write_if : write_loop)(s, depth - 1);
        } else {
            const Twin place = choose_place(s);
            Twin value = choose_value(s);

            if (s->may_access && one_in(a, 8)) {
                value = join(s, same("load(u32"), ", ", value, ")");
            }
            write_both(s, join(s, place, pick(a, "= = +="), value, ";"));
        }
    }
}

static const Alias *choose_integers(Script *s)
{
    return s->used[0]->is_vector || s->used[0]->words > 1 ? &aliases[0]
                                                          : s->used[0];
}

/* A decoder of one case, which the operand of that name has. */
static void write_one_case(Script *s, const char *name, bool is_result)
{
    Author *a = s->a;
    const char *file = choose_integers(s)->name;
    const Twin own = { "r", text(a, "%s[%s]", file, name) };

    line(a, "operand Decoder_%s encoding number {", name);
    line(a, "case only(r: %s) syntax \"{r}\" encoding r:3 {", file);
    if (one_in(a, 2)) {
        write_both(s, join(s, own, " += ", same("4"), ";"));
    }
    if (!is_result && s->may_access && one_in(a, 2)) {
        line(a, "return memory(u32, r);");
        know_value(s, name, text(a, "load(u32, %s)", own.step));
    } else if (!is_result) {
        line(a, "return r;");
        know_value(s, name, own.step);
    } else {
        line(a, "return r;");
        s->places[s->place_count++] = (Twin){ name, own.step };
    }
    line(a, "}");
    line(a, "}");
}

/* Gives the operands x, y and z, of which a decoder gives the first and last.
 */
static const char *write_operands(Script *s)
{
    Author *a = s->a;
    const char *file = choose_integers(s)->name;
    const bool results[] = { one_in(a, 3), one_in(a, 2), one_in(a, 2) };

    write_one_case(s, "x", results[0]);
    if (results[1]) {
        s->places[s->place_count++] = (Twin){ "y", text(a, "%s[y]", file) };
    } else {
        know_value(s, "y", text(a, "%s[y]", file));
    }
    write_one_case(s, "z", results[2]);
    return text(a, "%sx: Decoder_x, %sy: %s, %sz: Decoder_z",
                results[0] ? "inout " : "", results[1] ? "inout " : "", file,
                results[2] ? "inout " : "");
}

static void write_heading(Author *a, const char *name, unsigned number,
                          const char *operands, bool is_decoded)
{
    line(a, "insn %s(" FIELDS ", %s)", name, operands);
    line(a, "    syntax \"%s {a}, {b}, {c}, {x}, {y}, {z}\"", name);
    line(a, "    encoding (%u):16 000000 a:3 b:3 c:3 %s", number,
         is_decoded ? "x y:3 z" : "x:3 y:3 z:3");
    line(a, "{");
}

char *describe_in_order(unsigned seed)
{
    static const char plain[] = "x: u3, y: u3, z: u3";
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    Author *a =
        &(Author){ .rand = rand, .texts = texts, .body = g_string_new(NULL) };
    Script *s = &(Script){ a, steps, .indexes_late = one_in(a, 3) };
    const bool is_decoded = one_in(a, 3);

    /* An instruction may not fault after it has written a whole file. */
    s->may_access = !s->indexes_late;
    for (size_t i = 0; i < G_N_ELEMENTS(s->used); i++) {
        do {
            s->used[i] = &aliases[below(a, G_N_ELEMENTS(aliases))];
        } while (i && s->used[i]->is_vector != s->used[0]->is_vector &&
                 !one_in(a, 4));
    }

    write_heading(a, "whole", 0, is_decoded ? write_operands(s) : plain,
                  is_decoded);
    write_steps(s, 2 + below(a, 5), 2);
    /* With no index at all, named registers would be private copies too. */
    line(a, "let last = W[c];");
    line(a, "}");
    for (unsigned i = 0; i < steps->len; i++) {
        write_heading(a, text(a, "step_%u", i), i + 1, plain, false);
        line(a, "%s", (const char *)steps->pdata[i]);
        line(a, "}");
    }
    return g_string_free(a->body, false);
}
