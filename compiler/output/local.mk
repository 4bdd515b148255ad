libcompiler_a_SOURCES += \
	compiler/output/changes.c \
	compiler/output/origin.c \
	compiler/output/output.c \
	compiler/output/record.c
