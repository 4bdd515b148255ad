# Everything but main.c goes into libcompiler_a_SOURCES.
