libcompiler_a_SOURCES += \
	compiler/doc/document.c \
	compiler/doc/environment.c \
	compiler/doc/example.c \
	compiler/doc/family.c \
	compiler/doc/html.c \
	compiler/doc/json.c \
	compiler/doc/lanes.c \
	compiler/doc/latex.c \
	compiler/doc/manual.c \
	compiler/doc/notation.c \
	compiler/doc/notes.c \
	compiler/doc/pages.c \
	compiler/doc/picture.c \
	compiler/doc/rst.c \
	compiler/doc/semantics.c
