/* Statements other than loops. */
#include "compiler/llvm/lowering.h"
#include "lang/model/visit.h"
#include "lib/abi/emitter-limits.h"

static LLVMBasicBlockRef new_block(const Lowering *l, const char *name)
{
    return LLVMCreateBasicBlockInContext(l->context, name);
}

static void enter_block(const Lowering *l, LLVMBasicBlockRef block)
{
    LLVMAppendExistingBasicBlock(l->function, block);
    LLVMPositionBuilderAtEnd(l->builder, block);
}

void leave_body(Lowering *l)
{
    l->end = l->end ? l->end : new_block(l, "end");
    LLVMBuildBr(l->builder, l->end);
    enter_block(l, new_block(l, "never"));
}

/* A select, since an `and` would let poison through from an inactive lane. */
static LLVMValueRef while_active(const Lowering *l, LLVMValueRef active,
                                 LLVMValueRef condition)
{
    return active ? LLVMBuildSelect(l->builder, active, condition,
                                    number(l, 1, 0), "")
                  : condition;
}

/* A TCG label is costly, so arms run both ways unless they must or are long. */
Choice begin_choice(Lowering *l, Term condition, const Survey *arms)
{
    Choice choice = { value_of(l, condition, 1), l->active, .join = NULL };

    if (l->loop || l->active ||
        !(arms->may_fault || arms->has_float || arms->longest_loop)) {
        l->active = while_active(l, l->active, choice.condition);
        return choice;
    }
    LLVMBasicBlockRef then = new_block(l, "then");

    l->size += BRANCH_OPERATIONS;
    if (!condition.on_run_time) {
        want_field(l, condition.fields, 4);
    }
    choice.otherwise = new_block(l, "else");
    choice.join = new_block(l, "join");
    LLVMBuildCondBr(l->builder, choice.condition, then, choice.otherwise);
    enter_block(l, then);
    return choice;
}

static void end_arm(const Lowering *l, Choice *choice, unsigned arm,
                    LLVMBasicBlockRef next)
{
    choice->ends[arm] = LLVMGetInsertBlock(l->builder);
    LLVMBuildBr(l->builder, choice->join);
    enter_block(l, next);
}

void next_arm(Lowering *l, Choice *choice)
{
    if (choice->join) {
        end_arm(l, choice, 0, choice->otherwise);
    } else {
        l->active =
            while_active(l, choice->outer_active,
                         LLVMBuildNot(l->builder, choice->condition, ""));
    }
}

void end_choice(Lowering *l, Choice *choice)
{
    if (choice->join) {
        end_arm(l, choice, 1, choice->join);
    }
    l->active = choice->outer_active;
}

static void lower_if(Lowering *l, const Stmt *stmt)
{
    const Term condition = lower_expression(l, stmt->value);
    Survey survey = { 0 };
    Choice choice;

    if (splits_mode(stmt)) {
        want_mode(l, stmt->value->a->mode);
    }
    if (condition.variance == VARIES_NEVER) {
        lower_statements(l, mpz_sgn(condition.constant) ? stmt->body
                                                        : stmt->otherwise);
        return;
    }
    survey_statements(&survey, stmt->body);
    survey_statements(&survey, stmt->otherwise);
    choice = begin_choice(l, condition, &survey);
    lower_statements(l, stmt->body);
    next_arm(l, &choice);
    lower_statements(l, stmt->otherwise);
    end_choice(l, &choice);
}

static void assign_if(const Lowering *l, LLVMValueRef condition,
                      LLVMValueRef variable, LLVMValueRef value)
{
    if (condition) {
        value =
            LLVMBuildSelect(l->builder, condition, value,
                            load(l->builder, LLVMTypeOf(value), variable), "");
    }
    store(l->builder, value, variable);
}

void raise_flag(Lowering *l, const Storage *flag, LLVMValueRef condition)
{
    condition = while_active(l, l->active, condition);
    if (!l->storages[flag->index]) {
        CALL_EFFECT(l, CALL_FLAG, number(l, 32, flag->operand->index),
                    condition);
        return;
    }
    if (l->loop) {
        stay_scalar(l, "%s must wait for the instruction's faults", flag->name);
    }
    assign_if(l, condition, l->storages[flag->index], number(l, 1, 1));
}

static LLVMValueRef lower_address(Lowering *l, const Expr *address)
{
    return LLVMBuildZExtOrBitCast(
        l->builder,
        value_of(l, lower_expression(l, address), l->isa->flat_bits),
        int_type(l, 64), "");
}

static void lower_load(Lowering *l, const Stmt *stmt)
{
    const Type *type = stmt->place->type;
    const unsigned bytes = type->bits / 8;
    /* A lane that came as a vector of bytes would not be vectorized. */
    const bool is_integer = type->kind == TYPE_INT || bytes <= sizeof(uint64_t);
    LLVMTypeRef vector = LLVMVectorType(int_type(l, 8), bytes);
    LLVMValueRef address = lower_address(l, stmt->value);

    stop_at_fault(l, address, bytes, false);

    LLVMValueRef value =
        call_interface(l->builder, CALL_READ, MEMORY_EFFECT, 0,
                       is_integer ? int_type(l, type->bits) : vector,
                       ARGUMENTS(address, number(l, 32, bytes),
                                 number(l, 32, type_element_bytes(type)),
                                 number(l, 32, MAX(stmt->alignment, 1))));

    if (type->kind == TYPE_INT) {
        write_place(l, stmt->place, run_time_term(value, true));
    } else {
        write_bytes(l, stmt->place,
                    LLVMBuildBitCast(l->builder, value, vector, ""));
    }
}

