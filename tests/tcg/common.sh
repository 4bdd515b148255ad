# shellcheck shell=sh
# What the tests of the patches to TCG share.
arch=aarch64
# shellcheck source=../arm/common.sh
. "${top_srcdir:?}/tests/arm/common.sh"

here=$top_srcdir/tests/tcg

# compile_checks NAME ARGUMENT...
compile_checks() {
    check "the $1 program compiles" compile "$@" -I"$top_srcdir" \
        -mno-outline-atomics "$here/guest/$1-aarch64.c" \
        "$here/guest/moves-aarch64.c"
}

compile_user_checks() {
    compile_checks user "$guest/linux.c" "$guest/aarch64.S"
}

# run_user PART EMULATOR [OPTION]...
run_user() {
    part=$1
    shift
    timeout -s KILL 120 "$@" "$scratch/user" "$part"
}
