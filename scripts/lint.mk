# SPDX-License-Identifier: GPL-2.0-only
#
# Runs the linters on both the source and the tests.

C_FILES := $(shell find $(wildcard builtin util include tests Documentation) \
	-name '*.[ch]' -o -name '*.cc')
BPF_FILES := $(filter %.bpf.c,$(C_FILES))
HOST_FILES := $(filter-out $(BPF_FILES),$(filter %.c,$(C_FILES)))
SHELL_FILES := $(shell grep -rlE '^\#!.*(sh|bash)$$|^\# shellcheck shell=' .ci scripts tests)

.PHONY: lint lint-format lint-tidy lint-shell format
lint: lint-format lint-tidy lint-shell

format:
	clang-format -i $(C_FILES)

lint-format:
	$(Q)clang-format --dry-run -Werror $(C_FILES)

lint-shell:
	$(Q)shellcheck -x $(SHELL_FILES)

# With its default budget of 225000 nodes per function, the static analyzer takes ten minutes.
ANALYZER_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=20000

lint-tidy: $(patsubst %.c,$(O)/tidy/%.ok,$(HOST_FILES) $(BPF_FILES))

$(O)/tidy/%.ok: TIDY_FLAGS = $(ALL_CPPFLAGS) -std=gnu11 $(WARNINGS)
$(O)/tidy/tests/workloads/%.ok: TIDY_FLAGS = -D_GNU_SOURCE -std=gnu11 $(WARNINGS)
$(O)/tidy/%.bpf.ok: TIDY_FLAGS = $(BPF_CFLAGS)
$(O)/tidy/%.ok: %.c .clang-tidy $(LIBPERF_READY)
	$(call say,TIDY)
	@mkdir -p $(@D)
	$(Q)clang-tidy --quiet $< -- $(TIDY_FLAGS) $(ANALYZER_BUDGET) >$@.log 2>&1 || { cat $@.log; exit 1; }
	$(Q)$(CLANG) $(TIDY_FLAGS) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	$(Q)touch $@

-include $(shell find $(O)/tidy -name '*.d' 2>/dev/null)
