#!/bin/sh
# Adds tinsel's generated code to a QEMU source tree, or takes it out again.

here=$(dirname "$(readlink -f "$0")")
lib='@INSTALLED_LIB@'
[ ! -f "$here/config.status" ] || lib='@SOURCE_LIB@'
lib=${TINSEL_LIB:-$lib}
# shellcheck source=common.sh
. "$lib/qemu/common.sh"
# shellcheck source=overlay.sh
. "$lib/qemu/overlay.sh"
# shellcheck source=user-tree.sh
. "$lib/qemu/user-tree.sh"

usage() {
    cat <<'END'
Usage:
  tinsel-qemu add [--portable] DIR ISA...
  tinsel-qemu remove DIR
  tinsel-qemu ir BUILD TARGET FILE.c...

Add HVX or NEON to the QEMU source tree DIR, or take them out again. Or compile
C helpers to FILE.ll for tinsel gen, as the QEMU build in BUILD compiles them.

Arguments:
  ISA            hvx, neon, or helpers for just the runtime that those need
  TARGET         As in riscv64-linux-user
  --portable     Leave TCG itself as it is, at some cost in speed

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
    if [ "${1-}" = --portable ]; then
        kind=portable
        shift
    fi
    [ $# -ge 2 ] || bad_usage "add needs a folder and hvx, neon or helpers"
    tree=$1
    shift
    # Each part is FRONTEND:DESCRIPTION.
    hvx='' neon=''
    for name; do
        case $name in
        hvx) hvx=hexagon:hvx/hvx ;;
        neon) neon='aarch64:neon/a64 arm:neon/a32' ;;
        helpers) ;;
        *) bad_usage "'$name' is neither hvx nor neon nor helpers" ;;
        esac
    done
    work=$(mktemp -d)
    open_tree "$tree"
    refuse_whole_target "$tree"
    [ ! -e "$pristine/tinsel" ] ||
        die "$tree/tinsel exists: run tinsel-qemu remove first"

    set --
    for part in $hvx $neon; do
        set -- "$@" "${part%%:*}:${part##*/}:$work/${part##*/}"
    done
    make_overlay $kind "$@"
    [ $# -gt 0 ] || add_runtime $kind
    for part in $hvx $neon; do
        say "compiling ${part#*:}.isa"
        "$here/tinsel" gen "$lib/../isa/${part#*:}.isa" \
            -o "$overlay/tinsel/${part##*/}"
    done

    # For `remove`, numbered so that the last one applied sorts first.
    number=999
    while read -r patch; do
        copy_file "$patch" "$overlay/tinsel/applied/$number-${patch##*/}"
        number=$((number - 1))
    done <"$overlay.patches"
    write_overlay
    say "added to $tree: build QEMU as usual"
}

remove() {
    [ $# -eq 1 ] || bad_usage "remove needs one folder"
    work=$(mktemp -d)
    open_tree "$1"
    refuse_whole_target "$1"
    [ -d "$pristine/tinsel/applied" ] || die "nothing was added to $1"
    mkdir "$overlay"
    for patch in "$pristine"/tinsel/applied/*.patch; do
        apply_patch "$patch" --reverse ||
            die "cannot undo $patch: the lines that it changed were edited"
    done
    write_overlay
    rm -rf "$pristine/tinsel"
    say "removed from $1"
}

ir() {
    [ $# -ge 3 ] || bad_usage "ir needs a build folder, a target and C files"
    CLANG=${CLANG:-@CLANG@} sh "$lib/qemu/emit-ir.sh" "$@"
}

case "${1-} ${2-} " in
'-h '* | *'--help '*) usage ;;
'add '* | 'remove '* | 'ir '*) "$@" ;;
*) bad_usage "the command must be add, remove or ir" ;;
esac
