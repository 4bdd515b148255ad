# shellcheck shell=sh disable=SC2034
result='abcdefgh54321111aAAABAA status 42'
unit_bytes=1
llvm_options=-triple=x86_64
# LLVM takes the other opcode for two registers.
not_in_llvm='add_r'

# It would drop a displacement of 0.
for_llvm() {
    sed -E 's/^.*[ ]0\(/{disp8} &/'
}
