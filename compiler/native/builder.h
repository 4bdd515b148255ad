/* Printing the lane graph back as vector IR: the state, shared by its files. */
#pragma once

#include "compiler/graph/idiom.h"
#include "compiler/llvm/ir.h"
#include "compiler/native/native.h"
#include "lib/abi/fragment.h"

#include <llvm-c/Core.h>
#include <llvm-c/DisassemblerTypes.h>

typedef struct Builder {
    Graph *graph;
    LLVMContextRef context;
    const Host *host;
    LLVMModuleRef module;
    LLVMValueRef function;
    LLVMBuilderRef entry, at;
    bool is_inline;
    bool is_whole; /* variables and scratch are the fragment's own */
    bool has_failed;
    GArray *ports;
    GPtrArray *port_values;
    unsigned slots;
    unsigned result_bits; /* of the piece being built, without its zeros */
    GHashTable *built;    /* by node and width, in the current block */
    GHashTable *locals;   /* allocas, by area or variable node */
} Builder;

/* ir.c. A type or value with one lane is a scalar. */
LLVMTypeRef lanes_type(const Builder *b, unsigned lanes, unsigned bits);
unsigned ir_lanes(LLVMValueRef value);
unsigned ir_bits(LLVMValueRef value);
LLVMValueRef ir_number(const Builder *b, unsigned lanes, unsigned bits,
                       int64_t value);
LLVMValueRef ir_resize(const Builder *b, LLVMValueRef value, unsigned bits,
                       bool is_signed);
/* The same bytes as lanes of this width, always in a vector type. */
LLVMValueRef ir_as_vector(const Builder *b, LLVMValueRef value, unsigned bits);
/* -1 picks any value. `other` may be NULL. */
LLVMValueRef ir_shuffle(const Builder *b, LLVMValueRef one, LLVMValueRef other,
                        const int *picks, unsigned count);
/* Lanes from `first` on; those past the end have any value. */
LLVMValueRef ir_slice(const Builder *b, LLVMValueRef vector, unsigned first,
                      unsigned count);
/* The lanes of both. `low` is NULL, or at least as long as `high`. */
LLVMValueRef ir_join(const Builder *b, LLVMValueRef low, LLVMValueRef high);
LLVMValueRef ir_splat(const Builder *b, LLVMValueRef value, unsigned lanes);
LLVMValueRef ir_call(const Builder *b, const char *name, LLVMValueRef x,
                     LLVMValueRef y, LLVMValueRef z);
#define ir_intrinsic(b, name, x, y) ir_call(b, name, x, y, NULL)
/* An SSE or AVX2 intrinsic on two vectors of any one size, a register at a
 * time. */
LLVMValueRef ir_by_registers(const Builder *b, const char *sse, const char *avx,
                             LLVMValueRef x, LLVMValueRef y);
LLVMValueRef ir_offset(const Builder *b, LLVMValueRef pointer,
                       LLVMValueRef bytes);

/* ports.c */
LLVMValueRef port_value(Builder *b, Port port);
/* The bytes of an area that one port covers. */
unsigned port_step(const Builder *b, const Area *area);
LLVMValueRef area_pointer(Builder *b, const Area *area, unsigned offset,
                          bool is_write);
LLVMValueRef variable_pointer(Builder *b, unsigned variable);
bool comes_from_outside(const Builder *b, const Node *node);
LLVMValueRef outside_scalar(Builder *b, const Node *node, unsigned lanes,
                            unsigned bits);

/* arithmetic.c: a node modulo 2^bits, with its own lanes or spread over
 * `lanes`. */
LLVMValueRef build_node(Builder *b, const Node *node, unsigned bits);
LLVMValueRef build_lanes(Builder *b, const Node *node, unsigned lanes,
                         unsigned bits);
LLVMValueRef build_test(Builder *b, const Node *mask, unsigned lanes);
unsigned natural_bits(Range range);

/* horizontal.c: chains of one operation that x86 does across lanes, or NULL. */
LLVMValueRef build_horizontal(Builder *b, const Node *node, unsigned bits);

/* bytes.c. Bytes with no node and a lane that is not 0 have any value. */
LLVMValueRef build_bytes(Builder *b, Bytes bytes);
LLVMValueRef build_result(Builder *b, Bytes bytes);
LLVMValueRef build_view(Builder *b, const Node *view, unsigned bits);

/* field.c: arithmetic over GF(2) that x86 has instructions for. */
LLVMValueRef build_carryless(Builder *b, const Node *product, unsigned bits);
/* NULL unless the table is a substitution box of AES. */
LLVMValueRef build_substitution(Builder *b, const Node *lookup);

/* table.c */
LLVMValueRef build_lookup(Builder *b, const Node *lookup);
LLVMValueRef build_window(Builder *b, const Node *window);

/* object.c */
Builder new_builder(const Native *native, Graph *graph);
LLVMDisasmContextRef new_disassembler(const Host *host);
/* Where an inline fragment takes its inputs and leaves its outputs. */
typedef struct Registers {
    uint8_t inputs[TINSEL_FRAGMENT_INPUTS], outputs[TINSEL_FRAGMENT_OUTPUTS];
    unsigned input_count, output_count;
} Registers;
/* Starts the module, with both builders in its one function. */
void open_function(Builder *b, LLVMTypeRef type);
/*
 * Runs LLVM's `passes`, if any, compiles the function and frees it. NULL if the
 * builder has failed, or the code does not meet the rules for its kind.
 */
const Machine *close_function(Native *native, Builder *b, const char *passes,
                              const Registers *registers);
/* Where to remember what was compiled for a key, which this takes. */
const Machine **remembered(Native *native, char *key, bool *is_new);
Arena *native_arena(const Native *native);

/* verify.c. Longer code than this is called, so that blocks stay small. */
#define INLINE_BYTES 400
typedef struct Listing {
    unsigned instructions;
    RegisterSet clobbers;
    bool is_256; /* it writes a 256-bit register */
    bool can_inline;
    TinselShape shapes[INLINE_BYTES]; /* if it can */
    unsigned shape_count;
} Listing;
Listing verify_code(const Host *host, LLVMDisasmContextRef disassembler,
                    uint8_t *code, unsigned bytes, GString *text);
