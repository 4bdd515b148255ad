/* Which forms use the registers that count time and instructions. */
#include "compiler/target/target.h"
#include "lang/interpret/interpret.h"

static const Register *piece_of(const AbiRegister *reg, unsigned index)
{
    return &reg->files[index]->registers[reg->numbers[index]];
}

static bool shares_bits(const Register *a, const AbiRegister *b)
{
    for (unsigned i = 0; i < b->count; i++) {
        if (registers_overlap(a, piece_of(b, i), OVERLAP_IN_REGISTER)) {
            return true;
        }
    }
    return false;
}

bool target_registers_overlap(const AbiRegister *a, const AbiRegister *b)
{
    for (unsigned i = 0; i < a->count; i++) {
        if (shares_bits(piece_of(a, i), b)) {
            return true;
        }
    }
    return false;
}

/* Whether that operand's field alone makes the condition false. */
static bool rules_out(const Expr *condition, const Instruction *instruction,
                      const Operand *operand)
{
    if (!(fields_read_by(condition) & ~OPERAND_BIT(operand->index)) &&
        !(condition->depends & DEPENDS_ON_MODE)) {
        return !instruction_evaluate(instruction, condition);
    }
    /* `a && b` is `a ? b : 0`. */
    return condition->kind == EXPR_SELECT &&
           rules_out(condition->c, instruction, operand) &&
           (rules_out(condition->a, instruction, operand) ||
            rules_out(condition->b, instruction, operand));
}

/* Whether some value of the operand's field names that register. */
static bool may_name(const Form *form, const Operand *operand,
                     const AbiRegister *reg)
{
    const RegisterFile *file = operand->file;
    const Range numbers = operand->field_range;
    const Expr *when = form->encoding.constraint;
    Instruction instruction = { .form = form };

    for (size_t n = mpz_get_ui(numbers.lo);
         n < file->count && n <= mpz_get_ui(numbers.hi); n++) {
        if (!operand->is_implicit) {
            instruction.field[operand->index] = (int64_t)n;
        }
        for (size_t k = n; k < (size_t)file->count * file->bank_count;
             k += file->count) {
            if (shares_bits(&file->registers[k], reg) &&
                !(when && rules_out(when, &instruction, operand))) {
                return true;
            }
        }
    }
    return false;
}

static bool uses(const Form *form, Direction direction, const AbiRegister *reg)
{
    FOR_OPERANDS (operand, form) {
        if (operand->file && operand->direction & direction &&
            may_name(form, operand, reg)) {
            return true;
        }
    }
    FOR_STORAGES (storage, form) {
        for (unsigned n = 0;
             storage->kind == STORAGE_FILE && n < storage->file->count; n++) {
            if (shares_bits(&storage->file->registers[n], reg)) {
                return true;
            }
        }
    }
    return false;
}

const AbiRegister *target_used_clock(const Abi *abi, const Form *form,
                                     Direction direction)
{
    FOR_EACH (const AbiClock, clock, abi->clocks.items, abi->clocks.count) {
        if (uses(form, direction, &clock->reg)) {
            return &clock->reg;
        }
    }
    return NULL;
}

const AbiRegister *target_used_count(const Abi *abi, const Form *form,
                                     Direction direction)
{
    const AbiRegisters counter = abi->instruction_counter;

    return counter.count && uses(form, direction, counter.items) ? counter.items
                                                                 : NULL;
}
