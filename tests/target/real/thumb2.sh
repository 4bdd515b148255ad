# shellcheck shell=sh disable=SC2034
form_groups='arm_.* [^a].*|add'

use_group() {
    case $1 in
    arm*) unit_bytes=4 llvm_options=-triple=armv7 ;;
    *) unit_bytes=2 llvm_options=-triple=thumbv7 ;;
    esac
}

# The rows after an `it` would be in its block. tests/asm/modes.test has some.
not_in_llvm=it

# LLVM counts from pc as the instruction reads it.
for_llvm() {
    awk '/^b.* -?[0-9]+$/ { $2 = "#" $2 - ($1 == "blx" ? 8 : 4) } { print }'
}
