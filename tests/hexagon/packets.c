/*
 * Usage: packets HVX.ISA COUNT STOCK EMULATOR...
 * Runs COUNT tests of random packets in each emulator, in stock QEMU and in the
 * interpreter. With COUNT 0 it packs each form with the heaviest company that
 * a packet allows, which is more than stock QEMU can run. Prints TAP.
 */
#include "compiler/test/suite.h"
#include "compiler/harness/values.h"

#include <stdio.h>

#define SLOTS 4
#define VECTOR_UNITS 4
#define VECTOR_BYTES 128
#define CASES_PER_TEST 64

#define IS(form, ...)                                                          \
    matches_any((char *const[]){ __VA_ARGS__, NULL }, (form)->name)

/* The first operands of a .new store. */
enum {
    NEW_BACK,
    NEW_SECOND,
};

/* Results are forwarded from each of these to the later ones. */
typedef enum Stage {
    STAGE_FORWARDING_LOAD,
    STAGE_FORWARDING_MOVE,
    STAGE_OTHER,
    STAGE_COUNT,
} Stage;

static bool is_store(const Form *form)
{
    return IS(form, "V6_vS32*", "V6_vscatter*");
}

static bool is_load(const Form *form)
{
    return IS(form, "V6_vL32*", "V6_vgather*");
}

static bool is_histogram(const Form *form)
{
    return form->effects & EFFECT_INDEX_FILE;
}

static bool is_arithmetic(const Form *form)
{
    return !is_load(form) && !is_store(form) && !is_histogram(form);
}

static bool is_tmp_load(const Form *form)
{
    return IS(form, "V6_vL32*_tmp_*");
}

static bool is_new_store(const Form *form)
{
    return IS(form, "V6_vS32b*_new_*");
}

static bool is_move(const Form *form)
{
    return IS(form, "V6_vassign*", "V6_v*combine*", "V6_v*cmov");
}

/* The longest code for each unit. */
static bool is_heavy(const Form *form)
{
    return IS(form, "V6_v6mpy?ubs10", "V6_vmpahhsat", "V6_vdelta", "V6_vdeal",
              "V6_vasr_into", "V6_vasr*rndsat", "V6_vaslhv", "V6_vaddcarrysat");
}

static bool uses_both_networks(const Form *form)
{
    return IS(form, "V6_vunpack*", "V6_vshuff", "V6_vdeal", "V6_v*vdd",
              "V6_vlutvvb_oracc*", "V6_vlutvwh*", "V6_vasr_into");
}

static bool permutes(const Form *form)
{
    return uses_both_networks(form) ||
           IS(form, "V6_v*align*", "V6_vror", "V6_vpack*", "V6_vshuff?",
              "V6_vdeal*", "V6_v*delta", "V6_vlutvvb*", "V6_pred_scalar*");
}

static bool shifts(const Form *form)
{
    return uses_both_networks(form) ||
           IS(form, "V6_vasl*", "V6_vasr*", "V6_vlsr*", "V6_vround*",
              "V6_vrotr", "V6_vcl0?", "V6_vnormamt?", "V6_vaddclb?",
              "V6_vpopcounth", "V6_vprefix*");
}

static bool multiplies(const Form *form)
{
    return IS(form, "V6_*mpy*", "V6_vmp*", "V6_v?sad*", "V6_vlut4",
              "V6_lvsplat?", "V6_vabsdiff*", "V6_vand*rt*", "V6_vinsertwr",
              "V6_v*ubh", "V6_vaddubh_acc", "V6_vadd*hw*", "V6_vsub*hw");
}

/* A bit for each slot that can issue it. */
static unsigned slots_of(const Form *form)
{
    if (is_store(form) || IS(form, "V6_extractw")) {
        return 0x1;
    }
    if (is_load(form)) {
        return IS(form, "V6_vgather*") ? 0x2 : 0x3;
    }
    if (IS(form, "V6_vlut4", "V6_vmp?*hsat")) {
        return 0x4;
    }
    return multiplies(form) ? 0xc : 0xf;
}

static Stage stage_of(const Form *form)
{
    if (IS(form, "V6_vL32*_cur_*") || is_tmp_load(form)) {
        return STAGE_FORWARDING_LOAD;
    }
    return IS(form, "V6_*_tmp") ? STAGE_FORWARDING_MOVE : STAGE_OTHER;
}

static const Form *pick(const Isa *isa, bool (*suits)(const Form *),
                        GRand *rand)
{
    const Form *form;

    do {
        form = isa->forms[random_below(rand, isa->form_count)];
    } while (!suits(form));
    return form;
}

static const Form *form_of(const Program *program, unsigned step)
{
    return program->steps[step].instruction.form;
}

