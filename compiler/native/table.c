/* Reads at run-time positions: elements of a table, or a window of bytes. */
#include "compiler/native/builder.h"

#define SHUFFLE_BYTES 16
/*
 * pshufb gives zero for an index whose top bit is set. Adding this with
 * saturation sets that bit in every index of 16 or more.
 */
#define OUT_OF_RANGE_BIAS 0x70

static LLVMValueRef table_pointer(Builder *b, const Node *node)
{
    const Bytes table = table_bytes(b->graph, node);
    const Node *source = table.at->node;
    LLVMValueRef contents;
    LLVMValueRef pointer;

    if (!b->is_inline && is_run_of_area(table) &&
        table.at->lane % port_step(b, source->area) + table.count <=
            port_step(b, source->area)) {
        return area_pointer(b, source->area, table.at->lane, false);
    }
    contents = build_bytes(b, table);
    if (LLVMIsConstant(contents)) {
        pointer = LLVMAddGlobal(b->module, LLVMTypeOf(contents), "table");
        LLVMSetInitializer(pointer, contents);
        LLVMSetGlobalConstant(pointer, true);
        LLVMSetLinkage(pointer, LLVMPrivateLinkage);
    } else {
        pointer = LLVMBuildAlloca(b->entry, LLVMTypeOf(contents), "table");
        store(b->at, contents, pointer);
    }
    LLVMSetAlignment(pointer, b->host->vector_bytes);
    return pointer;
}

LLVMValueRef build_window(Builder *b, const Node *window)
{
    LLVMValueRef table = table_pointer(b, window);

    return load(b->at, lanes_type(b, window->lanes, 8),
                ir_offset(b, table, build_node(b, window->b, 64)));
}

/* One byte of each element found: a pshufb for every 16 elements. */
static LLVMValueRef look_up_column(Builder *b, const Node *lookup,
                                   unsigned column, unsigned end)
{
    const Bytes table = table_bytes(b->graph, lookup);
    const unsigned width = lookup->bits / 8;
    const unsigned lanes = MAX(lookup->lanes, SHUFFLE_BYTES);
    LLVMValueRef index = ir_slice(b, build_node(b, lookup->b, 8), 0, lanes);
    Byte *piece = ARENA_NEW(b->graph->arena, Byte, lanes);
    LLVMValueRef found = NULL;

    for (unsigned first = 0; first < end; first += SHUFFLE_BYTES) {
        LLVMValueRef picks = index;

        for (unsigned i = 0; i < lanes; i++) {
            const unsigned element = first + i % SHUFFLE_BYTES;

            piece[i] = element * width < table.count
                           ? table.at[element * width + column]
                           : (Byte){ NULL, 0, 0 };
        }
        if (end > SHUFFLE_BYTES) {
            picks = ir_intrinsic(
                b, "llvm.uadd.sat",
                LLVMBuildSub(b->at, index, ir_number(b, lanes, 8, first), ""),
                ir_number(b, lanes, 8, OUT_OF_RANGE_BIAS));
        }
        LLVMValueRef part = ir_by_registers(
            b, "llvm.x86.ssse3.pshuf.b.128", "llvm.x86.avx2.pshuf.b",
            ir_as_vector(b, build_bytes(b, (Bytes){ piece, lanes }), 8), picks);

        found = found ? LLVMBuildOr(b->at, found, part, "") : part;
    }
    return ir_slice(b, found, 0, lookup->lanes);
}

LLVMValueRef build_lookup(Builder *b, const Node *lookup)
{
    LLVMValueRef substituted = build_substitution(b, lookup);

    if (substituted) {
        return substituted;
    }
    const unsigned width = lookup->bits / 8;
    const unsigned end = (unsigned)MIN(int_bits(lookup->b->range.hi, 0),
                                       lookup->index / width - 1) +
                         1;
    LLVMValueRef found =
        LLVMConstNull(lanes_type(b, lookup->lanes, lookup->bits));

    if (lookup->lanes == 1) {
        LLVMValueRef table = table_pointer(b, lookup);
        LLVMValueRef offset = LLVMBuildMul(b->at, build_node(b, lookup->b, 64),
                                           ir_number(b, 1, 64, width), "");

        return load(b->at, LLVMTypeOf(found), ir_offset(b, table, offset));
    }
    b->has_failed |= end > 256;
    for (unsigned column = 0; column < width && !b->has_failed; column++) {
        LLVMValueRef bytes = ir_resize(
            b, look_up_column(b, lookup, column, end), lookup->bits, false);

        found =
            LLVMBuildOr(b->at,
                        LLVMBuildShl(b->at, bytes,
                                     ir_number(b, lookup->lanes, lookup->bits,
                                               (int64_t)column * 8),
                                     ""),
                        found, "");
    }
    return found;
}
