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

# cvc5_by_form FILE: a cvc5 for each form, since one slows down with each that
# it has read, even after a reset.
cvc5_by_form() {
    rm -rf "$scratch/forms"
    mkdir "$scratch/forms"
    awk -v folder="$scratch/forms" '
        $0 == "(reset)" { close(file); file = folder "/" NR ".smt2"; next }
        { print >file }' "$1"
    for form_file in "$scratch"/forms/*.smt2; do
        cvc5 --incremental "$form_file"
    done
}

# check_export FILE N: compares one form in N of FILE, a path in the source.
check_export() {
    rm -rf "$scratch/export"
    check "$1 exports" "$TINSEL" doc --format=smt2 "$top_srcdir/$1" -o "$scratch/export"
    "$top_builddir/tests/smt/samples" "$top_srcdir/lib/prelude.isa" "$top_srcdir/$1" \
        "$scratch/export" "$2" >"$scratch/samples.smt2"
    check "$1 equals the interpreter in z3" all_unsat z3
    check "$1 equals the interpreter in cvc5" all_unsat cvc5_by_form
}

# check_exports N: compares one form in N of each shipped ISA.
check_exports() {
    need_program z3 cvc5
    for description in hvx/hvx neon/a64 neon/a32 mips/mips32 riscv/rv64gc; do
        check_export "isa/$description.isa" "$1"
    done
}

# emulator_of TARGET: one without the patches to TCG, where that is built.
emulator_of() {
    case $1 in
    rv64) echo "$QEMU_TINSEL/qemu-rv64" ;;
    *) echo "$QEMU_PORTABLE/qemu-$1" ;;
    esac
}

# prove_with EMULATOR TARGET ARGUMENT...
prove_with() {
    prove_emulator=$1
    prove_file=$(description_of "$2")
    shift 2
    "$TINSEL" prove "$prove_file" --qemu "$(quoted "$prove_emulator")" "$@"
}

# prove TARGET ARGUMENT...
prove() {
    prove_with "$(emulator_of "$1")" "$@"
}

# is_refuted EMULATOR TARGET FORM [OPTION]...: and from the inputs that are
# shown, the interpreter gives the lane that the refutation says it must.
is_refuted() {
    prove_with "$@" | tee "$scratch/tap"
    grep -q "^not ok 1 - $3 refuted$" "$scratch/tap" || return
    # shellcheck disable=SC2046 # the arguments are single words
    "$TINSEL" run --hex "$(description_of "$2")" \
        $(sed -n 's/^# run: //p' "$scratch/tap") | tee "$scratch/replay"
    lane=$(sed -n 's/.*\[\([0-9]*\)\] differs.*/\1/p' "$scratch/tap")
    if [ -n "$lane" ]; then
        shown=$(sed -n '2s/.*=//p' "$scratch/replay" | cut -d , -f "$((lane + 1))")
    else
        shown=$(sed -n '$s/.*=//p' "$scratch/replay")
    fi
    [ "$((shown))" -eq "$(($(sed -n 's/.*, which gives //p' "$scratch/tap")))" ]
}
