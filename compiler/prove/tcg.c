/*
 * Parses ops, and keeps a formula for each temp and each byte of host memory.
 * After a branch that may go either way, it runs the ops of both paths, and
 * each write takes effect only under the condition of its path, the guard. A
 * loop must have a known count.
 */
#include "compiler/prove/tcg.h"

#include "compiler/smt/cases.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ARGUMENTS 8
#define END_LABEL "end"
#define MAX_OPS 1000000
/* How far past its base an access at an unknown offset is followed. */
#define MAX_WINDOW_BYTES 1024

typedef struct Op {
    char text[256];
    char *name; /* without its type */
    char *arguments[MAX_ARGUMENTS];
    unsigned argument_count;
    unsigned bits, lane_bits; /* the latter only of a vector op */
} Op;

static bool parse(Op *op, const char *line)
{
    char *rest = NULL;

    *op = (Op){ .bits = 64 };
    g_strlcpy(op->text, line, sizeof(op->text));
    op->name = strtok_r(op->text, " ", &rest);
    char *word = op->name ? strtok_r(NULL, ", ", &rest) : NULL;
    if (!word) {
        return false;
    }
    if (g_str_has_suffix(op->name, "_vec")) {
        const char *lanes = strtok_r(NULL, ", ", &rest);
        op->bits = strtoul(word + 1, NULL, 10);
        op->lane_bits = lanes ? strtoul(lanes + 1, NULL, 10) : 0;
        word = strtok_r(NULL, ", ", &rest);
        if (op->bits % 64 || !op->bits || op->bits > 256 || op->lane_bits < 8) {
            return false;
        }
    } else if (g_str_has_suffix(op->name, "_i32")) {
        op->bits = 32;
    }
    if (op->lane_bits || op->bits == 32 || g_str_has_suffix(op->name, "_i64")) {
        *strrchr(op->name, '_') = '\0';
    }
    for (; word && op->argument_count < MAX_ARGUMENTS;
         word = strtok_r(NULL, ", ", &rest)) {
        op->arguments[op->argument_count++] = word;
    }
    return op->argument_count > 0;
}

const Formula *host_byte(Host *host, uint64_t address)
{
    void *key = GSIZE_TO_POINTER(address);
    const Formula *byte = g_hash_table_lookup(host->bytes, key);

    if (!byte) {
        byte = host->initial_byte(host->context, address);
    }
    if (!byte) {
        byte = formula_unspecified(host->terms, 8);
        g_hash_table_insert(host->bytes, key, (void *)byte);
    }
    return byte;
}

static const Formula *read_byte(Host *host, uint64_t address)
{
    const Formula *byte =
        g_hash_table_lookup(host->path_bytes, GSIZE_TO_POINTER(address));
    return byte ? byte : host_byte(host, address);
}

static const Formula *fill(const Formula *lane, unsigned bits)
{
    return lane->bits >= bits ? formula_extract(lane, 0, bits)
                              : fill(formula_concat(lane, lane), bits);
}

/* Bits that a narrower value lacks are unspecified. */
static const Formula *fit(const Formula *value, unsigned bits)
{
    return value->bits >= bits
               ? formula_extract(value, 0, bits)
               : formula_concat(value, formula_unspecified(value->owner,
                                                           bits - value->bits));
}

static const Formula *find_value(Host *host, const char *name)
{
    const Formula *value = g_hash_table_lookup(host->values, name);
    return value ? value : host->initial_global(host->context, name);
}

static const Formula *read_value(Host *host, const char *name, unsigned bits)
{
    const char *constant = strchr(name, '$');

    if (constant) {
        uint64_t number = g_ascii_strtoull(constant + 1, NULL, 16);
        return fill(formula_constant(host->terms, 64, number), bits);
    }
    if (g_str_equal(name, "env")) {
        return formula_constant(host->terms, bits, ENV_ADDRESS);
    }
    const Formula *value = g_hash_table_lookup(host->path_values, name);
    value = value ? value : find_value(host, name);
    return value ? fit(value, bits) : formula_unspecified(host->terms, bits);
}

static bool write_value(Host *host, const char *name, const Formula *value)
{
    if (!value) {
        return false;
    }
    const Formula *old = find_value(host, name);
    g_hash_table_insert(host->path_values, g_strdup(name), (void *)value);
    if (!formula_is(host->guard, 1)) {
        old = old ? old : formula_unspecified(value->owner, value->bits);
        value = formula_ite(host->guard, value, fit(old, value->bits));
    }
    g_hash_table_insert(host->values, g_strdup(name), (void *)value);
    return true;
}

