/* Prints what an instruction did, in the spelling that `tinsel run` reads. */
#include "compiler/run/session.h"
#include "lang/bytes.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    BYTES_PER_ROW = 16
};

/* How each storage is first assigned. A copy has the lanes of its source. */
static void find_lanes(const Stmt *stmt, const Type **lanes)
{
    for (; stmt; stmt = stmt->next) {
        const Place *place = stmt->place;
        const Type *lane = NULL;

        if (stmt->kind == STMT_ASSIGN) {
            lane = place->type;
        } else if (stmt->kind == STMT_COPY || stmt->kind == STMT_LOAD) {
            lane = place->type->lane;
            if (!lane && stmt->source) {
                lane = lanes[stmt->source->storage->index];
            }
        }
        if (lane && lane->kind == TYPE_INT && !lanes[place->storage->index]) {
            lanes[place->storage->index] = lane;
        }
        find_lanes(stmt->body, lanes);
        find_lanes(stmt->otherwise, lanes);
    }
}

static void print_value(const uint8_t *bytes, unsigned first_bit, Type type,
                        bool is_hex)
{
    mpz_t value;

    mpz_init(value);
    type.is_signed &= !is_hex;
    bytes_get_int(value, bytes, first_bit, &type);
    if (is_hex && type.bits > 1) {
        gmp_printf("0x%0*Zx", (int)(type.bits + 3) / 4, value);
    } else {
        gmp_printf("%Zd", value);
    }
    mpz_clear(value);
}

/* By lane if it has lanes; else whole, in hexadecimal. */
static void print_register(const Session *s, const char *name, const Type *type,
                           const Type *lane, const uint8_t *bytes)
{
    if (type->kind != TYPE_BITS || !lane || type->bits % lane->bits != 0) {
        printf("%s=", name);
        print_value(bytes, 0, *type, true);
        putchar('\n');
        return;
    }
    printf("%s.%s=", name, lane->name);
    for (unsigned bit = 0; bit < type->bits; bit += lane->bits) {
        print_value(bytes, bit, *lane, s->is_hex);
        putchar(bit + lane->bits < type->bits ? ',' : '\n');
    }
}

static void print_changes(const Session *s, const RegisterFile *file,
                          const Type *lane, const uint8_t *before)
{
    const uint8_t *after = machine_file(s->machine, file);
    size_t size = type_bytes(file->type);

    for (unsigned i = 0; i < file->count; i++) {
        if (memcmp(before + i * size, after + i * size, size) != 0) {
            print_register(s, file->registers[i].name, file->type, lane,
                           after + i * size);
        }
    }
}

static void print_registers(const Session *s, const uint8_t *const *before)
{
    const Form *form = s->instruction.form;
    const Type **lanes = ARENA_NEW(s->arena, const Type *, form->storage_count);

    find_lanes(form->body, lanes);
    for (unsigned i = 0; i < form->storage_count; i++) {
        const Storage *storage = form->storages[i];
        const Operand *operand = storage->operand;

        if (storage->kind == STORAGE_FILE) {
            print_changes(s, storage->file, lanes[i], before[i]);
        } else if (operand && operand->direction & DIRECTION_OUT) {
            uint8_t *bytes = arena_alloc(s->arena, type_bytes(operand->type));

            machine_read(s->machine, operand->file,
                         (unsigned)instruction_field(&s->instruction, operand),
                         bytes);
            print_register(s, operand->name, operand->type, lanes[i], bytes);
        }
    }
}

/* The flags that are set and no operands, such as an environment's. */
static void print_other_flags(const Session *s)
{
    const Form *form = s->instruction.form;

    for (unsigned i = 0; i < s->isa->file_count; i++) {
        const RegisterFile *file = s->isa->files[i];
        bool is_shown = file->is_sticky && *machine_file(s->machine, file);

        for (unsigned j = 0; j < form->operand_count; j++) {
            is_shown &= form->operands[j]->file != file;
        }
        if (is_shown) {
            printf("%s=1\n", file->name);
        }
    }
}

static void print_memory(const Session *s)
{
    uint64_t next = 0;
    unsigned in_row = 0;

    for (GTreeNode *node = g_tree_node_first(s->memory); node;
         node = g_tree_node_next(node)) {
        const Byte *byte = g_tree_node_value(node);

        if (!byte->is_written) {
            continue;
        }
        if (in_row % BYTES_PER_ROW == 0 || byte->address != next) {
            printf("%s@0x%" PRIx64 "=", in_row ? "\n" : "", byte->address);
            in_row = 0;
        }
        printf("%s0x%02x", in_row++ ? "," : "", byte->value);
        next = byte->address + 1;
    }
    if (in_row > 0) {
        putchar('\n');
    }
}

void session_show(Session *s)
{
    const Form *form = s->instruction.form;
    const uint8_t **before =
        ARENA_NEW(s->arena, const uint8_t *, form->storage_count);
    g_autoptr(GString) text = g_string_new(NULL);
    uint64_t word = 0;

    instruction_encode(&s->instruction, &word);
    instruction_print(&s->instruction, text);
    printf("%s    // 0x%0*" PRIx64 "\n", text->str,
           (int)form->encoding.bits / 4, word);
    for (unsigned i = 0; i < form->storage_count; i++) {
        const Storage *storage = form->storages[i];

        if (storage->kind == STORAGE_FILE) {
            before[i] =
                arena_copy(s->arena, machine_file(s->machine, storage->file),
                           type_bytes(storage->type));
        }
    }
    Outcome outcome = machine_run(s->machine, &s->instruction);
    if (outcome.kind <= OUTCOME_JUMPED) {
        print_registers(s, before);
        print_other_flags(s);
    }
    print_memory(s);
    /* Memory never faults here, and every check passes. */
    if (outcome.kind == OUTCOME_JUMPED) {
        printf("pc=0x%" PRIx64 "\n", machine_pc(s->machine));
    } else if (outcome.kind == OUTCOME_RAISED) {
        printf("raises %s\n", outcome.symbol->name);
    } else if (outcome.kind == OUTCOME_MISALIGNED) {
        printf("faults: 0x%" PRIx64 " is misaligned\n", outcome.address);
    }
}
