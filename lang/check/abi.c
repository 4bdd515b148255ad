/* Checks each property of `abi`. `tinsel target` says which ones it needs. */
#include "lang/model/abi.h"
#include "lang/check/checker.h"

#include <string.h>

typedef enum PropertyKind {
    PROPERTY_FLAG,
    PROPERTY_NUMBER,
    PROPERTY_NUMBERS,
    PROPERTY_INTEGER_REGISTER,
    PROPERTY_INTEGER_REGISTERS,
    PROPERTY_REGISTERS,
    PROPERTY_EXCEPTION,
    PROPERTY_NAME,
    PROPERTY_GROUPS,
    PROPERTY_CLOCKS,
    PROPERTY_ANSWERS,
    PROPERTY_LINES,
} PropertyKind;

#define PROPERTY(name, kind) { #name, PROPERTY_##kind, offsetof(Abi, name) }

static const struct {
    const char *name;
    PropertyKind kind;
    size_t offset;
} properties[] = {
    PROPERTY(big_endian, FLAG),
    PROPERTY(elf_machine, NUMBER),
    PROPERTY(hardware_capabilities, NUMBER),
    PROPERTY(ram, NUMBER),
    PROPERTY(uart, NUMBER),
    PROPERTY(exit_device, NUMBER),
    PROPERTY(signal_context_bytes, NUMBER),
    PROPERTY(flush_call, NUMBER),
    PROPERTY(flush_flags, NUMBER),
    PROPERTY(probe_call, NUMBER),
    PROPERTY(signal_return, NUMBERS),
    PROPERTY(ignored_system_calls, NUMBERS),
    PROPERTY(stack_pointer, INTEGER_REGISTER),
    PROPERTY(thread_pointer, INTEGER_REGISTER),
    PROPERTY(return_address, INTEGER_REGISTER),
    PROPERTY(system_call_number, INTEGER_REGISTER),
    PROPERTY(instruction_counter, INTEGER_REGISTER),
    PROPERTY(arguments, INTEGER_REGISTERS),
    PROPERTY(cleared_by_signals, INTEGER_REGISTERS),
    PROPERTY(signal_context, REGISTERS),
    PROPERTY(system_call, EXCEPTION),
    PROPERTY(breakpoint, EXCEPTION),
    PROPERTY(machine_name, NAME),
    PROPERTY(gdb_architecture, NAME),
    PROPERTY(gdb_groups, GROUPS),
    PROPERTY(clocks, CLOCKS),
    PROPERTY(probe_numbers, ANSWERS),
    PROPERTY(probe_sets, ANSWERS),
    PROPERTY(cpu_info, LINES),
};

/* The items of `[a, b]`, or a value by itself. */
static const Ast *items_of(const Ast *node)
{
    return node->kind == AST_LIST ? node->a : node;
}

static bool is_pair(const Ast *node)
{
    return node->kind == AST_TUPLE && ast_count(node->a) == 2;
}

static const char *as_name(Checker *c, const Ast *node)
{
    const char *name = as_text(c, node->at, evaluate(c, node));

    if (!g_regex_match_simple("^[A-Za-z0-9_.:-]+\\z", name, 0, 0)) {
        fail(c, node->at, "this name has only letters, digits and any of _.:-");
    }
    return name;
}

static uint64_t as_number(Checker *c, const Ast *node)
{
    Int number = as_constant(c, node->at, evaluate(c, node));

    if (!range_fits((Range){ number, number }, 64, false)) {
        fail(c, node->at, "this does not fit u64");
    }
    return int_bits(number, 0);
}

static AbiNumbers check_numbers(Checker *c, const Ast *nodes, Location at)
{
    uint64_t *items = ARENA_NEW(c->arena, uint64_t, ast_count(nodes));
    unsigned count = 0;

    for (const Ast *node = nodes; node; node = node->next) {
        items[count++] = as_number(c, node);
    }
    return (AbiNumbers){ items, count, at };
}

