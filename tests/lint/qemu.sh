#!/bin/sh
# Usage: qemu.sh TREE CLANG-TIDY-COMMAND...
# Lints the runtime and the glue with the commands that QEMU compiles them with.
# A file that the tree does not compile is left out, as is one that does not
# match $LINT_FILES.
set -eu

tree=$1
shift

# QEMU's own files are not held to our warnings, and generated ones are left to
# QEMU's. A file of QEMU's is read only if it includes code of ours.
generated=$(paste -s -d '|' "$tree/source/tinsel/isas")
ours=$(grep -E '^\./(target/|linux-user/)?tinsel/' "$tree/laid" |
    grep -Ev "^\./tinsel/($generated)/")
# shellcheck disable=SC2046,SC2086 # lists of plain names
filter=$(printf '{"name":"%s"},' $(printf '%s\n' $ours | cut -d/ -f2-))
includers=$(cd "$tree/source" && grep -v '/tinsel/' "$tree/laid" |
    grep '\.c$' | xargs -r grep -l '#include "tinsel/.*\.inc"') || true

# One command for each file is enough, and it must be a user-mode one.
mkdir -p "$tree/lint"
awk -v RS='\n  }' '
    !match($0, /"file": "[^"]*"/) || /-DCONFIG_SOFTMMU/ { next }
    !seen[substr($0, RSTART, RLENGTH)]++ {
        sub(/^[^{]*/, "")
        printf "%s%s}", count++ ? "," : "[", $0
    }
    END { print "]" }
' "$tree/build/compile_commands.json" >"$tree/lint/compile_commands.json"

# The analyzer is left out: the runtime relies on what generated code passes it,
# so nearly every path that it reports is impossible.
# shellcheck disable=SC2086 # lists of plain names
printf '%s\n' $includers $ours | sed -n "/\.c$/s|^\./||p" |
    grep -E "${LINT_FILES:-.}" | while read -r file; do
    ! grep -q "/source/$file\"" "$tree/lint/compile_commands.json" || echo "$file"
done |
    xargs -P "$(nproc)" -I FILE "$@" -p "$tree/lint" --checks='-clang-analyzer-*' \
        --line-filter="[${filter%,}]" --extra-arg=-Wno-unknown-warning-option \
        "$tree/source/FILE"
