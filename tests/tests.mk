# SPDX-License-Identifier: GPL-2.0-only
#
# What the tests run: unit tests, workloads with known hit counts, and BPF objects.

UNIT_TESTS := $(patsubst %.c,$(O)/%,$(wildcard tests/unit/*.c))
WORKLOADS := $(patsubst %.c,$(O)/%,$(wildcard tests/workloads/*.c))
BPF_OBJECTS := $(patsubst %.bpf.c,$(O)/%.o,$(wildcard tests/bpf/*.bpf.c))

BPF_CFLAGS = -target bpf -O2 -g -Wall -Werror -Iinclude -D__TARGET_ARCH_$(LIBPERF_ARCH) \
	-idirafter /usr/include/$(shell $(CC) -print-multiarch)

.PHONY: test-programs
test-programs: all $(UNIT_TESTS) $(WORKLOADS) $(BPF_OBJECTS)

$(UNIT_TESTS): %: %.o $(O)/libutil.a
	$(call say,LINK)
	$(Q)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

# Never sanitized, and with frame pointers: tests count their calls and read their stacks.
$(WORKLOADS): $(O)/%: %.c
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) -D_GNU_SOURCE -std=gnu11 -O1 -g -fno-omit-frame-pointer -pthread $(WARNINGS) \
		-MMD -MP -o $@ $<

$(BPF_OBJECTS): $(O)/%.o: %.bpf.c
	$(call say,CLANG)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(BPF_CFLAGS) -MMD -MP -c -o $@ $<
