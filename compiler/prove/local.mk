libcompiler_a_SOURCES += \
	compiler/prove/algebra.c \
	compiler/prove/bits.c \
	compiler/prove/blast.c \
	compiler/prove/circuit.c \
	compiler/prove/flag.c \
	compiler/prove/layout.c \
	compiler/prove/products.c \
	compiler/prove/proof.c \
	compiler/prove/sat.c \
	compiler/prove/smt-solver.c \
	compiler/prove/solver.c \
	compiler/prove/sweep.c \
	compiler/prove/tcg-ops.c \
	compiler/prove/tcg.c
