# SPDX-License-Identifier: GPL-2.0-only
#
# What the tests run: unit tests, workloads with known hit counts, BPF objects and fuzzers.

UNIT_TESTS := $(patsubst %.c,$(O)/%,$(wildcard tests/unit/*.c))
WORKLOADS := $(patsubst %.c,$(O)/%,$(wildcard tests/workloads/*.c))
BPF_OBJECTS := $(patsubst %.bpf.c,$(O)/%.o,$(wildcard tests/bpf/*.bpf.c))
FUZZERS := $(patsubst %.c,$(O)/%,$(wildcard tests/fuzz/*.c))

BPF_CFLAGS = -target bpf -O2 -g -Wall -Werror -Iinclude -D__TARGET_ARCH_$(LIBPERF_ARCH) \
	-idirafter $(SYSROOT)/usr/include/$(MACHINE)-linux-gnu

.PHONY: test-programs fuzzers bench coverage
test-programs: all $(UNIT_TESTS) $(WORKLOADS) $(O)/tests/workloads/stacks-bare $(BPF_OBJECTS)

$(UNIT_TESTS): %: %.o $(O)/libutil.a
	$(call say,LINK)
	$(Q)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

# Always by gcc, never sanitized, and with frame pointers: tests count their calls and read their stacks.
WORKLOAD_CC ?= gcc
$(WORKLOADS): $(O)/%: %.c
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(WORKLOAD_CC) -D_GNU_SOURCE -std=gnu11 -O1 -g -fno-omit-frame-pointer -pthread $(WARNINGS) \
		-MMD -MP -o $@ $<

# The same as a distribution builds it.
$(O)/tests/workloads/stacks-bare: tests/workloads/stacks.c
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(WORKLOAD_CC) -D_GNU_SOURCE -std=gnu11 -O2 -fomit-frame-pointer -fno-ipa-icf -pthread $(WARNINGS) -o $@ $<

$(BPF_OBJECTS): $(O)/%.o: %.bpf.c
	$(call say,CLANG)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(BPF_CFLAGS) -MMD -MP -c -o $@ $<

bench: all $(WORKLOADS)
	$(Q)BUILD=$(O) tests/bench/run $(ROWS)

# A build of its own, in $(O)/coverage. TESTS picks some, as the arguments of tests/run do.
# As a builtin, execvp() would write all counts first, amid the system calls that tests watch.
coverage: $(LIBPERF_READY)
	$(Q)$(MAKE) --no-print-directory O=$(O)/coverage LIBPERF_DIR=$(LIBPERF_DIR) \
		CFLAGS='-O1 -g --coverage -fprofile-update=atomic -fno-builtin-execvp' test-programs
	$(Q)BUILD=$(O)/coverage tests/coverage $(TESTS)

# These need clang and a build of their own, in $(O)/fuzz.
fuzzers: $(LIBPERF_READY)
	$(Q)$(MAKE) --no-print-directory O=$(O)/fuzz LIBPERF_DIR=$(LIBPERF_DIR) CC=$(CLANG) SANITIZE=1 \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' $(FUZZERS:$(O)/%=$(O)/fuzz/%)

$(FUZZERS): %: %.o $(filter-out %/main.o,$(BUILTIN_OBJS)) $(O)/libutil.a
	$(call say,LINK)
	$(Q)$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)
