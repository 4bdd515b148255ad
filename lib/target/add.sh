#!/bin/sh
# Usage: add.sh TREE NAME WORK-FOLDER
# The part of `tinsel target --qemu` that follows writing the generated files to
# WORK-FOLDER/overlay/tinsel/NAME.

lib=$(dirname "$0")/..
# shellcheck source=../qemu/common.sh
. "$lib/qemu/common.sh"
# shellcheck source=../qemu/overlay.sh
. "$lib/qemu/overlay.sh"
# shellcheck source=../qemu/user-tree.sh
. "$lib/qemu/user-tree.sh"

name=$2 work=$3
open_tree "$1"
for patch in "$lib"/qemu/*.patch "$lib"/target/*.patch; do
    patch -d "$pristine" -p1 --fuzz=0 --force --dry-run --reverse <"$patch" >/dev/null ||
        apply_patch "$patch" || die "$patch does not apply to $1"
done
echo '#define TINSEL_TCG_IS_PATCHED 0' >"$overlay/tinsel/config.h"
for kept in tinsel/config.h tinsel/isas; do
    [ ! -f "$pristine/$kept" ] || cp "$pristine/$kept" "$overlay/$kept"
done
sh "$lib/target/lay.sh" "$overlay" "$name"
write_overlay

cd "$pristine"
for file in "tinsel/$name/$name"-* "configs/targets/$name-linux-user.mak" \
    "configs/targets/$name-softmmu.mak"; do
    [ -e "$overlay/$file" ] || rm -f "$file"
done
