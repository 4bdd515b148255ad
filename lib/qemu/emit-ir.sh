#!/bin/sh
# Usage: emit-ir.sh BUILD-FOLDER OBJECT OUTPUT.ll
# Compiles to LLVM IR, for `tinsel gen`, the C file that a QEMU build compiles
# to OBJECT, a path as in its compile_commands.json. $CLANG is the compiler.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

[ $# -eq 3 ] || die "usage: emit-ir.sh BUILD-FOLDER OBJECT OUTPUT.ll"
output=$(realpath "$3")
cd "$1"
command=$(sed -n 's/^ *"command": "\(.*\)",$/\1/p' compile_commands.json |
    grep -F -e " -o $2 " | sed 's/\\\(.\)/\1/g')
[ -n "$command" ] || die "$1/compile_commands.json has no command for $2"

# Only the options that bear on the meaning: clang lacks some of GCC's others.
eval "set -- $command"
for word; do
    shift
    case ${previous-}:$word in
    -isystem:* | -iquote:* | -include:* | -c:* | *:-[DUI]* | *:-i* | *:-std=* | \
        *:-pthread | *:-fwrapv | *:-fno-strict-aliasing | *:-m*)
        set -- "$@" "$word"
        ;;
    esac
    previous=$word
done
"${CLANG:-clang}" "$@" -w -O1 -Xclang -disable-llvm-passes -gline-tables-only \
    -fno-discard-value-names -S -emit-llvm -o "$output"
