/*
 * What LLVM IR means to the rest of the compiler.
 *
 * An instruction is one function. Each parameter points to the private copy of
 * a register operand, or to a register file, and carries a ParameterUse as
 * attributes. Whatever else it does is a call to one of the functions below.
 */
#pragma once

#include "lang/model/model.h"

#define FUNCTION_NAME "instruction"

/* On a function made from C, whose loops may depend on their earlier turns. */
#define ATTRIBUTE_FROM_C "from-c"

typedef enum ParameterKind {
    PARAMETER_SCALAR, /* 8 bytes, the value zero-extended */
    PARAMETER_VECTOR,
    PARAMETER_MASK, /* bytes of 0 or -1 */
    PARAMETER_FILE,
} ParameterKind;

typedef struct ParameterUse {
    ParameterKind kind;
    unsigned index; /* of the operand or file */
    Direction direction;
    unsigned bits; /* eight for each lane of a mask */
    unsigned parts;
} ParameterUse;

/* A name may go on with `.` and anything. The last four get vectorized. */
/* (operand, least, most). Modes are numbered from MAX_OPERANDS. */
#define CALL_FIELD "tinsel.field"
#define CALL_PC "tinsel.pc"       /* () */
#define CALL_JUMP "tinsel.jump"   /* (taken, target) */
#define CALL_RAISE "tinsel.raise" /* (exception) */
#define CALL_ARGUMENT                                                          \
    "tinsel.argument"             /* (index, value), of the next raise         \
                                   */
#define CALL_CHECK "tinsel.check" /* (check, argument) */
/* (address, bytes, element, alignment): gives the value */
#define CALL_READ "tinsel.read"
#define CALL_STORE "tinsel.store" /* (the same, a value, perhaps a mask) */
/* (op, address, bytes, value, expected) */
#define CALL_ATOMIC "tinsel.atomic"
#define CALL_FENCE "tinsel.fence" /* (orders) */
#define CALL_GET "tinsel.get" /* (step, number, base, a): of C, or scalable */
#define CALL_PUT "tinsel.put" /* (the same, b) */
#define CALL_TABLE "tinsel.table" /* (from, bytes): names what is there now */
#define CALL_OP "tinsel.op" /* .NAME(a, b): an operation that LLVM lacks */
#define CALL_LOOKUP "tinsel.lookup" /* (table, index) */
#define CALL_FLAG "tinsel.flag"     /* (operand, condition) */
#define CALL_FLOAT "tinsel.float"   /* (descriptor, environment, active, ...) */
