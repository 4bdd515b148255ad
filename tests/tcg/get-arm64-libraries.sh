#!/bin/sh
# Usage: get-arm64-libraries.sh FOLDER
# Fills FOLDER with the arm64 libraries that QEMU needs, and a pkg-config that
# finds them. They come from this machine's release of Debian, to suit the C
# library of its cross compiler.

# shellcheck source=../../lib/qemu/common.sh
. "$(dirname "$0")/../../lib/qemu/common.sh"
# shellcheck source=../../lib/qemu/debian.sh
. "$(dirname "$0")/../../lib/qemu/debian.sh"

command -v aarch64-linux-gnu-gcc >/dev/null ||
    die "install gcc-aarch64-linux-gnu and libc6-dev-arm64-cross"
rm -rf "$1"
mkdir -p "$1/download"
cd "$1"

say "fetching GLib and zlib for arm64"
use_debian "$PWD/download" deb "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" arm64
# Since Debian 13, GLib's own files are in libgio-2.0-dev.
glib=libgio-2.0-dev
[ -n "$(listed_versions $glib .)" ] || glib=libglib2.0-dev
for package in $glib libpcre2-dev zlib1g-dev \
    $(debian_apt cache depends $glib | grep -o 'libsysprof[a-z0-9-]*-dev'); do
    download_package deb "$package"
    dpkg-deb -x download/files/*.deb .
done
rm -rf download
# They are linked statically, so that an emulator needs only the C library.
find . -name '*.so' -delete

cat >pkg-config <<'END'
#!/bin/sh
root=$(dirname "$0")
PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_PATH='' \
    PKG_CONFIG_LIBDIR=$root/usr/lib/aarch64-linux-gnu/pkgconfig \
    exec pkg-config --static "$@"
END
chmod +x pkg-config
