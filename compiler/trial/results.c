/* Prints what an instruction did, in the spelling that `tinsel run` reads. */
#include "compiler/trial/trial.h"

#include "lang/model/bytes.h"
#include "lang/interpret/float-text.h"

#include <inttypes.h>
#include <string.h>

enum {
    BYTES_PER_ROW = 16,
    MOST_LANES_IN_FULL = 16,
};

/* What is needed to find the lanes in which each result is best shown. */
typedef struct Lanes {
    Arena *arena;
    const Instruction *instruction;
    const Type **of_storage;
    const Expr **locals; /* their values */
} Lanes;

/* Whether it is known not to be the bits of a floating-point number. */
static bool is_integer(const Lanes *lanes, const Expr *expr)
{
    if (mpz_cmp_si(expr->range.lo, -1) == 0 && mpz_sgn(expr->range.hi) == 0) {
        return true;
    }
    switch (expr->kind) {
    case EXPR_FLOAT: {
        const FloatDescriptor call = descriptor_unpack(expr->call->descriptor);

        return format_is_integer(call.result) ||
               float_op_info(call.op).kind == FLOAT_KIND_TEST;
    }
    case EXPR_LOCAL:
        expr = lanes->locals[expr->local->index];
        return expr && is_integer(lanes, expr);
    case EXPR_WRAP:
    case EXPR_BLOCK:
        return is_integer(lanes, expr->a);
    default:
        return false;
    }
}

/* An integer, such as a comparison's mask, may be put in a floating lane. */
static const Type *lane_assigned(const Lanes *lanes, const Stmt *stmt)
{
    const Type *lane = stmt->place->type;

    if (!lane->format || !is_integer(lanes, stmt->value)) {
        return lane;
    }
    Type *plain = ARENA_NEW(lanes->arena, Type, 1);
    const char sign = mpz_sgn(stmt->value->range.lo) < 0 ? 's' : 'u';

    type_parse(arena_printf(lanes->arena, "%c%u", sign, lane->bits), plain);
    return plain;
}

/* Finds the lanes in which each storage is first assigned. */
static void find_lanes(const Stmt *stmt, const Lanes *found)
{
    const Instruction *instruction = found->instruction;
    const Type **lanes = found->of_storage;

    for (; stmt; stmt = stmt->next) {
        const Place *place = stmt->place;
        const Type *lane = NULL;

        if (stmt->kind == STMT_LET) {
            found->locals[stmt->local->index] = stmt->value;
        } else if (stmt->kind == STMT_ASSIGN) {
            lane = lane_assigned(found, stmt);
        } else if (stmt->kind == STMT_COPY || stmt->kind == STMT_LOAD) {
            lane = place->type->lane;
            /* A whole register's own lanes say less than its source's. */
            if (stmt->source && lanes[stmt->source->storage->index] &&
                (!lane || place->type == place->storage->type)) {
                lane = lanes[stmt->source->storage->index];
            }
        }
        if (lane && lane->kind == TYPE_INT && !lanes[place->storage->index]) {
            lanes[place->storage->index] = lane;
        }
        if (stmt->kind == STMT_IF && stmt->value->depends == DEPENDS_ON_MODE &&
            same_location(stmt->at, instruction->form->at)) {
            /* The modes choose its types. */
            find_lanes(instruction_evaluate(instruction, stmt->value)
                           ? stmt->body
                           : stmt->otherwise,
                       found);
        } else {
            find_lanes(stmt->body, found);
            find_lanes(stmt->otherwise, found);
        }
    }
}

static void print_value(const Trial *s, const uint8_t *bytes,
                        unsigned first_bit, Type type, bool is_hex)
{
    mpz_t value;

    mpz_init(value);
    type.is_signed &= !is_hex;
    bytes_get_int(value, bytes, first_bit, &type);

    bool has_digits = is_hex && type.bits > 1;
    g_autofree char *text = g_malloc(type.bits + sizeof("-0x0"));
    gmp_sprintf(text, has_digits ? "0x%0*Zx" : "%*Zd",
                has_digits ? (int)(type.bits + 3) / 4 : 0, value);
    g_string_append(s->out, text);
    mpz_clear(value);
}

/* How many lanes to print: of a long vector that repeats, only one period. */
static unsigned lanes_shown(const uint8_t *bytes, const Type *type,
                            const Type *lane)
{
    unsigned count = type->bits / lane->bits;

    for (unsigned period = 1; count > MOST_LANES_IN_FULL && period <= count / 2;
         period *= 2) {
        unsigned bits = period * lane->bits;

        if (bits % 8 == 0 &&
            memcmp(bytes, bytes + bits / 8, (type->bits - bits) / 8) == 0) {
            return period;
        }
    }
    return count;
}

