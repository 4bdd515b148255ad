#!/bin/sh
# seed.sh SOURCE-TREE TINSEL FOLDER: writes the fuzzers' first inputs, and a
# dictionary of the words in them.
set -eu
top=$1 tinsel=$2 out=$3
mkdir -p "$out/description" "$out/assembly"

# description NAME FILE...: joins the files, since an input has no neighbours.
description() {
    name=$1
    shift
    sed '/^import/d; /^ *\/\//d' "$@" >"$out/description/$name"
}

for file in "$top"/tests/lang/errors/*.isa "$top"/tests/lang/runs/*.isa \
    "$top"/tests/asm/*.isa "$top"/tests/compiler/*.isa "$top"/tests/doc/*.isa \
    "$top"/tests/target/modal.isa; do
    if grep -q base.isa "$file"; then
        description "${file##*/}" "$top/tests/lang/base.isa" "$file"
    else
        description "${file##*/}" "$file"
    fi
done
riscv=$top/isa/riscv
for group in abi atomic float multiply system; do
    description "$group" "$riscv/rv64gc.isa" "$riscv/state.isa" "$riscv/$group.isa"
done

# The order is that of assembly.c. Any bytes will do as a program.
choice=0
for isa in tests/asm/tiny isa/riscv/rv64gc isa/hvx/hvx isa/neon/a32; do
    gzip -nc "$top/README.md" "$top"/doc/*.md >"$out/bytes"
    "$tinsel" disasm "$top/$isa.isa" --raw "$out/bytes" | cut -f 3- |
        grep -v '^\.byte' | head -n 120 |
        awk -v choice="$choice" -v out="$out/assembly" '
            NR % 4 == 1 { file = out "/" choice "-" NR; printf "%s", choice > file }
            { print > file }'
    choice=$((choice + 1))
done
cat >"$out/program.s" <<'END'
.equ size, end - _start // bytes
_start: set r1, (size * 2 + (1 << 3) / 0x7 - -'a') | ((~0b1 & 3) ^ . >> 1)
loop: jump end
.byte 1, 2
.half 3
.align 4
.p2align 3, 1
.word loop
.quad -1
.ascii "a\n\"\033\x41"
.space 5
end:
END
"$tinsel" asm "$top/tests/asm/tiny.isa" "$out/program.s" -o "$out/program.elf"
for file in program.s program.elf; do
    printf 0 | cat - "$out/$file" >"$out/assembly/$file"
done

# shellcheck disable=SC2016 # Markdown's quotes
grep -ho '`[^`]*`' "$top/doc/language.md" "$top/doc/floating-point.md" |
    grep -oE '[a-z_][a-z_0-9]+|[-+*<>=!&|^.]{2,3}' | sort -u |
    sed 's/.*/"&"/' >"$out/words"
