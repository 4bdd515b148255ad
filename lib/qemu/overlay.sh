# shellcheck shell=sh
# Puts together in the folder $overlay all that differs from the QEMU source in
# $pristine, which it only reads. $lib is tinsel's lib/ folder.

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

# apply_patch PATCH [OPTION]...
apply_patch() {
    patch=$1
    shift
    sed -n 's|^--- a/\([^[:space:]]*\).*|\1|p' "$patch" |
        while read -r file; do
            if [ -f "$pristine/$file" ] && [ ! -f "$overlay/$file" ]; then
                copy_file "$pristine/$file" "$overlay/$file"
            fi
        done
    patch -d "$overlay" -p1 --fuzz=0 --force --silent --no-backup-if-mismatch \
        --reject-file=- "$@" <"$patch" >&2
}

# add_patches FOLDER: applies them, and lists them in $overlay.patches.
add_patches() {
    for patch in "$1"/*.patch; do
        [ -f "$patch" ] || continue
        apply_patch "$patch" ||
            die "$patch does not apply to QEMU $(cat "$pristine/VERSION")"
        printf '%s\n' "$patch" >>"$overlay.patches"
    done
}

# add_series SUBFOLDER FOLDER: the patches in FOLDER, and the files they include.
add_series() {
    add_files "$1" "$2"/*.h "$2"/*.inc
    add_patches "$2"
}

# add_glue NAME: lays lib/frontends/NAME once, after the folders it `needs`.
# Its folder control/ comes only with the series for control flow.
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
    [ "$has_control" = 0 ] || add_series "$1" "$folder/control"
)

# list_isa NAME: makes meson build tinsel/NAME.
list_isa() {
    grep -qxF "$1" "$overlay/tinsel/isas" || echo "$1" >>"$overlay/tinsel/isas"
}

# add_frontend FRONTEND:ISA:GENERATED-FOLDER. The frontend `target` is the
# generic one, for the output of `tinsel target`.
add_frontend() {
    rest=${1#*:}
    isa=${rest%%:*}
    add_files "$isa" "${rest#*:}"/*
    list_isa "$isa"
    if [ "${1%%:*}" = target ]; then
        if [ ! -d "$overlay/target/tinsel" ]; then
            add_patches "$lib/target"
            add_patches "$lib/qemu/linux"
        fi
        sh "$lib/target/lay.sh" "$overlay" "$isa" "$pristine"
    else
        add_glue "${1%%:*}"
    fi
}

# add_tcg KIND: the patches to TCG itself. A kind that ends in `portable` has
# none, `no-control-flow` has the vector series, and any other has both series.
add_tcg() {
    case $1 in
    *portable) has_vector=0 has_control=0 ;;
    no-control-flow) has_vector=1 has_control=0 ;;
    *) has_vector=1 has_control=1 ;;
    esac
    [ $has_vector = 0 ] || add_series tcg "$lib/tcg/vector"
    [ $has_control = 0 ] || add_series tcg "$lib/tcg/control"
    printf '#define TINSEL_%s\n' "TCG_IS_PATCHED $has_vector" \
        "HAS_CONTROL_FLOW $has_control" >"$overlay/tinsel/config.h"
}

# add_runtime KIND: all in one folder, since those below tinsel/ are named by users.
add_runtime() {
    add_files . "$lib"/abi/* "$lib"/runtime/*.* "$lib"/runtime/*/*
    add_patches "$lib/qemu"
    add_tcg "$1"
    : >"$overlay/tinsel/isas"
}

# make_overlay KIND [FRONTEND:ISA:GENERATED-FOLDER]...
make_overlay() {
    rm -rf "$overlay" "$overlay.patches"
    mkdir -p "$overlay"
    [ $# -gt 1 ] || return 0
    add_runtime "$1"
    shift
    for part; do
        add_frontend "$part"
    done
}
