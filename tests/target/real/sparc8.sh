# shellcheck shell=sh disable=SC2034
unit_bytes=1
llvm_options=-triple=sparc

for_llvm() {
    sed -E 's/^(b[a-z,]*|call) /&.+/'
}
