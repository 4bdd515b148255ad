/* What the files that check an instruction share. */
#pragma once

#include "lang/check/checker.h"

enum {
    MAX_CASES = 16
};

/*
 * A clause that waits for the operands. The bindings between its two scopes are
 * those that it declares, which have no values until it runs.
 */
typedef struct Deferred {
    const Ast *clause;
    const Binding *before, *after;
} Deferred;

typedef struct Family Family;

/* An instruction or a case of a decoder, with a row chosen in each `for`. */
struct Member {
    Family *family;
    const Ast *node;
    /* Its scope before its operands, after them, and after its clauses. */
    const Binding *outside, *operands, *scope;
    const Ast *clause; /* the next to run */
    Deferred deferred[MAX_CLAUSES];
    unsigned deferred_count;
    const char *prefix; /* of its operands' names */

    /* The rest are for a case. */
    const char *name;
    const Ast *decoder;
    Member *owner;
    const Ast *operand;   /* the owner's, which it decodes */
    uint64_t used_pieces; /* a bit for each that the owner has encoded */
    ChosenCase *record;   /* in the form that is being built */
};

struct Family {
    /* The instruction, and then each case before the cases of its operands. */
    Member *members[1 + MAX_CASES];
    unsigned member_count;
    unsigned form_count;
    bool is_outlining; /* a case's syntax is just its operand's name */
};

#define FOR_MEMBERS(x, family)                                                 \
    FOR_POINTERS (Member, x, (family)->members, (family)->member_count)

/* family.c */

/* The first of this kind, or NULL. */
const Ast *find_clause(const Ast *clauses, AstKind kind);
Binding *find_binding(const Binding *scope, const Name *name);

/* member.c */

/* Makes a form of the members that are now chosen. */
void add_form(Checker *c, Family *family);
bool has_when(const Family *family);

/* operand.c */

/* Gives the member's operands, and those of its cases, to the draft. */
void declare_operands(Checker *c, Member *member);
/* Runs the decoders, and then the instruction's statements. */
void run_body(Checker *c, const Member *member);
/* What `"{operand}"` inserts, and what `operand.name` gives. */
Value case_syntax(Checker *c, const Member *member);
Value case_property(Checker *c, const Ast *node, const Member *member);

/* encoding.c */

/* Gives the location of the last `encoding` clause. */
Location check_encoding(Checker *c, const Family *family);
