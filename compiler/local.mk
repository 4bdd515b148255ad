# Everything but main.c goes into libcompiler_a_SOURCES.
libcompiler_a_SOURCES += compiler/check.c
libcompiler_a_SOURCES += compiler/command.h
libcompiler_a_SOURCES += compiler/run/command.c
libcompiler_a_SOURCES += compiler/run/results.c
libcompiler_a_SOURCES += compiler/run/session.h
libcompiler_a_SOURCES += compiler/run/settings.c
libcompiler_a_SOURCES += compiler/tables/decoder.c
libcompiler_a_SOURCES += compiler/tables/pool.c
libcompiler_a_SOURCES += compiler/tables/pool.h
libcompiler_a_SOURCES += compiler/tables/tables.c
libcompiler_a_SOURCES += compiler/tables/tables.h