static Selection select_registers(Checker *c, const Ast *node)
{
    Value value = evaluate(c, node);

    if (value.kind != VALUE_FILE && value.kind != VALUE_REGISTER) {
        fail_expected(c, node->at, "a register or a register file", value);
    }
    Selection selection = *value.selection;
    if (value.kind == VALUE_REGISTER) {
        if (value.type != selection.file->type) {
            fail(c, node->at, "this must be a whole register");
        }
        selection.count = 1;
    }
    return selection;
}

static AbiRegister check_joined(Checker *c, const Ast *node)
{
    AbiRegister joined = { .name = as_name(c, node->a), .at = node->at };
    unsigned bits = 0;

    for (const Ast *piece = node->a->next; piece; piece = piece->next) {
        Selection selection = select_registers(c, piece);

        bits += selection.file->type->bits;
        if (selection.count != 1 || selection.file->type->kind != TYPE_INT ||
            joined.count == MAX_ABI_PIECES || bits > 64) {
            fail(c, piece->at,
                 "a name is followed by one or two integer registers, of at "
                 "most 64 bits in all");
        }
        joined.files[joined.count] = selection.file;
        joined.numbers[joined.count++] = selection.first;
    }
    return joined;
}

/* With `items` NULL it only counts. */
static unsigned list_registers(Checker *c, const Ast *nodes, AbiRegister *items)
{
    unsigned count = 0;

    for (const Ast *node = nodes; node; node = node->next) {
        bool is_pc =
            node->kind == AST_NAME && strcmp(node->name->text, "pc") == 0;
        bool is_joined = node->kind == AST_TUPLE;
        Selection s = is_pc || is_joined ? (Selection){ .count = 1 }
                                         : select_registers(c, node);

        for (unsigned n = s.first; items && n < s.first + s.count; n++) {
            items[count + n - s.first] =
                is_pc       ? (AbiRegister){ .name = "pc", .at = node->at }
                : is_joined ? check_joined(c, node)
                            : (AbiRegister){ s.file->registers[n].name,
                                             node->at,
                                             { s.file },
                                             { n },
                                             1 };
        }
        count += s.count;
    }
    return count;
}

static AbiRegisters check_registers(Checker *c, const Ast *node,
                                    PropertyKind kind)
{
    unsigned count = list_registers(c, items_of(node), NULL);
    AbiRegister *items = ARENA_NEW(c->arena, AbiRegister, count);

    list_registers(c, items_of(node), items);
    if (kind == PROPERTY_INTEGER_REGISTER && count != 1) {
        fail(c, node->at, "this must be one register");
    }
    for (unsigned i = 0; i < count; i++) {
        const RegisterFile *file = items[i].files[0];
        bool is_integer =
            file && file->type->kind == TYPE_INT && file->type->bits <= 64;

        if (!is_integer && kind != PROPERTY_REGISTERS) {
            fail(c, items[i].at,
                 "this must be an integer register of at most 64 bits");
        }
        if (!is_integer && file && file->is_alias) {
            fail(c, items[i].at, "name the file that stores %s, not an alias",
                 file->name);
        }
    }
    return (AbiRegisters){ items, count };
}

static AbiGroups check_groups(Checker *c, const Ast *nodes)
{
    AbiGroup *items = ARENA_NEW(c->arena, AbiGroup, MAX_GDB_GROUPS);
    unsigned count = 0;

    for (const Ast *node = nodes; node; node = node->next) {
        if (!is_pair(node) || node->a->next->kind != AST_LIST ||
            !node->a->next->a) {
            fail(c, node->at, "a group is (\"NAME\", [REGISTER, ...])");
        }
        if (count == MAX_GDB_GROUPS) {
            fail(c, node->at, "there are at most %d groups", MAX_GDB_GROUPS);
        }
        items[count].name = as_name(c, node->a);
        items[count++].registers =
            check_registers(c, node->a->next, PROPERTY_REGISTERS);
    }
    return (AbiGroups){ items, count };
}

