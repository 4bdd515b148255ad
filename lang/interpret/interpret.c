/*
 * What expressions and statements mean. A value whose range fits 64 bits is
 * worked out without GMP.
 */
#include "lang/interpret/machine.h"

#include <string.h>

/* For expressions of fields alone, which never write to it. */
static Machine no_machine;

static bool has_faulted(const Run *run)
{
    return outcome_is_fault(run->machine->outcome.kind);
}

static size_t first_bit(const Run *run, const Place *place)
{
    uint64_t index = (uint64_t)run_low_bits(run, place->index);

    /* After a fault the values mean nothing, and no range holds. */
    if (has_faulted(run)) {
        return 0;
    }
    if (is_scalable(place->storage)) {
        /* What lies beyond its length is zeros: see clear_beyond(). */
        return index < place->storage->type->bits / place->type->bits + 1
                   ? index * place->type->bits
                   : place->storage->type->bits;
    }
    g_assert(run->machine == &no_machine ||
             index < place->storage->type->bits / place->type->bits);
    return index * place->type->bits;
}

static uint8_t *bytes_of(const Run *run, const Place *place)
{
    return run->machine->storages[place->storage->index];
}

static int64_t wrap_low_bits(uint64_t value, const Type *type)
{
    unsigned above = 64 - MIN(type->bits, 64);

    return type->is_signed ? (int64_t)(value << above) >> above
                           : (int64_t)(value << above >> above);
}

static int64_t read_low_bits(const Run *run, const Place *place)
{
    size_t first = first_bit(run, place);
    uint64_t bits = place->storage->kind == STORAGE_TABLE
                        ? int_bits(place->storage->contents, (unsigned)first)
                        : bytes_get(bytes_of(run, place), first,
                                    MIN(place->type->bits, 64));

    return wrap_low_bits(bits, place->type);
}

static void operate_exactly(const Run *run, const Expr *expr, mpz_ptr result)
{
    mpz_t second;

    mpz_init(second);
    run_exactly(run, expr->a, result);
    if (expr->b) {
        run_exactly(run, expr->b, second);
    }
    if (!has_faulted(run)) {
        op_apply(result, expr->op, result, second);
    }
    mpz_clear(second);
}

static int64_t operate(const Run *run, const Expr *expr)
{
    int64_t low = 0;

    if (expr->is_narrow && expr->a->is_narrow &&
        (!expr->b || expr->b->is_narrow)) {
        int64_t a = run_low_bits(run, expr->a);

        op_apply_int64(&low, expr->op, a,
                       expr->b ? run_low_bits(run, expr->b) : 0);
        return low;
    }
    mpz_t exact;
    mpz_init(exact);
    operate_exactly(run, expr, exact);
    low = (int64_t)int_bits(exact, 0);
    mpz_clear(exact);
    return low;
}

static int64_t low_bits(const Run *run, const Expr *expr)
{
    int64_t low = 0;

    switch (expr->kind) {
    case EXPR_CONSTANT:
        int_to_int64(expr->range.lo, &low);
        return low;
    case EXPR_LOCAL:
        return run->machine->locals[expr->local->index].narrow;
    case EXPR_FIELD:
        return instruction_field(run->instruction, expr->operand);
    case EXPR_MODE:
        return run->instruction->modes
                   ? run->instruction->modes[expr->mode->index]
                   : 0;
    case EXPR_PC:
        return (int64_t)run->machine->pc;
    case EXPR_READ:
        return read_low_bits(run, expr->place);
    case EXPR_OP:
        return operate(run, expr);
    case EXPR_WRAP:
        return wrap_low_bits((uint64_t)run_low_bits(run, expr->a), expr->type);
    case EXPR_SELECT:
        return run_low_bits(run,
                            run_low_bits(run, expr->a) ? expr->b : expr->c);
    case EXPR_BLOCK:
        run_block(run, expr->body);
        return run_low_bits(run, expr->a);
    case EXPR_FLOAT:
        return wrap_low_bits((uint64_t)run_float(run, expr->call),
                             expr->call->result_type);
    }
    g_assert_not_reached();
}

static bool is_verifying(const Run *run)
{
    return run->machine->verifies_ranges && !has_faulted(run);
}

