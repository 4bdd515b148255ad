# shellcheck shell=sh
# Shared by the short and the long test of random packets.

# shellcheck source=tests/hexagon/common.sh
. "${top_srcdir:?}/tests/hexagon/common.sh"
need_qemu "$QEMU_STOCK/qemu-hexagon"

# packets COUNT: see packets.c. Shows the tests that fail.
packets() {
    # Links keep the build folder's name out of the commands, which are split.
    ln -sf "$QEMU_STOCK/qemu-hexagon" "$scratch/stock"
    set -- "$1" ./stock
    for tree in "$QEMU_PORTABLE" "$QEMU_TINSEL" "$QEMU_DEBUG"; do
        ln -sf "$tree/qemu-hexagon" "$scratch/${tree##*/}"
        for bits in 256 128 0; do
            set -- "$@" "env TINSEL_VECTOR_BITS=$bits ./${tree##*/}"
        done
    done
    (cd "$scratch" && "$top_builddir/tests/hexagon/packets" \
        "$top_srcdir/isa/hvx/hvx.isa" "$@" >tap) || {
        grep -v '^ok' "$scratch/tap" | head -n 300
        return 1
    }
}