/* Words take slots from the highest down. */
static bool fits_slots(const Program *words)
{
    unsigned free = (1U << SLOTS) - 1;

    for (unsigned i = 0; i < words->step_count; i++) {
        unsigned usable = free & slots_of(form_of(words, i));
        if (!usable) {
            return false;
        }
        free = (1U << (g_bit_storage(usable) - 1)) - 1;
    }
    return true;
}

static bool is_vector(const RegisterFile *file)
{
    return file && file->type->kind == TYPE_BITS;
}

/* Lists the vectors that a step produces, up to two, and gives their count. */
static unsigned vector_results(const Program *program, unsigned step,
                               Forward *results)
{
    const Form *form = form_of(program, step);
    unsigned count = 0;

    for (unsigned i = 0; i < form->operand_count; i++) {
        const Operand *operand = form->operands[i];
        if (!is_vector(operand->file) || operand->direction == DIRECTION_IN) {
            continue;
        }
        for (unsigned at = 0; at < type_bytes(operand->type);
             at += VECTOR_BYTES) {
            results[count++] =
                (Forward){ .source = { step, i }, .first_byte = at };
        }
    }
    return count;
}

static bool fits_units(const Program *words)
{
    unsigned permuters = 0, shifters = 0, multipliers = 0, others = 0;
    Forward results[2];

    for (unsigned i = 0; i < words->step_count; i++) {
        const Form *form = form_of(words, i);
        bool takes_both =
            vector_results(words, i, results) == 2 || slots_of(form) == 0x4;

        permuters += permutes(form);
        shifters += shifts(form);
        multipliers += multiplies(form) ? 1 + takes_both : 0;
        others += is_arithmetic(form) && !permutes(form) && !shifts(form) &&
                  !multiplies(form);
    }
    return permuters <= 1 && shifters <= 1 && multipliers <= 2 &&
           permuters + shifters + multipliers + others <= VECTOR_UNITS;
}

static bool writes(const Step *step, const RegisterPart *part)
{
    const Form *form = step->instruction.form;

    for (unsigned i = 0; i < form->operand_count; i++) {
        const Register *reg = step_register(step, i);
        for (unsigned k = 0; reg && k < reg->part_count; k++) {
            if (form->operands[i]->direction & DIRECTION_OUT &&
                reg->parts[k].file == part->file &&
                reg->parts[k].number == part->number) {
                return true;
            }
        }
    }
    return false;
}

/* Makes later steps read a .cur or .tmp result. None may write its register. */
static bool forward_to_readers(Program *program, unsigned producer)
{
    const Register *named = step_register(&program->steps[producer], 0);
    Forward results[2];
    unsigned count = vector_results(program, producer, results);

    for (unsigned i = producer + 1; i < program->step_count; i++) {
        Step *reader = &program->steps[i];
        /* A histogram counts in the registers themselves. */
        for (unsigned k = 0; k < count && !is_histogram(form_of(program, i));
             k++) {
            if (writes(reader, &named->parts[k])) {
                return false;
            }
            results[k].file = named->parts[k].file;
            results[k].number = named->parts[k].number;
            reader->forwards[reader->forward_count++] = results[k];
        }
    }
    return true;
}

static const RegisterFile *file_named(const Isa *isa, const char *name)
{
    unsigned i = 0;

    while (!g_str_equal(isa->files[i]->name, name)) {
        i++;
    }
    return isa->files[i];
}

/* Points the last step, a .new store, at a result; at a gather's if any. */
static bool forward_to_store(Program *program, const Isa *isa, GRand *rand)
{
    unsigned last = program->step_count - 1;
    Step *store = &program->steps[last];
    Forward results[2];

    if (last == 0) {
        return false;
    }
    bool is_gather = IS(form_of(program, last - 1), "V6_vgather*");
    unsigned producer = is_gather ? last - 1 : random_below(rand, last);
    unsigned count = vector_results(program, producer, results);
    if (count == 0) {
        return false;
    }
    unsigned second = random_below(rand, count);

    store->instruction.field[NEW_BACK] =
        last - producer - program->steps[producer].moves;
    store->instruction.field[NEW_SECOND] = second;
    store->hidden_modes = is_gather;
    results[second].file = file_named(isa, "NEW");
    store->forwards[store->forward_count++] = results[second];
    return true;
}

/* Makes a packet of `words`, with its steps in the order of forwarding. */
static bool arrange(Program *program, const Program *words,
                    const Target *target, GRand *rand)
{
    unsigned temporaries = 0;

    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        for (unsigned i = 0; i < words->step_count; i++) {
            if (stage_of(form_of(words, i)) == stage) {
                Step *step = &program->steps[program->step_count];
                *step = words->steps[i];
                step->moves = (int8_t)(i - program->step_count++);
                step->joins_next = program->step_count < words->step_count;
            }
        }
    }
    for (unsigned i = 0; i < program->step_count; i++) {
        const Form *form = form_of(program, i);
        temporaries += IS(form, "V6_*_tmp*", "V6_vgather*");
        if ((stage_of(form) != STAGE_OTHER &&
             !forward_to_readers(program, i)) ||
            (is_new_store(form) &&
             !forward_to_store(program, target->isa, rand))) {
            return false;
        }
    }
    return temporaries <= 1 && fits_slots(words) && fits_units(words) &&
           program_is_legal(program, target);
}

