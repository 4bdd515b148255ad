#!/bin/sh
# Usage: lay.sh OVERLAY NAME QEMU-SOURCE
# Puts the generic target, with NAME's configuration, into an overlay (see
# lib/qemu/overlay.sh) that has tinsel/NAME.
set -eu

here=$(dirname "$0")
overlay=$1
name=$2
user=$overlay/linux-user/tinsel
devices=$overlay/configs/devices/$name-softmmu

mkdir -p "$overlay/target/tinsel" "$user" "$overlay/configs/targets" "$devices"
cp "$here"/cpu/* "$overlay/target/tinsel"

cp "$here"/linux-user/* "$here"/../qemu/linux/*.h \
    "$here"/../frontends/guest-protocol.h "$here"/../frontends/guest-serve.h "$user"

for mode in linux-user softmmu; do
    settings=$overlay/tinsel/$name/$name-$mode.mak
    [ ! -f "$settings" ] || cp "$settings" "$overlay/configs/targets"
done
[ ! -f "$overlay/tinsel/$name/$name-linux-user.mak" ] ||
    sh "$here/../qemu/linux/borrow.sh" "$3" "$overlay" "$name"
: >"$devices/default.mak"
