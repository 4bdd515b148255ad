/* Worked examples: arguments for `tinsel run`, and what it prints for them. */
#include "compiler/doc/notes.h"

#include "compiler/trial/trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    READABLE_LANES = 8,
    MOST_LANES_IN_FULL = 16,
    MOST_MEMBERS_TRIED = 12,
    MOST_MODES_TRIED = 8,
    MOST_RESTORED = 32, /* for a register that `on restore` reads */
    ALIGNED_BITS = 3,
    MOST_MEMORY_BYTES = 128,
    FIRST_IN_MEMORY = 100,
    ADDRESS = 0x1000,
};

/* Small values read best, but a high half or a right shift needs large ones. */
typedef enum Magnitude {
    MAGNITUDE_SMALL,
    MAGNITUDE_FIRST_LARGE, /* only the first source is large */
    MAGNITUDE_LARGE,
} Magnitude;

/* An example that is being put together. */
typedef struct Draft {
    GPtrArray *settings; /* from restored_settings() */
    Manual *manual;
    Instruction instruction;
    Trace trace;
    GPtrArray *arguments;
} Draft;

/* Those that may keep a form from completing, or from showing its work. */
static GPtrArray *find_varied_modes(Arena *arena, const Isa *isa,
                                    const Form *form, bool completes)
{
    if (is_of_first_release(isa, form)) {
        return arena_list(arena);
    }
    GPtrArray *modes = find_contents(arena, form).modes;

    FOR_OPERANDS (operand, form) {
        if (!completes && operand->file && operand->file->mode) {
            g_ptr_array_add(modes, (void *)operand->file->mode);
        }
    }
    if (!completes && isa->hooks[HOOK_BEFORE]) {
        g_ptr_array_extend(modes,
                           find_contents(arena, isa->hooks[HOOK_BEFORE]).modes,
                           NULL, NULL);
    }
    return modes;
}

/* Whether it is a register, and no mode, that `on restore` reads. */
static bool is_restored(const Operand *operand)
{
    return operand->direction & DIRECTION_IN && operand->file->is_single &&
           !operand->file->mode;
}

/* The arguments of `tinsel run` that configure a scalable form as in `s`, or
 * NULL. */
static GPtrArray *restored_settings(Arena *arena, const Trial *s)
{
    const Form *hook = s->isa->occasions[ON_RESTORE];

    if (!hook || !(s->instruction.form->effects & EFFECT_SCALABLE)) {
        return NULL;
    }
    GPtrArray *settings = arena_list(arena);

    FOR_OPERANDS (operand, hook) {
        uint64_t value = 0;

        if (is_restored(operand)) {
            machine_read(s->machine, operand->file, 0, (uint8_t *)&value);
            g_ptr_array_add(settings, arena_printf(arena, "%s=%" PRIu64,
                                                   operand->file->name, value));
        }
    }
    return settings;
}

/* Gives them small values. */
static void vary_modes(Trial *s, const GPtrArray *modes, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const Form *hook = s->isa->occasions[ON_RESTORE];

    /* The modes of a scalable form follow from the registers that this reads.
     */
    if (hook && s->instruction.form->effects & EFFECT_SCALABLE) {
        FOR_OPERANDS (operand, hook) {
            const uint64_t value = g_rand_int_range(random, 0, MOST_RESTORED);

            if (is_restored(operand)) {
                machine_write(s->machine, operand->file, 0,
                              (const uint8_t *)&value);
            }
        }
        machine_restore(s->machine);
        s->instruction.modes = machine_modes(s->machine);
        return;
    }

    FOR_LIST (const Symbol, mode, modes) {
        const unsigned bits = MIN(mode->type->bits - mode->type->is_signed, 3);

        machine_set_mode(s->machine, mode,
                         g_rand_int_range(random, 0, 1 << bits));
    }
}

/*
 * An immediate of 0 shows little, so each is set to 3 times its least step,
 * unless it indexes registers. A seed other than 0 varies the modes, and aligns
 * offsets.
 */
