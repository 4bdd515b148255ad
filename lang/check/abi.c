/* The `abi` declaration. `tinsel target` says which properties it needs. */
#include "lang/model/abi.h"
#include "lang/check/checker.h"
#include "lib/abi/float-descriptor.h"

#include <string.h>

static bool is_pair(const Ast *node)
{
    return node->kind == AST_TUPLE && ast_count(node->a) == 2;
}

static bool is_pc(const Ast *node)
{
    return node->kind == AST_NAME && g_str_equal(node->name->text, "pc");
}

static const char *evaluate_name(Checker *c, const Ast *node)
{
    return evaluate_matching(
        c, node, "^[A-Za-z0-9_.:-]+\\z",
        "this name has only letters, digits and any of _.:-");
}

static void set_name(Checker *c, const Ast *value, void *member)
{
    *(const char **)member = evaluate_name(c, value);
}

static void set_exception(Checker *c, const Ast *value, void *member)
{
    *(const Symbol **)member =
        as_kind(c, value->at, evaluate(c, value), VALUE_EXCEPTION).symbol;
}

static void set_number(Checker *c, const Ast *value, void *member)
{
    *(AbiNumbers *)member =
        (AbiNumbers){ NEW(c, uint64_t, evaluate_unsigned(c, value, 64)), 1,
                      value->at };
}

static void set_numbers(Checker *c, const Ast *value, void *member)
{
    uint64_t *items = ARENA_NEW(c->arena, uint64_t, ast_count(items_of(value)));
    unsigned count = 0;

    for (const Ast *node = items_of(value); node; node = node->next) {
        items[count++] = evaluate_unsigned(c, node, 64);
    }
    *(AbiNumbers *)member = (AbiNumbers){ items, count, value->at };
}

static Selection select_registers(Checker *c, const Ast *node)
{
    Value value = evaluate(c, node);

    if (value.kind == VALUE_INT && value.mode) {
        value = mode_register(c, value.mode);
    }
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

/* `("name", low, high)` shows one or two registers under another name. */
static AbiRegister check_joined(Checker *c, const Ast *node)
{
    AbiRegister joined = { .name = evaluate_name(c, node->a), .at = node->at };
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
        if (joined.count && joined.files[0]->bank != selection.file->bank) {
            fail(c, piece->at,
                 "registers that depend on modes join only those of their own "
                 "file; declare an alias of these two");
        }
        joined.files[joined.count] = selection.file;
        joined.numbers[joined.count++] = selection.first;
    }
    return joined;
}

/* Gives how many registers the nodes name. Fills `items` unless it is NULL. */
static unsigned list_registers(Checker *c, const Ast *nodes, AbiRegister *items)
{
    unsigned count = 0;

    for (const Ast *node = nodes; node; node = node->next) {
        bool is_joined = node->kind == AST_TUPLE;
        Selection s = is_pc(node) || is_joined ? (Selection){ .count = 1 }
                                               : select_registers(c, node);

        for (unsigned n = s.first; items && n < s.first + s.count; n++) {
            AbiRegister *item = &items[count + n - s.first];

            if (is_pc(node)) {
                *item = (AbiRegister){ .name = "pc", .at = node->at };
            } else if (is_joined) {
                *item = check_joined(c, node);
            } else {
                *item = (AbiRegister){ s.file->registers[n].name,
                                       node->at,
                                       { s.file },
                                       { n },
                                       .count = 1 };
            }
        }
        count += s.count;
    }
    return count;
}

typedef enum Wanted {
    ONE_INTEGER,
    INTEGERS,
    ANY_REGISTERS,
} Wanted;

static AbiRegisters check_registers(Checker *c, const Ast *node, Wanted wanted)
{
    unsigned count = list_registers(c, items_of(node), NULL);
    AbiRegister *items = ARENA_NEW(c->arena, AbiRegister, count);

    list_registers(c, items_of(node), items);
    if (wanted == ONE_INTEGER && count != 1) {
        fail(c, node->at, "this must be one register");
    }
    for (unsigned i = 0; i < count; i++) {
        const RegisterFile *file = items[i].files[0];
        bool is_integer =
            file && file->type->kind == TYPE_INT && file->type->bits <= 64;

        if (!is_integer && wanted != ANY_REGISTERS) {
            fail(c, items[i].at,
                 "this must be an integer register of at most 64 bits");
        }
        if (!is_integer && file && file->is_alias) {
            fail(c, items[i].at, "name the file that stores %s, not an alias",
                 file->name);
        }
    }
    return (AbiRegisters){ items, count, node->at };
}