static const Formula *load_at(Host *host, uint64_t address, unsigned bytes)
{
    const Formula *parts[256 / 8];

    for (unsigned i = 0; i < bytes; i++) {
        parts[i] = read_byte(host, address + i);
    }
    return formula_join(parts, bytes);
}

/* A pointer is `base` plus `offset`, which is NULL if it is known. */
typedef struct Pointer {
    uint64_t base;
    const Formula *offset;
} Pointer;

static bool is_base(Host *host, const char *name)
{
    return g_str_equal(name, "env") ||
           (name[0] == '$' &&
            host->initial_byte(host->context,
                               read_value(host, name, 64)->value));
}

/* Keeps the sum unsimplified, so that a load can tell base from offset. */
static bool add_to_base(Host *host, const Op *op)
{
    const Formula *offset = read_value(host, op->arguments[2], 64);

    return write_value(
        host, op->arguments[0],
        formula_make(host->terms,
                     (Formula){ .kind = FORMULA_ADD,
                                .bits = 64,
                                .a = offset,
                                .b = read_value(host, op->arguments[1], 64) }));
}

static Pointer pointer_of(Host *host, const Op *op)
{
    const Formula *pointer = read_value(host, op->arguments[1], 64);
    Pointer result = { read_value(host, op->arguments[2], 64)->value, pointer };

    if (pointer->kind == FORMULA_ADD && pointer->b->kind == FORMULA_CONSTANT) {
        result.base += pointer->b->value;
        result.offset = pointer->a;
    }
    if (result.offset->kind == FORMULA_CONSTANT) {
        result.base += result.offset->value;
        result.offset = NULL;
    }
    return result;
}

/* An unknown offset is `index << zeros`, and is followed for `count` values. */
typedef struct Window {
    const Formula *index;
    unsigned zeros, count;
    bool is_whole; /* those are all that it can have */
} Window;

static Window window_of(const Formula *offset)
{
    const Formula *lowest = formula_lowest_piece(offset);
    const unsigned zeros = formula_is(lowest, 0) ? MIN(lowest->bits, 3) : 0;
    const uint64_t bytes = UINT64_C(1)
                           << MIN(formula_significant_bits(offset, false), 32);

    return (Window){ formula_extract(offset, zeros, 64 - zeros), zeros,
                     MIN(bytes, MAX_WINDOW_BYTES) >> zeros,
                     bytes <= MAX_WINDOW_BYTES };
}

static const Formula *load(Host *host, const Op *op, unsigned bits)
{
    Pointer pointer = pointer_of(host, op);
    if (!pointer.offset) {
        return load_at(host, pointer.base, bits / 8);
    }
    const Window window = window_of(pointer.offset);
    const Formula *choices[MAX_WINDOW_BYTES], *bytes[256 / 8];

    for (unsigned at = 0; at < bits / 8; at++) {
        for (unsigned i = 0; i < window.count; i++) {
            choices[i] =
                read_byte(host, pointer.base + (i << window.zeros) + at);
        }
        bytes[at] = formula_choose(window.index, 0, choices, window.count,
                                   formula_unspecified(host->terms, 8));
    }
    return formula_join(bytes, bits / 8);
}

/* `is_here` is the bit that says whether it goes to this address, or NULL. */
static void store_at(Host *host, uint64_t address, const Formula *value,
                     const Formula *is_here)
{
    for (unsigned i = 0; i < value->bits / 8; i++) {
        void *key = GSIZE_TO_POINTER(address + i);
        const Formula *byte = formula_extract(value, 8 * i, 8);

        byte = is_here
                   ? formula_ite(is_here, byte, read_byte(host, address + i))
                   : byte;
        g_hash_table_insert(host->path_bytes, key, (void *)byte);
        byte = formula_ite(host->guard, byte, host_byte(host, address + i));
        g_hash_table_insert(host->bytes, key, (void *)byte);
    }
}

static bool store(Host *host, const Op *op, unsigned bits)
{
    Pointer pointer = pointer_of(host, op);
    const Formula *value = read_value(host, op->arguments[0], bits);

    if (!pointer.offset) {
        store_at(host, pointer.base, value, NULL);
        return true;
    }
    const Window window = window_of(pointer.offset);

    for (unsigned i = 0; window.is_whole && i < window.count; i++) {
        store_at(
            host, pointer.base + (i << window.zeros), value,
            formula_binary(FORMULA_EQ, window.index, like(window.index, i)));
    }
    return window.is_whole;
}

