/*
 * The typed model: a checked description, with families expanded, functions
 * inlined and compile-time values folded. Every product reads this. It is
 * immutable once loaded, so threads may share it.
 */
#pragma once

#include "lang/model/integer.h"
#include "lang/model/word.h"
#include "lib/abi/atomic-ops.h"
#include "lib/abi/cpu-models.h"
#include "lib/abi/linux-abi.h"

/* The first two are also those of lib/runtime/tinsel.h. */
enum {
    MAX_OPERANDS = 64,
    MAX_PARTS = 16,
    MAX_FEATURES = 64,
    MAX_MODES = 256,
    MAX_MEMORIES = 8,
    MAX_VALUE_BITS = 4096,
};

/* A bit for each operand of a form, by its index. */
typedef uint64_t OperandSet;
#define OPERAND_BIT(index) ((OperandSet)1 << (index))

typedef struct Abi Abi;
typedef struct Toolchain Toolchain;
typedef struct Source Source;
typedef struct Decision Decision;
typedef struct Expr Expr;
typedef struct Ast Ast;
typedef struct Stmt Stmt;
typedef struct Symbol Symbol;
typedef struct Environment Environment;

typedef struct Location {
    const Source *source;
    unsigned line, column; /* from 1 */
} Location;

static inline bool same_location(Location a, Location b)
{
    return a.source == b.source && a.line == b.line && a.column == b.column;
}

typedef enum TypeKind {
    TYPE_INT,
    TYPE_BITS, /* whole bytes, seen through lanes; lane 0 is the lowest */
    TYPE_MASK, /* one bool per lane */
} TypeKind;

typedef struct Type {
    TypeKind kind;
    unsigned bits;
    bool is_signed;
    const struct Type *lane; /* of an array such as u16[8], else NULL */
    const char *name;
    unsigned format; /* a FloatFormat if it holds floating point, else 0 */
    /*
     * If it is scalable, how many of its `bits` exist: a multiple of 64, from
     * fields and modes. An operand may be several registers of its file.
     */
    const Expr *length;
} Type;

/* What big-endian memory reverses: the innermost lane, or else the whole. */
static inline unsigned type_element_bytes(const Type *type)
{
    return type->lane ? type_element_bytes(type->lane) : (type->bits + 7) / 8;
}

typedef struct RegisterFile RegisterFile;

/* A register of a storing file, or whole bytes of a TYPE_BITS one. */
typedef struct RegisterPart {
    const RegisterFile *file;
    unsigned number;
    unsigned first_bit, bits;
} RegisterPart;

typedef struct Register {
    const char *name; /* in assembly */
    /* Least significant first. Only integers may differ in width. */
    const RegisterPart *parts;
    unsigned part_count; /* 0 for a constant register */
    Int constant;
} Register;

typedef enum Overlap {
    OVERLAP_IN_BITS,
    OVERLAP_IN_REGISTER, /* even if they are different lanes of it */
} Overlap;

/* Whether the two share storage. Either may be NULL. */
bool registers_overlap(const Register *a, const Register *b, Overlap how);

struct RegisterFile {
    const char *name, *prose;
    Location at;
    unsigned index;
    const Type *type;
    bool is_alias;   /* made of other files' registers */
    bool is_sticky;  /* a flag that instructions can only set */
    bool is_single;  /* declared without a count */
    bool is_indexed; /* some form has it as a STORAGE_FILE */
    /*
     * An alias that depends on modes has a bank of `count` registers for each
     * of their values, and `registers` holds one bank after another. Any other
     * file has one bank.
     */
    const Register *registers;
    unsigned count, bank_count;
    const Expr *bank;   /* of modes alone, or NULL */
    const Symbol *mode; /* whose value its one register holds, or NULL */
};

typedef struct TypedName {
    const char *name;
    const Type *type;
} TypedName;

/* A mode, feature, check or exception: its meaning in QEMU is the glue's. */
struct Symbol {
    const char *name, *prose;
    Location at;
    unsigned index;   /* among its kind */
    const Type *type; /* of a mode */
    /* Of a mode that the CPU model fixes, and of the feature that has one. */
    const CpuProperty *property;
    /* The register through which a mode is assigned. NULL if it never is. */
    const RegisterFile *file;
    const TypedName *parameters; /* of an exception */
    unsigned parameter_count;
};

typedef struct Symbols {
    const Symbol *const *items;
    unsigned count;
} Symbols;

