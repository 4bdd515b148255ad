#!/bin/sh
# Usage: lay.sh QEMU-FOLDER TREE [FRONTEND:ISA:GENERATED-FOLDER]...
# Brings QEMU-FOLDER/trees/TREE/source up to date: QEMU's source, with the
# runtime and each FRONTEND's glue, patches and generated code.
#
# All that differs from QEMU is first put together in an overlay, so that a bad
# patch changes nothing. Then only the files whose contents changed are written.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

lib=$(cd "$(dirname "$0")/.." && pwd)
pristine=$1/source
tree=$1/trees/$2
overlay=$tree/overlay
shift 2

# copy_file FROM TO
copy_file() {
    mkdir -p "$(dirname "$2")"
    cp "$1" "$2"
}

# add_files SUBFOLDER FILE...
add_files() {
    destination=$overlay/tinsel/$1
    shift
    mkdir -p "$destination"
    for file; do
        [ ! -e "$file" ] || cp -R "$file" "$destination"
    done
}

# add_patches FOLDER
add_patches() {
    for patch in "$1"/*.patch; do
        [ -f "$patch" ] || continue
        sed -n 's|^--- a/\([^[:space:]]*\).*|\1|p' "$patch" |
            while read -r file; do
                if [ -f "$pristine/$file" ] && [ ! -f "$overlay/$file" ]; then
                    copy_file "$pristine/$file" "$overlay/$file"
                fi
            done
        patch -d "$overlay" -p1 --fuzz=0 --force --silent \
            --no-backup-if-mismatch <"$patch" >&2 ||
            die "$patch does not apply to QEMU $(cat "$pristine/VERSION")"
    done
}

# add_glue NAME: lays lib/frontends/NAME once, after the folders it `needs`.
add_glue() (
    folder=$lib/frontends/$1
    [ ! -d "$overlay/tinsel/$1" ] || return 0
    if [ -f "$folder/needs" ]; then
        while read -r needed; do
            add_glue "$needed"
        done <"$folder/needs"
    fi
    add_files "$1" "$folder"/glue*
    add_patches "$folder"
)

# add_frontend FRONTEND:ISA:GENERATED-FOLDER
add_frontend() {
    rest=${1#*:}
    isa=${rest%%:*}
    add_files "$isa" "${rest#*:}"/*
    echo "$isa" >>"$overlay/tinsel/isas"
    add_glue "${1%%:*}"
}

# Every tree but the portable one has the patches to TCG itself.
add_tcg() {
    is_patched=0
    if [ "${tree##*/}" != portable ]; then
        is_patched=1
        add_files tcg "$lib"/tcg/*.h "$lib"/tcg/*.inc
        add_patches "$lib/tcg"
    fi
    echo "#define TINSEL_TCG_IS_PATCHED $is_patched" >"$overlay/tinsel/config.h"
}

rm -rf "$overlay"
mkdir -p "$overlay"
if [ $# -gt 0 ]; then
    add_files . "$lib"/runtime/*
    add_patches "$lib/qemu"
    add_tcg
    for part; do
        add_frontend "$part"
    done
fi

if [ ! -d "$tree/source" ]; then
    rm -rf "$tree/source.new"
    cp -a "$pristine" "$tree/source.new"
    : >"$tree/laid"
    mv "$tree/source.new" "$tree/source"
fi

(cd "$overlay" && find . -type f) >"$tree/wanted"
sort -u -o "$tree/laid" "$tree/laid" "$tree/wanted"
while read -r file; do
    from=$overlay/$file
    [ -f "$from" ] || from=$pristine/$file
    if [ ! -f "$from" ]; then
        rm -f "$tree/source/$file"
    elif ! cmp -s "$from" "$tree/source/$file"; then
        copy_file "$from" "$tree/source/$file"
    fi
done <"$tree/laid"
mv "$tree/wanted" "$tree/laid"
rm -rf "$overlay"