static void lower_store(Lowering *l, const Stmt *stmt)
{
    const Type *type = stmt->source->type;
    LLVMValueRef address = lower_address(l, stmt->value);
    LLVMValueRef data =
        type->kind == TYPE_INT
            ? value_of(l, read_place(l, stmt->source), type->bits)
            : read_bytes(l, stmt->source);
    LLVMValueRef arguments[] = {
        address,
        number(l, 32, type->bits / 8),
        number(l, 32, type_element_bytes(type)),
        number(l, 32, MAX(stmt->alignment, 1)),
        data,
        stmt->mask ? read_bytes(l, stmt->mask) : NULL,
    };

    stop_at_fault(l, address, type->bits / 8, true);
    call_interface(l->builder, CALL_STORE, MEMORY_EFFECT, 0,
                   LLVMVoidTypeInContext(l->context), arguments,
                   G_N_ELEMENTS(arguments) - !stmt->mask);
}

static LLVMValueRef word_of(Lowering *l, const Place *place)
{
    return place ? value_of(l, read_place(l, place), 64) : number(l, 64, 0);
}

static void lower_atomic(Lowering *l, const Stmt *stmt)
{
    const unsigned bits = stmt->place->type->bits;
    LLVMValueRef address = lower_address(l, stmt->value);
    LLVMValueRef value = word_of(l, stmt->source);
    LLVMValueRef old = call_interface(
        l->builder, CALL_ATOMIC, MEMORY_EFFECT, 0, int_type(l, 64),
        ARGUMENTS(number(l, 32, stmt->atomic), address, number(l, 32, bits / 8),
                  value, word_of(l, stmt->expected)));

    write_place(l, stmt->place,
                run_time_term(LLVMBuildTruncOrBitCast(l->builder, old,
                                                      int_type(l, bits), ""),
                              true));
}

static LLVMValueRef translation_time_value(Lowering *l, const Expr *expr)
{
    l->is_translating = true;

    const Term term = lower_expression(l, expr);

    l->is_translating = false;
    return value_of(l, term, 64);
}

static void lower_statement(Lowering *l, const Stmt *stmt)
{
    LLVMValueRef value;

    switch (stmt->kind) {
    case STMT_LET:
        l->locals[stmt->local->index] = lower_expression(l, stmt->value);
        break;
    case STMT_EVALUATE:
        lower_expression(l, stmt->value);
        break;
    case STMT_ASSIGN:
        write_place(l, stmt->place, lower_expression(l, stmt->value));
        break;
    case STMT_COPY:
        write_bytes(l, stmt->place, read_bytes(l, stmt->source));
        break;
    case STMT_CLEAR:
        if (stmt->place->type->kind == TYPE_INT) {
            write_place(l, stmt->place, constant_term(int_of(l->arena, 0)));
        } else {
            write_bytes(l, stmt->place, NULL);
        }
        break;
    case STMT_SET_FLAG:
        raise_flag(l, stmt->place->storage,
                   value_of(l, lower_expression(l, stmt->value), 1));
        break;
    case STMT_IF:
        lower_if(l, stmt);
        break;
    case STMT_FOR:
        lower_loop(l, stmt);
        break;
    case STMT_SCALABLE_FOR:
        lower_scalable_loop(l, stmt);
        break;
    case STMT_FAULT_AGAIN:
        lower_fault_again(l);
        break;
    case STMT_LOAD:
        lower_load(l, stmt);
        break;
    case STMT_STORE:
        lower_store(l, stmt);
        break;
    case STMT_ATOMIC:
        lower_atomic(l, stmt);
        break;
    case STMT_FENCE:
        value = translation_time_value(l, stmt->value);
        CALL_EFFECT(l, CALL_FENCE, value);
        break;
    case STMT_JUMP:
        assign_if(l, l->active, l->jump_target, lower_address(l, stmt->value));
        assign_if(l, l->active, l->jump_taken, number(l, 1, 1));
        break;
    case STMT_RAISE:
        for (unsigned i = 0; i < stmt->symbol->parameter_count; i++) {
            value = value_of(l, lower_expression(l, stmt->arguments[i]), 64);
            CALL_EFFECT(l, CALL_ARGUMENT, number(l, 32, i), value);
        }
        CALL_EFFECT(l, CALL_RAISE,
                    number(l, 32,
                           stmt->symbol->index |
                               (stmt->keeps_results ? TINSEL_RAISES_LAST : 0)));
        if (stmt->keeps_results) {
            leave_body(l);
        }
        break;
    case STMT_CHECK:
        value = stmt->value ? translation_time_value(l, stmt->value)
                            : number(l, 64, 0);
        CALL_EFFECT(l, CALL_CHECK, number(l, 32, stmt->symbol->index), value);
        break;
    }
}

void lower_statements(Lowering *l, const Stmt *first)
{
    const Stmt *outer = l->statement;

    for (const Stmt *stmt = first; stmt && has_room(l, 1); stmt = stmt->next) {
        l->statement = stmt;
        lower_statement(l, stmt);
    }
    l->statement = outer;
}