static Trial *open_trial(Arena *arena, const Manual *manual, const Form *form,
                         const GPtrArray *modes, unsigned seed)
{
    Trial *s = trial_new(arena, manual->isa, manual->types, form);
    const bool is_aligned =
        seed > 0 && find_contents(arena, form).needs_alignment;
    OperandSet indices = 0;

    if (seed) {
        vary_modes(s, modes, seed);
    }
    FOR_OPERANDS (operand, form) {
        indices |= fields_read_by(operand->number);
    }
    for (unsigned i = 0; i < form->operand_count; i++) {
        const Operand *operand = form->operands[i];
        int64_t *field = &s->instruction.field[i];

        for (unsigned bit = 0; !operand->file && !(indices & OPERAND_BIT(i)) &&
                               bit < 32 && !s->is_chosen[i];
             bit++) {
            *field = (operand->type->bits > bit + 2 ? INT64_C(3) : 1) << bit;
            *field <<=
                is_aligned && operand->type->bits > bit + 2 + ALIGNED_BITS
                    ? ALIGNED_BITS
                    : 0;
            s->is_chosen[i] = operand_holds(operand, *field);
        }
    }
    if (!trial_choose_fields(s)) {
        memset(s->is_chosen, 0, sizeof(s->is_chosen));
        trial_choose_fields(s);
    }
    /* `tinsel run` will choose the registers given all the immediates. */
    FOR_OPERANDS (operand, form) {
        s->is_chosen[operand->index] = !operand->file;
    }
    return trial_choose_fields(s) ? s : NULL;
}

static void append_lane(Draft *d, GString *text, const Type *lane,
                        unsigned serial, bool is_large)
{
    Arena *arena = d->manual->arena;
    bool is_negative =
        !d->trace.map && serial % 3 == 2 && (lane->is_signed || lane->format);

    if (lane->format) {
        g_string_append_printf(text, "%s%u%s", is_negative ? "-" : "",
                               1 + serial / 2, serial % 2 ? ".5" : "");
        return;
    }
    int64_t small = 1 + serial % (lane->is_signed ? 127 : 255);
    unsigned shift = !is_large ? 0 : lane->bits > 8 ? lane->bits - 7 : 2;
    Int value =
        op_evaluate(arena, OP_SHL, int_of(arena, is_negative ? -small : small),
                    int_of(arena, shift));

    g_string_append(text, int_text(arena, int_wrap(arena, value, lane->bits,
                                                   lane->is_signed)));
}

/* Where the semantics do not say, inputs are given in the result's lanes. */
static const Type *choose_lane(const Draft *d, const Type *read_as,
                               unsigned bits)
{
    static const Type byte = { .kind = TYPE_INT, .bits = 8, .name = "u8" };
    const Type *lane = read_as ? read_as : d->trace.written_as;
    Type plain;

    if (!lane || lane->kind != TYPE_INT || lane->bits % 8 ||
        (lane->bits > 64 && !lane->format) || bits % lane->bits) {
        return &byte;
    }
    /* `tinsel run` must know the type by its name. */
    return g_hash_table_lookup(d->manual->types, lane->name) == lane ||
                   (type_parse(lane->name, &plain) && !lane->format)
               ? lane
               : &byte;
}

static const Type *type_read(const Draft *d, const Operand *operand)
{
    const Type *type = d->manual->formats[d->trace.formats[operand->index]];

    return type && type->bits <= operand->type->bits
               ? type
               : d->trace.read_as[operand->index];
}

/* `serial` counts lanes across the operands, so that each can be told apart. */
static void set_lanes(Draft *d, const Operand *operand, unsigned *serial,
                      bool is_large)
{
    const unsigned bits =
        operand->type->length
            ? 8 * instruction_length(&d->instruction, operand->type)
            : operand->type->bits;
    const Type *lane = choose_lane(d, type_read(d, operand), bits);
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned count = bits / lane->bits;
    unsigned given =
        count > MOST_LANES_IN_FULL && !d->trace.map ? READABLE_LANES : count;

    g_string_printf(text, "%s.%s", operand_label(&d->instruction, operand),
                    lane->name);
    for (unsigned i = 0; i < given; i++) {
        g_string_append_c(text, i ? ',' : '=');
        if (i > 0 && lane->format && operand->type->kind == TYPE_INT) {
            /* A narrow float in a scalar is commonly boxed in ones. */
            g_string_append_printf(text, "0x%" PRIx64,
                                   UINT64_MAX >> (64 - lane->bits));
        } else {
            append_lane(d, text, lane, (*serial)++, is_large);
        }
    }
    g_ptr_array_add(d->arguments,
                    arena_printf(d->manual->arena, "%s%s", text->str,
                                 given < count ? ",..." : ""));
}

static void set_whole(Draft *d, const Operand *operand, unsigned *scalars)
{
    Arena *arena = d->manual->arena;
    const Type *type = operand->type;
    const Form *form = d->instruction.form;
    const bool is_address =
        type->bits >= 16 &&
        (is_of_first_release(d->manual->isa, form)
             ? form->effects & (EFFECT_LOAD | EFFECT_STORE | EFFECT_JUMP)
             : d->trace.addresses & OPERAND_BIT(operand->index));
    Int value =
        int_of(arena, is_address ? ADDRESS * (1 + *scalars) : 6 + 6 * *scalars);

    if (type->kind == TYPE_MASK) {
        value = int_of(arena, 0x0ff0f0ff >> (4 * (operand->index % 4)));
    } else {
        ++*scalars;
    }
    g_ptr_array_add(
        d->arguments,
        arena_printf(arena, "%s=0x%" PRIx64,
                     operand_label(&d->instruction, operand),
                     int_bits(int_wrap(arena, value, type->bits, false), 0)));
}

