# SPDX-License-Identifier: GPL-2.0-only
#
# Compiles perf-bpf's own BPF programs. The C code embeds the objects with EMBED_BPF().

OWN_BPF_SRCS := $(wildcard util/*/*.bpf.c)
OWN_BPF_CFLAGS = -target bpf -mcpu=v2 -O2 -g -Wall $(if $(WERROR),-Werror) -iquote . -Iinclude \
	-D__$(MACHINE)__ -D__TARGET_ARCH_$(LIBPERF_ARCH) \
	-idirafter $(SYSROOT)/usr/include/$(MACHINE)-linux-gnu $(PACKAGE_CPPFLAGS)

$(O)/util/%.bpf.o: util/%.bpf.c Makefile | libraries
	$(call say,CLANG)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(OWN_BPF_CFLAGS) -MMD -MP -c -o $@ $<

$(patsubst %.c,$(O)/%.o,$(shell grep -l '^EMBED_BPF' util/*/*.c)): $(OWN_BPF_SRCS:%.c=$(O)/%.o)
$(OWN_BPF_SRCS:%.c=$(O)/tidy/%.ok): BPF_CFLAGS = $(OWN_BPF_CFLAGS)