/* As in ld, ld8s and st16. */
static bool run_access(Host *host, const Op *op)
{
    char *sign = NULL;
    unsigned bits = strtoul(op->name + 2, &sign, 10);

    bits = bits ? bits : op->bits;
    if (op->argument_count != 3 || bits % 8 || bits > op->bits) {
        return false;
    }
    if (op->name[0] == 's') {
        return store(host, op, bits);
    }
    const Formula *value = load(host, op, bits);
    return write_value(host, op->arguments[0],
                       formula_resize(value, op->bits, *sign == 's'));
}

static bool branch(Host *host, const char *label, const Formula *condition)
{
    if (!condition) {
        return false;
    }
    unsigned back = GPOINTER_TO_UINT(g_hash_table_lookup(host->passed, label));
    const Formula *taken = formula_binary(FORMULA_AND, host->guard, condition);
    if (back) {
        host->next_line = formula_is(taken, 0) ? host->next_line : back;
        return formula_is(taken, 0) || formula_is(condition, 1);
    }
    const Formula *earlier = g_hash_table_lookup(host->arrivals, label);
    g_hash_table_insert(
        host->arrivals, g_strdup(label),
        (void *)(earlier ? formula_binary(FORMULA_OR, earlier, taken) : taken));
    host->guard =
        formula_binary(FORMULA_AND, host->guard, formula_not(condition));
    return true;
}

static void pass_label(Host *host, const char *label)
{
    const Formula *arrival = g_hash_table_lookup(host->arrivals, label);

    if (arrival) {
        host->guard = formula_binary(FORMULA_OR, host->guard, arrival);
        g_hash_table_remove(host->arrivals, label);
        g_hash_table_remove_all(host->path_bytes);
        g_hash_table_remove_all(host->path_values);
    }
    /* With no branch under way, every path is here. */
    if (g_hash_table_size(host->arrivals) == 0) {
        host->guard = formula_constant(host->terms, 1, 1);
    }
    g_hash_table_insert(host->passed, g_strdup(label),
                        GUINT_TO_POINTER(host->next_line));
}

static bool run_arithmetic(Host *host, const Op *op)
{
    static const char *const conditional[] = { "setcond", "negsetcond",
                                               "movcond", "cmp",
                                               "cmpsel",  NULL };
    bool has_condition = g_strv_contains(conditional, op->name);
    /* On x86 a 64-bit vector has a 128-bit register, and expansions use it. */
    unsigned bits = op->lane_bits ? MAX(op->bits, 128) : op->bits;
    bool has_one_count =
        op->lane_bits && strchr("is", op->name[strlen(op->name) - 1]);
    LaneOp lane = {
        .name = op->name,
        .input_count = op->argument_count - 1 - has_condition,
        .condition =
            has_condition ? op->arguments[op->argument_count - 1] : NULL,
    };

    if (lane.input_count > G_N_ELEMENTS(lane.inputs)) {
        return false;
    }
    for (unsigned i = 0; i < lane.input_count; i++) {
        const char *name = op->arguments[i + 1];
        lane.inputs[i] = read_value(host, name, bits);
        if (i == 1 && has_one_count && !g_str_has_prefix(op->name, "x86_")) {
            const Formula *count = read_value(host, name, 32);
            /* A count too large for the lane must stay too large. */
            const Formula *is_wild = formula_any(formula_extract(count, 7, 25));
            count = formula_concat(formula_extract(count, 0, 7), is_wild);
            lane.inputs[i] =
                fill(formula_resize(count, op->lane_bits, false), bits);
        }
    }
    return write_value(host, op->arguments[0],
                       op->lane_bits ? tcg_vector_op(&lane, op->lane_bits)
                                     : tcg_lane_op(&lane));
}

/* The value of an op that changes the width, or NULL. */
static const Formula *convert(Host *host, const Op *op)
{
    const char *name = op->name, *source = op->arguments[1];

    if (g_str_equal(name, "dup")) {
        return fill(read_value(host, source, op->lane_bits), op->bits);
    }
    if (g_str_equal(name, "dupm") && op->argument_count == 3) {
        return fill(load(host, op, op->lane_bits), op->bits);
    }
    if (g_str_equal(name, "ext_i32") || g_str_equal(name, "extu_i32")) {
        return formula_resize(read_value(host, source, 32), 64, name[3] != 'u');
    }
    if (g_str_equal(name, "extrl_i64") || g_str_equal(name, "extrh_i64")) {
        return formula_extract(read_value(host, source, 64),
                               name[4] == 'h' ? 32 : 0, 32);
    }
    return NULL;
}

