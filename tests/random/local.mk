check_PROGRAMS += tests/random/describe
tests_random_describe_SOURCES = tests/random/author.c tests/random/author.h \
	tests/random/control.c tests/random/describe.c tests/random/effect.c \
	tests/random/expression.c tests/random/modal.c tests/random/statement.c
TESTS += tests/random/quick.test
LONG_TESTS += tests/random/many-long.test

# Builds the target NAME, which is generated already, with and without the
# patches to TCG. Unoptimized to build sooner.
build_random = $(call build_qemu,$1,'target:$(NAME):qemu/generated/own/$(NAME)', \
	--target-list=$(NAME)-linux-user --enable-debug-tcg -Doptimization=0,$(NAME))

.PHONY: qemu-random
qemu-random: qemu-source
	$(call build_random,$(NAME))
	$(call build_random,$(NAME)-portable)

check_PROGRAMS += tests/random/order
tests_random_order_SOURCES = tests/random/author.c tests/random/author.h \
	tests/random/order-author.c tests/random/order-author.h tests/random/order.c
TESTS += tests/random/order.test
