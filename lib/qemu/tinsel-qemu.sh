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

usage() {
    cat <<'END'
Usage:
  tinsel-qemu add [--portable] DIR ISA...
  tinsel-qemu remove DIR

Add HVX or NEON to the QEMU source tree DIR, or take them out again.

Arguments:
  ISA            hvx or neon
  --portable     Leave TCG itself as it is, at some cost in speed

Example:
  tinsel-qemu add ~/qemu hvx neon
END
}

bad_usage() {
    say "$1"
    echo "Try 'tinsel-qemu --help'." >&2
    exit 2
}

open_tree() {
    [ -f "$1/VERSION" ] || die "$1 is not a QEMU source tree"
    pristine=$(CDPATH='' cd -- "$1" && pwd)
    check_version "$(cat "$pristine/VERSION")" "$1"
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    trap 'exit 1' HUP INT TERM
    overlay=$work/overlay
}

# Copies the overlay into the tree, once it is sure that every file can be.
write_overlay() {
    (cd "$overlay" && find . -type f ! -path './tinsel/*') >"$work/patched"
    echo . >>"$work/patched"
    while read -r file; do
        [ -w "$pristine/$file" ] || die "cannot write $pristine/$file"
    done <"$work/patched"
    trap '' HUP INT TERM
    cp -R "$overlay/." "$pristine"
}

add() {
    kind=tinsel
    if [ "${1-}" = --portable ]; then
        kind=portable
        shift
    fi
    [ $# -ge 2 ] || bad_usage "add needs a folder and hvx or neon"
    folder=$1
    shift
    # Each part is FRONTEND:DESCRIPTION.
    hvx='' neon=''
    for name; do
        case $name in
        hvx) hvx=hexagon:hvx/hvx ;;
        neon) neon='aarch64:neon/a64 arm:neon/a32' ;;
        *) bad_usage "'$name' is neither hvx nor neon" ;;
        esac
    done
    open_tree "$folder"
    [ ! -e "$pristine/tinsel" ] ||
        die "$folder/tinsel exists: run tinsel-qemu remove first"

    set --
    for part in $hvx $neon; do
        set -- "$@" "${part%%:*}:${part##*/}:$work/${part##*/}"
    done
    make_overlay $kind "$@"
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
    say "added to $folder: build QEMU as usual"
}

remove() {
    [ $# -eq 1 ] || bad_usage "remove needs one folder"
    open_tree "$1"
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

case ${1-} in
add | remove) "$@" ;;
-h | --help) usage ;;
*) bad_usage "the command must be add or remove" ;;
esac
