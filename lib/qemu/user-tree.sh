# shellcheck shell=sh
# Changes a user's own QEMU tree, wholly or not at all. The changes are first
# put together as overlay.sh describes.

# open_tree TREE: sets $pristine, and $overlay within the folder $work, which is
# removed when the script ends.
open_tree() {
    trap 'rm -rf "$work"' EXIT
    trap 'exit 1' HUP INT TERM
    overlay=$work/overlay
    [ -f "$1/VERSION" ] || die "$1 is not a QEMU source tree"
    pristine=$(CDPATH='' cd -- "$1" && pwd)
    check_version "$(cat "$pristine/VERSION")" "$1"
}

# Writes each changed file beside its place.
stage_changes() {
    while read -r folder; do
        mkdir "$pristine/$folder" || return
    done <"$work/new-folders"
    while read -r file; do
        [ ! -e "$pristine/$file" ] || [ -w "$pristine/$file" ] || return
        cp "$overlay/$file" "$pristine/$file.staged" || return
    done <"$work/changed"
}

unstage_changes() {
    while read -r file; do
        rm -f "$pristine/$file.staged"
    done <"$work/changed"
    sort -r "$work/new-folders" | while read -r folder; do
        [ ! -d "$pristine/$folder" ] || rmdir "$pristine/$folder"
    done
}

# Copies the overlay into the tree. From here on an interrupt is ignored.
write_overlay() {
    (cd "$overlay" && find . -type d) | while read -r folder; do
        [ -d "$pristine/$folder" ] || echo "$folder"
    done >"$work/new-folders"
    (cd "$overlay" && find . -type f) | while read -r file; do
        cmp -s "$overlay/$file" "$pristine/$file" || echo "$file"
    done >"$work/changed"

    trap '' HUP INT TERM XFSZ
    if ! (stage_changes); then
        (unstage_changes)
        die "cannot write to $pristine, which is as it was"
    fi
    while read -r file; do
        mv "$pristine/$file.staged" "$pristine/$file"
    done <"$work/changed"
}
