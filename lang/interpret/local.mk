liblang_a_SOURCES += \
	lang/interpret/float-evaluate.c \
	lang/interpret/float-number.c \
	lang/interpret/float-run.c \
	lang/interpret/instruction.c \
	lang/interpret/interpret.c \
	lang/interpret/machine.c
