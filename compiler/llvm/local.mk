libcompiler_a_SOURCES += \
	compiler/llvm/attribute.c \
	compiler/llvm/build.c \
	compiler/llvm/divide.c \
	compiler/llvm/expression.c \
	compiler/llvm/function.c \
	compiler/llvm/ir.c \
	compiler/llvm/lanes.c \
	compiler/llvm/loop.c \
	compiler/llvm/operation.c \
	compiler/llvm/optimize.c \
	compiler/llvm/place.c \
	compiler/llvm/statement.c \
	compiler/llvm/survey.c
