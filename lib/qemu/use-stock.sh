#!/bin/sh
# Usage: use-stock.sh QEMU-FOLDER BUILT-FOLDER TARGET...
# Makes QEMU-FOLDER/stock lead to emulators that the user has built.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

folder=$1
built=$2
shift 2

for target; do
    emulator=$built/qemu-$target
    [ -x "$emulator" ] || die "$emulator is not built"
    check_version "$("$emulator" --version | awk 'NR == 1 { print $3 }')" "$emulator"
done
ln -sfn "$built" "$folder/stock"
