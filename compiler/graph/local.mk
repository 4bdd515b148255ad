libcompiler_a_SOURCES += \
	compiler/graph/action.c \
	compiler/graph/expand.c \
	compiler/graph/fold.c \
	compiler/graph/idiom.c \
	compiler/graph/node.c \
	compiler/graph/print.c \
	compiler/graph/read-call.c \
	compiler/graph/read-memory.c \
	compiler/graph/read-order.c \
	compiler/graph/read-value.c \
	compiler/graph/read.c \
	compiler/graph/verify.c \
	compiler/graph/view.c
