libcompiler_a_SOURCES += \
	compiler/select/action.c \
	compiler/select/compare.c \
	compiler/select/cost.c \
	compiler/select/count.c \
	compiler/select/fetch.c \
	compiler/select/flag.c \
	compiler/select/limb.c \
	compiler/select/merge.c \
	compiler/select/offload.c \
	compiler/select/permute.c \
	compiler/select/schedule.c \
	compiler/select/shift.c \
	compiler/select/spill.c \
	compiler/select/step.c \
	compiler/select/sum.c \
	compiler/select/tidy.c \
	compiler/select/verify.c \
	compiler/select/value.c
