check_PROGRAMS += tests/float/guards tests/float/oracle
tests_float_oracle_LDADD = $(tinsel_LDADD) -lm
tests_float_guards_LDADD = $(tinsel_LDADD)
TESTS += tests/float/gen.test tests/float/guards.test tests/float/oracle
LONG_TESTS += tests/float/guards-long.test tests/float/traps.test tests/float/wide.test

# edges.test builds this, since it needs three objects of a QEMU tree.
EXTRA_PROGRAMS = tests/float/edges
softfloat_objects = $(wildcard qemu/portable/libcommon.a.p/fpu_softfloat.c.o) \
	$(firstword $(wildcard qemu/portable/*/tinsel_float-soft.c.o)) \
	$(firstword $(wildcard qemu/portable/*/tinsel_float-wide.c.o))
tests_float_edges_LDADD = $(softfloat_objects) $(tinsel_LDADD)
tests_float_edges_DEPENDENCIES = $(softfloat_objects) libcompiler.a liblang.a
CLEANFILES += tests/float/edges
TESTS += tests/float/edges.test
LONG_TESTS += tests/float/edges-long.test
