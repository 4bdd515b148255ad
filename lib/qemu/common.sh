# shellcheck shell=sh
# Shared by the scripts that get and build QEMU.

set -eu
export LC_ALL=C

# The QEMU release series that tinsel supports, and where Debian has it.
# shellcheck disable=SC2034
qemu_series=11.1 qemu_suite=trixie-backports debian_suite=trixie

say() {
    printf 'tinsel: %s\n' "$*" >&2
}

die() {
    say "$@"
    exit 1
}

# check_version VERSION WHOSE
check_version() {
    case $1 in
    "$qemu_series".*) ;;
    *) die "$2 is QEMU $1, but tinsel needs QEMU $qemu_series" ;;
    esac
}

# use_debian FOLDER KIND SUITE [ARCHITECTURE]: makes debian_get read SUITE of
# this machine's Debian mirror. KIND is deb, deb-src or both. The lists live
# in FOLDER, so that the system's apt setup stays as it is.
use_debian() {
    apt_folder=$1
    apt_architecture=${4-$(dpkg --print-architecture)}
    # shellcheck disable=SC2016 # apt expands the field
    apt_mirror=$(apt-get indextargets --format '$(REPO_URI)' \
        'Origin: Debian' 'Label: Debian' | head -n 1)
    [ -n "$apt_mirror" ] ||
        die "apt knows no Debian mirror: run apt-get update"
    mkdir -p "$apt_folder/lists/partial"
    : >"$apt_folder/status"
    for apt_kind in $2; do
        echo "$apt_kind" \
            '[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]' \
            "$apt_mirror $3 main"
    done >"$apt_folder/sources.list"
    debian_get update --error-on=any
}

# debian_get APT-GET-ARGUMENT...
debian_get() {
    apt-get -q -o Dir::Etc::sourcelist="$apt_folder/sources.list" \
        -o Dir::Etc::sourceparts=- -o Dir::State::lists="$apt_folder/lists" \
        -o Dir::State::status="$apt_folder/status" -o Dir::Cache="$apt_folder" \
        -o APT::Architecture="$apt_architecture" \
        -o APT::Architectures="$apt_architecture" \
        -o Acquire::Languages=none -o Acquire::Retries=3 \
        -o APT::Sandbox::User="$(id -un)" "$@"
}
