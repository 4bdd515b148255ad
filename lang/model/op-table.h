/*
 * The table of integer operations. A file that needs a column defines OP() to
 * pick it and includes this, so a column may use names that only that file has.
 * The order of the rows means nothing.
 *
 * OP(id, name, language, range, llvm, smt, c, expansion)
 *
 * id         Makes the enumerator OP_id.
 * name       In messages, dumps and exports; also that of a built-in function.
 * language   OPERATOR(sign, traits), or FUNCTION(operands, traits) for a
 *            built-in of one or two. The traits are those of OpTrait.
 * range      The rule in range.c that bounds the result: rising_range if it
 *            never falls as an operand rises, corners if it is monotonic.
 * llvm       How LLVM writes it for unsigned and for signed operands, with 0
 *            where it cannot. See compiler/llvm/operation.c.
 * smt        The bit-vector operation on which compiler/smt/number.c builds
 *            it, or 0.
 * c          How generated decoders and printers write it in int64_t. See
 *            compiler/tables/decoder.c.
 * expansion  The function that states it by other operations, for a back end
 *            with no case of its own; or 0. See compiler/graph/expand.c.
 *
 * What an operation means is stated twice, on purpose, so that each statement
 * checks the other and both check the compiler: in operation.c for the
 * interpreter, and in compiler/smt/number.c for the solver. Bitwise operations
 * see two's complement with an endless sign.
 */
/* clang-format off */
OP(ADD, "add", OPERATOR("+", TRAIT_COMMUTES | TRAIT_MODULAR), rising_range,
   INSTRUCTION(LLVMAdd, LLVMAdd), FORMULA_ADD, C_OPERATOR, 0)
OP(SUB, "sub", OPERATOR("-", TRAIT_MODULAR), difference_range,
   INSTRUCTION(LLVMSub, LLVMSub), FORMULA_SUB, C_OPERATOR, 0)
OP(MUL, "mul", OPERATOR("*", TRAIT_COMMUTES | TRAIT_MODULAR), corners,
   INSTRUCTION(LLVMMul, LLVMMul), FORMULA_MUL, C_OPERATOR, 0)

/* The quotient floors, so the remainder has the divisor's sign. */
OP(DIV, "div", OPERATOR("/", TRAIT_DIVIDES), range_by_signs,
   INSTRUCTION(LLVMUDiv, 0), FORMULA_SDIV, C_OPERATOR, 0)
OP(MOD, "mod", OPERATOR("%", TRAIT_DIVIDES), range_by_signs,
   INSTRUCTION(LLVMURem, 0), FORMULA_SMOD, C_OPERATOR, 0)

OP(AND, "and", OPERATOR("&", TRAIT_COMMUTES | TRAIT_MODULAR), range_by_signs,
   INSTRUCTION(LLVMAnd, LLVMAnd), FORMULA_AND, C_OPERATOR, 0)
OP(OR, "or", OPERATOR("|", TRAIT_COMMUTES | TRAIT_MODULAR), range_by_signs,
   INSTRUCTION(LLVMOr, LLVMOr), FORMULA_OR, C_OPERATOR, 0)
OP(XOR, "xor", OPERATOR("^", TRAIT_COMMUTES | TRAIT_MODULAR), range_by_signs,
   INSTRUCTION(LLVMXor, LLVMXor), FORMULA_XOR, C_OPERATOR, 0)

/* A right shift floors. */
OP(SHL, "shl", OPERATOR("<<", TRAIT_SHIFTS | TRAIT_MODULAR), corners,
   INSTRUCTION(LLVMShl, LLVMShl), FORMULA_SHL,
   C_FORMAT("((int64_t)%s << MIN(%s, 63))"), 0)
OP(SHR, "shr", OPERATOR(">>", TRAIT_SHIFTS), corners,
   INSTRUCTION(LLVMLShr, LLVMAShr), FORMULA_ASHR,
   C_FORMAT("((int64_t)%s >> MIN(%s, 63))"), 0)

/* The parser writes > and >= with their operands swapped. */
OP(EQ, "eq", OPERATOR("==", TRAIT_COMPARES | TRAIT_COMMUTES), equality_range,
   COMPARISON(LLVMIntEQ, LLVMIntEQ), FORMULA_EQ, C_OPERATOR, 0)
OP(NE, "ne", OPERATOR("!=", TRAIT_COMPARES | TRAIT_COMMUTES), equality_range,
   COMPARISON(LLVMIntNE, LLVMIntNE), FORMULA_EQ, C_OPERATOR, 0)
OP(LT, "lt", OPERATOR("<", TRAIT_COMPARES), corners,
   COMPARISON(LLVMIntULT, LLVMIntSLT), FORMULA_SLT, C_OPERATOR, 0)
OP(LE, "le", OPERATOR("<=", TRAIT_COMPARES), corners,
   COMPARISON(LLVMIntULE, LLVMIntSLE), FORMULA_SLT, C_OPERATOR, 0)

OP(MIN, "min", FUNCTION(2, TRAIT_COMMUTES | TRAIT_CHAINS), rising_range,
   INTRINSIC("llvm.umin", "llvm.smin"), 0, C_FORMAT("MIN(%s, %s)"), 0)
OP(MAX, "max", FUNCTION(2, TRAIT_COMMUTES | TRAIT_CHAINS), rising_range,
   INTRINSIC("llvm.umax", "llvm.smax"), 0, C_FORMAT("MAX(%s, %s)"), 0)
OP(ABS, "abs", FUNCTION(1, 0), magnitude_range,
   INTRINSIC(0, "llvm.abs"), 0, C_FORMAT("llabs(%s)"), 0)

/* The bits that are set; and the bits up to the highest of them. */
OP(POPCOUNT, "popcount", FUNCTION(1, TRAIT_NATURAL), popcount_range,
   INTRINSIC("llvm.ctpop", 0), 0, C_FORMAT("ctpop64(%s)"), 0)
OP(BITLEN, "bitlen", FUNCTION(1, TRAIT_NATURAL), corners,
   WIDTH_MINUS("llvm.ctlz"), 0, C_FORMAT("(64 - clz64(%s))"), 0)

/* The product of polynomials over GF(2). */
OP(CARRYLESS, "carryless_product", FUNCTION(2, TRAIT_NATURAL), carryless_range,
   NOT_IN_LLVM, 0,
   C_FUNCTION("(uint64_t a, uint64_t b)\n{\n"
              "    uint64_t sum = 0;\n\n"
              "    for (; b; b &= b - 1) {\n"
              "        sum ^= a * (b & -b);\n"
              "    }\n"
              "    return sum;\n}\n"),
   expand_carryless)
/* clang-format on */

#undef OP
