libcompiler_a_SOURCES += \
	compiler/asm/assembler.c \
	compiler/asm/assembly.c \
	compiler/asm/directive.c \
	compiler/asm/earlier.c \
	compiler/asm/executable.c \
	compiler/asm/expression.c \
	compiler/asm/grammar.c \
	compiler/asm/length.c \
	compiler/asm/listing.c \
	compiler/asm/match.c \
	compiler/asm/region.c \
	compiler/asm/solve.c \
	compiler/asm/token.c
