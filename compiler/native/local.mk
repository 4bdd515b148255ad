libcompiler_a_SOURCES += \
	compiler/native/arithmetic.c \
	compiler/native/bytes.c \
	compiler/native/field.c \
	compiler/native/float-function.c \
	compiler/native/float-ir.c \
	compiler/native/float-round.c \
	compiler/native/float.c \
	compiler/native/function.c \
	compiler/native/horizontal.c \
	compiler/native/host.c \
	compiler/native/ir.c \
	compiler/native/object.c \
	compiler/native/ports.c \
	compiler/native/table.c \
	compiler/native/verify.c
