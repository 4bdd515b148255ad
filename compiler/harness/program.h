/* A program is the instructions that one test case runs. */
#pragma once

#include "compiler/harness/target.h"
#include "lang/interpret/interpret.h"

#define MAX_STEPS 56
#define MAX_FORWARDS 4
#define MAX_HIDDEN_MODES 32
#define MAX_PROGRAM_BYTES 232

/* An operand of a step. */
typedef struct Port {
    uint8_t step, operand;
} Port;

/* A register that a step reads as part of an earlier result of its packet. */
typedef struct Forward {
    Port source;
    unsigned first_byte;
    const RegisterFile *file;
    unsigned number;
} Forward;

/*
 * One instruction of a program. Steps that are joined make a packet. They all
 * read the registers from before it, except that hidden files change in order
 * and that registers can be forwarded. Results are written at the packet's end,
 * and a fault writes none.
 */
typedef struct Step {
    Instruction instruction;
    Word ignored_bits; /* what the word's `-` bits hold */
    bool joins_next;
    int8_t moves; /* its word's position in memory, less its index */
    Forward forwards[MAX_FORWARDS];
    unsigned forward_count;
    unsigned hidden_modes; /* a bit for each hidden mode that is 1 */
} Step;

typedef struct Program {
    Step steps[MAX_STEPS];
    unsigned step_count;
    unsigned variant; /* an index into Target.variants */
} Program;

#define FOR_STEPS(x, program)                                                  \
    FOR_EACH (const Step, x, (program)->steps, (program)->step_count)

typedef enum OperandStyle {
    OPERANDS_AWKWARD, /* overlapping registers, random ignored bits */
    OPERANDS_PLAIN,   /* distinct registers, as an assembler would encode it */
} OperandStyle;

/* Why the form cannot be run, or NULL. */
const char *form_skip_reason(const Target *target, const Form *form);

/* Appends a step with random operands. False if it finds none that encode. */
bool program_add_step(Program *program, const Form *form, OperandStyle style,
                      GRand *rand);
/* Whether the steps encode, stay in the state block and write nothing twice. */
bool program_is_legal(const Program *program, const Target *target);
/*
 * Appends the form, in the packet that it needs, and keeps the program legal.
 * False if that does not fit or many tries fail.
 */
bool program_add_form(Program *program, const Target *target, const Form *form,
                      OperandStyle style, GRand *rand);

/*
 * Says which modes each step begins with: `modes` has a row for each, and is
 * not copied. They are all zero at first, and if it is NULL.
 */
void program_set_modes(Program *program, const Isa *isa, const int64_t *modes);
/* NULL for an immediate. */
const Register *step_register(const Step *step, unsigned operand);
/* The first operand in that direction with a part in that register, or NULL. */
const Operand *step_operand_with(const Step *step, Direction direction,
                                 const RegisterFile *file, unsigned number);

/* Writes a word as the variant has it in memory, and gives its size. */
unsigned variant_encode(const Variant *variant, Word word, unsigned bits,
                        uint8_t *code);
/* Writes up to MAX_PROGRAM_BYTES and gives the size. */
unsigned program_encode(const Program *program, const Target *target,
                        uint8_t *code);
/* The description's words, in hexadecimal. */
void program_print_words(const Program *program, const Target *target,
                         GString *text);
void program_print(const Program *program, GString *text);

/* packets.c: forms that run only in a packet, by the rules of guest.ini. */

/* Adds the [packet] group's rule for each form that it serves to the target. */
void packet_rule_read(Target *target, const char *group);
bool packet_rule_exists(const Target *target, const Form *form);
/* Appends one of the form's packets, which may turn out illegal. */
bool packet_add(Program *program, const Target *target, const Form *form,
                OperandStyle style, GRand *rand);
