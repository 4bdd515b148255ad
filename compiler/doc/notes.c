/* The features, modes, flags, exceptions and checks of one form. */
#include "compiler/doc/notes.h"

const NoteStyle note_styles[] = {
    { NOTE_FEATURE, "features", "Features: " },
    { NOTE_MODE, "modes", "Depends on " },
    { NOTE_FLAG, "flags", "May set " },
    { NOTE_WRITE, "writes", "May write " },
    { NOTE_ENVIRONMENT, "environments", "Computes under " },
    { NOTE_EXCEPTION, "exceptions", "May raise " },
    { NOTE_CHECK, "checks", "Subject to " },
    { 0 },
};

/*
 * A register counts as a flag if it is sticky. A single register does too if an
 * environment sets it, or if it is shorter than a byte and no environment reads
 * it.
 */
void find_flag_files(Manual *manual)
{
    const Isa *isa = manual->isa;
    bool *is_flag = ARENA_NEW(manual->arena, bool, isa->file_count);

    for (unsigned i = 0; i < isa->file_count; i++) {
        const RegisterFile *file = isa->files[i];
        const unsigned use = environment_use(isa, file);

        is_flag[i] = file->is_sticky ||
                     (file->is_single &&
                      (use ? use & DIRECTION_OUT : file->type->bits < 8));
    }
    manual->is_flag_file = is_flag;
}

/* The share of one part in the bits that a register gains, at their own place.
 */
static uint64_t gained_by_part(const Register *reg, unsigned index,
                               uint64_t gained)
{
    const RegisterPart *part = &reg->parts[index];

    if (reg->part_count * part->bits > 64 || part->file->type->bits > 64) {
        return ANY_BITS;
    }
    return (gained >> index * part->bits & ANY_BITS >> (64 - part->bits))
           << part->first_bit;
}

/* Adds to `bits`, a word for each file. False if a part is not a flag. */
static bool add_flags(const Manual *manual, const Register *reg,
                      uint64_t gained, uint64_t *bits)
{
    bool is_all_flags = true;

    for (unsigned i = 0; i < reg->part_count; i++) {
        const unsigned file = reg->parts[i].file->index;

        if (manual->is_flag_file[file]) {
            bits[file] |= gained_by_part(reg, i, gained);
        } else {
            is_all_flags = false;
        }
    }
    return is_all_flags;
}

static void add_write(const Manual *manual, const Operand *operand,
                      uint64_t gained, uint64_t *bits, Notes *notes)
{
    const RegisterFile *file = operand->file;
    const long last = operand->is_implicit
                          ? operand->bias
                          : mpz_get_si(operand->field_range.hi);

    for (long number = operand->bias; number <= last; number++) {
        const Register *reg = &file->registers[number];

        if (!add_flags(manual, reg, gained, bits) && operand->is_implicit) {
            g_ptr_array_add(notes->names[NOTE_WRITE],
                            (void *)(file->is_single ? file->name : reg->name));
        }
    }
}

static void add_names(GPtrArray *names, const GPtrArray *symbols)
{
    for (unsigned i = 0; i < symbols->len; i++) {
        g_ptr_array_add(names,
                        (void *)((const Symbol *)symbols->pdata[i])->name);
    }
}

static void add_environment(Manual *manual, const Environment *environment,
                            const GPtrArray *calls, uint64_t *bits,
                            Notes *notes)
{
    Survey *survey = g_hash_table_lookup(manual->surveys, environment);
    uint64_t gained[MAX_OPERANDS] = { 0 };

    if (!survey) {
        survey = survey_new(manual, environment);
        g_hash_table_insert(manual->surveys, (void *)environment, survey);
    }
    add_names(notes->names[NOTE_MODE], survey_modes(survey));
    survey_find_gains(survey, calls, gained);
    for (unsigned i = 0; i < environment->form.operand_count; i++) {
        if (gained[i]) {
            add_write(manual, environment->form.operands[i], gained[i], bits,
                      notes);
        }
    }
}

static void list_flags(Manual *manual, const uint64_t *bits, Notes *notes)
{
    const Isa *isa = manual->isa;
    g_autoptr(GArray) listed = g_array_new(false, false, sizeof(uint64_t));

    for (unsigned i = 0; i < isa->file_count; i++) {
        const unsigned width = MIN(isa->files[i]->type->bits, 64);
        const uint64_t all = ANY_BITS >> (64 - width);
        const uint64_t some = (bits[i] & all) == all ? 0 : bits[i];

        if (bits[i]) {
            g_ptr_array_add(notes->names[NOTE_FLAG],
                            (void *)isa->files[i]->name);
            g_array_append_val(listed, some);
        }
    }
    notes->flag_bits =
        arena_copy(manual->arena, listed->data, listed->len * sizeof(uint64_t));
}

Notes find_notes(Manual *manual, const Form *form)
{
    const Symbols *features = &manual->isa->features;
    g_autoptr(Heap) heap = heap_new();
    const Contents contents = find_contents(heap, form);
    g_autofree uint64_t *bits = g_new0(uint64_t, manual->isa->file_count + 1);
    Notes notes = { .needs_alignment = contents.needs_alignment };

    for (int kind = 0; kind < NOTE_KINDS; kind++) {
        notes.names[kind] = heap_list(manual->heap);
    }
    for (unsigned i = 0; i < features->count; i++) {
        if (form->features >> i & 1) {
            g_ptr_array_add(notes.names[NOTE_FEATURE],
                            (void *)features->items[i]->name);
        }
    }
    add_names(notes.names[NOTE_MODE], contents.modes);
    add_names(notes.names[NOTE_ENVIRONMENT], contents.environments);
    add_names(notes.names[NOTE_EXCEPTION], contents.exceptions);
    add_names(notes.names[NOTE_CHECK], contents.checks);
    for (unsigned i = 0; i < form->operand_count; i++) {
        const Operand *operand = form->operands[i];

        /* A declared result that is never assigned still becomes zero. */
        if (contents.written >> i & 1 ||
            (!operand->is_implicit && operand->direction == DIRECTION_OUT)) {
            add_write(manual, operand, ANY_BITS, bits, &notes);
        }
    }
    for (unsigned i = 0; i < contents.indexed->len; i++) {
        const RegisterFile *file = contents.indexed->pdata[i];

        g_ptr_array_add(notes.names[NOTE_WRITE], (void *)file->name);
    }
    for (unsigned i = 0; i < contents.environments->len; i++) {
        add_environment(manual, contents.environments->pdata[i], contents.calls,
                        bits, &notes);
    }
    list_flags(manual, bits, &notes);
    for (int kind = 0; kind < NOTE_KINDS; kind++) {
        remove_repeated_names(notes.names[kind]);
    }
    return notes;
}
