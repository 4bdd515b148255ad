#!/bin/sh
# Adds tinsel's generated code to a QEMU source tree, or takes it out again.

here=$(dirname "$(readlink -f "$0")")
lib='@INSTALLED_LIB@'
[ ! -f "$here/config.status" ] || lib='@SOURCE_LIB@'
lib=${TINSEL_LIB:-$lib}
tinsel=$here/tinsel
# shellcheck source=common.sh
. "$lib/qemu/common.sh"
# shellcheck source=overlay.sh
. "$lib/qemu/overlay.sh"
# shellcheck source=user-tree.sh
. "$lib/qemu/user-tree.sh"

usage() {
    cat <<'END'
Usage:
  tinsel-qemu add [--portable | --no-control-flow] DIR ISA...
  tinsel-qemu remove DIR
  tinsel-qemu ir BUILD TARGET FILE.c...

Add HVX or NEON to the QEMU source tree DIR, or take them out again. Or compile
C helpers to FILE.ll for tinsel gen, as the QEMU build in BUILD compiles them.

Arguments:
  ISA                  hvx, neon, or helpers for just the runtime that those need
  TARGET               As in riscv64-linux-user
  --portable           Leave TCG itself as it is, at some cost in speed
  --no-control-flow    Leave out the patches that speed up branches and calls

Examples:
  tinsel-qemu add ~/qemu hvx neon
  tinsel-qemu remove ~/qemu
END
}

bad_usage() {
    say "$1"
    echo "Try 'tinsel-qemu --help'." >&2
    exit 2
}

# Its files lie among ours, in the folder tinsel/.
refuse_whole_target() {
    [ ! -d "$pristine/target/tinsel" ] ||
        die "$1 holds the output of tinsel target, which would be lost"
}

add() {
    kind=tinsel
    while [ "${1-}" = --portable ] || [ "${1-}" = --no-control-flow ]; do
        [ "$kind" = portable ] || kind=${1#--}
        shift
    done
    [ $# -ge 2 ] || bad_usage "add needs a folder and hvx, neon or helpers"
    tree=$1
    shift
    hvx='' neon=''
    for name; do
        case $name in
        hvx) hvx=$hvx_parts ;;
        neon) neon=$neon_parts ;;
        helpers) ;;
        *) bad_usage "'$name' is neither hvx nor neon nor helpers" ;;
        esac
    done
    open_tree "$tree"
    refuse_whole_target "$tree"
    ! has_applied_patches ||
        die "$tree/tinsel exists: run tinsel-qemu remove first"

    add_runtime "$kind"
    keep_isas
    for part in $hvx $neon; do
        add_glue "${part%%:*}"
        list_isa "${part##*/}"
    done
    for part in $hvx $neon; do
        generate_part "$part"
    done
    write_overlay
    say "added to $tree: build QEMU as usual"
}

remove() {
    [ $# -eq 1 ] || bad_usage "remove needs one folder"
    open_tree "$1"
    refuse_whole_target "$1"
    has_applied_patches || die "nothing was added to $1"
    undo_patches
    : >"$work/isas"
    for part in $(added_parts); do
        plan "gen:${part##*/}" "tinsel/${part##*/}/"
        echo "${part##*/}" >>"$work/isas"
    done
    grep -svxFf "$work/isas" "$pristine/tinsel/isas" >"$overlay/tinsel/isas" ||
        rm "$overlay/tinsel/isas"
    write_overlay
    say "removed from $1"
    [ ! -d "$pristine/tinsel" ] ||
        say "$1/tinsel stays, as it holds other files"
}

ir() {
    [ $# -ge 3 ] || bad_usage "ir needs a build folder, a target and C files"
    build=$(realpath -m -- "$1")
    scripts=$(realpath -- "$lib/qemu")
    shift
    open_work
    (cd "$overlay" && CLANG=${CLANG:-@CLANG@} sh "$scripts/emit-ir.sh" "$build" "$@")
    for file in "$overlay"/*.ll; do
        plan "ir:${file##*/}" "${file##*/}"
    done
    carry_out_plan .
}

case "${1-} ${2-} " in
'-h '* | *'--help '*) usage ;;
'add '* | 'remove '* | 'ir '*) "$@" ;;
*) bad_usage "the command must be add, remove or ir" ;;
esac
