#!/bin/sh
# Usage: get-programs.sh FOLDER
# Fills FOLDER with programs from Debian 12, the last release for mipsel (root/),
# and inputs for them.

# shellcheck source=../../lib/qemu/common.sh
. "$(dirname "$0")/../../lib/qemu/common.sh"
# shellcheck source=../../lib/qemu/debian.sh
. "$(dirname "$0")/../../lib/qemu/debian.sh"

jobs=$(cd "$(dirname "$0")" && pwd)/jobs
rm -rf "$1"
mkdir -p "$1/download/archives/partial" "$1/root"
cd "$1"

say "fetching programs for mipsel"
use_debian "$PWD/download" deb bookworm mipsel
debian_apt get -qqy install --download-only --no-install-recommends \
    bash bzip2 flac gzip lame lua5.4 perl-base python3.11-minimal sqlite3 xz-utils zstd
for package in download/archives/*.deb; do
    dpkg-deb -x "$package" root
done
rm -rf download

# An absolute link would lead out of the folder.
find root -type l -lname '/*' | while read -r link; do
    ln -sfnr "root$(readlink "$link")" "$link"
done

awk -f "$jobs/words.awk" >words.txt
LC_ALL=C awk -f "$jobs/tones.awk" >tones.raw
