# Prints loops for RV64's scalar floating point, as forms.c does for vectors.
# In the operands, D is the result and A, B and C are the inputs.

function print_loop(mnemonic, operands, bits,    name, copy, text, first) {
    name = mnemonic
    gsub(/\./, "_", name)
    first = bits == 32 ? 0 : 8
    print "begin_form " name ", floats // float 8"
    for (copy = 0; copy < 8; copy++) {
        text = operands
        sub(/D/, "f" (16 + copy), text)
        sub(/A/, "f" (first + copy), text)
        sub(/B/, "f" (first + (copy + 1) % 8), text)
        sub(/C/, "f" (first + (copy + 2) % 8), text)
        print "    " mnemonic " " text
    }
    print "end_form " name
    print "special_inputs " name ", " bits
}

function in_both_formats(mnemonics, operands,    list, count, i) {
    count = split(mnemonics, list, " ")
    for (i = 1; i <= count; i++) {
        print_loop(list[i] ".s", operands, 32)
        print_loop(list[i] ".d", operands, 64)
    }
}

BEGIN {
    in_both_formats("fadd fsub fmul fdiv fmin fmax", "D, A, B")
    in_both_formats("fmadd fmsub fnmadd fnmsub", "D, A, B, C")
    in_both_formats("fsqrt", "D, A")
    in_both_formats("feq flt fle", "a3, A, B")
    in_both_formats("fcvt.w fcvt.wu fcvt.l fcvt.lu", "a3, A, rtz")
    print_loop("fcvt.d.s", "D, A", 32)
    print_loop("fcvt.s.d", "D, A", 64)
}
