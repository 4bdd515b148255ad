/*
 * `tinsel gen` on C helpers. Each helper is called from wrappers that have the
 * form of llvm/interface.h, one for each choice of its immediates. Once LLVM
 * has inlined and optimized them, they compile as any instruction does.
 */
#ifndef TINSEL_COMPILER_HELPERS_HELPERS_H
#define TINSEL_COMPILER_HELPERS_HELPERS_H

#include "compiler/emit/emitter.h"
#include "lib/runtime/helper-operand.h"

#include <llvm-c/Core.h>

#define HELPER_PREFIX "helper_"
#define WRAPPER_PREFIX "wrapper."
#define HELPER_MAX_ARGUMENTS 7
/* A wrapper has a parameter for each possible operand, and then this one. */
#define ENV_PARAMETER MAX_OPERANDS

typedef enum Role {
    ROLE_SCALAR,
    ROLE_ENV,
    ROLE_VECTOR,
    ROLE_IMMEDIATE,
} Role;

typedef struct Parameter {
    const char *name;
    Role role;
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

typedef struct Wrapper {
    Helper *helper;
    int values[HELPER_MAX_ARGUMENTS]; /* of the immediates */
    LLVMValueRef function;            /* while its module lasts */
    TinselHelperOperand operands[MAX_OPERANDS];
    const char *operand_names[MAX_OPERANDS];
    unsigned operand_count;
    int mmu_index; /* of its guest accesses, or -1 */
    const Emitter *emitter;
    const char *refusal, *refusal_place;
} Wrapper;

typedef struct Translation {
    Arena *arena;
    GKeyFile *map;
    const char *name, *scratch; /* from the map */
    LLVMContextRef context;
    LLVMBuilderRef builder;
    GPtrArray *helpers;
} Translation;

/* map.c */
bool map_read(Translation *t, const char *path, GError **error);
/* Gives a helper its arguments and wrappers, or a refusal. */
void map_describe(const Translation *t, Helper *helper, LLVMValueRef function);

/* load.c: the files linked into one module, or NULL after an error. */
LLVMModuleRef load_modules(LLVMContextRef context, char *const *paths,
                           GError **error);
const char *name_of(LLVMValueRef value);
/* Whether it is a constant integer of up to 64 bits. */
bool is_small(LLVMValueRef value);
/* FILE:LINE of an instruction or function, or NULL without debug lines. */
const char *place_of(Arena *arena, LLVMValueRef value);
/* The function's instructions as they are now. */
GPtrArray *instructions_of(LLVMValueRef function);

/* wrap.c */
void prepare_for_inlining(const Translation *t, LLVMModuleRef module);
void wrapper_build(const Translation *t, LLVMModuleRef module,
                   Wrapper *wrapper);
/* Gives the operand's number, or -1 if there are too many. */
int wrapper_add_operand(Wrapper *wrapper, const char *name,
                        TinselHelperOperand operand);
void wrapper_describe_parameters(const Translation *t, const Wrapper *wrapper);

/* optimize.c. Each strategy is tried on what the earlier ones cannot do. */
typedef enum Strategy {
    STRATEGY_VECTORIZE,
    STRATEGY_UNROLL,
    STRATEGY_KEEP_LOOPS,
    STRATEGY_COUNT,
} Strategy;
void optimize_wrappers(LLVMBuilderRef builder, LLVMModuleRef module,
                       Strategy strategy);
/* Follows the rewriting of calls and state. */
void finish_wrappers(LLVMBuilderRef builder, LLVMModuleRef module);

/* idioms.c */
void rewrite_idioms(LLVMBuilderRef builder, LLVMValueRef function);

/* calls.c, state.c: each may refuse the wrapper. */
void wrapper_refuse(const Translation *t, Wrapper *wrapper, LLVMValueRef where,
                    const char *format, ...) G_GNUC_PRINTF(4, 5);
void rewrite_calls(const Translation *t, Wrapper *wrapper);
void rewrite_state(const Translation *t, Wrapper *wrapper);
LLVMValueRef new_local(const Translation *t, LLVMValueRef function,
                       LLVMTypeRef type);
/* Takes up to five arguments. */
LLVMValueRef call_named(LLVMBuilderRef builder, const char *name,
                        LLVMTypeRef result, LLVMValueRef *arguments,
                        unsigned count);

/* write.c: adds the text of every file to `files`, by name. */
void write_helpers(const Translation *t, GHashTable *files);

#endif
