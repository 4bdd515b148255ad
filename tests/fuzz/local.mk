# `make fuzz`: libFuzzer under ASan and UBSan. What each target has learnt stays
# in fuzz/TARGET.corpus, and an input that fails is left as fuzz/TARGET-KIND-*.
FUZZ_SECONDS = 60
FUZZ_TARGETS = description assembly
FUZZ_CORPUS = fuzz
FUZZ_FLAGS =

LONG_TESTS += tests/fuzz/fuzz.test

fuzz_sources = $(lang_sources) tests/fuzz/fuzz.c tests/lang/exercise.c \
	$(filter compiler/asm/%.c %/query.c,$(compiler_sources))
fuzz_cc = $(CLANG) -O1 -g $(SANITIZER_FLAGS)

fuzz/%.o: %.c | $(generated_sources)
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(fuzz_cc) -fsanitize=fuzzer-no-link -MMD -MP \
		$(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) -std=gnu11 -c -o $@ $<
-include $(wildcard fuzz/*/*.d fuzz/*/*/*.d)

$(FUZZ_TARGETS:%=fuzz/%): fuzz/%: fuzz/tests/fuzz/%.o $(fuzz_sources:%.c=fuzz/%.o)
	$(AM_V_CCLD)$(fuzz_cc) -fsanitize=fuzzer -o $@ $^ $(GLIB_LIBS) $(GMP_LIBS) -lm

fuzz/seeds/words: tests/fuzz/seed.sh | tinsel
	$(AM_V_GEN)$(SHELL) $< $(srcdir) ./tinsel $(@D)

.PHONY: fuzz
fuzz: $(FUZZ_TARGETS:%=fuzz/%) fuzz/seeds/words
	$(AM_V_at)for target in $(FUZZ_TARGETS); do \
		$(MKDIR_P) '$(FUZZ_CORPUS)'/$$target.corpus && G_SLICE=always-malloc \
		G_DEBUG=fatal-warnings fuzz/$$target -max_total_time=$(FUZZ_SECONDS) \
			-timeout=25 -rss_limit_mb=4096 -max_len=8192 -close_fd_mask=2 \
			-print_final_stats=1 -dict=fuzz/seeds/words \
			-artifact_prefix=fuzz/$$target- $(FUZZ_FLAGS) \
			'$(FUZZ_CORPUS)'/$$target.corpus fuzz/seeds/$$target </dev/null || exit; \
	done
