# shellcheck shell=sh
# shellcheck source=tests/qemu/common.sh
. "$top_srcdir/tests/qemu/common.sh"

mips=$(description_of mips32)
need_qemu "$QEMU_STOCK/qemu-mipsel" "$QEMU_TINSEL/qemu-mips32"

# agrees_with_stock ARGUMENT...
agrees_with_stock() {
    agrees "$mips" --qemu "$(quoted "$QEMU_TINSEL/qemu-mips32")" \
        --against "$(quoted "$QEMU_STOCK/qemu-mipsel")" "$@"
}

# check_mips_forms OPTION...
check_mips_forms() {
    need_qemu "$QEMU_DEBUG/qemu-mips32" "$QEMU_PORTABLE/qemu-mips32"
    set -- "$@" --qemu "$(quoted "$QEMU_DEBUG/qemu-mips32")" \
        --qemu "$(quoted "$QEMU_PORTABLE/qemu-mips32")" \
        --qemu "env TINSEL_LOOKUP=0 TINSEL_FRAGMENTS=0 $(quoted "$QEMU_TINSEL/qemu-mips32")"
    for cpu in fr1 fr0; do
        # shellcheck disable=SC2046 # names are single words
        check "every form but syscall, and sequences of them, with $cpu" \
            agrees_with_stock --cpu $cpu "$@" \
            $("$TINSEL" check --list "$mips" | cut -f 1 | grep -vx syscall)
    done
    check "every form, from any state of a delay slot" agrees "$mips" --no-guest \
        --qemu "$(quoted "$QEMU_TINSEL/qemu-mips32")" "$@"
}