static void set_integer_register(Checker *c, const Ast *value, void *member)
{
    *(AbiRegisters *)member = check_registers(c, value, ONE_INTEGER);
}

static void set_integer_registers(Checker *c, const Ast *value, void *member)
{
    *(AbiRegisters *)member = check_registers(c, value, INTEGERS);
}

/* For one item of a list, without those after it. */
static AbiRegisters check_alone(Checker *c, const Ast *node, Wanted wanted)
{
    Ast alone = *node;

    alone.next = NULL;
    return check_registers(c, &alone, wanted);
}

/* Whether it is `(TYPE, REGISTERS)`. */
static bool has_type(const Ast *node)
{
    return is_pair(node) && node->a->kind != AST_STRING;
}

/* Makes an array of the objects in a list. */
static void *gather(Checker *c, const GPtrArray *list, size_t size)
{
    char *items = ARENA_NEW(c->arena, char, list->len *size);

    for (unsigned i = 0; i < list->len; i++) {
        memcpy(items + i * size, list->pdata[i], size);
    }
    return items;
}

static FramePart as_frame_part(Checker *c, const Ast *node)
{
    const char *text = evaluate_text(c, node);
    Suggestion suggestion = { .wanted = text };

#define X(id, name)                                                            \
    if (g_str_equal(text, name)) {                                             \
        return FRAME_##id;                                                     \
    }                                                                          \
    suggestion_offer(&suggestion, name);
    TINSEL_FRAME_PARTS(X)
#undef X
    fail(c, node->at, "a signal frame has no part \"%s\"%s", text,
         suggestion_text(&suggestion, c->arena));
}

/* Each as `type` in memory, unless that is NULL. */
static void add_frame_registers(Checker *c, GPtrArray *items, const Ast *node,
                                const Type *type)
{
    const AbiRegisters registers = check_alone(c, node, ANY_REGISTERS);

    FOR_EACH (const AbiRegister, reg, registers.items, registers.count) {
        if (type && (type->kind != TYPE_INT ||
                     (reg->count && reg->files[0]->type->kind != TYPE_INT))) {
            fail(c, node->at,
                 "only an integer register can be saved as another type, and "
                 "only as an integer");
        }
        g_ptr_array_add(items, NEW(c, AbiFrameItem, FRAME_REGISTER, node->at,
                                   *reg, .type = type));
    }
}

static const Type *in_frame(Checker *c, const Ast *node, const Type *type)
{
    if (!type || type->kind == TYPE_MASK || type->bits % 8 ||
        (type->kind == TYPE_INT && type->bits > 64)) {
        fail(c, ast_start(node),
             "in a signal frame, write a number as u32(1), and zeros as u32 or "
             "u8[12]: whole bytes, and at most 8 for an integer");
    }
    return type;
}

static void add_frame_item(Checker *c, GPtrArray *items, const Ast *node)
{
    AbiFrameItem item = { FRAME_NUMBER, .at = node->at };
    const Value value = is_pc(node) || node->kind == AST_TUPLE
                            ? (Value){ .kind = VALUE_NONE }
                            : evaluate(c, node);

    if (value.kind == VALUE_STRING) {
        item.part = as_frame_part(c, node);
    } else if (value.kind == VALUE_TYPE) {
        item.type = in_frame(c, node, value.type);
    } else if (value.kind == VALUE_INT && !value.mode) {
        item.type = in_frame(c, node, value.type);
        item.number =
            as_cpu_number(c, node->at,
                          term_wrap(c, as_int(c, node->at, value),
                                    type_int(c, item.type->bits, false)));
    } else if (has_type(node)) {
        add_frame_registers(c, items, node->a->next,
                            in_frame(c, node->a, evaluate_type(c, node->a)));
        return;
    } else {
        add_frame_registers(c, items, node, NULL);
        return;
    }
    g_ptr_array_add(items, arena_copy(c->arena, &item, sizeof(item)));
}

