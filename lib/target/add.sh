#!/bin/sh
# Usage: add.sh TREE NAME
# The part of `tinsel target --qemu` that follows writing TREE/tinsel/NAME.

# shellcheck source=../qemu/common.sh
. "$(dirname "$0")/../qemu/common.sh"

here=$(dirname "$0")
tree=$1

# try_patch FILE OPTION...
try_patch() {
    file=$1
    shift
    patch -d "$tree" -p1 --fuzz=0 --force --silent --no-backup-if-mismatch \
        "$@" <"$file" >/dev/null
}

check_version "$(cat "$tree/VERSION")" "$tree"
for patch in "$here"/../qemu/*.patch "$here"/*.patch; do
    if ! try_patch "$patch" --dry-run --reverse; then
        try_patch "$patch" --dry-run || die "$patch does not apply to $tree"
        try_patch "$patch"
    fi
done
sh "$here/lay.sh" "$@"
[ -f "$tree/tinsel/config.h" ] ||
    echo '#define TINSEL_TCG_IS_PATCHED 0' >"$tree/tinsel/config.h"
