# shellcheck shell=sh
# Shared by the tests that run Hexagon programs.

# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"

here=$top_srcdir/tests/hexagon
need_program "$CLANG"
need_qemu "$QEMU_PORTABLE/qemu-hexagon" "$QEMU_DEBUG/qemu-hexagon" \
    "$QEMU_TINSEL/qemu-hexagon"

# compile CLANG-ARGUMENT...
compile() {
    "$CLANG" --target=hexagon-unknown-linux-musl -mv73 -mhvx -mhvx-length=128b \
        -G0 -O2 -fno-pic -ffreestanding -nostdlibinc -isystem "$here/libc" \
        -I"$top_srcdir" "$@"
}

# link_guest NAME CLANG-ARGUMENT...: builds $scratch/NAME with our C library.
link_guest() {
    guest=$scratch/$1
    shift
    [ -f "$scratch/libc.o" ] ||
        compile -c -o "$scratch/libc.o" "$here/libc/libc.c"
    compile -nostdlib -static -fuse-ld=lld -o "$guest" "$@" \
        "$scratch/libc.o" "$here/libc/start.S"
}

# everywhere NAME COMMAND...: checks COMMAND for each build and host vector
# level, with the emulator in $qemu.
everywhere() {
    subject=$1
    shift
    for tree in "$QEMU_PORTABLE" "$QEMU_TINSEL" "$QEMU_DEBUG"; do
        qemu=$tree/qemu-hexagon
        for bits in 256 128 0; do
            export TINSEL_VECTOR_BITS=$bits
            check "$subject (${tree##*/}, $bits-bit vectors)" "$@"
        done
    done
    unset TINSEL_VECTOR_BITS
}

# run_guest NAME
run_guest() {
    timeout -s KILL 60 "$qemu" "$scratch/$1"
}