static void verify_range(const Expr *expr, Int value)
{
    if (mpz_cmp(value, expr->range.lo) < 0 ||
        mpz_cmp(value, expr->range.hi) > 0) {
        g_error("%s:%u:%u: a value lies outside its static range",
                source_path(expr->at.source), expr->at.line, expr->at.column);
    }
}

int64_t run_low_bits(const Run *run, const Expr *expr)
{
    int64_t low = low_bits(run, expr);

    if (is_verifying(run) && expr->is_narrow) {
        mp_limb_t magnitude = low < 0 ? -(uint64_t)low : (uint64_t)low;
        mpz_t value;

        verify_range(expr, mpz_roinit_n(value, &magnitude, low < 0 ? -1 : 1));
    }
    return low;
}

void run_exactly(const Run *run, const Expr *expr, mpz_ptr result)
{
    if (expr->is_narrow) {
        mpz_set_si(result, run_low_bits(run, expr));
    } else if (range_fits(expr->range, 64, false)) {
        mpz_set_ui(result, (uint64_t)run_low_bits(run, expr));
    } else if (expr->kind == EXPR_CONSTANT) {
        mpz_set(result, expr->range.lo);
    } else if (expr->kind == EXPR_LOCAL) {
        mpz_set(result, run->machine->locals[expr->local->index].wide);
    } else if (expr->kind == EXPR_READ) {
        bytes_get_int(result, bytes_of(run, expr->place),
                      first_bit(run, expr->place), expr->place->type);
    } else if (expr->kind == EXPR_WRAP) {
        run_exactly(run, expr->a, result);
        int_apply_wrap(result, result, expr->type->bits, expr->type->is_signed);
    } else if (expr->kind == EXPR_SELECT) {
        run_exactly(run, run_low_bits(run, expr->a) ? expr->b : expr->c,
                    result);
    } else if (expr->kind == EXPR_BLOCK) {
        run_block(run, expr->body);
        run_exactly(run, expr->a, result);
    } else if (expr->kind == EXPR_FLOAT) {
        const FloatBits bits = run_float(run, expr->call);

        mpz_import(result, 1, 1, sizeof(bits), 0, 0, &bits);
    } else {
        operate_exactly(run, expr, result);
    }
    if (is_verifying(run)) {
        verify_range(expr, result);
    }
}

int64_t instruction_evaluate(const Instruction *instruction, const Expr *expr)
{
    return run_low_bits(&(Run){ &no_machine, instruction }, expr);
}

void instruction_evaluate_exactly(const Instruction *instruction,
                                  const Expr *expr, mpz_ptr result)
{
    run_exactly(&(Run){ &no_machine, instruction }, expr, result);
}

static void run_let(const Run *run, const Stmt *stmt)
{
    LocalValue *local = &run->machine->locals[stmt->local->index];

    if (stmt->local->is_narrow) {
        local->narrow = run_low_bits(run, stmt->value);
    } else {
        run_exactly(run, stmt->value, local->wide);
        local->narrow = (int64_t)int_bits(local->wide, 0);
    }
}

static void run_assign(const Run *run, const Stmt *stmt)
{
    const Place *place = stmt->place;
    unsigned bits = place->type->bits;

    if (bits <= 64) {
        uint64_t low = (uint64_t)run_low_bits(run, stmt->value);

        bytes_set(bytes_of(run, place), first_bit(run, place), bits, low);
        return;
    }
    mpz_t value;
    mpz_init(value);
    run_exactly(run, stmt->value, value);
    bytes_set_int(bytes_of(run, place), first_bit(run, place), bits, value);
    mpz_clear(value);
}

static void run_for(const Run *run, const Stmt *stmt)
{
    int64_t last = mpz_get_si(stmt->local->range.hi);

    for (int64_t i = mpz_get_si(stmt->local->range.lo); i <= last; i++) {
        run->machine->locals[stmt->local->index].narrow = i;
        run_block(run, stmt->body);
    }
}

