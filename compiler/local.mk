# Everything but main.c goes into libcompiler_a_SOURCES.
libcompiler_a_SOURCES += compiler/check.c
libcompiler_a_SOURCES += compiler/command.h
