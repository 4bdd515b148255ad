# One makefile for the whole tree. Each folder's local.mk adds to these lists.
bin_PROGRAMS = tinsel
noinst_LIBRARIES = liblang.a libcompiler.a
check_PROGRAMS =
TESTS =
LONG_TESTS =
CLEANFILES =

# $(call files_in,FOLDERS): every file in these folders of the source tree.
files_in = $(shell cd $(srcdir) && find $1 -type f ! -name '.*' ! -name '*~')
EXTRA_DIST = bootstrap .ci/run .clang-format .clang-tidy .shellcheckrc \
	$(notdir $(wildcard $(srcdir)/*.md)) $(call files_in,doc isa lib) \
	$(filter %.c %.h %.re %.y,$(call files_in,compiler lang)) $(generated_sources)

# Includes are written from the root, as in "lang/model/model.h".
AM_CPPFLAGS = -D_GNU_SOURCE -DTINSEL_LIBDIR='"$(abs_top_srcdir)/lib"' \
	-DTINSEL_CLANG='"$(CLANG)"' \
	$(patsubst -I%,-isystem %,$(GLIB_CFLAGS) $(GMP_CFLAGS) $(JANSSON_CFLAGS)) $(LLVM_CFLAGS)
AM_CFLAGS = -std=gnu11 $(WARNING_CFLAGS)
SANITIZER_FLAGS = -fsanitize=address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer -DTINSEL_SANITIZED
if SANITIZED
AM_CFLAGS += $(SANITIZER_FLAGS)
endif
ARFLAGS = cr
LDADD = liblang.a $(GLIB_LIBS) $(GMP_LIBS) -lm

tinsel_SOURCES = compiler/main.c
tinsel_LDADD = libcompiler.a $(LDADD) $(JANSSON_LIBS) $(CADICAL_LIBS) $(LLVM_LIBS)

# The libraries hold every C file in the folders of lang/ and of compiler/.
sources_below = $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/$1/*/*.c))
lang_sources = $(sort $(call sources_below,lang) $(filter %.c,$(generated_sources)))
compiler_sources = $(sort $(call sources_below,compiler))
liblang_a_SOURCES =
liblang_a_LIBADD = $(lang_sources:.c=.o)
liblang_a_DEPENDENCIES = $(liblang_a_LIBADD)
libcompiler_a_SOURCES =
libcompiler_a_LIBADD = $(compiler_sources:.c=.o)
libcompiler_a_DEPENDENCIES = $(libcompiler_a_LIBADD)
library_objects = $(liblang_a_LIBADD) $(libcompiler_a_LIBADD)
CLEANFILES += $(library_objects) $(library_objects:.o=.d)

# An object whose list of headers is missing is made again.
$(library_objects): %.o: %.c %.d
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(COMPILE) -MD -MP -c -o $@ $< && touch $@
$(library_objects:.o=.d):
-include $(wildcard $(library_objects:.o=.d))

# They are in the tarball, so that it needs neither re2c nor Bison. As
# BUILT_SOURCES they would make `all` start a second make, which would race with
# the first on other goals.
generated_sources = lang/syntax/lexer.c lang/syntax/parser.c lang/syntax/parser.h
MAINTAINERCLEANFILES = $(generated_sources)
lang/syntax/lexer.o lang/syntax/syntax.o: lang/syntax/parser.h

%.c: %.re
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(RE2C) -W --no-generation-date --no-version -o $@ $<

%.c %.h: %.y
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(BISON) -Wall --header=$*.h -o $*.c $<

clean-local:
	rm -rf bench fuzz lint scratch

distclean-local:
	rm -rf codecs qemu
	rm -f test-suite-long.log

.DELETE_ON_ERROR:

include lib/local.mk
include tests/local.mk
include doc/local.mk
