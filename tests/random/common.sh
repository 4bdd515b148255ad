# shellcheck shell=sh
# Runs random descriptions in generated targets, many to each link of QEMU.

# shellcheck source=tests/qemu/common.sh
. "$top_srcdir/tests/qemu/common.sh"

# write_description NAME ADDRESS-TYPE ABI-PROPERTIES: of the seeds in $scratch/seeds.
# With "modal" in its name it has modes, hooks, indexed registers and decoders,
# and with 24-bit addresses it has named memories.
write_description() {
    cp "$top_srcdir/tests/random/machine.isa" "$top_srcdir/tests/random/modal.isa" "$scratch"
    case $1 in
    *modal*) machine=modal option=--modal ;;
    *) machine=machine option= ;;
    esac
    case $3 in
    *big_endian*) echo 'const IS_BIG = true;' ;;
    *) echo 'const IS_BIG = false;' ;;
    esac
    case $2 in
    u24) echo 'memory Code { address u24; }
        memory Data { address u16; start 0x1000000; }
        fn at(address) = Data(address);' ;;
    *) echo 'fn at(address) = address;' ;;
    esac
    cat <<END
import "$machine.isa";
isa $1 { address $2; }
abi {
    elf_machine 0x7d6;
    stack_pointer G[0];
    system_call system_call;
    system_call_number G[1];
    arguments [G[2..5]];
    $3
}
END
    xargs "$top_builddir/tests/random/describe" ${option:+"$option"} <"$scratch/seeds"
}

# generate NAME ADDRESS-TYPE ABI-PROPERTIES: leaves out the seeds that go past a
# stated limit, which must be few. Any other refusal is a failure.
generate() {
    description=$scratch/$1.isa
    generated=$top_builddir/qemu/generated/own/$1
    write_description "$@" >"$description"
    "$TINSEL" target "$description" -o "$generated" 2>"$scratch/errors" && return
    [ $? -eq 1 ] || return
    grep ' error: ' "$scratch/errors" | tee "$scratch/refusals"
    ! grep -qv 'and the limit is' "$scratch/refusals" || return
    sed 's/.* r\([0-9]*\)_[01].*/\1/' "$scratch/refusals" | sort -u >"$scratch/refused"
    [ $(($(wc -l <"$scratch/refused") * 20)) -le "$(wc -l <"$scratch/seeds")" ] || return
    grep -vxFf "$scratch/refused" "$scratch/seeds" >"$scratch/kept"
    mv "$scratch/kept" "$scratch/seeds"
    write_description "$@" >"$description"
    "$TINSEL" target "$description" -o "$generated"
}

# check_seeds FIRST LAST NAME ADDRESS-TYPE ABI-PROPERTIES
check_seeds() {
    seq "$1" "$2" >"$scratch/seeds"
    seeds="seeds $1 to $2"
    shift 2
    check "$seeds compile for $1" generate "$@"
    check "$1 builds" "$MAKE" -s -C "$top_builddir" qemu-random NAME="$1"
    patched=$(quoted "$top_builddir/qemu/$1/qemu-$1")
    portable=$(quoted "$top_builddir/qemu/$1-portable/qemu-$1")
    set -- "$description" --qemu "env TINSEL_FRAGMENTS=0 $patched"
    for bits in 256 128 0; do
        set -- "$@" --qemu "env TINSEL_VECTOR_BITS=$bits $patched" \
            --qemu "env TINSEL_VECTOR_BITS=$bits $portable"
    done
    check "$seeds equal the interpreter on every back end" \
        agrees "$@" --cases 16 --sequences 50
}

check_little_64() {
    check_seeds "$1" "$2" random64 u64 ''
}

check_big_32() {
    check_seeds "$1" "$2" random32 u32 'big_endian;'
}

# Each access there has a second path, for the end of memory.
check_big_16() {
    check_seeds "$1" "$2" random16 u16 'big_endian;'
}

check_modal_64() {
    check_seeds "$1" "$2" modal64 u64 ''
}

check_modal_big_32() {
    check_seeds "$1" "$2" modal32 u32 'big_endian;'
}