static void set_frame(Checker *c, const Ast *value, void *member)
{
    GPtrArray *list = arena_list(c->arena);

    for (const Ast *node = items_of(value); node; node = node->next) {
        add_frame_item(c, list, node);
    }
    *(AbiFrame *)member = (AbiFrame){ gather(c, list, sizeof(AbiFrameItem)),
                                      list->len, value->at };
}

static bool is_shown_as(const Type *type, const AbiRegister *reg)
{
    return (type->format == FORMAT_SINGLE || type->format == FORMAT_DOUBLE) &&
           reg->count == 1 && reg->files[0]->type->kind == TYPE_INT &&
           reg->files[0]->type->bits == type->bits;
}

static AbiRegisters check_group(Checker *c, const Ast *list)
{
    GPtrArray *all = arena_list(c->arena);

    for (const Ast *node = list->a; node; node = node->next) {
        const Type *type = has_type(node) ? evaluate_type(c, node->a) : NULL;
        const AbiRegisters some =
            check_alone(c, type ? node->a->next : node, ANY_REGISTERS);

        FOR_EACH (AbiRegister, reg, (AbiRegister *)some.items, some.count) {
            if (type && !is_shown_as(type, reg)) {
                fail(c, node->at,
                     "gdb shows an integer register as float(8, 23) or "
                     "float(11, 52), "
                     "whichever has its width");
            }
            reg->is_float = type != NULL;
            g_ptr_array_add(all, reg);
        }
    }
    return (AbiRegisters){ gather(c, all, sizeof(AbiRegister)), all->len,
                           list->at };
}

static void set_groups(Checker *c, const Ast *value, void *member)
{
    AbiGroup *items = ARENA_NEW(c->arena, AbiGroup, MAX_GDB_GROUPS);
    unsigned count = 0;

    for (const Ast *node = items_of(value); node; node = node->next) {
        if (!is_pair(node) || node->a->next->kind != AST_LIST ||
            !node->a->next->a) {
            fail(c, node->at, "a group is (\"NAME\", [REGISTER, ...])");
        }
        if (count == MAX_GDB_GROUPS) {
            fail(c, node->at, "there are at most %d groups", MAX_GDB_GROUPS);
        }
        items[count].name = evaluate_name(c, node->a);
        items[count++].registers = check_group(c, node->a->next);
    }
    *(AbiGroups *)member = (AbiGroups){ items, count };
}

static void set_clocks(Checker *c, const Ast *value, void *member)
{
    AbiClock *items = ARENA_NEW(c->arena, AbiClock, ast_count(items_of(value)));
    unsigned count = 0;

    for (const Ast *node = items_of(value); node; node = node->next) {
        if (!is_pair(node)) {
            fail(c, node->at, "a clock is (REGISTER, HERTZ)");
        }
        const uint64_t hertz = evaluate_unsigned(c, node->a->next, 64);

        if (hertz == 0 || hertz > UINT32_MAX) {
            fail(c, node->a->next->at, "a clock ticks 1 to %u times a second",
                 UINT32_MAX);
        }
        items[count++] =
            (AbiClock){ *check_alone(c, node->a, ONE_INTEGER).items, hertz };
    }
    *(AbiClocks *)member = (AbiClocks){ items, count };
}

static void set_answers(Checker *c, const Ast *value, void *member)
{
    AbiAnswer *items =
        ARENA_NEW(c->arena, AbiAnswer, ast_count(items_of(value)));
    unsigned count = 0;

    for (const Ast *node = items_of(value); node; node = node->next) {
        if (!is_pair(node)) {
            fail(c, node->at, "an answer is (KEY, VALUE)");
        }
        items[count].at = node->at;
        items[count].key = evaluate_unsigned(c, node->a, 64);
        set_cpu_number(c, node->a->next, (void *)&items[count++].value);
    }
    *(AbiAnswers *)member = (AbiAnswers){ items, count };
}

/* A part of a line's text is "TEXT", or (CONDITION, "TEXT"). */
static AbiText check_text(Checker *c, Location at, Value part)
{
    if (part.kind != VALUE_TUPLE || part.list->count != 2) {
        return (AbiText){ as_text(c, at, part), NULL };
    }
    return (
        AbiText){ as_text(c, at, part.list->items[1]),
                  as_cpu_number(c, at, as_int(c, at, part.list->items[0])) };
}