/* A part of the flat address space, with addresses of its own. */
typedef struct Memory {
    const char *name; /* NULL for the whole space of a small machine */
    Location at;
    uint64_t start;
    unsigned address_bits, word_bytes; /* its addresses count words */
} Memory;

static inline uint64_t memory_bytes(const Memory *memory)
{
    return (uint64_t)memory->word_bytes << memory->address_bits;
}

static inline uint64_t memory_end(const Memory *memory)
{
    return memory->start + memory_bytes(memory);
}

/* Bits of the instruction word that hold bits of a field. */
typedef struct FieldSlice {
    unsigned word_bit, field_bit, bits;
} FieldSlice;

typedef enum Direction {
    DIRECTION_IN = 1,
    DIRECTION_OUT = 2,
    DIRECTION_INOUT = 3,
} Direction;

/*
 * Its field is the immediate or the register number: the slices put together,
 * sign-extended for a signed immediate, plus `bias`. A register that the body
 * names outright is an implicit operand: no slices, its number in `bias`. So is
 * one that the body indexes at translation time, for which `field_range` holds
 * the indices that it can have and `bias` the least.
 */
typedef struct Operand {
    const char *name;
    unsigned index;
    Direction direction;
    bool is_implicit;
    bool is_indexed; /* implicit, by an index or in a loop over registers */
    const RegisterFile *file; /* NULL for an immediate */
    const Type *type;
    const FieldSlice *slices;
    unsigned slice_count;
    int64_t bias;
    Range field_range;
    /*
     * Its place in `file->registers`, from fields and modes. NULL if that is
     * the field. It is in range for every word, and all its values are narrow.
     */
    const Expr *number;
} Operand;

typedef enum StorageKind {
    STORAGE_OPERAND,  /* the private copy of a register operand */
    STORAGE_VARIABLE, /* set by STMT_CLEAR or written whole before any read */
    STORAGE_TABLE,    /* constants indexed at run time */
    STORAGE_FILE,     /* a whole file, indexed at run time; see file_stride() */
} StorageKind;

typedef struct Storage {
    StorageKind kind;
    const char *name;
    unsigned index; /* in its form */
    const Type *type;
    const Operand *operand;
    const RegisterFile *file;
    Int contents; /* of a table; lanes are 8, 16, 32 or 64 bits wide */
} Storage;

static inline bool is_scalable(const Storage *storage)
{
    return storage->type->length;
}

/*
 * Lane `index` of a storage seen as lanes of `type`. It is the whole storage,
 * whole bytes, or an integer whose width is a power of two. A lane of a mask is
 * a bool or a shorter mask. The index is in range, unless the storage is
 * scalable: there bits that do not exist read as zero and ignore writes.
 */
typedef struct Place {
    const Storage *storage;
    const Type *type;
    const Expr *index;
} Place;

/* An exact integer that is bound once: a `let`, an argument, a loop counter. */
typedef struct Local {
    const char *name;
    unsigned index; /* in its form */
    Range range;
    bool is_narrow; /* its range fits int64_t */
} Local;

#define FLOAT_MAX_ARGUMENTS 4

/*
 * A floating-point primitive on bit patterns. It may raise flags in its
 * environment, so it is an effect. Types are 8, 16, 32, 64 or 128 bits wide.
 */
typedef struct FloatCall {
    uint32_t descriptor; /* operation, formats and options */
    const Environment *environment;
    unsigned environment_index;
    const Expr *arguments[FLOAT_MAX_ARGUMENTS];
    const Type *argument_types[FLOAT_MAX_ARGUMENTS];
    unsigned argument_count;
    const Type *result_type;
} FloatCall;

typedef enum ExprKind {
    EXPR_CONSTANT, /* range.lo */
    EXPR_LOCAL,    /* local */
    EXPR_FIELD,    /* operand: an immediate or a register number */
    EXPR_MODE,     /* mode, as it was when the instruction began */
    EXPR_PC,
    EXPR_READ,   /* place, which holds an integer */
    EXPR_OP,     /* op of a and b, evaluated in that order */
    EXPR_WRAP,   /* a, wrapped to type */
    EXPR_SELECT, /* a ? b : c; a is 0 or 1 and only one arm is evaluated */
    EXPR_BLOCK,  /* body, then a */
    EXPR_FLOAT,  /* call */
} ExprKind;

