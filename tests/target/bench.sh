#!/bin/sh
# Usage: bench.sh PROGRAM STOCK OURS
# Times guest/speed.c: the best of three, in milliseconds. TINSEL_LOOKUP=0 turns
# off the TCG patch for jumps, which a hand-written frontend could use as well.
set -eu

# best COMMAND...: sets $best, and fails if it prints anything but $expected.
best() {
    best=
    for _ in 1 2 3; do
        start=$(date +%s%N)
        [ "$("$@")" = "$expected" ]
        took=$((($(date +%s%N) - start) / 1000000))
        [ "${best:=$took}" -le "$took" ] || best=$took
    done
}

printf '%-12s %8s %8s %8s %18s\n' program stock ours speedup 'ours, plain jumps'
for name in interpreter sort compressor matrix functions; do
    expected=$("$2" "$1" "$name")
    best "$2" "$1" "$name"
    stock=$best
    best env TINSEL_LOOKUP=0 "$3" "$1" "$name"
    plain=$best
    best "$3" "$1" "$name"
    echo "$name $stock $best $plain" |
        awk '{ printf "%-12s %8d %8d %7.2fx %18d\n", $1, $2, $3, $2 / $3, $4 }'
done
