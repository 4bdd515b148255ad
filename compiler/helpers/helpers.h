/*
 * `tinsel gen` on C helpers: see doc/helpers.md. For each helper it builds
 * wrappers: functions of the shape in llvm/interface.h that call the helper,
 * one for each choice of its immediates. Once LLVM has inlined and optimized
 * them, they compile as any instruction does. A helper that cannot be
 * translated has a refusal, which is the reason that the user is given.
 */
#pragma once

#include "compiler/llvm/ir.h"
#include "compiler/pipeline/compile.h"
#include "compiler/support/fatal.h"
#include "lib/abi/helper-operand.h"

#define HELPER_PREFIX "helper_"
#define WRAPPER_PREFIX "wrapper."
#define CALL_RETURN_ADDRESS "llvm.returnaddress" /* of GETPC() */
#define HELPER_MAX_ARGUMENTS TINSEL_HELPER_MAX_ARGUMENTS
#define HELPER_MAX_CALLEES 16
#define OPERAND_ALIGNMENT 8
/* A wrapper has a parameter for each possible operand, and then this one. */
#define ENV_PARAMETER TINSEL_MAX_HELPER_OPERANDS

/* An argument of a helper. An immediate has the kind TINSEL_HELPER_EQUALS. */
typedef struct Parameter {
    const char *name;
    TinselHelperKind kind;
    unsigned bytes;
    const int *values; /* of an immediate */
    unsigned value_count;
} Parameter;

typedef struct Helper {
    const char *name;      /* without the prefix */
    const char *place;     /* FILE:LINE, of the refusal if there is one */
    unsigned result_bytes; /* 0 for none */
    Parameter arguments[HELPER_MAX_ARGUMENTS];
    unsigned argument_count;
    struct Wrapper *wrappers;
    unsigned wrapper_count;
    const char *refusal;
} Helper;

/* A function that an emitter calls. */
typedef struct Callee {
    const char *name;
    unsigned argument_count;
    bool has_result;
} Callee;

typedef struct Wrapper {
    Helper *helper;
    int values[HELPER_MAX_ARGUMENTS]; /* of the immediates */
    LLVMValueRef function;            /* while its module lasts */
    TinselHelperOperand operands[TINSEL_MAX_HELPER_OPERANDS];
    const char *operand_names[TINSEL_MAX_HELPER_OPERANDS];
    unsigned operand_count;
    int mmu_index; /* of its guest accesses, or -1 */
    /*
     * By default a wrapper works on private copies of its operands, as a form
     * does. One that is in order reads and writes the CPU state itself, just
     * where C does. That is slower, but it may then fault and call.
     */
    bool is_in_order;
    bool needs_order;  /* an earlier try has shown that it must be */
    unsigned in_place; /* a bit for each vector that has no copy even so */
    Callee callees[HELPER_MAX_CALLEES];
    unsigned callee_count;
    int32_t least_offset, most_offset; /* into env, of those not constant */
    const Emitter *emitter;
    TinselHelperSize size;
    const char *refusal, *refusal_place;
} Wrapper;

/* The state of one run. */
typedef struct Translation {
    Arena *arena;
    const char *map_path;
    GKeyFile *map;
    const char *name, *scratch; /* from the map */
    const char *globals;        /* C statements that create TCG's globals */
    const Compiler *compiler;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTargetDataRef layout;
    uint64_t state_bytes; /* of CPUArchState, or 0 if the IR does not say */
    GPtrArray *helpers;
    GHashTable *callable; /* names of the functions that emitters may call */
} Translation;

/* Unless `holds`, says what is wrong with the map, and exits. */
#define NEED_IN_MAP(t, holds, format, ...)                                     \
    NEED(holds, "%s: " format, (t)->map_path, __VA_ARGS__)

/* globals.c */
void globals_read(Translation *t);

/* map.c */
bool is_identifier(const char *text);
void map_read(Translation *t);
/* Whether one of the globs in this key of [helpers] matches. */
bool map_lists(const Translation *t, const char *key, const char *name);
/* Gives a helper its arguments and wrappers, or a refusal. */
void map_describe(const Translation *t, Helper *helper, LLVMValueRef function);

/* load.c: the files linked into one module. It exits on an error. */
LLVMModuleRef load_modules(LLVMContextRef context, char *const *paths);
/* Whether it is a constant global whose contents are final. */
bool is_known_table(LLVMValueRef value);
/* FILE:LINE of an instruction or function, or NULL without debug lines. */
const char *place_of(Arena *arena, LLVMValueRef value);

