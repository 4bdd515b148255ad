/*
 * `memory` declarations. Each memory has a place in one flat address space, to
 * which the checker reduces every address.
 */
#include "lang/check/checker.h"

enum {
    MAX_MEMORY_WORD_BYTES = 64,
    /* An emulator keeps the upper half of its 32 bits for itself. */
    FLAT_BITS = 32,
    MEMORY_BITS = 31,
    START_ALIGNMENT = 4096,
};

static void set_address(Checker *c, const Ast *value, void *member)
{
    const Type *type = as_int_type(c, value->at, evaluate(c, value));

    if (type->is_signed || type->bits > MEMORY_BITS) {
        fail(c, value->at,
             "an address in a named memory is unsigned, of at most %d bits",
             MEMORY_BITS);
    }
    *(unsigned *)member = type->bits;
}

static void set_start(Checker *c, const Ast *value, void *member)
{
    const uint64_t start = evaluate_unsigned(c, value, MEMORY_BITS);

    if (start % START_ALIGNMENT) {
        fail(c, value->at, "a memory starts at a multiple of %d",
             START_ALIGNMENT);
    }
    *(uint64_t *)member = start;
}

static void set_word(Checker *c, const Ast *value, void *member)
{
    *(unsigned *)member = evaluate_count(c, value, 1, MAX_MEMORY_WORD_BYTES,
                                         "the size of a word");
}

Value check_memory(Checker *c, const Ast *node)
{
    const unsigned failures = c->failure_count;
    Memory *memory =
        NEW(c, Memory, node->name->text, node->at, .word_bytes = 1);
    const Property properties[] = {
        { "address", set_address, &memory->address_bits },
        { "start", set_start, &memory->start },
        { "word_bytes", set_word, &memory->word_bytes },
        { 0 },
    };

    check_properties(c, node, properties);
    if (c->failure_count != failures) {
        abandon(c);
    }
    if (!memory->address_bits) {
        fail(c, node->at,
             "add the type of its addresses, as in 'address u16;'");
    }
    if (memory_end(memory) > UINT64_C(1) << MEMORY_BITS) {
        fail(c, node->at,
             "this ends at %#" PRIx64 ", but memories lie below 0x80000000",
             memory_end(memory));
    }
    return (Value){ .kind = VALUE_NAMED_MEMORY, .memory = memory };
}

static void check_place(Checker *c, const Memory *memory)
{
    const Isa *isa = c->isa;

    FOR_POINTERS (const Memory, other, isa->memories, isa->memory_count) {
        if (memory->start < memory_end(other) &&
            other->start < memory_end(memory)) {
            complain(c, memory->at,
                     "this overlaps '%s', which ends at %#" PRIx64
                     "; give it another 'start'",
                     other->name, memory_end(other));
        }
    }
    if (memory->start == 0 &&
        memory_end(memory) - 1 != UINT64_MAX >> (64 - c->address_type->bits)) {
        complain(c, memory->at,
                 "the memory at 0 holds the instructions, so the isa's "
                 "'address' must count its %#" PRIx64 " bytes, as %s does not",
                 memory_end(memory), c->address_type->name);
    }
}

static bool has_property(const Ast *declaration, const char *name)
{
    const Ast *property = declaration->a;

    while (property && !g_str_equal(property->name->text, name)) {
        property = property->next;
    }
    return property;
}

void check_memories(Checker *c, const GPtrArray *declarations)
{
    Isa *isa = c->isa;
    const unsigned bits = c->address_type->bits;
    const Memory **all = ARENA_NEW(c->arena, const Memory *, MAX_MEMORIES);
    const unsigned errors = c->error_count;
    bool has_code = false;

    isa->memories = all;
    isa->flat_bits = c->declared[AST_MEMORY] ? FLAT_BITS : bits;
    FOR_LIST (const Ast, node, declarations) {
        if (node->kind == AST_ABI) {
            c->is_big_endian = has_property(node, "big_endian");
            /* QEMU's own addresses wrap only at these two widths. */
            c->small_memory =
                bits == 32 || bits == 64
                    ? NULL
                    : NEW(c, Memory, .address_bits = bits, .word_bytes = 1);
        }
        if (node->kind != AST_MEMORY) {
            continue;
        }
        const Value value = global_value(c, node->at, node->name->declared);

        if (isa->memory_count == MAX_MEMORIES) {
            complain(c, node->at, "an isa has at most %d memories",
                     MAX_MEMORIES);
        } else if (value.kind == VALUE_NAMED_MEMORY) {
            check_place(c, value.memory);
            has_code |= value.memory->start == 0;
            all[isa->memory_count++] = value.memory;
        }
    }
    if (isa->memory_count && !has_code && c->error_count == errors) {
        complain(c, all[0]->at,
                 "declare a memory that starts at 0, for the instructions");
    }
}

Value address_in(Checker *c, const Memory *memory, const Expr *address)
{
    const Expr *word =
        term_wrap(c, address, type_int(c, memory->address_bits, false));
    const Expr *flat = term_op_small(
        c, OP_ADD, term_op_small(c, OP_MUL, word, memory->word_bytes),
        (int64_t)memory->start);

    return (Value){ .kind = VALUE_ADDRESS,
                    .address = NEW(c, Address, memory,
                                   bind_local(c, flat, "address")) };
}
