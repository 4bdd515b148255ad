# shellcheck shell=sh
# What the tests of the shipped descriptions share.

# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

targets=${QEMU_TARGETS:-hexagon aarch64 arm}

# description_of TARGET
description_of() {
    case $1 in
    hexagon) echo "$top_srcdir/isa/hvx/hvx.isa" ;;
    aarch64) echo "$top_srcdir/isa/neon/a64.isa" ;;
    arm) echo "$top_srcdir/isa/neon/a32.isa" ;;
    rv64) echo "$top_srcdir/isa/riscv/rva23.isa" ;;
    mips32) echo "$top_srcdir/isa/mips/mips32.isa" ;;
    esac
}

# older_cpus_of TARGET: the models that lack some features.
older_cpus_of() {
    case $1 in
    aarch64) echo neoverse-n1 cortex-a53 ;;
    arm) echo cortex-a15 cortex-a9 cortex-a8 ;;
    esac
}

# build_riscv_guest NAME: makes $scratch/NAME from tests/target/guest/NAME.c.
build_riscv_guest() {
    "$CLANG" --target=riscv64-linux-gnu -march=rv64gc -mno-relax -O1 -ffreestanding \
        -nostdlib -static -fuse-ld=lld "$top_srcdir/tests/target/guest/$1.c" \
        -o "$scratch/$1"
}

# quoted WORD: for a command that tinsel splits as a shell would.
quoted() {
    printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")"
}

# agrees ARGUMENT...: runs `tinsel test` into $scratch/tap and shows what
# failed. A skipped form counts as a failure.
agrees() {
    "$TINSEL" test "$@" >"$scratch/tap"
    status=$?
    awk '/^(not )?ok / { is_shown = /^not|# SKIP/ } is_shown' "$scratch/tap" |
        head -n 300
    [ "$status" -eq 0 ] && ! grep -q '^ok .*# SKIP' "$scratch/tap"
}

# check_forms OPTION...: every form, in each build at each host vector level.
check_forms() {
    for target in $targets; do
        need_qemu "$QEMU_STOCK/qemu-$target" "$QEMU_PORTABLE/qemu-$target" \
            "$QEMU_TINSEL/qemu-$target" "$QEMU_DEBUG/qemu-$target"
        check_target_forms "$target" "$@"
        check_debug_forms "$target" "$@"
    done
}

check_target_forms() {
    target=$1
    shift
    set -- "$@" "$(description_of "$target")" \
        --against "$(quoted "$QEMU_STOCK/qemu-$target")"
    for cpu in $(older_cpus_of "$target"); do
        check "$target: every form on $cpu" agrees "$@" --cpu "$cpu" \
            --qemu "$(quoted "$QEMU_PORTABLE/qemu-$target")" --cases 4
    done
    for tree in "$QEMU_PORTABLE" "$QEMU_TINSEL" "$QEMU_DEBUG"; do
        # With no limit, TCG also takes AVX-512 and GFNI if this host has them.
        set -- "$@" --qemu "$(quoted "$tree/qemu-$target")"
        for bits in 256 128 0; do
            set -- "$@" --qemu \
                "env TINSEL_VECTOR_BITS=$bits $(quoted "$tree/qemu-$target")"
        done
    done
    check "$target: every form, in three builds at four levels" agrees "$@"
    tail -n 1 "$scratch/tap"
}

# The debug tree may run a larger description, with scalar forms and jumps.
check_debug_forms() {
    target=$1
    shift
    shipped=$(description_of "$target")
    extended=$top_srcdir/tests/isa/${shipped##*/}
    [ -f "$extended" ] || return 0
    "$TINSEL" check --list "$shipped" | cut -f 1 >"$scratch/shipped"
    # shellcheck disable=SC2046 # names are single words
    check "$target: the debug tree's own forms" agrees "$@" "$extended" \
        --qemu "$(quoted "$QEMU_DEBUG/qemu-$target")" \
        $("$TINSEL" check --list "$extended" | cut -f 1 |
            grep -vxFf "$scratch/shipped")
}

# check_sweeps OPTION...: the undefined words of each Arm CPU model.
check_sweeps() {
    for target in $targets; do
        [ "$target" != hexagon ] || continue
        need_qemu "$QEMU_STOCK/qemu-$target" "$QEMU_PORTABLE/qemu-$target"
        for cpu in max $(older_cpus_of "$target"); do
            check "$target: the same words are undefined on $cpu" \
                agrees "$(description_of "$target")" --sweep --cpu "$cpu" \
                --qemu "$(quoted "$QEMU_PORTABLE/qemu-$target")" \
                --against "$(quoted "$QEMU_STOCK/qemu-$target")" "$@"
        done
    done
}
