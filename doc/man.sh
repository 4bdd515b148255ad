#!/bin/sh
# Usage: man.sh PROGRAM TEMPLATE
# Prints TEMPLATE with its line @HELP@ replaced by what PROGRAM --help prints,
# for itself and for each command that it lists.
set -eu
export LC_ALL=C

verbatim() {
    echo .EX
    sed 's/\\/\\e/g; s/-/\\-/g; s/^[.'"'"']/\\\&&/; s/\[OPTION?\]/[OPTION...]/'
    echo .EE
}

help=$("$1" --help)
sed '/^@HELP@$/,$d' "$2"
# That line names a folder of the build.
printf '%s\n' "$help" | sed '/^The examples/d' | verbatim
for command in $(printf '%s\n' "$help" | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    echo ".SS $command"
    "$1" "$command" --help | sed '/^Help Options:/,/^$/d; s/^Application //' | verbatim
done
sed '1,/^@HELP@$/d' "$2"
