/* The machine, memory and fields of one run. */
#include "compiler/trial/trial.h"

#include "compiler/support/query.h"

enum {
    FIELD_TRIES = 1 << 16,
    TRIES_BEFORE_MODES = 256,
    MOST_INDICES_TRIED = 1024,
};

static int compare_bytes(const void *a, const void *b)
{
    uint64_t x = ((const Byte *)a)->address;
    uint64_t y = ((const Byte *)b)->address;

    return (x > y) - (x < y);
}

Byte *trial_byte(Trial *s, uint64_t address)
{
    Byte key = { .address = address };
    Byte *byte = g_tree_lookup(s->memory, &key);

    if (!byte) {
        byte = arena_copy(s->arena, &key, sizeof(key));
        g_tree_insert(s->memory, byte, byte);
    }
    return byte;
}

const char *address_text(Arena *arena, const Isa *isa, uint64_t address)
{
    const Memory *memory = memory_holding(isa, address);

    return arena_printf(arena, "%s@0x%" PRIx64, memory ? memory->name : "",
                        memory ? (address - memory->start) / memory->word_bytes
                               : address);
}

static bool read_memory(void *context, uint64_t address, uint8_t *byte)
{
    *byte = trial_byte(context, address)->value;
    return true;
}

static bool write_memory(void *context, uint64_t address, const uint8_t *byte)
{
    if (byte) {
        *trial_byte(context, address) = (Byte){ address, *byte, true };
    }
    return true;
}

/* The fields that say which register it is. */
static OperandSet deciding_fields(const Operand *operand)
{
    if (operand->is_indexed) {
        return fields_read_by(operand->number);
    }
    return operand->file && !operand->is_implicit ? OPERAND_BIT(operand->index)
                                                  : 0;
}

/*
 * How often a register that this field picks cannot hold a value of its own: it
 * is a constant, or overlaps another that the given and the earlier fields fix.
 */
static unsigned count_clashes(const Trial *s, const Operand *field)
{
    const Instruction *instruction = &s->instruction;
    const Form *form = instruction->form;
    const Register *fixed[MAX_OPERANDS] = { NULL };
    OperandSet open = 0;
    unsigned clashes = 0;

    for (unsigned i = field->index + 1; i < form->operand_count; i++) {
        open |= s->is_chosen[i] ? 0 : OPERAND_BIT(i);
    }
    FOR_OPERANDS (operand, form) {
        fixed[operand->index] =
            operand->file && !(deciding_fields(operand) & open)
                ? instruction_register(instruction, operand)
                : NULL;
    }
    FOR_OPERANDS (operand, form) {
        const Register *reg = fixed[operand->index];

        if (reg && deciding_fields(operand) & OPERAND_BIT(field->index)) {
            clashes += reg->part_count == 0 ? MAX_OPERANDS : 0;
            /* A group starts where the largest one could, whatever the modes.
             */
            clashes += operand->type->length &&
                       instruction->field[field->index] %
                           (operand->type->bits / operand->file->type->bits);
            for (unsigned i = 0; i < form->operand_count; i++) {
                clashes += i != operand->index &&
                           registers_overlap(reg, fixed[i], OVERLAP_IN_BITS);
            }
        }
    }
    return clashes;
}

/* The first value with the fewest clashes, which for most immediates is 0. */
static void choose_first_field(Trial *s, const Operand *operand)
{
    int64_t *field = &s->instruction.field[operand->index];
    const int64_t last =
        operand->bias + (int64_t)MIN(int_bits(operand->field_range.hi, 0) -
                                         (uint64_t)operand->bias,
                                     MOST_INDICES_TRIED);
    int64_t best = operand->bias;
    unsigned fewest = UINT_MAX;

    for (*field = best; *field <= last && fewest > 0; ++*field) {
        const unsigned clashes = operand_holds(operand, *field)
                                     ? count_clashes(s, operand)
                                     : UINT_MAX;

        if (clashes < fewest) {
            fewest = clashes;
            best = *field;
        }
    }
    *field = best;
}

/* The instruction must encode, or a field might name no register. */
static bool are_apart(const Trial *s)
{
    FOR_OPERANDS (operand, s->instruction.form) {
        if (!s->is_chosen[operand->index] && operand->slice_count &&
            count_clashes(s, operand)) {
            return false;
        }
    }
    return true;
}

static bool choose_fields(Trial *s, int most_tries)
{
    const Form *form = s->instruction.form;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Word word = 0;

    FOR_OPERANDS (operand, form) {
        if (!s->is_chosen[operand->index]) {
            choose_first_field(s, operand);
        }
    }
    const Instruction first = s->instruction;
    /* Only the later tries let registers overlap. */
    for (int tries = 0; tries < most_tries; tries++) {
        if (instruction_encode(&s->instruction, &word) &&
            (tries == 0 || tries > most_tries / 2 || are_apart(s))) {
            return true;
        }
        word = word_random(random, MAX(form->encoding.bits, 64));
        for (unsigned i = 0; i < form->operand_count; i++) {
            bool changes = !s->is_chosen[i] && g_rand_boolean(random);

            s->instruction.field[i] =
                changes ? operand_field(form->operands[i], word)
                        : first.field[i];
        }
    }
    return false;
}

bool trial_choose_fields(Trial *s)
{
    const Encoding *encoding = &s->instruction.form->encoding;

    if (encoding->some_modes && choose_fields(s, TRIES_BEFORE_MODES)) {
        return true;
    }
    FOR_MODES (mode, s->isa) {
        if (encoding->some_modes && !s->is_mode_given[mode->index] &&
            expr_reads_mode(encoding->constraint, mode)) {
            machine_set_mode(s->machine, mode,
                             encoding->some_modes[mode->index]);
        }
    }
    return choose_fields(s, FIELD_TRIES);
}

bool is_of_first_release(const Isa *isa, const Form *form)
{
    bool is_old = form->case_count == 0 && !form->reports_to &&
                  isa->translated_count == isa->form_count;

    FOR_MODES (mode, isa) {
        is_old &= !mode->file;
    }
    FOR_OPERANDS (operand, form) {
        is_old &= !operand->is_indexed || (!operand->file->is_alias &&
                                           operand->type->kind == TYPE_BITS);
        is_old &= !operand->file || !operand->file->bank;
    }
    return is_old;
}

GHashTable *types_by_name(Arena *arena, const Isa *isa)
{
    GHashTable *types = arena_text_table(arena);

    for (unsigned i = isa->type_count; i-- > 0;) {
        g_hash_table_insert(types, g_strdup(isa->types[i]->name),
                            (void *)isa->types[i]);
    }
    return types;
}

Trial *trial_new(Arena *arena, const Isa *isa, GHashTable *types,
                 const Form *form)
{
    static const MachineHooks hooks = { .read = read_memory,
                                        .write = write_memory };
    Trial *s = ARENA_NEW(arena, Trial, 1);

    *s = (Trial){
        isa,
        types,
        arena,
        .instruction = { .form = form },
        .machine = ARENA_OWN(arena, machine_new(isa, &hooks, s), machine_free),
        .memory = ARENA_OWN(arena, g_tree_new(compare_bytes), g_tree_unref)
    };
    s->instruction.modes = machine_modes(s->machine);
    return s;
}
