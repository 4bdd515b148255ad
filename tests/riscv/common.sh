# shellcheck shell=sh
# shellcheck source=tests/qemu/common.sh
. "$top_srcdir/tests/qemu/common.sh"

riscv=$top_srcdir/isa/riscv/rva23.isa
need_qemu "$QEMU_STOCK/qemu-riscv64" "$QEMU_TINSEL/qemu-rv64"

# agrees_with_stock ARGUMENT...
agrees_with_stock() {
    agrees "$riscv" --qemu "$(quoted "$QEMU_TINSEL/qemu-rv64")" \
        --against "$(quoted "$QEMU_STOCK/qemu-riscv64")" --rounded-faults "$@"
}

# check_riscv_forms CPU OPTION...: those that can run alone.
check_riscv_forms() {
    need_qemu "$QEMU_DEBUG/qemu-rv64" "$QEMU_PORTABLE/qemu-rv64"
    # shellcheck disable=SC2046 # names are single words
    check "every form on $1, and sequences of them" agrees_with_stock --cpu "$@" \
        --qemu "$(quoted "$QEMU_DEBUG/qemu-rv64")" \
        --qemu "$(quoted "$QEMU_PORTABLE/qemu-rv64")" \
        --qemu "env TINSEL_LOOKUP=0 TINSEL_FRAGMENTS=0 $(quoted "$QEMU_TINSEL/qemu-rv64")" \
        $("$TINSEL" check --list "$riscv" | cut -f 1 | grep -vx 'ecall\|fence_i\|c_j')
}