static AbiClocks check_clocks(Checker *c, const Ast *nodes)
{
    AbiClock *items = ARENA_NEW(c->arena, AbiClock, ast_count(nodes));
    unsigned count = 0;

    for (const Ast *node = nodes; node; node = node->next) {
        if (!is_pair(node)) {
            fail(c, node->at, "a clock is (REGISTER, HERTZ)");
        }
        const uint64_t hertz = as_number(c, node->a->next);
        Ast alone = *node->a;

        if (hertz == 0 || hertz > UINT32_MAX) {
            fail(c, node->a->next->at, "a clock ticks 1 to %u times a second",
                 UINT32_MAX);
        }
        alone.next = NULL;
        items[count++] = (AbiClock){
            *check_registers(c, &alone, PROPERTY_INTEGER_REGISTER).items, hertz
        };
    }
    return (AbiClocks){ items, count };
}

static AbiAnswers check_answers(Checker *c, const Ast *nodes)
{
    AbiAnswer *items = ARENA_NEW(c->arena, AbiAnswer, ast_count(nodes));
    unsigned count = 0;

    for (const Ast *node = nodes; node; node = node->next) {
        if (!is_pair(node)) {
            fail(c, node->at, "an answer is (KEY, VALUE)");
        }
        items[count].at = node->at;
        items[count].key = as_number(c, node->a);
        items[count++].value = as_number(c, node->a->next);
    }
    return (AbiAnswers){ items, count };
}

static AbiLines check_lines(Checker *c, const Ast *nodes)
{
    AbiLine *items = ARENA_NEW(c->arena, AbiLine, ast_count(nodes));
    unsigned count = 0;

    for (const Ast *node = nodes; node; node = node->next) {
        const Ast *name = is_pair(node) ? node->a : node;
        const Ast *text = is_pair(node) ? name->next : NULL;

        if (name->kind == AST_TUPLE) {
            fail(c, node->at, "a line is \"NAME\" or (\"NAME\", \"TEXT\")");
        }
        items[count].name = as_text(c, name->at, evaluate(c, name));
        items[count++].text =
            text ? as_text(c, text->at, evaluate(c, text)) : NULL;
    }
    return (AbiLines){ items, count };
}

static void set_property(Checker *c, PropertyKind kind, const Ast *value,
                         void *member)
{
    switch (kind) {
    case PROPERTY_FLAG:
        *(bool *)member = true;
        break;
    case PROPERTY_NUMBER:
    case PROPERTY_NUMBERS:
        *(AbiNumbers *)member = check_numbers(
            c, kind == PROPERTY_NUMBER ? value : items_of(value), value->at);
        break;
    case PROPERTY_EXCEPTION:
        *(const Symbol **)member =
            as_kind(c, value->at, evaluate(c, value), VALUE_EXCEPTION).symbol;
        break;
    case PROPERTY_NAME:
        *(const char **)member = as_name(c, value);
        break;
    case PROPERTY_GROUPS:
        *(AbiGroups *)member = check_groups(c, items_of(value));
        break;
    case PROPERTY_CLOCKS:
        *(AbiClocks *)member = check_clocks(c, items_of(value));
        break;
    case PROPERTY_ANSWERS:
        *(AbiAnswers *)member = check_answers(c, items_of(value));
        break;
    case PROPERTY_LINES:
        *(AbiLines *)member = check_lines(c, items_of(value));
        break;
    default:
        *(AbiRegisters *)member = check_registers(c, value, kind);
    }
}

void check_abi_property(Checker *c, void *data)
{
    const Ast *node = data;
    Suggestion suggestion = { .wanted = node->name->text };

    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++) {
        if (strcmp(properties[i].name, suggestion.wanted) == 0) {
            if ((node->a == NULL) != (properties[i].kind == PROPERTY_FLAG)) {
                fail(c, node->at, "'%s' takes %s value", suggestion.wanted,
                     node->a ? "no" : "a");
            }
            set_property(c, properties[i].kind, node->a,
                         (char *)c->isa->abi + properties[i].offset);
            return;
        }
        suggestion_offer(&suggestion, properties[i].name);
    }
    fail(c, node->at, "an abi has no property '%s'%s", suggestion.wanted,
         suggestion_text(&suggestion, c->arena));
}