static bool is_given(const Draft *d, const Operand *operand)
{
    const Form *form = d->instruction.form;

    if (d->settings) {
        return !operand->is_implicit &&
               d->trace.reads & OPERAND_BIT(operand->index);
    }
    if (!operand->is_implicit && form->case_count == 0) {
        return operand->direction & DIRECTION_IN;
    }
    return (operand->is_indexed ||
            !is_of_first_release(d->manual->isa, form)) &&
           d->trace.reads & OPERAND_BIT(operand->index) &&
           !operand->file->is_sticky && !operand->file->mode;
}

static void set_inputs(Draft *d, Magnitude magnitude)
{
    const Form *form = d->instruction.form;
    unsigned serial = form->effects & EFFECT_FLOAT ? 1 : 0;
    unsigned scalars = 0;
    unsigned sources = 0;

    if (d->settings) {
        g_ptr_array_extend(d->arguments, d->settings, NULL, NULL);
    }
    FOR_MODES (mode, d->manual->isa) {
        const int64_t value = d->instruction.modes[mode->index];

        if (value != 0 && !d->settings) {
            g_autofree char *text =
                mode->property ? cpu_describe_mode(mode->property, value)
                               : g_strdup_printf("%" PRId64, value);

            g_ptr_array_add(
                d->arguments,
                arena_printf(d->manual->arena, "%s=%s", mode->name, text));
        }
    }

    FOR_OPERANDS (operand, form) {
        if (!operand->file) {
            g_ptr_array_add(d->arguments,
                            arena_printf(d->manual->arena, "%s=%" PRId64,
                                         operand->name,
                                         d->instruction.field[operand->index]));
        } else if (!is_given(d, operand)) {
            continue;
        } else if (operand->type->kind == TYPE_BITS || type_read(d, operand)) {
            sources += operand->direction == DIRECTION_IN;
            set_lanes(d, operand, &serial,
                      magnitude == MAGNITUDE_LARGE ||
                          (magnitude == MAGNITUDE_FIRST_LARGE && sources == 1));
        } else {
            set_whole(d, operand, &scalars);
        }
    }
}

/* Gives contents to the first bytes that the last run read; false if none. */
static bool set_memory(Draft *d, const Trial *s)
{
    GTreeNode *node = g_tree_node_first(s->memory);
    unsigned bytes = 0;

    if (!node) {
        return false;
    }
    uint64_t start = ((const Byte *)g_tree_node_value(node))->address;
    for (; node && bytes < MOST_MEMORY_BYTES &&
           ((const Byte *)g_tree_node_value(node))->address == start + bytes;
         node = g_tree_node_next(node)) {
        bytes++;
    }
    const Type *lane = choose_lane(d, NULL, bytes * 8);
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%s.%s", address_text(s->arena, s->isa, start),
                    lane->name);
    for (unsigned i = 0; i < bytes * 8 / lane->bits; i++) {
        g_string_append_c(text, i ? ',' : '=');
        append_lane(d, text, lane, FIRST_IN_MEMORY + i, false);
    }
    g_ptr_array_add(d->arguments,
                    arena_printf(d->manual->arena, "%s", text->str));
    return true;
}

static Example run_draft(Draft *d, bool fills_memory)
{
    Arena *arena = d->manual->arena;
    Example example = { .form = d->instruction.form,
                        .arguments = (char **)d->arguments->pdata };
    g_autoptr(Arena) scratch = arena_new();
    Trial *s =
        trial_new(scratch, d->manual->isa, d->manual->types, example.form);
    g_autoptr(GString) output = g_string_new(NULL);

    if (!trial_set_up(s, example.arguments)) {
        return example;
    }
    d->trace = trace_lanes(arena, &s->instruction, s->machine);

    const Outcome outcome = trial_run(s, output);

    if (fills_memory && set_memory(d, s)) {
        return run_draft(d, false);
    }
    example.completes =
        !outcome_is_fault(outcome.kind) && !outcome.is_passed_over;
    example.map = d->trace.map;
    example.output = arena_printf(arena, "%s", output->str);
    return example;
}

