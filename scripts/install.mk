# SPDX-License-Identifier: GPL-2.0-only
#
# Builds the man pages, and installs perf-bpf with make install or as a Debian package.

PREFIX ?= /usr/local

MAN_PAGES := $(patsubst Documentation/%.md,$(O)/man/%.1,$(wildcard Documentation/perf-bpf*.md))
GUIDES := $(wildcard Documentation/*.md Documentation/*.png)
EXAMPLES := $(wildcard Documentation/examples/*)

DEST := $(DESTDIR)$(PREFIX)
COMPLETION := share/bash-completion/completions/perf-bpf

.PHONY: man install uninstall deb
man: $(MAN_PAGES)

# A man page has no links or pictures, so a link becomes its text and a picture is dropped.
TO_PLAIN_MARKDOWN := sed -E -e '/^!\[/d' -e 's/\[([^]]*)\]\([^)]*\.md[^)]*\)/\1/g'

# Adapts lowdown's output to a terminal. Hyphenation and justification would break up options and
# commands, and a constant-width font looks like any other there, so code becomes bold. Examples
# are indented, and tables get a blank line after them.
TIDY_ROFF := sed -E -e '/^\.TH /a .nr HY 0\n.nh\n.cflags 0 -\n.ds AD l\n.ad l' \
	-e 's/\\f(C|\(CR)/\\fB/g' -e '/^\.EX$$/i .RS 4' -e '/^\.EE$$/a .RE' -e '/^\.TE$$/a .sp'

$(O)/man/%.1: Documentation/%.md Makefile scripts/install.mk
	$(call say,MAN)
	@mkdir -p $(@D)
	$(Q)$(TO_PLAIN_MARKDOWN) $< | lowdown -s -Tman --out-no-smarty \
		-M title=$(shell echo $* | tr a-z A-Z) -M section=1 -M source='perf-bpf $(VERSION)' \
		-M volume='perf-bpf Manual' -M date=$(shell date -u -r $< +%F) -o $@.raw
	$(Q)$(TIDY_ROFF) $@.raw >$@ && rm $@.raw

install: all man
	install -D -t '$(DEST)/bin' $(O)/perf-bpf
	install -D -m 644 -t '$(DEST)/include' include/perf-bpf.h
	install -D -m 644 -t '$(DEST)/share/man/man1' $(MAN_PAGES)
	install -D -m 644 scripts/completion.bash '$(DEST)/$(COMPLETION)'
	install -D -m 644 -t '$(DEST)/share/perf-bpf/examples' $(EXAMPLES)
	install -D -m 644 -t '$(DEST)/share/doc/perf-bpf' $(GUIDES)
	ln -sfn ../../perf-bpf/examples '$(DEST)/share/doc/perf-bpf/examples'

uninstall:
	cd '$(DEST)' && rm -f bin/perf-bpf include/perf-bpf.h $(COMPLETION) \
		$(MAN_PAGES:$(O)/man/%=share/man/man1/%)
	rm -rf '$(DEST)/share/perf-bpf' '$(DEST)/share/doc/perf-bpf'

deb: all man
	$(Q)rm -rf $(O)/deb
	$(Q)$(MAKE) -s install DESTDIR=$(O)/deb/debian/perf-bpf PREFIX=/usr
	$(Q)scripts/package $(O)/deb $(VERSION)
