" Vim highlighting for tinsel's instruction set descriptions.
if exists("b:current_syntax")
  finish
endif

" These words declare only at the start of a line; elsewhere they are names.
syntax match tinselDeclaration "^\%(abi\|after\|before\|cpu\|environment\|exception\|feature\|field\|import\|isa\|memory\|mode\|on\|operand\|parameter\|register\|type\|check\)\>"
syntax keyword tinselDeclaration const fn insn
syntax match tinselClause "^\s\+\zs\%(case\|encoding\|requires\|syntax\|when\|where\)\>"
syntax keyword tinselClause named out inout
syntax keyword tinselStatement else for if in let raise return var
syntax match tinselStatement "\s\zscheck\>"
syntax match tinselBuiltin "\<\%(abs\|all\|any\|atomic_\w\+\|bitlen\|carryless_product\|concat\|fence\|float_\w\+\|group\|hex\|load\|max\|memory\|min\|or\|popcount\|relative\|sat\|scalable\|store\|store_masked\|sum\|xor\)\ze("
syntax keyword tinselType bits bool float mask sint sticky uint
syntax match tinselType "\<[su]\d\+\>"
syntax match tinselNumber "\<\%(0x[0-9a-fA-F_]\+\|0b[01_]\+\|\d[0-9_]*\)\>"

syntax region tinselString start=+"+ skip=+\\.\|{{+ end=+"+ oneline contains=tinselBrace,tinselInsert
syntax region tinselInsert matchgroup=Special start="{" end="}" oneline contained contains=TOP
syntax match tinselBrace "{{" contained

syntax match tinselComment "//.*"
syntax match tinselProse "///.*" contains=@Spell
syntax region tinselComment start="/\*" end="\*/"

highlight default link tinselDeclaration Structure
highlight default link tinselClause Keyword
highlight default link tinselStatement Statement
highlight default link tinselBuiltin Function
highlight default link tinselType Type
highlight default link tinselNumber Number
highlight default link tinselString String
highlight default link tinselBrace String
highlight default link tinselComment Comment
highlight default link tinselProse SpecialComment

let b:current_syntax = "tinsel"
