# shellcheck shell=sh
# shellcheck source=tests/qemu/common.sh
. "$top_srcdir/tests/qemu/common.sh"

# blocks KIND PAGE LAST: the blocks of that kind, ahead of the heading LAST.
blocks() {
    awk -v kind="$1" -v last="$3" '
        $0 == "## " last { exit }
        /^```/ { is_wanted = $0 == "```" kind; next }
        is_wanted' "$top_srcdir/doc/$2.md"
}

# follows_page PAGE LAST: its commands, as written, print what it shows.
follows_page() {
    blocks sh "$@" >"$scratch/commands"
    blocks text "$@" >"$scratch/expected"
    mkdir "$scratch/folder" &&
        (cd "$scratch/folder" &&
            BUILD=$top_builddir PATH=$top_builddir:$PATH sh -e ../commands) >"$scratch/actual" &&
        [ -s "$scratch/expected" ] && diff "$scratch/expected" "$scratch/actual"
}
