#!/bin/sh
# Usage: get-source.sh QEMU-FOLDER [USER-SOURCE]
# Puts QEMU's source in QEMU-FOLDER/source: a copy of USER-SOURCE, or Debian's.
# Trees built from another source are removed.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

folder=$1
origin=${2:-Debian $qemu_series}
stamp=$folder/source.origin
fresh=$folder/source.new

is_current() {
    [ -f "$stamp" ] && [ "$(cat "$stamp")" = "$origin" ] || return 1
    [ ! -d "$origin" ] || [ -z "$(cd "$origin" && find . \
        \( -path ./.git -o -path ./build -o -path ./roms \) -prune -o \
        -type f -newer "$stamp" -print -quit)" ]
}

copy_user_source() {
    check_version "$(cat "$origin/VERSION")" "$origin"
    say "copying QEMU from $origin"
    mkdir -p "$fresh"
    tar -C "$origin" --exclude=./.git --exclude=./build --exclude=./roms \
        -cf "$fresh.tar" .
    tar -C "$fresh" --no-same-owner -xf "$fresh.tar"
    rm "$fresh.tar"
    chmod -R u+w "$fresh"
}

fetch_debian_source() {
    say "fetching QEMU $qemu_series from Debian $qemu_suite"
    download=$folder/download
    rm -rf "$download"
    use_debian "$download" deb-src "$qemu_suite"
    (cd "$download" && debian_get source --download-only qemu)
    mkdir -p "$fresh"
    tar -C "$fresh" --no-same-owner --strip-components=1 --anchored \
        --no-wildcards-match-slash --exclude='*/roms' \
        -xf "$download"/qemu_*.orig.tar.*z
    rm -rf "$download"
    check_version "$(cat "$fresh/VERSION")" "Debian's qemu in $qemu_suite"
}

is_current && exit
rm -rf "$fresh"
if [ -n "${2-}" ]; then
    copy_user_source
else
    fetch_debian_source
fi

# Debian's source has no firmware and no Python wheels. Our emulators need
# neither, so the build must not ask for them.
sed -i -e "/^subdir('dtb')/d" -e 's/^if unpack_edk2_blobs$/if false/' \
    "$fresh/pc-bios/meson.build"
sed -i -e '/^pycotap/d' -e '/^\[tooling\]/,/^\[/{/^"/d}' "$fresh/pythondeps.toml"

rm -rf "$stamp" "$folder/source" "$folder/trees"
mv "$fresh" "$folder/source"
printf '%s\n' "$origin" >"$stamp"