/* By lane if it has lanes; else whole, in hexadecimal. */
static void print_register(const Trial *s, const char *name, const Type *type,
                           const Type *lane, const uint8_t *bytes)
{
    if (type->kind != TYPE_BITS || !lane || type->bits % lane->bits != 0) {
        g_string_append_printf(s->out, "%s=", name);
        print_value(s, bytes, 0, *type, true);
        g_string_append_c(s->out, '\n');
        return;
    }
    unsigned shown = lanes_shown(bytes, type, lane);

    g_string_append_printf(s->out, "%s.%s", name, lane->name);
    for (unsigned i = 0; i < shown; i++) {
        g_string_append_c(s->out, i ? ',' : '=');
        print_value(s, bytes, i * lane->bits, *lane, s->is_hex || lane->format);
    }
    g_string_append_printf(s->out, "%s",
                           shown * lane->bits < type->bits ? ",..." : "");
    for (unsigned i = 0; lane->format && i < shown; i++) {
        FloatBits bits = 0;

        for (unsigned at = 0; at < lane->bits; at += 64) {
            bits |= (FloatBits)bytes_get(bytes, (size_t)i * lane->bits + at,
                                         MIN(lane->bits - at, 64))
                    << at;
        }
        g_string_append(s->out, i ? ", " : "    // ");
        float_print(lane->format, bits, s->out);
    }
    g_string_append_c(s->out, '\n');
}

/*
 * Prints it, and notes in `s->shown` that the reader now knows its value. A
 * vector under an operand's name is still listed among its file's changes.
 */
static void show(const Trial *s, const char *name, const RegisterFile *file,
                 unsigned number, const Type *lane)
{
    uint8_t *bytes = arena_alloc(s->arena, type_bytes(file->type));

    machine_read(s->machine, file, number, bytes);
    if (file->type->kind == TYPE_INT || name == assembly_name(file, number)) {
        machine_write(s->shown, file, number, bytes);
    }
    print_register(s, name, file->type, lane, bytes);
}

static void show_scalable(const Trial *s, const Operand *operand,
                          const Type *lane)
{
    const Instruction *instruction = &s->instruction;
    uint8_t *bytes = arena_alloc(s->arena, type_bytes(operand->type));

    trial_read(s, operand->file, instruction_number(instruction, operand),
               instruction_group_size(instruction, operand), bytes);
    print_register(
        s, operand->name,
        &(Type){ TYPE_BITS,
                 .bits = 8 * instruction_length(instruction, operand->type) },
        lane, bytes);
}

static void show_if_changed(const Trial *s, const RegisterFile *file,
                            unsigned number, const Type *lane)
{
    const unsigned size = type_bytes(file->type);
    g_autofree uint8_t *bytes = g_malloc0_n(2, size);

    machine_read(s->machine, file, number, bytes);
    machine_read(s->shown, file, number, bytes + size);
    if (memcmp(bytes, bytes + size, size) != 0) {
        show(s, assembly_name(file, number), file, number, lane);
    }
}

/* Whether an integer register that it names may also be reached another way. */
static bool acts_in_order(const Form *form)
{
    FOR_OPERANDS (operand, form) {
        if (operand->is_indexed && operand->type->kind == TYPE_INT) {
            return true;
        }
    }
    return form->case_count > 0;
}

/* The others may be several copies of a register, or never be assigned. */
static bool is_always_shown(const Form *form, const Operand *operand)
{
    if (!operand->is_implicit) {
        return form->case_count == 0;
    }
    return operand->file->is_single ||
           (!operand->is_indexed && !acts_in_order(form));
}

/* The changes that the instruction's results have made in one file. */
static void show_results_in(const Trial *s, const Instruction *instruction,
                            const RegisterFile *file, const Type *const *lanes)
{
    const Form *form = instruction->form;
    const Storage **copies =
        ARENA_NEW(s->arena, const Storage *, file->count * file->bank_count);

    FOR_STORAGES (storage, form) {
        const Operand *operand = storage->operand;

        if (operand && operand->file == file &&
            operand->direction & DIRECTION_OUT &&
            !is_always_shown(form, operand)) {
            const Storage **copy =
                &copies[instruction_number(instruction, operand)];

            *copy = *copy ? *copy : storage;
        }
    }
    for (unsigned i = 0; i < file->count * file->bank_count; i++) {
        if (copies[i]) {
            show_if_changed(s, file, i, lanes[copies[i]->index]);
        }
    }
}

static void show_results(const Trial *s)
{
    const Instruction *instruction = &s->instruction;
    const Form *form = instruction->form;
    const Type **lanes = ARENA_NEW(s->arena, const Type *, form->storage_count);
    const Expr **locals = ARENA_NEW(s->arena, const Expr *, form->local_count);

    find_lanes(form->body, &(Lanes){ s->arena, instruction, lanes, locals });
    FOR_STORAGES (storage, form) {
        const Operand *operand = storage->operand;
        const Type *lane = lanes[storage->index];

        if (storage->kind == STORAGE_FILE) {
            for (unsigned i = 0; i < storage->file->count; i++) {
                show_if_changed(s, storage->file, i, lane);
            }
        } else if (!operand || !(operand->direction & DIRECTION_OUT)) {
            continue;
        } else if (is_scalable(storage)) {
            show_scalable(s, operand, lane);
        } else if (is_always_shown(form, operand)) {
            const unsigned number = instruction_number(instruction, operand);
            const bool is_by_name =
                operand->is_implicit && !is_of_first_release(s->isa, form);

            show(s,
                 is_by_name ? assembly_name(operand->file, number)
                            : operand->name,
                 operand->file, number, lane);
        } else {
            show_results_in(s, instruction, operand->file, lanes);
        }
    }
}

