/* What the assembler's own files share. Other code includes assembler.h. */
#pragma once

#include "compiler/asm/match.h"
#include "lang/model/toolchain.h"

/* What goes into one memory. */
typedef struct Section {
    const Memory *memory; /* NULL for the code, whose addresses count bytes */
    uint64_t address;     /* of the first byte */
    uint64_t size;        /* so far in this pass */
    GByteArray *bytes;
} Section;

typedef struct Assembly {
    const Isa *isa;
    const Source *source;
    const char *text; /* the source, with its comments cut and lines ended */
    Arena *arena;
    Scope scope;
    const int64_t *modes; /* at this line, by index */
    Matcher *matcher;
    GArray *statements;
    Section sections[MAX_MEMORIES], *section; /* the code's is the first */
    bool has_moved;  /* a symbol changed in this pass */
    uint64_t effort; /* spent so far, in statements laid out */
    unsigned passes;
    /* What assembly_padding() last gave, and in which modes. */
    WordPatterns padding;
    const int64_t *padding_modes;

    /* Only the last pass makes bytes and reports errors. */
    bool is_last_pass;
    unsigned errors;
} Assembly;

/* assembly.c */

/* Reports an error in the last pass. Gives NULL, for a reader to return. */
const char *assembly_complain(Assembly *a, const char *at, const char *format,
                              ...) G_GNUC_PRINTF(3, 4);
/* Reports that the name in `scope.undefined` has no value. */
const char *assembly_complain_of_symbol(Assembly *a);
/* Adds `count` copies of a word of `size` bytes. */
void assembly_put(Assembly *a, Word word, unsigned size, uint64_t count);
/* The ISA's padding words that serve in these modes, as memory has them. */
WordPatterns assembly_padding(Assembly *a);
/* Gives a value to a symbol, whose name is at `name`. */
void assembly_define(Assembly *a, Definition *symbol, const char *name,
                     Quantity value);

/* directive.c: the lines that are not instructions. */

typedef struct Directive {
    const char *name;
    /* Gives the end of its arguments, or NULL after an error. */
    const char *(*read)(Assembly *a, const char *at, unsigned size);
    /* Of an item, if it only adds bytes whose number depends on no symbol. */
    unsigned size;
} Directive;

/* The directive that the text starts with, or NULL. */
const Directive *directive_at(const char *at);
/* The name that its line defines, or NULL. */
const char *directive_defined_name(const Directive *directive, const char *at);
void directive_run(Assembly *a, const Directive *directive, const char *at);