/* An example says more, the more new values its results have. */
static unsigned variety(const Example *example)
{
    const char *results =
        example->output ? strchr(example->output, '\n') : NULL;
    g_auto(GStrv) values = g_strsplit_set(results ? results : "", "=,\n", 0);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (char **value = values; *value; value++) {
        g_hash_table_add(seen, *value);
    }
    for (char **argument = example->arguments; argument && *argument;
         argument++) {
        g_auto(GStrv) given = g_strsplit_set(*argument, "=,", 0);

        for (char **value = given; *value; value++) {
            g_hash_table_remove(seen, *value);
        }
    }
    return g_hash_table_size(seen);
}

static Example best_example(Draft *d)
{
    static const Magnitude magnitudes[] = { MAGNITUDE_SMALL,
                                            MAGNITUDE_FIRST_LARGE,
                                            MAGNITUDE_LARGE };
    Example best = { 0 };

    /* Larger values must show a third more to be worth it. */
    for (size_t i = 0; i < G_N_ELEMENTS(magnitudes); i++) {
        d->arguments = ARENA_OWN(d->manual->arena,
                                 g_ptr_array_new_null_terminated(1, NULL, true),
                                 g_ptr_array_unref);
        set_inputs(d, magnitudes[i]);

        Example example =
            run_draft(d, d->instruction.form->effects & EFFECT_LOAD);
        if (3 * variety(&example) > 4 * variety(&best)) {
            best = example;
        }
    }
    return best;
}

/* Of the members with one mnemonic, that whose lanes are easiest to read. */
static Draft best_member(Manual *manual, const GPtrArray *forms,
                         const GPtrArray *modes, unsigned seed)
{
    Draft best = { .manual = manual };
    int best_score = INT_MIN;

    for (unsigned i = 0; i < MIN(forms->len, MOST_MEMBERS_TRIED); i++) {
        g_autoptr(Arena) arena = arena_new();
        const Trial *s =
            open_trial(arena, manual, forms->pdata[i], modes, seed);

        if (!s) {
            continue;
        }
        Trace trace = trace_lanes(manual->arena, &s->instruction, s->machine);
        int score = -abs((int)g_bit_storage(trace.result_lanes) -
                         (int)g_bit_storage(READABLE_LANES));
        unsigned edges = trace.map ? trace.map->edge_count : 0;

        /* A form that fills its register has the most edges. */
        score = score * 1024 + (int)edges;
        if (score > best_score ||
            (score == best_score && s->instruction.form->case_count == 0)) {
            best_score = score;
            best.instruction = s->instruction;
            best.instruction.modes =
                arena_copy(manual->arena, s->instruction.modes,
                           manual->isa->modes.count * sizeof(int64_t));
            best.trace = trace;
            best.settings = restored_settings(manual->arena, s);
        }
    }
    return best;
}

/* With all modes zero, an instruction may fault, or have no lanes to work on.
 */
static Example best_in_any_mode(Manual *manual, const GPtrArray *forms)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *modes = NULL;
    Example best = { 0 };

    for (unsigned seed = 0;
         forms->len > 0 && seed <= MOST_MODES_TRIED &&
         (seed == 0 || modes->len > 0 || (seed == 1 && !best.completes));
         seed++) {
        Draft draft = best_member(manual, forms, modes, seed);
        const Example example =
            draft.instruction.form ? best_example(&draft) : (Example){ 0 };

        if (!best.output || example.completes > best.completes ||
            (example.completes && 2 * variety(&example) > 3 * variety(&best))) {
            best = example;
        }
        if (!modes) {
            modes = find_varied_modes(arena, manual->isa, forms->pdata[0],
                                      best.completes);
        }
    }
    return best;
}

/* Examples run on `max`, which `tinsel run` has to be told if that matters. */
static void name_cpu(Manual *manual, Example *example)
{
    const Isa *isa = manual->isa;
    bool matters = example->form->features != 0;

    FOR_MODES (mode, isa) {
        matters |= mode->property != NULL;
    }
    if (matters && !g_str_equal(isa->cpus.models[0].name, "max")) {
        const size_t count = g_strv_length(example->arguments);
        char **arguments = ARENA_NEW(manual->arena, char *, count + 2);

        arguments[0] = "--cpu=max";
        for (size_t i = 0; i < count; i++) {
            arguments[i + 1] = example->arguments[i];
        }
        example->arguments = arguments;
    }
}

void add_examples(Manual *manual, InsnFamily *family)
{
    g_autoptr(GHashTable) forms = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (const Member, member, family->members, family->member_count) {
        g_ptr_array_add(list_at(manual->arena, forms, member->mnemonic),
                        (void *)member->form);
    }
    FOR_LIST (const char, mnemonic, family->mnemonics) {
        Example example =
            best_in_any_mode(manual, list_at(manual->arena, forms, mnemonic));

        if (example.output) {
            name_cpu(manual, &example);
            g_array_append_val(family->examples, example);
        }
    }
}