/* Those of a hook or an environment. */
static void show_changes_by(const Trial *s, const Form *form)
{
    const Instruction instruction = { form, .modes = s->instruction.modes };

    FOR_OPERANDS (operand, form) {
        if (operand->direction & DIRECTION_OUT) {
            show_if_changed(s, operand->file,
                            instruction_number(&instruction, operand), NULL);
        }
    }
}

/* Flags that are set though they are not operands, such as an environment's. */
static void print_other_flags(const Trial *s)
{
    const Form *form = s->instruction.form;

    FOR_FILES (file, s->isa) {
        bool is_shown = file->is_sticky && *machine_file(s->machine, file);

        FOR_OPERANDS (operand, form) {
            is_shown &= operand->file != file;
        }
        if (is_shown) {
            show(s, file->name, file, 0, NULL);
        }
    }
}

static void print_memory(const Trial *s)
{
    uint64_t next = 0;
    unsigned in_row = 0;

    for (GTreeNode *node = g_tree_node_first(s->memory); node;
         node = g_tree_node_next(node)) {
        const Byte *byte = g_tree_node_value(node);

        if (!byte->is_written) {
            continue;
        }
        const Memory *memory = memory_holding(s->isa, byte->address);
        const uint64_t offset = byte->address - (memory ? memory->start : 0);
        const unsigned word_bytes = memory ? memory->word_bytes : 1;

        if (!in_row || byte->address != next || (memory && offset == 0) ||
            (in_row >= BYTES_PER_ROW && offset % word_bytes == 0)) {
            g_string_append_printf(
                s->out, "%s%s=", in_row ? "\n" : "",
                address_text(s->arena, s->isa, byte->address));
            in_row = 0;
        }
        g_string_append_printf(s->out, "%s0x%02x", in_row++ ? "," : "",
                               byte->value);
        next = byte->address + 1;
    }
    if (in_row > 0) {
        g_string_append_c(s->out, '\n');
    }
}

static void print_raise(GString *out, const Outcome *outcome)
{
    const Symbol *exception = outcome->symbol;

    g_string_append_printf(out, "raises %s", exception->name);
    for (unsigned i = 0; i < exception->parameter_count; i++) {
        const TypedName *parameter = &exception->parameters[i];

        g_string_append_printf(
            out, parameter->type->is_signed ? " %s=%" PRId64 : " %s=0x%" PRIx64,
            parameter->name, outcome->arguments[i]);
    }
    g_string_append_c(out, '\n');
}

Outcome trial_run(Trial *s, GString *out)
{
    const Form *form = s->instruction.form;
    g_autoptr(GString) text = g_string_new(NULL);
    Word word = 0;

    s->out = out;
    instruction_encode(&s->instruction, &word);
    instruction_print(&s->instruction, text);
    g_string_append_printf(
        s->out, "%s    // 0x%s\n", text->str,
        word_text(word_as_written(&form->encoding, word), form->encoding.bits)
            .digits);
    s->shown =
        ARENA_OWN(s->arena, machine_new(s->isa, NULL, NULL), machine_free);
    FOR_FILES (file, s->isa) {
        if (!file->is_alias) {
            memcpy(machine_file(s->shown, file), machine_file(s->machine, file),
                   (size_t)file->count * file_stride(file));
        }
    }
    const Outcome outcome = machine_run(s->machine, &s->instruction);

    if (outcome.is_passed_over) {
        g_string_append(s->out, "passed over\n");
    } else if (!outcome_is_fault(outcome.kind) || outcome.keeps_results) {
        show_results(s);
        print_other_flags(s);
    }
    for (unsigned i = 0;
         i < s->isa->environments.count && !is_of_first_release(s->isa, form);
         i++) {
        show_changes_by(s, environment_form(s->isa, i));
    }
    if (s->isa->hooks[HOOK_AFTER]) {
        show_changes_by(s, s->isa->hooks[HOOK_AFTER]);
    }
    print_memory(s);
    /* Memory never faults here, and every check passes. */
    if (outcome.kind == OUTCOME_JUMPED) {
        g_string_append_printf(s->out, "pc=0x%" PRIx64 "\n",
                               machine_pc(s->machine));
    } else if (outcome.kind == OUTCOME_RAISED) {
        print_raise(s->out, &outcome);
    } else if (outcome.kind == OUTCOME_MISALIGNED) {
        g_string_append_printf(s->out, "faults: 0x%" PRIx64 " is misaligned\n",
                               outcome.address);
    }
    return outcome;
}