/* What an expression's value may depend on. A constant has none. */
typedef enum Dependence {
    DEPENDS_ON_FIELD = 1,
    DEPENDS_ON_MODE = 2,
    DEPENDS_ON_RUN = 4,     /* a local, a register, pc or memory */
    DEPENDS_ON_WRITES = 8,  /* a place that may be assigned again */
    DEPENDS_ON_EFFECT = 16, /* it holds statements or a float call */
} Dependence;

struct Expr {
    ExprKind kind;
    uint8_t depends; /* of Dependence */
    bool is_narrow;  /* its range fits int64_t */
    uint16_t size;   /* in nodes */
    Location at;
    Range range; /* holds whenever control reaches it */
    Op op;
    const Expr *a, *b, *c;
    union {
        const Local *local;
        const Operand *operand;
        const Symbol *mode;
        const Place *place;
        const Type *type;
        const Stmt *body;
        const FloatCall *call;
    };
};

static inline Expr expr_constant(Location at, Int value)
{
    int64_t narrow;

    return (Expr){ .kind = EXPR_CONSTANT,
                   .is_narrow = int_to_int64(value, &narrow),
                   .size = 1,
                   .at = at,
                   .range = { value, value } };
}

/* Whether an expression of fields and modes reads that mode, or any if NULL. */
static inline bool expr_reads_mode(const Expr *expr, const Symbol *mode)
{
    return expr && expr->depends & DEPENDS_ON_MODE &&
           (expr->kind == EXPR_MODE
                ? !mode || expr->mode == mode
                : expr_reads_mode(expr->kind == EXPR_READ ? expr->place->index
                                                          : expr->a,
                                  mode) ||
                      expr_reads_mode(expr->b, mode) ||
                      expr_reads_mode(expr->c, mode));
}

typedef enum StmtKind {
    STMT_LET,      /* local = value */
    STMT_EVALUATE, /* value, for its effects */
    STMT_ASSIGN,   /* place = value, wrapped; value is evaluated first */
    STMT_COPY,     /* place = source, of one size; they may overlap */
    STMT_CLEAR,    /* place = 0 */
    STMT_SET_FLAG, /* sets the sticky place if value, 0 or 1, is 1 */
    STMT_IF,       /* value (0 or 1), body, otherwise */
    STMT_FOR,      /* body, for local rising through its range */
    STMT_LOAD,     /* place = memory at value */
    STMT_STORE,    /* memory at value = source, where the mask is set */
    STMT_JUMP,     /* to value, once the instruction ends */
    STMT_RAISE,    /* symbol, with arguments */
    STMT_CHECK,    /* symbol, with value (or NULL) known at translation time */
    STMT_ATOMIC, /* place = memory at value, which `atomic` of source updates */
    STMT_FENCE,  /* value, of FENCE_*, is known at translation time */
    /*
     * body, for local rising between the arguments that LoopBound names. With a
     * place, a page fault only ends the loop. The place is then set to the
     * local, and otherwise to -1.
     */
    STMT_SCALABLE_FOR,
    /* Ends the instruction with its results, and then takes that fault. */
    STMT_FAULT_AGAIN,
} StmtKind;

typedef enum LoopBound {
    BOUND_START,
    BOUND_END,  /* the first value that the counter does not take */
    BOUND_MOST, /* known at translation time, and no less than the end */
    BOUND_COUNT
} LoopBound;

/*
 * The place of a load and the source of a store are whole bytes. Their lane
 * type, or the type itself, is the element for byte order and atomicity.
 */
struct Stmt {
    StmtKind kind;
    Location at;
    const Stmt *next;
    const Local *local;
    const Expr *value;
    const Place *place, *source;
    union {
        const Place *mask;
        const Place *expected; /* by ATOMIC_COMPARE_SWAP */
    };
    TinselAtomicOp atomic;
    bool keeps_results; /* a raise that comes after they are written */
    const Stmt *body, *otherwise;
    const Symbol *symbol;
    /* Each is a constant or a local. An exception's fit their parameters. */
    const Expr *const *arguments;
    unsigned alignment;   /* in bytes; a misaligned address faults */
    const Memory *memory; /* that all the bytes lie in, or NULL */
};

typedef enum SyntaxKind {
    SYNTAX_TEXT,     /* text */
    SYNTAX_REGISTER, /* operand */
    SYNTAX_DECIMAL,  /* value */
    SYNTAX_HEX,      /* value */
    SYNTAX_CHOICE, /* choices[value]; text may name the file of those registers
                    */
    SYNTAX_EITHER, /* arms[value]; the checker turns these into wordings */
} SyntaxKind;

