/* Tells an author what a description lacks to be a whole target. */
#include "compiler/target/target.h"
#include "lang/interpret/interpret.h"

#include <inttypes.h>

enum {
    SIGNAL_ARGUMENTS = 3,
    MAX_SIGNAL_RETURN = 64,
    DEVICE_BYTES = 8,
    MIN_ADDRESS_BITS = 8,
    MIN_LINUX_ADDRESS_BITS = 16,
    PROBE_ARGUMENTS = 5,
    MAX_CONTEXT_BYTES = 65536,
    LEAST_PAGE_BYTES = 4096,
};

static unsigned complaints; /* that target_check_needs() has reported */

bool target_has_linux(const Abi *abi)
{
    return abi->system_call || abi->system_call_number.count ||
           abi->arguments.count;
}

bool target_has_board(const Abi *abi)
{
    return abi->ram.count || abi->uart.count || abi->exit_device.count;
}

bool target_can_compute(const Expr *expr)
{
    if (!expr) {
        return true;
    }
    switch (expr->kind) {
    case EXPR_READ:
        if (expr->place->storage->kind == STORAGE_TABLE) {
            return expr->is_narrow && target_can_compute(expr->place->index);
        }
        return expr->is_narrow && !expr->place->type->is_signed &&
               expr->place->type->bits == expr->place->storage->type->bits;
    case EXPR_CONSTANT:
    case EXPR_FIELD:
    case EXPR_MODE:
    case EXPR_LOCAL:
        return expr->is_narrow;
    case EXPR_OP:
    case EXPR_WRAP:
    case EXPR_SELECT:
        return expr->is_narrow && target_can_compute(expr->a) &&
               target_can_compute(expr->b) && target_can_compute(expr->c);
    default:
        return false;
    }
}

/* Reports the complaint unless `holds`, which it gives. */
static bool require(bool holds, Location at, const char *complaint)
{
    if (!holds) {
        report_error(at, "%s", complaint);
        complaints++;
    }
    return holds;
}

static void check_environment(const Stmt *stmt)
{
    for (; stmt; stmt = stmt->next) {
        bool is_whole = !stmt->place || stmt->place->type->bits ==
                                            stmt->place->storage->type->bits;
        bool is_plain = stmt->kind != STMT_FOR && stmt->kind != STMT_COPY;

        for (unsigned i = 0;
             stmt->kind == STMT_RAISE && i < stmt->symbol->parameter_count;
             i++) {
            is_plain &= target_can_compute(stmt->arguments[i]);
        }

        if (require(
                is_whole && is_plain && target_can_compute(stmt->value),
                stmt->at,
                "a target's environment has no loops, assigns whole places and "
                "computes with unsigned registers within 63 bits")) {
            const unsigned before = complaints;

            check_environment(stmt->body);
            check_environment(complaints == before ? stmt->otherwise : NULL);
        }
    }
}

/* A field of 64 bits is at hand too, as it is or wrapped to either sign. */
static bool can_show(const Expr *value)
{
    return target_can_compute(value) || value->kind == EXPR_FIELD ||
           (value->kind == EXPR_WRAP && value->type->bits <= 64 &&
            can_show(value->a));
}

static bool can_print(const Wording *wording)
{
    bool can = true;

    for (; wording; wording = wording->next) {
        can &= target_can_compute(wording->when);
        for (const SyntaxPiece *piece = wording->pieces; piece;
             piece = piece->next) {
            can &= can_show(piece->value);
        }
    }
    return can;
}

/* It stops at the first form that has a fault. */
static void check_forms(const Isa *isa)
{
    const unsigned before = complaints;

    require(isa->form_count > 0, isa->at, "a target needs an instruction");
    for (unsigned i = 0; complaints == before && i < isa->form_count; i++) {
        const Form *form = isa->forms[i];

        FOR_POINTERS (const Storage, storage, form->storages,
                      form->storage_count) {
            if (storage->kind == STORAGE_FILE && complaints == before) {
                require(file_stride(storage->file) % 8 == 0, storage->file->at,
                        "an instruction indexes this file at run time: "
                        "widen its registers to a multiple of 64 bits");
            }
        }
        require(
            can_print(form->syntax), form->at,
            "a target's syntax shows only fields, and numbers that fit s64");
    }
}

