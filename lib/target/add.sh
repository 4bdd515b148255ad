#!/bin/sh
# Usage: add.sh TREE NAME WORK-FOLDER KIND
# The part of `tinsel target --qemu` that follows writing the generated files to
# WORK-FOLDER/overlay/tinsel/NAME. KIND is as for add_tcg, but patches that a
# tree has stay.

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
if [ -d "$pristine/tinsel/tcg" ]; then
    add_files tcg "$lib"/tcg/*.h "$lib"/tcg/*.inc
else
    add_tcg "$4"
fi
[ ! -f "$pristine/tinsel/isas" ] || cp "$pristine/tinsel/isas" "$overlay/tinsel"
sh "$lib/target/lay.sh" "$overlay" "$name"
write_overlay

cd "$pristine"
for file in "tinsel/$name/$name"-* "configs/targets/$name-linux-user.mak" \
    "configs/targets/$name-softmmu.mak"; do
    [ -e "$overlay/$file" ] || rm -f "$file"
done
