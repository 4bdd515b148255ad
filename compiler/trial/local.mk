libcompiler_a_SOURCES += \
	compiler/trial/results.c \
	compiler/trial/settings.c \
	compiler/trial/trial.c
