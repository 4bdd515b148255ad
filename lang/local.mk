liblang_a_SOURCES += lang/arena.h
liblang_a_SOURCES += lang/integer.h
liblang_a_SOURCES += lang/model.h