static void check_state(const Isa *isa)
{
    static const char *const own_names[] = {
        "applied",   "isa", "isas",   "runtime", "system_ss",
        "target_ss", "tcg", "tinsel", NULL
    };

    require(isa->address_bits >= MIN_ADDRESS_BITS, isa->at,
            "a target's 'address' has at least 8 bits");
    require(g_regex_match_simple("^[a-z][a-z0-9_]*$", isa->name, 0, 0), isa->at,
            "a target's name has only lower-case letters, digits and '_'");
    require(!g_strv_contains(own_names, isa->name), isa->at,
            "tinsel's files in QEMU use this name: rename the isa");
    require(target_mode_bits(isa) <= MAX_FLAG_BITS, isa->at,
            "a target's assigned modes have at most 64 bits together: make "
            "some of them registers");
    FOR_MODES (mode, isa) {
        require(!mode->file ||
                    !(environment_use(isa, mode->file) & DIRECTION_OUT),
                mode->at,
                "an environment cannot set flags in a mode: make this a "
                "register that no alias depends on");
    }
    for (unsigned i = 0; i < isa->checks.count; i++) {
        require(false, isa->checks.items[i]->at,
                "nothing performs a check in a generated target: "
                "use 'if' and 'raise'");
    }
    for (unsigned i = 0; i < isa->environments.count; i++) {
        check_environment(environment_form(isa, i)->body);
    }
}

/* `keys` are those that have an answer so far. */
static void check_answers(AbiAnswers answers, GHashTable *keys)
{
    for (unsigned i = 0; i < answers.count; i++) {
        require(g_hash_table_add(keys, (void *)&answers.items[i].key),
                answers.items[i].at, "this key has an answer already");
    }
}

static void check_own_calls(const Abi *abi)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) calls = g_hash_table_new(g_int64_hash, g_int64_equal);
    const AbiNumbers own[] = { abi->probe_call, abi->flush_call };

    check_answers(abi->probe_numbers, keys);
    check_answers(abi->probe_sets, keys);
    require(
        abi->probe_call.count || !g_hash_table_size(keys), abi->at,
        "add 'probe_call NUMBER;', the system call that gives these answers");
    require(!abi->probe_call.count || abi->arguments.count >= PROBE_ARGUMENTS,
            abi->probe_call.at, "'probe_call' needs at least 5 'arguments'");
    require(abi->flush_call.count || !abi->flush_flags.count,
            abi->flush_flags.at,
            "add 'flush_call NUMBER;', the system call that takes these flags");
    for (unsigned i = 0; i < abi->ignored_system_calls.count; i++) {
        g_hash_table_add(calls, (void *)&abi->ignored_system_calls.items[i]);
    }
    FOR_TABLE (call, own) {
        require(!call->count || g_hash_table_add(calls, (void *)call->items),
                call->at, "choose a system call that no other property has");
    }
}

static void check_code(const Isa *isa, AbiNumbers words)
{
    require(words.count <= MAX_SIGNAL_RETURN, words.at,
            "'signal_return' has at most 64 words");
    for (unsigned i = 0; i < words.count; i++) {
        if (!form_of_written(isa, NULL, words.items[i], 0)) {
            complaints++;
            report_error(words.at,
                         "each word here must be one instruction while all "
                         "modes are zero, and %#" PRIx64 " is not",
                         words.items[i]);
        }
    }
}

static bool has_return(AbiFrame frame)
{
    return target_frame_has(frame, FRAME_RETURN);
}

static void check_signals(const Isa *isa)
{
    const Abi *abi = isa->abi;
    const AbiNumbers sizes[] = { abi->signal_context_bytes, abi->red_zone };

    require(
        (abi->return_address.count || has_return(abi->signal_frame)) ==
            !!abi->signal_return.count,
        abi->at,
        "to return from signal handlers, give both 'return_address REGISTER;' "
        "and 'signal_return [WORD, ...];', or put \"return\" in the frame in "
        "place of the register");
    require(!abi->old_signal_frame.count == !abi->old_signal_return.count,
            abi->at,
            "give both 'old_signal_frame [...];' and 'old_signal_return [WORD, "
            "...];', "
            "which calls sigreturn");
    require(!abi->old_signal_frame.count || abi->linux_abi,
            abi->old_signal_frame.at,
            "Linux's generic ABI has no sigreturn: add 'linux_abi \"NAME\";'");
    require(!abi->old_signal_frame.count || abi->return_address.count ||
                has_return(abi->old_signal_frame),
            abi->old_signal_frame.at,
            "add \"return\" to this frame, or give a 'return_address'");
    require(abi->handler_arguments.count <= SIGNAL_ARGUMENTS,
            abi->handler_arguments.at, "a handler has at most 3 arguments");
    check_code(isa, abi->signal_return);
    check_code(isa, abi->old_signal_return);
    FOR_TABLE (size, sizes) {
        require(abi_number(*size, 0) <= MAX_CONTEXT_BYTES, size->at,
                "this size is at most 65536");
    }
    complaints += !target_check_frames(isa);
    FOR_EACH (const AbiSignal, row, abi->signals.items, abi->signals.count) {
        require(row->exception != abi->system_call &&
                    row->exception != abi->breakpoint,
                row->form->at,
                "this exception is the 'system_call' or the 'breakpoint': "
                "remove one of its uses");
        complaints += !target_check_routine(row->form);
    }
}

