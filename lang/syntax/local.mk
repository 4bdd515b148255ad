liblang_a_SOURCES += \
	lang/syntax/hint.c \
	lang/syntax/source.c \
	lang/syntax/syntax.c