typedef struct SyntaxPiece {
    SyntaxKind kind;
    bool is_relative; /* a SYNTAX_DECIMAL that is a distance from pc */
    const struct SyntaxPiece *next;
    const char *text;
    const Operand *operand;
    const Expr *value; /* of fields and modes alone */
    const char *const *choices;
    const struct SyntaxPiece *arms[2];
} SyntaxPiece;

/* One way in which a form is written. Each word meets exactly one `when`. */
typedef struct Wording {
    const Expr *when; /* 0 or 1, of fields and modes; NULL for the only one */
    const SyntaxPiece *pieces;
    const struct Wording *next;
} Wording;

/* Bits of the word that belong to the frontend. */
typedef struct FrontendSlice {
    const char *name;
    unsigned word_bit, bits;
    const struct FrontendSlice *next;
} FrontendSlice;

/* Bits of the word that must equal others, since a field is given twice. */
typedef struct WordCopy {
    unsigned word_bit, original_bit, bits;
} WordCopy;

/* Its word is the instruction's bytes as one number, in the ISA's order. */
typedef struct Encoding {
    unsigned bits;
    /* If not 0, the word is written with its units in the opposite order. */
    unsigned unit_bits;
    Word mask, match;
    /*
     * Its lowest bit in a window as long as the longest form. A big-endian
     * instruction starts at the top of the window, and any other at 0.
     */
    unsigned window_bit;
    Word defaults; /* of the bits that belong to the frontend */
    Word ignored;  /* the bits written `-` */
    const FrontendSlice *frontend_slices;
    const WordCopy *copies;
    unsigned copy_count;
    const Expr *constraint; /* of fields and modes alone, or NULL */
    /* Some of what the constraint demands of the modes: see mode_key(). */
    uint64_t mode_mask, mode_match;
    /* Modes, by index, in which some word matches. NULL if any will do. */
    const int64_t *some_modes;
} Encoding;

static inline Word window_mask(const Encoding *encoding)
{
    return encoding->mask << encoding->window_bit;
}

static inline Word window_match(const Encoding *encoding)
{
    return encoding->match << encoding->window_bit;
}

/* Turns a word into the number that the description writes, and back. */
static inline Word word_as_written(const Encoding *encoding, Word word)
{
    return word_reverse(word, encoding->bits, encoding->unit_bits);
}

typedef enum Effect {
    EFFECT_LOAD = 1,
    EFFECT_STORE = 2,
    EFFECT_JUMP = 4,
    EFFECT_RAISE = 8, /* has a raise or a check */
    EFFECT_FLOAT = 16,
    EFFECT_INDEX_FILE = 32,
    EFFECT_FAULT_AFTER_FLOAT = 64,
    EFFECT_SCALABLE = 128, /* has such an operand or loop */
} Effect;

/* The case of a decoder that an operand has in one form, for the manual. */
typedef struct ChosenCase {
    const char *name;
    const char *operand; /* as its owner declares it */
    const char *prefix;  /* of the names of its own operands */
    const Ast *node, *decoder;
    const struct ChosenCase *owner; /* NULL if that is the instruction */
    const Wording *outline;         /* as in Form */
} ChosenCase;

/* Bits of an encoding that a case gives. There may be none. */
typedef struct CasePiece {
    const ChosenCase *source;
    const char *name;      /* NULL if its decoder names no pieces */
    unsigned offset, bits; /* from the first bit that the encoding lists */
    const struct CasePiece *next;
} CasePiece;

/* One member of an instruction family. */
typedef struct Form {
    const char *name, *prose;
    Location at; /* shared by the family */
    unsigned index;
    const Operand *const *operands; /* declared ones first */
    unsigned operand_count;
    const Storage *const *storages;
    unsigned storage_count;
    unsigned local_count;
    unsigned parameter_count; /* storages that a caller in C fills in */
    const Wording *syntax;
    Encoding encoding;
    uint64_t features; /* a bit for each feature it requires */
    unsigned effects;  /* of Effect */
    /* Its one environment, if that `is_per_instruction`. Else NULL. */
    const Environment *reports_to;
    /* It branches on modes that choose its types in STMT_IFs that are `at`. */
    const Stmt *body;
    const ChosenCase *cases; /* each before those of its operands */
    unsigned case_count;
    const CasePiece *pieces; /* as listed, each before those inside it */
    const Wording *outline;  /* with cases, its syntax with <NAME> for each */
} Form;