static void check_loading(const Abi *abi)
{
    const uint64_t page = abi_number(abi->page_size, LEAST_PAGE_BYTES);
    const uint64_t *flags = abi->elf_flags.items;

    require(page >= LEAST_PAGE_BYTES && page <= MAX_PAGE_BYTES &&
                !(page & (page - 1)),
            abi->page_size.at,
            "'page_size' is a power of two from 4096 to 65536");
    require(!abi->elf_flags.at.source ||
                (abi->elf_flags.count == 2 && flags[0] <= UINT32_MAX &&
                 !(flags[1] & ~flags[0])),
            abi->elf_flags.at,
            "'elf_flags' is [MASK, VALUE], with a u32 mask and no bit of the "
            "value outside it");
}

static void check_linux(const Isa *isa)
{
    const Abi *abi = isa->abi;

    require(isa->address_bits >= MIN_LINUX_ADDRESS_BITS, isa->at,
            "Linux needs an 'address' of at least 16 bits: widen it, or "
            "describe only a board");
    require(!abi->linux_abi || isa->address_bits == 32 ||
                isa->address_bits == 64,
            abi->at, "a 'linux_abi' needs 'address u32;' or 'address u64;'");
    require(!isa->memory_count || !abi->signal_return.count,
            abi->signal_return.at,
            "a machine with named memories has no signal handlers: leave out "
            "'signal_return' and 'return_address'");
    require(abi->system_call, abi->at,
            "add 'system_call EXCEPTION;', the exception that calls Linux");
    require(
        abi->system_call_number.count, abi->at,
        "add 'system_call_number REGISTER;', which says what Linux is to do");
    require((abi->arguments.count >= SIGNAL_ARGUMENTS ||
             (abi->stack_arguments.count && abi->result.count)) &&
                abi->arguments.count <= TINSEL_CALL_ARGUMENTS,
            abi->at,
            "add 'arguments [REGISTER, ...];' with 3 to 8 "
            "registers; the first also takes the result");
    require(abi_number(abi->stack_arguments, 0) <= MAX_CONTEXT_BYTES,
            abi->stack_arguments.at,
            "'stack_arguments' is an offset from the stack pointer, of at most "
            "65536");
    require(!abi->error_flag.count || !abi->arguments.count ||
                !target_registers_overlap(abi->error_flag.items,
                                          abi->result.count
                                              ? abi->result.items
                                              : abi->arguments.items),
            abi->error_flag.at,
            "this register takes the result: add 'result REGISTER;', or name "
            "another");
    complaints += !target_check_routine(isa->hooks[HOOK_AFTER]);
    check_signals(isa);
    check_loading(abi);
    check_own_calls(abi);
}

/* Reports `rule` if the form uses a clock or the instruction counter. */
static bool leaves_counters(const Abi *abi, const Form *form,
                            Direction direction, const char *rule)
{
    const AbiRegister *clock = target_used_clock(abi, form, direction);
    const AbiRegister *counter =
        clock ? clock : target_used_count(abi, form, direction);

    if (counter) {
        complaints++;
        report_error(form->at, "%s counts by itself, so %s", counter->name,
                     rule);
    }
    return !counter;
}

/* Adds it to `taken`, or refuses it if it shares a bit with one of those. */
static bool take_counter(const AbiRegister *counter, GArray *taken)
{
    FOR_ARRAY (const AbiRegister, other, taken) {
        if (target_registers_overlap(counter, other)) {
            complaints++;
            report_error(counter->at,
                         "%s has another use in 'abi', so it cannot count",
                         counter->name);
            return false;
        }
    }
    return g_array_append_vals(taken, counter, 1);
}

