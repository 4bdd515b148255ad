# shellcheck shell=sh
. "$top_srcdir/tests/tap.sh"

# check_edges ROUNDS: see edges.c.
check_edges() {
    if [ "$(uname -m)" != x86_64 ] || ! grep -qw avx2 /proc/cpuinfo; then
        not_applicable 'the paths on edge values' 'this host has no AVX2'
        finish
    fi
    need_qemu "$QEMU_PORTABLE/qemu-aarch64"
    "$MAKE" -s -C "$top_builddir" tests/float/edges >&2 || exit
    rm -rf "$scratch"
    exec "$top_builddir/tests/float/edges" "$1"
}
