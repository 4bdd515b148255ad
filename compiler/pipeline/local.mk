libcompiler_a_SOURCES += \
	compiler/pipeline/compile.c \
	compiler/pipeline/generate.c