static bool multiply_twice_as_wide(Host *host, const Op *op)
{
    const Formula *factors[2];

    for (unsigned i = 0; i < 2; i++) {
        factors[i] =
            formula_resize(read_value(host, op->arguments[2 + i], op->bits),
                           2 * op->bits, op->name[3] == 's');
    }
    const Formula *product =
        formula_binary(FORMULA_MUL, factors[0], factors[1]);
    write_value(host, op->arguments[0], formula_extract(product, 0, op->bits));
    return write_value(host, op->arguments[1],
                       formula_extract(product, op->bits, op->bits));
}

/* Only a dividend of one word is followed. */
static bool divide(Host *host, const Op *op)
{
    const Formula *a = read_value(host, op->arguments[2], op->bits);
    const Formula *b = read_value(host, op->arguments[4], op->bits);
    const Formula *quotient =
        formula_ite(formula_any(b), formula_binary(FORMULA_UDIV, a, b),
                    formula_unspecified(host->terms, op->bits));
    const Formula *rest =
        formula_ite(formula_any(b),
                    formula_binary(FORMULA_SUB, a,
                                   formula_binary(FORMULA_MUL, quotient, b)),
                    formula_unspecified(host->terms, op->bits));

    return formula_is(read_value(host, op->arguments[3], op->bits), 0) &&
           write_value(host, op->arguments[0], quotient) &&
           write_value(host, op->arguments[1], rest);
}

/* Leaving the block for the next instruction is a branch to the end. */
static bool leave(Host *host)
{
    return formula_is(read_value(host, "pc", 64), host->next_pc) &&
           branch(host, END_LABEL, formula_constant(host->terms, 1, 1));
}

/* These bring floating-point flags or counters up to date, or find a block. */
static bool changes_no_register(const char *helper)
{
    static const char *const helpers[] = { "tinsel_synchronize_floats",
                                           "tinsel_release_floats",
                                           "tinsel_collect_floats",
                                           "tinsel_change_flags",
                                           "tinsel_update_counters",
                                           "native_probe",
                                           "lookup_tb_ptr",
                                           NULL };
    return g_strv_contains(helpers, helper);
}

static bool run_op(Host *host, const Op *op)
{
    const char *name = op->name;
    char *const *arguments = op->arguments;
    unsigned count = op->argument_count;

    if (g_str_equal(name, "set_label")) {
        pass_label(host, arguments[0]);
        return true;
    }
    if (formula_is(host->guard, 0) || g_str_equal(name, "discard")) {
        return true;
    }
    if (g_str_equal(name, "br")) {
        return branch(host, arguments[0], formula_constant(host->terms, 1, 1));
    }
    /* The word that ends a program raises, once the modes are in memory. */
    if (g_str_equal(name, "goto_ptr") ||
        (g_str_equal(name, "call") &&
         g_str_equal(arguments[0], "tinsel_raise"))) {
        return leave(host);
    }
    if (g_str_equal(name, "call")) {
        return changes_no_register(arguments[0]);
    }
    if (g_str_equal(name, "divu2") && count == 5) {
        return divide(host, op);
    }
    if (count < 2) {
        return false;
    }
    if (g_str_equal(name, "brcond") && count == 4) {
        return branch(host, arguments[3],
                      tcg_condition(arguments[2],
                                    read_value(host, arguments[0], op->bits),
                                    read_value(host, arguments[1], op->bits)));
    }
    if (g_str_has_prefix(name, "ld") || g_str_has_prefix(name, "st")) {
        return run_access(host, op);
    }
    if (g_str_equal(name, "add") && count == 3 && op->bits == 64 &&
        !op->lane_bits && is_base(host, arguments[1])) {
        return add_to_base(host, op);
    }
    if ((g_str_equal(name, "mulu2") || g_str_equal(name, "muls2")) &&
        count == 4) {
        return multiply_twice_as_wide(host, op);
    }
    return write_value(host, arguments[0], convert(host, op)) ||
           run_arithmetic(host, op);
}

const char *host_run(Arena *arena, Host *host, const GPtrArray *lines)
{
    const char *line = NULL;

    host->guard = formula_constant(host->terms, 1, 1);
    host->arrivals = arena_text_table(arena);
    host->passed = arena_text_table(arena);
    host->bytes = arena_table(arena);
    host->path_bytes = arena_table(arena);
    host->values = arena_text_table(arena);
    host->path_values = arena_text_table(arena);
    for (unsigned done = 0; host->next_line < lines->len; done++) {
        Op op;
        line = lines->pdata[host->next_line++];
        if (done == MAX_OPS || !parse(&op, line) || !run_op(host, &op)) {
            return line;
        }
    }
    pass_label(host, END_LABEL);
    /* Any other branch that leaves the instruction has not been followed. */
    return g_hash_table_size(host->arrivals) ? line : NULL;
}
