doc_DATA = $(addprefix $(srcdir)/,$(filter %.md %.svg %.json,$(call files_in,doc)))

# The man pages are made from --help, so that they list every option.
man1_MANS = tinsel.1 tinsel-qemu.1
CLEANFILES += $(man1_MANS)
%.1: % $(srcdir)/doc/man.sh $(srcdir)/doc/%.man
	$(AM_V_GEN)$(SHELL) $(srcdir)/doc/man.sh ./$* $(srcdir)/doc/$*.man >$@

completiondir = $(datadir)/bash-completion/completions
completion_DATA = doc/editors/tinsel
vimdir = $(datadir)/vim/vimfiles
vimsyntaxdir = $(vimdir)/syntax
vimsyntax_DATA = doc/editors/syntax/tinsel.vim
vimdetectdir = $(vimdir)/ftdetect
vimdetect_DATA = doc/editors/ftdetect/tinsel.vim
