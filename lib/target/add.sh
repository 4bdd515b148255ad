#!/bin/sh
# Usage: add.sh TINSEL TREE NAME GENERATED-FOLDER PATCH-TCG NO-CONTROL-FLOW
# The part of `tinsel target --qemu` that follows writing the generated files.
# The last two are `true` if that option was given. Where they do not say
# otherwise, the tree keeps the patches to TCG that it has.

lib=$(dirname "$0")/..
# shellcheck source=../qemu/common.sh
. "$lib/qemu/common.sh"
# shellcheck source=../qemu/overlay.sh
. "$lib/qemu/overlay.sh"
# shellcheck source=../qemu/user-tree.sh
. "$lib/qemu/user-tree.sh"

tinsel=$1 name=$3 patch_tcg=$5 no_control_flow=$6
open_tree "$2"
cp -R "$4" "$overlay/tinsel/$name"

# The patches may have changed since the tree got them. Release 0.1 left no copy
# of those that this command applied, so they are tried one by one.
undo_patches
for patch in "$lib"/release-0.1/*.patch; do
    if apply_patch "$patch" --reverse --dry-run 2>/dev/null; then
        apply_patch "$patch" --reverse
    fi
done

# Release 0.1 had both series or neither, and wrote only TINSEL_TCG_IS_PATCHED.
case $patch_tcg,$(cat "$pristine/tinsel/config.h" 2>/dev/null) in
false,*'IS_PATCHED 1'*'CONTROL_FLOW 0'*) kind=no-control-flow ;;
true,* | *'IS_PATCHED 1'*) kind=tinsel ;;
*) kind=portable ;;
esac
[ "$kind,$no_control_flow" != tinsel,true ] || kind=no-control-flow
add_runtime "$kind"
for part in $(added_parts); do
    add_glue "${part%%:*}"
done
keep_isas

# Generated code fits only the runtime of the same release.
if ! cmp -s "$pristine/tinsel/emitter.h" "$overlay/tinsel/emitter.h"; then
    for part in $(added_parts); do
        generate_part "$part"
    done
    while read -r other; do
        [ -d "$overlay/tinsel/$other" ] ||
            say "the runtime has changed: generate tinsel/$other again"
    done <"$overlay/tinsel/isas"
fi
list_isa "$name"
add_patches "$lib/target"
add_patches "$lib/qemu/linux"
sh "$lib/target/lay.sh" "$overlay" "$name" "$pristine"

# The choice of devices is the user's to edit.
[ ! -e "$pristine/configs/devices/$name-softmmu/default.mak" ] ||
    rm -r "$overlay/configs/devices"
plan "gen:$name" "tinsel/$name/"
plan "target:$name" "tinsel/$name/"
plan "target:$name" configs/targets/
write_overlay
