/* Runs a form on formulas in place of values. */
#pragma once

#include "compiler/smt/formula.h"
#include "lang/model/model.h"

/* A register that an environment of floating point reads or writes. */
typedef struct FloatRegister {
    const Register *reg;
    const Formula *value;   /* before the instruction */
    const Formula *accrued; /* after it, or NULL if it is only read */
} FloatRegister;

/* What a form reads, which meaning_run() turns into what it leaves. */
typedef struct Meaning {
    Formulas *terms;
    const Isa *isa;
    const Form *form;
    const Formula *fields[MAX_OPERANDS]; /* range_bits(field_range) wide */
    const Formula *const *modes;
    const Formula *values[MAX_OPERANDS]; /* of register operands */
    const Formula *pc, *memory;
    /* By index, those indexed at run time: arrays of bytes, or bit-vectors. */
    const Formula **files;
    const Formula *jumps;  /* a result */
    const Formula *faults; /* a result: it raises, or is misaligned */
    bool stops_at_fault;   /* as an environment does, whose values then count */

    /* The rest are for forms that use floating point. */
    GPtrArray *float_calls;  /* a result: those that FORMULA_APPLY numbers */
    GArray *float_registers; /* a result */
    const Formula *(*read_float_register)(void *context, const Register *reg,
                                          unsigned bits);
    void *context;
} Meaning;

/* Gives NULL, or why the form has no formula. Every `check` passes. */
const char *meaning_run(Meaning *meaning);
/* An expression of fields alone. */
const Formula *meaning_of_fields(Meaning *meaning, const Expr *expr);
