libcompiler_a_SOURCES += \
	compiler/target/counters.c \
	compiler/target/events.c \
	compiler/target/files.c \
	compiler/target/forms.c \
	compiler/target/needs.c \
	compiler/target/state.c
