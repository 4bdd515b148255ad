# shellcheck shell=sh
# What the tests of the SMT-LIB export and of `tinsel prove` share.

# shellcheck source=tests/qemu/common.sh
. "$top_srcdir/tests/qemu/common.sh"

# all_unsat SOLVER...: every query in $scratch/samples.smt2 is unsatisfiable.
all_unsat() {
    "$@" "$scratch/samples.smt2" | awk \
        -v queries="$(grep -c '^(check-sat)' "$scratch/samples.smt2")" '
        $0 == "unsat" { passed++; next }
        /^(sat$|unknown$|\(error)/ && wrong++ < 20 { print form ": " $0 }
        { form = $0 }
        END { exit wrong || !passed || passed != queries }'
}

# check_exports N: compares one form in N of each shipped ISA.
check_exports() {
    need_program z3 cvc5
    for description in hvx/hvx neon/a64 neon/a32 riscv/rv64gc; do
        file=$top_srcdir/isa/$description.isa
        rm -rf "$scratch/export"
        check "$description exports" \
            "$TINSEL" doc --format=smt2 "$file" -o "$scratch/export"
        "$top_builddir/tests/smt/samples" "$top_srcdir/lib/prelude.isa" "$file" \
            "$scratch/export" "$1" >"$scratch/samples.smt2"
        check "$description equals the interpreter in z3" all_unsat z3
        check "$description equals the interpreter in cvc5" \
            all_unsat cvc5 --incremental
    done
}

# prove TARGET ARGUMENT...
prove() {
    prove_target=$1
    shift
    "$TINSEL" prove "$(description_of "$prove_target")" \
        --qemu "$(quoted "$QEMU_PORTABLE/qemu-$prove_target")" "$@"
}
