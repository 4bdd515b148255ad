libcompiler_a_SOURCES += \
	compiler/test/differences-load.c \
	compiler/test/differences.c \
	compiler/test/inputs.c \
	compiler/test/judge.c \
	compiler/test/predict.c \
	compiler/test/report.c \
	compiler/test/sequence.c \
	compiler/test/suite.c \
	compiler/test/sweep.c
