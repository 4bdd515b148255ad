# shellcheck shell=sh
# Instances of odd.isa, in the current folder.

# describe_odd NAME: big32, little64 and so on.
describe_odd() {
    cp "$top_srcdir/tests/target/odd.isa" .
    case $1 in
    big*) set -- "$1" "${1#big}" true 'big_endian;' '0x040700000000008b' ;;
    *) set -- "$1" "${1#little}" false '' '0x0700000000008b04' ;;
    esac
    cat >"$1.isa" <<END
isa $1 { address u$2; }
import "odd.isa";
type Word = u$2;
const IS_BIG = $3;
abi {
    $4 elf_machine 0x0dd; stack_pointer R[198]; return_address R[199];
    system_call call; system_call_number R[7]; arguments [R[0..4]];
    breakpoint stop; signal_return [$5, 1];
    ram 0x10000; uart 0x1000; exit_device 0x2000;
}
END
}

# assemble_odd NAME KIND: makes NAME-KIND, where KIND is linux or board.
assemble_odd() {
    cat "$top_srcdir/tests/target/guest/odd.s" \
        "$top_srcdir/tests/target/guest/odd-$2.s" >"$1-$2.s" &&
        "$TINSEL" asm "$1.isa" "$1-$2.s" -o "$1-$2"
}