static void run_scalable_for(const Run *run, const Stmt *stmt)
{
    Machine *machine = run->machine;
    const Outcome before = machine->outcome;
    const int64_t end = run_low_bits(run, stmt->arguments[BOUND_END]);
    int64_t stop = -1;

    g_assert(end <= run_low_bits(run, stmt->arguments[BOUND_MOST]));
    for (int64_t i = run_low_bits(run, stmt->arguments[BOUND_START]);
         i < end && stop < 0; i++) {
        machine->locals[stmt->local->index].narrow = i;
        run_block(run, stmt->body);
        stop = has_faulted(run) ? i : -1;
    }
    if (stmt->place) {
        machine->caught = machine->outcome;
        machine->outcome = before;
        bytes_set(bytes_of(run, stmt->place), 0, stmt->place->type->bits,
                  (uint64_t)stop);
    }
}

/* Undoes a write to bits of a scalable operand that do not exist. */
static void clear_beyond(const Run *run, const Place *place)
{
    const Type *type = place->storage->type;
    const size_t length = run->machine->lengths[place->storage->operand->index];

    memset(bytes_of(run, place) + length, 0, copy_bytes(type) - length);
}

static bool load_byte(Machine *machine, uint64_t address, uint8_t *byte)
{
    /* An instruction sees its own stores, though they are kept back. */
    for (unsigned i = machine->stores->len; i-- > 0;) {
        const PendingStore *store =
            &g_array_index(machine->stores, PendingStore, i);

        if (store->address == address) {
            *byte = store->byte;
            return true;
        }
    }
    return machine->hooks.read &&
           machine->hooks.read(machine->context, address, byte);
}

static bool store_byte(const Run *run, uint64_t address, const uint8_t *byte)
{
    Machine *machine = run->machine;
    bool is_kept_back =
        machine->isa->has_whole_stores || form_may_trap(run->instruction->form);

    if (is_kept_back) {
        g_array_append_vals(machine->stores, &(PendingStore){ address, *byte },
                            1);
    }
    return machine->hooks.write &&
           machine->hooks.write(machine->context, address,
                                is_kept_back ? NULL : byte);
}

/* Moves `place`'s worth of bytes to or from memory. */
static void move_bytes(const Run *run, const Stmt *stmt, uint64_t start,
                       const Place *place, uint8_t *bytes, bool is_store)
{
    Machine *machine = run->machine;
    const Place *mask = stmt->kind == STMT_STORE ? stmt->mask : NULL;
    size_t mask_bit = mask ? first_bit(run, mask) : 0;
    unsigned reversed =
        machine->is_big_endian ? type_element_bytes(place->type) : 1;

    if (start % stmt->alignment != 0) {
        machine->outcome = (Outcome){ OUTCOME_MISALIGNED, .address = start,
                                      .is_store = is_store };
        return;
    }
    for (unsigned offset = 0; offset < type_bytes(place->type); offset++) {
        uint64_t address = (start + offset) & last_flat_address(machine->isa);
        unsigned i = byte_in_value(offset, reversed);

        if (mask && !bytes_get(bytes_of(run, mask), mask_bit + i, 1)) {
            continue;
        }
        if (is_store ? !store_byte(run, address, &bytes[i])
                     : !load_byte(machine, address, &bytes[i])) {
            machine->outcome =
                (Outcome){ OUTCOME_MEMORY_FAULT, .address = address,
                           .is_store = is_store };
            return;
        }
    }
}

static uint8_t *place_bytes(const Run *run, const Place *place)
{
    return bytes_of(run, place) + first_bit(run, place) / 8;
}

static void run_access(const Run *run, const Stmt *stmt)
{
    bool is_store = stmt->kind == STMT_STORE;
    const Place *place = is_store ? stmt->source : stmt->place;
    uint64_t start = (uint64_t)run_low_bits(run, stmt->value);

    move_bytes(run, stmt, start, place, place_bytes(run, place), is_store);
}

static uint64_t place_word(const Run *run, const Place *place)
{
    return bytes_get(place_bytes(run, place), 0, place->type->bits);
}

