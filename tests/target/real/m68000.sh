# shellcheck shell=sh disable=SC2034
result='aabbccdd1234X status 42'
unit_bytes=1
llvm_options=-triple=m68k
# LLVM 19 lacks some modes of add and lea, does not reverse the list of a push,
# and misencodes a move from CCR.
not_in_llvm='add_.*_(post|pre)|lea_at|movem_push|move_from_ccr'
