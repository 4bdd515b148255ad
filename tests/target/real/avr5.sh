# shellcheck shell=sh disable=SC2034
result='avr data status 42'
llvm_options='-triple=avr -mcpu=atmega644'

# To LLVM, `.` is the next instruction.
for_llvm() {
    sed -E 's/^(rjmp|rcall) /&.-2+/'
}
