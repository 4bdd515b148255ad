# shellcheck shell=sh
# Short descriptions of real instructions. Each has three files in real/:
#
#   NAME.isa  The description, whose isa is NAME. QEMU has no target of that name.
#   NAME.s    A program for `tinsel asm`, which runs under the generated emulator.
#   NAME.sh   Settings, which replace those of use_machine below.
#
# MACHINES, if it is set, names the ones to test.

real=$top_srcdir/tests/target/real
: "${MACHINES:=$(cd "$real" && basename -s .isa -- *.isa | xargs)}"

# use_machine NAME
# shellcheck disable=SC2034,SC2317 # the tests use them
use_machine() {
    # What the program prints, and its exit status, on one line.
    result='status 42'
    asm_options=
    # A word of `tinsel test --list` is little-endian units of so many bytes,
    # the highest first. So 1 is big-endian, and 16 is little-endian.
    unit_bytes=16
    llvm_options=
    # Forms that LLVM lacks or gets wrong, as an extended regular expression.
    not_in_llvm=
    # Expressions for the forms of each instruction set. `use_group EXPRESSION`
    # may change the settings above for one of them.
    form_groups='.*'
    use_group() { :; }
    # Respells lines of assembly for LLVM.
    for_llvm() { cat; }
    # shellcheck source=/dev/null
    . "$real/$1.sh"
}