/* wrap.c */
void prepare_for_inlining(const Translation *t, LLVMModuleRef module);
/* Leaves calls from one helper to another as calls. False if there is none. */
bool stop_inlining_helpers(const Translation *t, LLVMModuleRef module);
void wrapper_build(const Translation *t, LLVMModuleRef module,
                   Wrapper *wrapper);
/* Gives the operand's number, or -1 if there are too many. */
int wrapper_add_operand(Wrapper *wrapper, const char *name,
                        TinselHelperOperand operand);
/* Which parameter `value` is, or -1. */
int wrapper_parameter(const Wrapper *wrapper, LLVMValueRef value);
void wrapper_describe_parameters(const Wrapper *wrapper);

/* optimize.c */
typedef enum Loops {
    LOOPS_VECTORIZE,
    LOOPS_UNROLL,
    LOOPS_KEEP,
} Loops;
/* It does not pay to vectorize fewer lanes. */
#define MIN_WIDTH 16
void optimize_wrappers(const Translation *t, LLVMModuleRef module,
                       const GPtrArray *wrappers, Loops loops);
/* Follows the rewriting of calls and state. */
void finish_wrappers(LLVMBuilderRef builder, LLVMModuleRef module);

/* idioms.c */
void rewrite_idioms(LLVMBuilderRef builder, LLVMValueRef function);

/* lookups.c */
void introduce_lookups(const Translation *t, const Wrapper *wrapper);

/* reduce.c */
void expand_reductions(const Translation *t, LLVMValueRef function);

/* pointers.c */
/* An object, and an offset in bytes into it. */
typedef struct Pointer {
    LLVMValueRef root, offset;
} Pointer;
/* Works out the offset ahead of `before`, and leaves the builder there. */
Pointer pointer_follow(const Translation *t, LLVMValueRef value,
                       LLVMValueRef before);
void resolve_pointers(const Translation *t, const Wrapper *wrapper);

/* screen.c, calls.c, state.c: each may refuse the wrapper. */
void wrapper_refuse(const Translation *t, Wrapper *wrapper, LLVMValueRef where,
                    const char *format, ...) G_GNUC_PRINTF(4, 5);
/* Refuses what cannot be translated. `is_late` once all is rewritten. */
void screen_wrapper(const Translation *t, Wrapper *wrapper, bool is_late);
/* The size in bytes that cpu_ldX_mmu or cpu_stX_mmu moves, or 0 for others. */
unsigned guest_access_bytes(const char *name);
/* Whether its own body has GETPC(). */
bool takes_return_address(LLVMValueRef function);
void rewrite_calls(const Translation *t, Wrapper *wrapper);
void rewrite_state(const Translation *t, Wrapper *wrapper);

/* stores.c */
typedef struct Stores {
    Arena *arena;
    GHashTable *blocks; /* to the bytes that each one stores */
} Stores;
void stores_add(const Stores *stores, LLVMValueRef store, unsigned operand,
                unsigned first, unsigned count);
/* A bit for each operand of which every path stores every byte. */
unsigned stores_find_whole(const Stores *stores, const Wrapper *wrapper);

/* build.c */
typedef struct HelperStep {
    TinselHelperStep kind;
    unsigned number, base;
} HelperStep;
unsigned base_of(int parameter);
LLVMValueRef integer_of(const Translation *t, unsigned bits, uint64_t value);
void replace_instruction(LLVMValueRef old, LLVMValueRef value);
void position_at_start(const Translation *t, LLVMValueRef function);
LLVMValueRef new_local(const Translation *t, LLVMValueRef function,
                       LLVMTypeRef type);
/* Moves an instruction, whose value is unused, under a condition. */
void guard_instruction(const Translation *t, LLVMValueRef instruction,
                       LLVMValueRef condition);
/* `a` has 64 bits. It and `b` may be NULL for 0. */
LLVMValueRef build_get(const Translation *t, HelperStep step, LLVMValueRef a,
                       LLVMTypeRef type);
void build_put(const Translation *t, HelperStep step, LLVMValueRef a,
               LLVMValueRef b);

/* write.c: adds the text of every file to `files`, by name. */
void write_helpers(const Translation *t, GHashTable *files);
