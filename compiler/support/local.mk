libcompiler_a_SOURCES += \
	compiler/support/interrupt.c \
	compiler/support/invocation.c \
	compiler/support/progress.c \
	compiler/support/query.c \
	compiler/support/stack.c
