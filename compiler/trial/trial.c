/* The machine, memory and fields of one run. */
#include "compiler/trial/trial.h"

#include "compiler/support/query.h"

#define FIELD_TRIES (1 << 16)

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

/*
 * Whether the operand's register can hold a value of its own: it is no
 * constant, and overlaps no operand that is given, implicit or among the first
 * `settled`.
 */
static bool is_free(const Trial *s, const Operand *operand, unsigned settled)
{
    const Instruction *instruction = &s->instruction;
    const Register *reg = instruction_register(instruction, operand);

    FOR_OPERANDS (other, instruction->form) {
        if (other != operand && other->file &&
            (other->index < settled || s->is_chosen[other->index] ||
             (other->is_implicit && !other->number)) &&
            registers_overlap(reg, instruction_register(instruction, other),
                              OVERLAP_IN_BITS)) {
            return false;
        }
    }
    return reg->part_count > 0;
}

/* Immediates start at 0, and registers at the first one that is free. */
static void choose_first_field(Trial *s, const Operand *operand)
{
    int64_t *field = &s->instruction.field[operand->index];
    int64_t last = mpz_get_si(operand->field_range.hi);

    for (*field = operand->bias; operand->file && *field <= last; ++*field) {
        if (operand_holds(operand, *field) &&
            is_free(s, operand, operand->index)) {
            return;
        }
    }
    *field = operand->bias;
}

bool trial_choose_fields(Trial *s)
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
    for (int tries = 0; tries < FIELD_TRIES; tries++) {
        bool is_apart = true;

        FOR_OPERANDS (operand, form) {
            is_apart &= !operand->file || s->is_chosen[operand->index] ||
                        operand->slice_count == 0 ||
                        is_free(s, operand, operand->index);
        }
        if ((is_apart || tries > FIELD_TRIES / 2 || tries == 0) &&
            instruction_encode(&s->instruction, &word)) {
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
    return s;
}
