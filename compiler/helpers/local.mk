libcompiler_a_SOURCES += \
	compiler/helpers/build.c \
	compiler/helpers/calls.c \
	compiler/helpers/generate.c \
	compiler/helpers/globals.c \
	compiler/helpers/idioms.c \
	compiler/helpers/load.c \
	compiler/helpers/lookups.c \
	compiler/helpers/map.c \
	compiler/helpers/optimize.c \
	compiler/helpers/pointers.c \
	compiler/helpers/reduce.c \
	compiler/helpers/screen.c \
	compiler/helpers/state.c \
	compiler/helpers/stores.c \
	compiler/helpers/wrap.c \
	compiler/helpers/write.c
