# shellcheck shell=sh disable=SC2034
llvm_options=-triple=xtensa
# LLVM 19 has only the core instructions.
not_in_llvm='loop.*|add_n|syscall'

for_llvm() {
    sed -E 's/^(j |bnez .*, )/&.+/'
}