static void check_texts(Checker *c, const Ast *node, AbiLine *line)
{
    const Value text = evaluate(c, node);
    const unsigned count = text.kind == VALUE_LIST ? text.list->count : 1;
    AbiText *parts = ARENA_NEW(c->arena, AbiText, count);

    for (unsigned i = 0; i < count; i++) {
        parts[i] =
            check_text(c, ast_start(node),
                       text.kind == VALUE_LIST ? text.list->items[i] : text);
    }
    line->parts = parts;
    line->part_count = count;
}

static void set_lines(Checker *c, const Ast *value, void *member)
{
    AbiLine *items = ARENA_NEW(c->arena, AbiLine, ast_count(items_of(value)));
    unsigned count = 0;

    for (const Ast *node = items_of(value); node; node = node->next, count++) {
        const Ast *name = is_pair(node) ? node->a : node;

        if (name->kind == AST_TUPLE) {
            fail(c, node->at, "a line is \"NAME\" or (\"NAME\", \"TEXT\")");
        }
        items[count].name = evaluate_text(c, name);
        if (is_pair(node)) {
            check_texts(c, name->next, &items[count]);
        }
    }
    *(AbiLines *)member = (AbiLines){ items, count };
}

#define PROPERTY(name, set) { #name, set, (void *)&abi->name }

void check_abi(Checker *c, const Ast *node)
{
    Abi *abi = c->isa->abi ? (Abi *)c->isa->abi : NEW(c, Abi, .at = node->at);
    const Property properties[] = {
        PROPERTY(big_endian, set_true),
        PROPERTY(elf_machine, set_number),
        PROPERTY(hardware_capabilities, set_cpu_number),
        PROPERTY(ram, set_number),
        PROPERTY(uart, set_number),
        PROPERTY(exit_device, set_number),
        PROPERTY(signal_context_bytes, set_number),
        PROPERTY(flush_call, set_number),
        PROPERTY(flush_flags, set_number),
        PROPERTY(probe_call, set_number),
        PROPERTY(signal_return, set_numbers),
        PROPERTY(ignored_system_calls, set_numbers),
        PROPERTY(stack_pointer, set_integer_register),
        PROPERTY(thread_pointer, set_integer_register),
        PROPERTY(return_address, set_integer_register),
        PROPERTY(system_call_number, set_integer_register),
        PROPERTY(instruction_counter, set_integer_register),
        PROPERTY(arguments, set_integer_registers),
        PROPERTY(cleared_by_signals, set_integer_registers),
        PROPERTY(result, set_integer_register),
        PROPERTY(second_result, set_integer_register),
        PROPERTY(error_flag, set_integer_register),
        PROPERTY(handler_arguments, set_integer_registers),
        PROPERTY(stack_arguments, set_number),
        PROPERTY(page_size, set_number),
        PROPERTY(red_zone, set_number),
        PROPERTY(elf_flags, set_numbers),
        PROPERTY(old_signal_return, set_numbers),
        PROPERTY(signal_context, set_frame),
        PROPERTY(signal_frame, set_frame),
        PROPERTY(old_signal_frame, set_frame),
        PROPERTY(signals, set_signals),
        PROPERTY(linux_abi, set_name),
        PROPERTY(platform, set_name),
        PROPERTY(base_platform, set_name),
        PROPERTY(system_call, set_exception),
        PROPERTY(breakpoint, set_exception),
        PROPERTY(machine_name, set_name),
        PROPERTY(gdb_architecture, set_name),
        PROPERTY(gdb_groups, set_groups),
        PROPERTY(clocks, set_clocks),
        PROPERTY(probe_numbers, set_answers),
        PROPERTY(probe_sets, set_answers),
        PROPERTY(cpu_info, set_lines),
        { 0 },
    };

    for (const Ast *property = node->a; property; property = property->next) {
        for (const GSList *set = c->abi_properties; set; set = set->next) {
            const Ast *earlier = set->data;

            if (earlier->name == property->name &&
                complain(c, property->at, "'%s' is set twice",
                         property->name->text)) {
                report_note(earlier->at, "the first is here");
            }
        }
    }
    for (const Ast *property = node->a; property; property = property->next) {
        note_need(c, &c->abi_properties, property);
    }
    c->isa->abi = abi;
    check_properties(c, node, properties);
}
