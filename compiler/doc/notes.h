/* What one form does besides computing its results. */
#pragma once

#include "compiler/doc/manual.h"

#define ANY_BITS UINT64_MAX

typedef enum NoteKind {
    NOTE_FEATURE,
    NOTE_MODE,
    NOTE_READ, /* a file that the body indexes */
    NOTE_FLAG,
    NOTE_WRITE, /* a register or file that the body names and is not a flag */
    NOTE_ASSIGNED_MODE,
    NOTE_MEMORY,
    NOTE_ENVIRONMENT,
    NOTE_EXCEPTION,
    NOTE_CHECK,
    NOTE_KINDS,
} NoteKind;

/* How each kind is written, in the order of the manual. A NULL key ends it. */
typedef struct NoteStyle {
    NoteKind kind;
    const char *key, *opening; /* in JSON, and of its sentence */
    bool is_optional;          /* JSON leaves it out if it is empty */
} NoteStyle;

extern const NoteStyle note_styles[];

typedef struct Notes {
    GPtrArray *names[NOTE_KINDS]; /* of declarations */
    uint64_t *flag_bits;          /* for each flag: which, or 0 if it is any */
    bool needs_alignment;
    unsigned effects; /* of Effect */

    /* What the body mentions. Modes and environments are listed once each. */
    GPtrArray *modes, *environments; /* of Symbol */
    GPtrArray *calls;                /* of FloatCall */
    GPtrArray *constants;            /* of Int */
    OperandSet written;
} Notes;

/* notes.c */

/* Fills in the manual's flag files. */
void find_flag_files(Manual *manual);
/* Only what a walk of the body shows. */
Notes find_contents(Arena *arena, const Form *form);
/* What any of the forms may do. */
Notes find_notes(Arena *arena, Manual *manual, const Form *const *forms,
                 unsigned count);

/* environment.c */

/* What has been found out about one floating-point environment. */
typedef struct Survey Survey;

Survey *survey_new(Manual *manual, const Environment *environment);
/*
 * Adds the bits that these calls can set in each operand of the environment.
 * Gives the names of the modes that it reads.
 */
const GPtrArray *survey_find_gains(const Survey *survey, const GPtrArray *calls,
                                   uint64_t bits[MAX_OPERANDS]);
