TESTS += tests/mips/quick.test
LONG_TESTS += tests/mips/forms.test tests/mips/programs.test

.PHONY: mips-programs
mips-programs: mips-programs/ready
mips-programs/ready: $(addprefix $(srcdir)/tests/mips/,get-programs.sh jobs/words.awk \
		jobs/tones.awk)
	$(AM_V_at)$(SHELL) $< $(@D) && touch $@
