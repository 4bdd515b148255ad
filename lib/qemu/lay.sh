#!/bin/sh
# Usage: lay.sh QEMU-FOLDER TREE [FRONTEND:ISA:GENERATED-FOLDER]...
# Brings QEMU-FOLDER/trees/TREE/source up to date: QEMU's source, with the
# runtime and each FRONTEND's glue, patches and generated code.
#
# All that differs from QEMU is first put together in an overlay, so that a bad
# patch changes nothing. Then only the files whose contents changed are written.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=overlay.sh
. "$(dirname "$0")/overlay.sh"

lib=$(cd "$(dirname "$0")/.." && pwd)
pristine=$1/source
tree=$1/trees/$2
overlay=$tree/overlay
shift
make_overlay "$@"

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