static void add_word(Program *words, const Form *form, GRand *rand)
{
    program_add_step(words, form, OPERANDS_AWKWARD, rand);
}

/* Memory instructions come last, as they take the lowest slots. */
static void draw_random(Program *words, const Isa *isa, GRand *rand)
{
    const Form *load = one_in(rand, 3) ? NULL : pick(isa, is_load, rand);
    const Form *store = one_in(rand, 2) ? NULL : pick(isa, is_store, rand);
    unsigned room = SLOTS - !!load - !!store;

    if (load && IS(load, "V6_vgather*")) {
        room -= !store;
        store = pick(isa, is_new_store, rand);
    }
    for (unsigned i = one_in(rand, 3); i < room; i++) {
        add_word(words,
                 pick(isa, one_in(rand, 4) ? is_move : is_arithmetic, rand),
                 rand);
    }
    if (load) {
        add_word(words, load, rand);
    }
    if (store) {
        add_word(words, store, rand);
    }
}

static void draw_heavy(Program *words, const Isa *isa, const Form *form,
                       GRand *rand)
{
    bool is_gather = IS(form, "V6_vgather*");
    unsigned lowest = slots_of(form) & -slots_of(form);

    if (is_histogram(form)) {
        add_word(words, form, rand);
        add_word(words, pick(isa, is_tmp_load, rand), rand);
        return;
    }
    for (unsigned slot = 1U << (SLOTS - 1); slot; slot >>= 1) {
        if (slot == lowest) {
            add_word(words, form, rand);
        } else if (is_gather && slot == 1) {
            add_word(words, pick(isa, is_new_store, rand), rand);
        } else if (!one_in(rand, 8)) {
            add_word(words, pick(isa, is_heavy, rand), rand);
        }
    }
}

static unsigned count_vector_results(const Program *words)
{
    Forward results[2];
    unsigned count = 0;

    for (unsigned i = 0; i < words->step_count; i++) {
        count += vector_results(words, i, results);
    }
    return count;
}

/* `subject` is the form to pack heavily, or NULL for a random packet. */
static bool choose_packet(Program *program, const Target *target,
                          const void *subject, GRand *rand)
{
    Program words;

    do {
        words.step_count = program->step_count = 0;
        if (subject) {
            draw_heavy(&words, target->isa, subject, rand);
        } else {
            draw_random(&words, target->isa, rand);
        }
    } while ((!subject && count_vector_results(&words) > VECTOR_UNITS) ||
             !arrange(program, &words, target, rand));
    return true;
}

static bool run(const Target *target, unsigned random_count, char **commands)
{
    g_autoptr(Arena) arena = arena_new();
    const Isa *isa = target->isa;
    unsigned count = random_count ? random_count : isa->form_count;
    Test *tests = ARENA_NEW(arena, Test, count);
    Emulator *emulators = ARENA_NEW(arena, Emulator, g_strv_length(commands));
    Session session = { .target = target, .emulators = emulators, .seed = 1 };

    for (unsigned i = !random_count; commands[i]; i++) {
        emulators[session.emulator_count++] =
            (Emulator){ .command = commands[i], .is_reference = i == 0 };
    }
    for (unsigned i = 0; i < count; i++) {
        tests[i] =
            random_count
                ? (Test){ .name = arena_printf(arena, "packets %u", i + 1),
                          .case_count = CASES_PER_TEST,
                          .choose = choose_packet }
                : (Test){ .name = isa->forms[i]->name,
                          .case_count = 1,
                          .choose = choose_packet,
                          .subject = isa->forms[i] };
    }
    return session_run(&session, tests, count);
}

int main(int argc, char **argv)
{
    uint64_t count;

    if (argc < 4 || !parse_number(argv[2], &count)) {
        fputs("usage: packets HVX.ISA COUNT STOCK EMULATOR...\n", stderr);
        return 2;
    }
    g_autoptr(Isa) isa = isa_load(argv[1], TINSEL_LIBDIR "/prelude.isa");
    g_autoptr(GError) error = NULL;
    g_autoptr(Target) target =
        isa ? target_load(isa, TINSEL_LIBDIR, NULL, &error) : NULL;

    if (target && run(target, count, argv + 3)) {
        return EXIT_SUCCESS;
    }
    if (error) {
        fprintf(stderr, "packets: %s\n", error->message);
    }
    return EXIT_FAILURE;
}
