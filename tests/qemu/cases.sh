# shellcheck shell=sh
# Builds the programs in tests/qemu/cases/.

# shellcheck source=tests/qemu/common.sh
. "$top_srcdir/tests/qemu/common.sh"

# shellcheck disable=SC2034 # for the tests
cases=$top_srcdir/tests/qemu/cases
need_program "$CLANG"

# stock_name TARGET: what stock QEMU calls it, and the cases too.
stock_name() {
    case $1 in
    rv64) echo riscv64 ;;
    mips32) echo mipsel ;;
    *) echo "$1" ;;
    esac
}

# build_case SOURCE: makes $scratch/case.
build_case() {
    case ${1##*/} in
    hexagon-*) set -- "$1" --target=hexagon-unknown-linux-musl -mv73 -mhvx -mhvx-length=128b ;;
    aarch64-*) set -- "$1" --target=aarch64-linux-gnu -march=armv8.6-a+sve ;;
    arm-*) set -- "$1" --target=armv7a-linux-gnueabihf -mfpu=neon ;;
    riscv64-*) set -- "$1" --target=riscv64-linux-gnu -march=rv64gc ;;
    esac
    rm -f "$scratch/case"
    "$CLANG" -nostdlib -static -fuse-ld=lld -o "$scratch/case" "$@"
}
