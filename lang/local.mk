include lang/check/local.mk
include lang/interpret/local.mk
include lang/model/local.mk
include lang/syntax/local.mk

# They are in the tarball, so that it needs neither re2c nor Bison. As
# BUILT_SOURCES they would make `all` start a second make, which would race with
# the first on other goals.
generated_sources = lang/syntax/lexer.c lang/syntax/parser.c lang/syntax/parser.h
liblang_a_SOURCES += $(generated_sources)
MAINTAINERCLEANFILES = $(generated_sources)
EXTRA_DIST += lang/syntax/lexer.re lang/syntax/parser.y
lang/syntax/lexer.o lang/syntax/syntax.o: lang/syntax/parser.h
