# shellcheck shell=sh
# Changes a user's own QEMU tree, wholly or not at all. The changes are first
# put together as overlay.sh describes. Then the program $tinsel makes them, and
# refuses to replace or remove what it did not write: see compiler/commands/place.c.

# What tinsel-qemu can add. Each part is FRONTEND:DESCRIPTION.
hvx_parts=hexagon:hvx/hvx
neon_parts='aarch64:neon/a64 arm:neon/a32'

interrupts='HUP INT QUIT PIPE ALRM TERM XFSZ'

# shellcheck disable=SC2086 # one word for each signal
ignore_interrupts() {
    trap '' $interrupts
}

# Makes the folder $work, which goes when the script ends, and $overlay in it.
open_work() {
    work=
    trap 'ignore_interrupts; [ -z "$work" ] || rm -rf "$work"' EXIT
    # shellcheck disable=SC2086
    trap 'exit 1' $interrupts
    work=$(ignore_interrupts && realpath -- "$(mktemp -d)")
    overlay=$work/overlay
    mkdir "$overlay"
}

# open_tree TREE: sets $pristine, and waits until no other run is changing it.
open_tree() {
    [ -f "$1/VERSION" ] || die "$1 is not a QEMU source tree"
    pristine=$(CDPATH='' cd -- "$1" && pwd)
    check_version "$(cat "$pristine/VERSION")" "$1"
    exec 9<"$pristine"
    flock 9
    open_work
    mkdir "$overlay/tinsel"
    : >"$overlay.patches"
}

has_applied_patches() {
    set -- "$pristine"/tinsel/applied/[0-9][0-9][0-9]-*.patch
    [ -f "$1" ]
}

# Prints the parts that the tree has.
added_parts() {
    for part in $hvx_parts $neon_parts; do
        if [ -d "$pristine/tinsel/${part%%:*}" ] &&
            grep -qsxF "${part##*/}" "$pristine/tinsel/isas"; then
            echo "$part"
        fi
    done
}

undo_patches() {
    has_applied_patches || return 0
    for patch in "$pristine"/tinsel/applied/[0-9][0-9][0-9]-*.patch; do
        apply_patch "$patch" --reverse ||
            die "cannot undo $patch: the lines that it changed were edited"
    done
}

# The tree's list may name other targets, and folders of the user's own.
keep_isas() {
    [ ! -f "$pristine/tinsel/isas" ] ||
        awk 1 "$pristine/tinsel/isas" >"$overlay/tinsel/isas"
}

# plan OWNER PATH
plan() {
    printf '%s\t%s\n' "$1" "$2" >>"$work/plan"
}

# generate_part FRONTEND:DESCRIPTION
generate_part() {
    say "compiling ${1#*:}.isa"
    "$tinsel" gen "$lib/../isa/${1#*:}.isa" -o "$overlay/tinsel/${1##*/}"
    plan "gen:${1##*/}" "tinsel/${1##*/}/"
}

# carry_out_plan FOLDER: from here on the script runs to its end.
carry_out_plan() {
    ignore_interrupts
    "$tinsel" place -- "$overlay" "$1" "$work/plan"
}

# our_folders ROOT [FIND-OPTION]...: where the runtime, glue and generic target go.
our_folders() (
    cd "$1" || exit
    shift
    for top in tinsel target/tinsel linux-user/tinsel; do
        [ ! -d "$top" ] || find -H "$top" "$@" -type d ! -empty
    done
)

# Makes the tree hold the overlay, and nothing else that an earlier one had.
write_overlay() {
    # For undo_patches, numbered so that the last one applied sorts first.
    number=999
    while read -r patch; do
        copy_file "$patch" "$overlay/tinsel/applied/$number-${patch##*/}"
        number=$((number - 1))
    done <"$overlay.patches"

    our_folders "$overlay" >"$work/folders"
    our_folders "$pristine" -maxdepth 1 >>"$work/folders"
    sort -ru -o "$work/folders" "$work/folders"
    # The list of ISAs is shared with the user, as the patched files are.
    plan edit tinsel/isas
    while read -r folder; do
        plan "qemu:$folder" "$folder/"
    done <"$work/folders"
    (cd "$overlay" && find . \( -name tinsel -o -path ./configs/targets \) -prune \
        -o -type f -print) >"$work/edited"
    while read -r file; do
        plan edit "${file#./}"
    done <"$work/edited"

    carry_out_plan "$pristine"
    while read -r folder; do
        rmdir "$pristine/$folder" 2>/dev/null || :
    done <"$work/folders"
}
