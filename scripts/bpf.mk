# SPDX-License-Identifier: GPL-2.0-only
#
# Our own BPF programs. util/NAME.bpf.c is compiled here, and util/NAME.c embeds the object.

OWN_BPF_SRCS := $(wildcard util/*/*.bpf.c)
OWN_BPF_CFLAGS = -target bpf -mcpu=v2 -O2 -g -Wall $(if $(WERROR),-Werror) -iquote . -Iinclude \
	-D__$(MACHINE)__ -D__TARGET_ARCH_$(LIBPERF_ARCH) \
	-idirafter $(SYSROOT)/usr/include/$(MACHINE)-linux-gnu $(PACKAGE_CPPFLAGS)

$(O)/util/%.bpf.o: util/%.bpf.c Makefile | libraries
	$(call say,CLANG)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(OWN_BPF_CFLAGS) -MMD -MP -c -o $@ $<

$(OWN_BPF_SRCS:%.bpf.c=$(O)/%.o): $(O)/%.o: $(O)/%.bpf.o
$(OWN_BPF_SRCS:%.c=$(O)/tidy/%.ok): BPF_CFLAGS = $(OWN_BPF_CFLAGS)