static uint64_t atomic_result(const Run *run, const Stmt *stmt)
{
    uint64_t old = place_word(run, stmt->place);
    uint64_t given = place_word(run, stmt->source);
    const Type *type = stmt->place->type;
    uint64_t sign = (uint64_t)type->is_signed << (type->bits - 1);
    bool is_less = (given ^ sign) < (old ^ sign);

    switch (stmt->atomic) {
    case ATOMIC_ADD:
        return old + given;
    case ATOMIC_AND:
        return old & given;
    case ATOMIC_OR:
        return old | given;
    case ATOMIC_XOR:
        return old ^ given;
    case ATOMIC_UMIN:
    case ATOMIC_SMIN:
        return is_less ? given : old;
    case ATOMIC_UMAX:
    case ATOMIC_SMAX:
        return is_less ? old : given;
    case ATOMIC_COMPARE_SWAP:
        return old == place_word(run, stmt->expected) ? given : old;
    case ATOMIC_SWAP:
        break;
    }
    return given;
}

/* It writes even an unchanged value, so read-only memory always faults. */
static void run_atomic(const Run *run, const Stmt *stmt)
{
    uint64_t start = (uint64_t)run_low_bits(run, stmt->value);
    const Place *place = stmt->place;

    move_bytes(run, stmt, start, place, place_bytes(run, place), false);
    if (!has_faulted(run)) {
        uint64_t result = GUINT64_TO_LE(atomic_result(run, stmt));

        move_bytes(run, stmt, start, place, (uint8_t *)&result, true);
    }
}

static void run_check(const Run *run, const Stmt *stmt)
{
    Machine *machine = run->machine;
    int64_t argument = stmt->value ? run_low_bits(run, stmt->value) : 0;

    if (machine->hooks.check &&
        !machine->hooks.check(machine->context, stmt->symbol, argument)) {
        machine->outcome =
            (Outcome){ .kind = OUTCOME_CHECK_FAILED, .symbol = stmt->symbol };
    }
}

static void run_statement(const Run *run, const Stmt *stmt)
{
    Machine *machine = run->machine;

    switch (stmt->kind) {
    case STMT_LET:
        run_let(run, stmt);
        break;
    case STMT_EVALUATE:
        run_low_bits(run, stmt->value);
        break;
    case STMT_ASSIGN:
        run_assign(run, stmt);
        break;
    case STMT_COPY:
        bytes_copy(bytes_of(run, stmt->place), first_bit(run, stmt->place),
                   bytes_of(run, stmt->source), first_bit(run, stmt->source),
                   stmt->place->type->bits);
        break;
    case STMT_CLEAR:
        bytes_set_int(bytes_of(run, stmt->place), first_bit(run, stmt->place),
                      stmt->place->type->bits, int_of(machine->arena, 0));
        break;
    case STMT_SET_FLAG:
        *bytes_of(run, stmt->place) |= (uint8_t)run_low_bits(run, stmt->value);
        break;
    case STMT_IF:
        run_block(run, run_low_bits(run, stmt->value) ? stmt->body
                                                      : stmt->otherwise);
        break;
    case STMT_FOR:
        run_for(run, stmt);
        break;
    case STMT_LOAD:
    case STMT_STORE:
        run_access(run, stmt);
        break;
    case STMT_JUMP:
        machine->target = (uint64_t)run_low_bits(run, stmt->value);
        machine->outcome.kind = OUTCOME_JUMPED;
        break;
    case STMT_RAISE:
        machine->outcome = (Outcome){ .kind = OUTCOME_RAISED,
                                      .symbol = stmt->symbol,
                                      .keeps_results = stmt->keeps_results };
        for (unsigned i = 0; i < stmt->symbol->parameter_count; i++) {
            machine->outcome.arguments[i] =
                (uint64_t)run_low_bits(run, stmt->arguments[i]);
        }
        break;
    case STMT_CHECK:
        run_check(run, stmt);
        break;
    case STMT_ATOMIC:
        run_atomic(run, stmt);
        break;
    case STMT_FENCE:
        break;
    case STMT_SCALABLE_FOR:
        run_scalable_for(run, stmt);
        break;
    case STMT_FAULT_AGAIN:
        machine->outcome = machine->caught;
        machine->outcome.keeps_results = true;
        break;
    }
    if (stmt->place && is_scalable(stmt->place->storage)) {
        clear_beyond(run, stmt->place);
    }
}

void run_block(const Run *run, const Stmt *stmt)
{
    for (; stmt && !has_faulted(run); stmt = stmt->next) {
        run_statement(run, stmt);
    }
}