static void check_counters(const Isa *isa)
{
    const Abi *abi = isa->abi;
    /* The emulator itself sets or relies on these registers. */
    const AbiRegisters own[] = { abi->stack_pointer,  abi->thread_pointer,
                                 abi->return_address, abi->system_call_number,
                                 abi->arguments,      abi->cleared_by_signals,
                                 abi->result,         abi->second_result,
                                 abi->error_flag,     abi->handler_arguments };
    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(AbiRegister));

    FOR_TABLE (registers, own) {
        g_array_append_vals(taken, registers->items, registers->count);
    }
    bool goes_on = !abi->instruction_counter.count ||
                   take_counter(abi->instruction_counter.items, taken);

    for (unsigned i = 0; goes_on && i < abi->clocks.count; i++) {
        goes_on = take_counter(&abi->clocks.items[i].reg, taken);
    }
    for (unsigned i = 0; goes_on && i < isa->form_count; i++) {
        goes_on = leaves_counters(abi, isa->forms[i], DIRECTION_OUT,
                                  "no instruction may write it");
    }
    for (unsigned i = isa->form_count; i < isa->translated_count; i++) {
        leaves_counters(abi, isa->forms[i], DIRECTION_INOUT,
                        "no hook may use it");
    }
    FOR_TABLE (hook, isa->occasions) {
        if (*hook) {
            leaves_counters(abi, *hook, DIRECTION_INOUT, "no hook may use it");
        }
    }
    for (unsigned i = 0; i < isa->environments.count; i++) {
        leaves_counters(abi, environment_form(isa, i), DIRECTION_INOUT,
                        "no environment may use it");
    }
}

static bool holds_address(const Isa *isa, AbiRegisters property)
{
    const AbiRegister *reg = property.items;
    unsigned bits = 0;

    for (unsigned i = 0; property.count && i < reg->count; i++) {
        bits += reg->files[i]->type->bits;
    }
    return !property.count || isa->memory_count ||
           require(bits >= isa->address_bits, reg->at,
                   "this holds an address: name a register "
                   "as wide as the isa's 'address'");
}

static bool check_board(const Isa *isa)
{
    const Abi *abi = isa->abi;
    const uint64_t uart = abi_number(abi->uart, 0);
    const uint64_t exit_device = abi_number(abi->exit_device, 0);

    const uint64_t highest =
        MAX(abi_number(abi->ram, 0), MAX(uart, exit_device));

    return (isa->memory_count
                ? require(!abi->ram.count && abi->uart.count &&
                              abi->exit_device.count,
                          abi->at,
                          "the named memories are a board's RAM, so it has "
                          "'uart ADDRESS;' and "
                          "'exit_device ADDRESS;' but no 'ram'") &&
                      require(memory_holding(isa, uart) &&
                                  memory_holding(isa, exit_device),
                              abi->at,
                              "put 'uart' and 'exit_device' in a memory, as in "
                              "'uart NAME(ADDRESS);'")
                : require(abi->ram.count && abi->uart.count &&
                              abi->exit_device.count,
                          abi->at,
                          "a board needs all of 'ram ADDRESS;', 'uart "
                          "ADDRESS;' and "
                          "'exit_device ADDRESS;'")) &&
           require(highest <= last_flat_address(isa), abi->at,
                   "give 'ram', 'uart' and 'exit_device' addresses that fit "
                   "the isa's 'address'") &&
           require(
               MAX(uart, exit_device) - MIN(uart, exit_device) >= DEVICE_BYTES,
               abi->at, "put 'uart' and 'exit_device' at least 8 bytes apart");
}

static void check_abi(const Isa *isa)
{
    const Abi *abi = isa->abi;

    require(abi_number(abi->elf_machine, UINT64_MAX) <= UINT16_MAX, abi->at,
            "add 'elf_machine NUMBER;', the e_machine of its programs, "
            "below 65536");
    require(abi->stack_pointer.count, abi->at, "add 'stack_pointer REGISTER;'");
    holds_address(isa, abi->stack_pointer);
    holds_address(isa, abi->return_address);
    check_counters(isa);
    FOR_TABLE (hook, isa->occasions) {
        complaints += !target_check_routine(*hook);
    }
    if (target_has_board(abi)) {
        check_board(isa);
    }
    if (target_has_linux(abi) || !target_has_board(abi)) {
        check_linux(isa);
    }
}

bool target_check_needs(const Isa *isa)
{
    complaints = 0;
    check_state(isa);
    check_forms(isa);
    if (require(isa->abi, isa->at,
                "a target needs a section such as 'abi { elf_machine "
                "NUMBER; stack_pointer REGISTER; "
                "system_call EXCEPTION; system_call_number REGISTER; "
                "arguments [REGISTER, ...]; }'")) {
        check_abi(isa);
    }
    return complaints == 0;
}
