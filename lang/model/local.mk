liblang_a_SOURCES += \
	lang/model/arena.c \
	lang/model/bytes.c \
	lang/model/decision.c \
	lang/model/integer.c \
	lang/model/operation.c \
	lang/model/range.c
