/* Carry-less products and the substitution of AES, which x86 does itself. */
#include "compiler/native/builder.h"

#include <string.h>

#define BOX_SIZE 256
#define STATE_BYTES 16
#define FIELD_POLYNOMIAL 0x11b
#define AFFINE_CONSTANT 0x63
/* Narrower factors are quicker bit by bit, with all lanes at once. */
#define LEAST_FACTOR_BITS 17

static LLVMValueRef lane_in_register(const Builder *b, LLVMValueRef words,
                                     unsigned lane)
{
    return ir_slice(b, ir_as_vector(b, words, 64), lane, 2);
}

LLVMValueRef build_carryless(Builder *b, const Node *product, unsigned bits)
{
    static const char name[] = "llvm.x86.pclmulqdq";
    const unsigned a_bits = range_bits(product->a->range);
    const unsigned b_bits = range_bits(product->b->range);

    if (MIN(a_bits, b_bits) < LEAST_FACTOR_BITS || MAX(a_bits, b_bits) > 64) {
        /* x86 has no product of bytes. */
        return ir_resize(
            b,
            build_node(b, expand_carryless(b->graph, product), MAX(bits, 16)),
            bits, false);
    }
    LLVMValueRef multiply = LLVMGetIntrinsicDeclaration(
        b->module, LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0);
    LLVMValueRef left = build_lanes(b, product->a, product->lanes, 64);
    LLVMValueRef right = build_lanes(b, product->b, product->lanes, 64);
    LLVMValueRef all = NULL;

    for (unsigned lane = 0; lane < product->lanes; lane++) {
        LLVMValueRef arguments[3] = { lane_in_register(b, left, lane) };

        arguments[1] = lane_in_register(b, right, lane);
        arguments[2] = ir_number(b, 1, 8, 0);
        all = ir_join(b, all,
                      LLVMBuildCall2(b->at, LLVMGlobalGetValueType(multiply),
                                     multiply, arguments, 3, ""));
    }
    return ir_resize(
        b, LLVMBuildBitCast(b->at, all, lanes_type(b, product->lanes, 128), ""),
        bits, false);
}

static unsigned times_three(unsigned element)
{
    return element ^ element << 1 ^ (element >> 7) * FIELD_POLYNOMIAL;
}

/* The box of FIPS 197: the inverse in GF(2^8), then an affine map. */
static void make_box(uint8_t *box)
{
    uint8_t powers[BOX_SIZE - 1] = { 1 };

    for (unsigned i = 1; i < BOX_SIZE - 1; i++) {
        powers[i] = (uint8_t)times_three(powers[i - 1]);
    }
    box[0] = AFFINE_CONSTANT;
    for (unsigned i = 0; i < BOX_SIZE - 1; i++) {
        const unsigned x = powers[(BOX_SIZE - 1 - i) % (BOX_SIZE - 1)];
        const unsigned spread = x ^ x << 1 ^ x << 2 ^ x << 3 ^ x << 4;

        box[powers[i]] = (uint8_t)(spread ^ spread >> 8 ^ AFFINE_CONSTANT);
    }
}

static bool holds_box(const Node *table, bool is_inverse)
{
    uint8_t box[BOX_SIZE];

    make_box(box);
    for (unsigned i = 0; i < BOX_SIZE; i++) {
        if (mpz_cmp_ui(node_lane(table, is_inverse ? box[i] : i),
                       is_inverse ? i : box[i]) != 0) {
            return false;
        }
    }
    return true;
}

/*
 * The last round of AES substitutes bytes, shifts rows and adds a key. With the
 * rows shifted back first and a key of zero, only the substitution is left.
 */
static LLVMValueRef substitute(const Builder *b, LLVMValueRef state,
                               bool is_inverse)
{
    int picks[STATE_BYTES];

    for (int i = 0; i < STATE_BYTES; i++) {
        picks[i] = (i + (is_inverse ? 4 : 12) * (i % 4)) % STATE_BYTES;
    }
    /* Undefined lanes past the end must not make whole words undefined. */
    state = ir_as_vector(b,
                         ir_shuffle(b, LLVMBuildFreeze(b->at, state, ""), NULL,
                                    picks, STATE_BYTES),
                         64);
    return ir_as_vector(b,
                        ir_intrinsic(b,
                                     is_inverse ? "llvm.x86.aesni.aesdeclast"
                                                : "llvm.x86.aesni.aesenclast",
                                     state, LLVMConstNull(LLVMTypeOf(state))),
                        8);
}

LLVMValueRef build_substitution(Builder *b, const Node *lookup)
{
    if (lookup->lanes == 1 || lookup->bits != 8 || lookup->index != BOX_SIZE ||
        lookup->a->kind != NODE_CONSTANT) {
        return NULL;
    }
    const bool is_inverse = holds_box(lookup->a, true);

    if (!is_inverse && !holds_box(lookup->a, false)) {
        return NULL;
    }
    LLVMValueRef index = build_node(b, lookup->b, 8);
    LLVMValueRef found = NULL;

    for (unsigned at = 0; at < lookup->lanes; at += STATE_BYTES) {
        found = ir_join(
            b, found,
            substitute(b, ir_slice(b, index, at, STATE_BYTES), is_inverse));
    }
    return ir_slice(b, found, 0, lookup->lanes);
}
