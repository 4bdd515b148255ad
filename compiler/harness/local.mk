libcompiler_a_SOURCES += \
	compiler/harness/generated.c \
	compiler/harness/image.c \
	compiler/harness/packets.c \
	compiler/harness/program.c \
	compiler/harness/runner.c \
	compiler/harness/session.c \
	compiler/harness/target.c \
	compiler/harness/usage.c \
	compiler/harness/values.c
