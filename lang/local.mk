liblang_a_SOURCES += lang/arena.c
liblang_a_SOURCES += lang/arena.h
liblang_a_SOURCES += lang/integer.c
liblang_a_SOURCES += lang/integer.h
liblang_a_SOURCES += lang/model.h
liblang_a_SOURCES += lang/range.c
liblang_a_SOURCES += lang/interpret.h
