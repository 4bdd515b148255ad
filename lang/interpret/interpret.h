/* The reference interpreter, which defines what a description means. */
#pragma once

#include "lang/model/model.h"

/* A form with each operand's immediate or register number. */
typedef struct Instruction {
    const Form *form;
    int64_t field[MAX_OPERANDS]; /* a u64 is given as its bits */
    /*
     * By index, as the instruction begins. NULL if they are all zero. Decoding,
     * encoding and printing all read them.
     */
    const int64_t *modes;
} Instruction;

/* The field that `word` gives an operand. */
int64_t operand_field(const Operand *operand, Word word);
/* The highest number that the bits of a register operand can hold. */
int64_t operand_reach(const Operand *operand);
/* Whether the encoding has room for that field. */
bool operand_holds(const Operand *operand, int64_t field);
/* The word with the encoding's length, fixed bits and copies of fields. */
Word encoding_fill(const Encoding *encoding, Word word);

static inline int64_t instruction_field(const Instruction *instruction,
                                        const Operand *operand)
{
    return operand->is_implicit ? operand->bias
                                : instruction->field[operand->index];
}

/* Where a register operand is in its file's `registers`. */
unsigned instruction_number(const Instruction *instruction,
                            const Operand *operand);

static inline const Register *
instruction_register(const Instruction *instruction, const Operand *operand)
{
    return &operand->file->registers[instruction_number(instruction, operand)];
}

/* Nothing else may be asked of an instruction until this holds. */
bool instruction_meets_when(const Instruction *instruction);
/* Whether or not `word` is of that form. */
void instruction_read_fields(Instruction *instruction, const Form *form,
                             Word word);
/* Reads the fields of `word` as `form`; false if it is not of that form. */
bool instruction_decode_as(Instruction *instruction, const Form *form,
                           Word word);
/* False if no form matches the window: see Encoding.window_bit. */
bool instruction_decode(Instruction *instruction, const Isa *isa, Word word);
/*
 * The shortest form of a word that a description gives as a number, or NULL.
 * `bits` is its length, or 0 for any.
 */
const Form *form_of_written(const Isa *isa, const int64_t *modes, Word written,
                            unsigned bits);
/* In bytes, by the ISA's `length` rule. 0 if that does not say. */
unsigned stated_length(const Isa *isa, const int64_t *modes, Word window);
/*
 * False if a field cannot be encoded or `when` refuses them. The fields of
 * implicit operands are ignored here and everywhere.
 */
bool instruction_encode(const Instruction *instruction, Word *word);
/* The low 64 bits of an expression of fields and modes alone. */
int64_t instruction_evaluate(const Instruction *instruction, const Expr *expr);
void instruction_evaluate_exactly(const Instruction *instruction,
                                  const Expr *expr, mpz_ptr result);
/* Appends one piece, given its value or its register's number. */
void syntax_piece_print(const SyntaxPiece *piece, Int value, GString *text);
/* Appends its assembly. */
void instruction_print(const Instruction *instruction, GString *text);
/* The same, with addresses, under a mask, in place of distances from pc. */
void instruction_print_at(const Instruction *instruction, uint64_t pc,
                          uint64_t address_mask, GString *text);

/* The outside world. Each member may be NULL. */
typedef struct MachineHooks {
    /* One byte of memory, which is little-endian. False is a fault. */
    bool (*read)(void *context, uint64_t address, uint8_t *byte);
    /* With `byte` NULL it only says whether the write would succeed. */
    bool (*write)(void *context, uint64_t address, const uint8_t *byte);
    /* False is a fault. Without this hook every check passes. */
    bool (*check)(void *context, const Symbol *check, int64_t argument);
} MachineHooks;

/* Registers, modes and pc, all zero at first. One thread uses it at a time. */
typedef struct Machine Machine;

Machine *machine_new(const Isa *isa, const MachineHooks *hooks, void *context);
void machine_free(Machine *machine);

/* Which of a value's bytes is at `offset`, with groups of bytes reversed. */
static inline unsigned byte_in_value(unsigned offset, unsigned reversed)
{
    return offset + reversed - 1 - 2 * (offset % reversed);
}

/* The size of a value in memory: little-endian, a mask packed into bits. */
static inline unsigned type_bytes(const Type *type)
{
    return (type->bits + 7) / 8;
}

/* How many of those bytes exist. Only a scalable type may have fewer. */
static inline unsigned instruction_length(const Instruction *instruction,
                                          const Type *type)
{
    return type->length
               ? (unsigned)instruction_evaluate(instruction, type->length) / 8
               : type_bytes(type);
}

/* One of the `registers` of any file, as type_bytes(file->type) bytes. */
void machine_read(const Machine *machine, const RegisterFile *file,
                  unsigned number, uint8_t *bytes);
void machine_write(Machine *machine, const RegisterFile *file, unsigned number,
                   const uint8_t *bytes);
/* The registers of a storing file in place, file_stride() bytes apart. */
uint8_t *machine_file(Machine *machine, const RegisterFile *file);

void machine_set_mode(Machine *machine, const Symbol *mode, int64_t value);
/* The modes by index. They keep these values until the next call or run. */
const int64_t *machine_modes(Machine *machine);
/* Where register `number` of the file now is in its `registers`. */
unsigned machine_number(Machine *machine, const RegisterFile *file,
                        unsigned number);
/* Reverses the bytes of each element that is loaded or stored. */
void machine_set_big_endian(Machine *machine, bool is_big_endian);
/* From now on a value outside its static range, a bug in tinsel, aborts. */
void machine_verify_ranges(Machine *machine);
void machine_set_pc(Machine *machine, uint64_t pc);
uint64_t machine_pc(const Machine *machine);

typedef enum OutcomeKind {
    OUTCOME_DONE,         /* pc has moved past the instruction */
    OUTCOME_JUMPED,       /* pc is the target */
    OUTCOME_RAISED,       /* symbol, arguments */
    OUTCOME_CHECK_FAILED, /* symbol */
    OUTCOME_MEMORY_FAULT, /* address, is_store */
    OUTCOME_MISALIGNED,   /* likewise */
} OutcomeKind;

typedef struct Outcome {
    OutcomeKind kind;
    const Symbol *symbol;
    uint64_t address;
    bool is_store;
    bool is_passed_over;                            /* by HOOK_BEFORE */
    bool keeps_results;                             /* although it is a fault */
    uint64_t arguments[TINSEL_EXCEPTION_ARGUMENTS]; /* their low 64 bits */
} Outcome;

/* After a fault, pc and registers are as they were, but an environment's. */
static inline bool outcome_is_fault(OutcomeKind kind)
{
    return kind != OUTCOME_DONE && kind != OUTCOME_JUMPED;
}

/*
 * Runs an instruction whose fields are in range, whatever its features, between
 * the ISA's hooks. It takes the machine's modes.
 */
Outcome machine_run(Machine *machine, const Instruction *given);
/* How many registers of its file an operand has. */
unsigned instruction_group_size(const Instruction *instruction,
                                const Operand *operand);
/* Runs `on restore`, if there is one. Call it after setting registers. */
void machine_restore(Machine *machine);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)