/*
 * A floating-point environment. Its form has the events as its first operand,
 * and the settings as its first storages, a byte each, in FloatSetting's order.
 */
struct Environment {
    Symbol symbol;
    Form form;
    bool minds_subnormals; /* by a setting, or by reading `subnormal_used` */
    OperandSet assigned;   /* the registers of which it may clear bits */
    /* It assigns or raises, so it runs even after an instruction of no events.
     */
    bool is_per_instruction;
};

/* Whether its environment may raise, once its body has ended. */
static inline bool form_may_trap(const Form *form)
{
    return form->reports_to && form->reports_to->form.effects & EFFECT_RAISE;
}

/*
 * Code that runs around every instruction. Each is a form with no encoding,
 * which uses only integer registers.
 */
typedef enum Hook {
    /* It only reads and raises. If it jumps, the instruction is passed over. */
    HOOK_BEFORE,
    /* It cannot fault. Its pc is the address where execution would go on. */
    HOOK_AFTER,
    HOOK_COUNT
} Hook;

typedef struct Isa {
    Arena *arena;
    const char *name, *prose;
    const char *frontend; /* a folder of lib/frontends, or NULL */
    Abi *abi;             /* of lang/model/abi.h, or NULL */
    Toolchain *toolchain; /* of lang/model/toolchain.h */
    Location at;
    /* Of pc, and of what is accessed. They differ only with named memories. */
    unsigned address_bits, flat_bits;
    const Memory *const *memories; /* one that starts at 0 holds the code */
    unsigned memory_count;
    CpuCatalog cpus;
    bool has_whole_stores; /* a fault leaves memory as it was */
    const RegisterFile *const *files;
    unsigned file_count;
    Symbols modes, features, checks, exceptions, environments;
    /* The instructions, and then the hooks that are translated with them. */
    const Form *const *forms;
    unsigned form_count, translated_count;
    const Form *hooks[HOOK_COUNT]; /* each may be NULL */
    /*
     * The hooks `on NAME`, or NULL. They run outside instructions, and their
     * first storages are their parameters.
     */
    const Form *occasions[OCCASION_COUNT];
    /*
     * Not among `files`. To HOOK_AFTER its one register reads as whether the
     * instruction jumped.
     */
    const RegisterFile *jumped;
    const Decision *decoder;
    Symbols decoding_modes;   /* those that any `when` reads */
    const Type *const *types; /* those declared by name */
    unsigned type_count;
    const Ast *const *declarations; /* as written; see syntax.h */
    unsigned declaration_count;
    const Source *const *sources;
    unsigned source_count;
} Isa;

/*
 * The bytes from one register of a storing file to the next. Integers that are
 * indexed at run time are each zero-extended to 64 bits.
 */
static inline unsigned file_stride(const RegisterFile *file)
{
    return file->is_indexed && file->type->kind == TYPE_INT
               ? sizeof(uint64_t)
               : (file->type->bits + 7) / 8;
}

static inline uint64_t last_address(const Isa *isa)
{
    return UINT64_MAX >> (64 - isa->address_bits);
}

static inline uint64_t last_flat_address(const Isa *isa)
{
    return UINT64_MAX >> (64 - isa->flat_bits);
}

/* NULL if no named memory has that flat address. */
static inline const Memory *memory_holding(const Isa *isa, uint64_t address)
{
    for (unsigned i = 0; i < isa->memory_count; i++) {
        if (address - isa->memories[i]->start <
            memory_bytes(isa->memories[i])) {
            return isa->memories[i];
        }
    }
    return NULL;
}

/* The body and the operands of a floating-point environment. */
static inline const Form *environment_form(const Isa *isa, unsigned index)
{
    return &((const Environment *)isa->environments.items[index])->form;
}

/* Prints diagnostics and gives NULL if the description has errors. */
Isa *isa_load(const char *path, const char *prelude_path);
void isa_free(Isa *isa);

/* Reads a name such as u8 or s33; false for any other. */
bool type_parse(const char *name, Type *type);

/* The path by which it was opened. */
const char *source_path(const Source *source);
/*
 * An error is `file:line:column: error:`, the message, the line and a caret. A
 * note follows an error, with one line about another place.
 */
void report_at(Location at, bool is_error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
#define report_error(at, ...) report_at(at, true, __VA_ARGS__)
#define report_note(at, ...) report_at(at, false, __VA_ARGS__)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Isa, isa_free)
