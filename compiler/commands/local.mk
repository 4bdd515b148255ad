libcompiler_a_SOURCES += \
	compiler/commands/asm.c \
	compiler/commands/check.c \
	compiler/commands/doc.c \
	compiler/commands/explain.c \
	compiler/commands/gen.c \
	compiler/commands/place.c \
	compiler/commands/prove.c \
	compiler/commands/run.c \
	compiler/commands/target.c \
	compiler/commands/test.c
