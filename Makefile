# SPDX-License-Identifier: GPL-2.0-only
#
#   make               builds build/perf-bpf
#   make install       installs under DESTDIR and PREFIX (/usr/local); make uninstall undoes it
#   make deb           builds build/perf-bpf_*.deb
#   make bench         times perf-bpf against the installed perf
#   make test-programs builds everything that the tests run
#   make coverage      reports which lines the tests reach; needs gcovr
#   make lint          runs clang-format, clang-tidy and shellcheck
#
#   O=DIR              build in DIR instead of build/
#   KERNEL_SRC=PATH    the kernel tarball or tree to take libperf from
#   WERROR=1           treat warnings as errors
#   SANITIZE=1         build with ASan and UBSan

VERSION := 0.2.0

O ?= build
CFLAGS ?= -O2 -g
CLANG ?= clang
PKG_CONFIG ?= pkg-config
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))

PACKAGES := libbpf libelf libdw libtraceevent libtracefs libzstd zlib liblzma
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat-security \
	$(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
include scripts/libperf.mk

ALL_CPPFLAGS = -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -DSANITIZED=$(if $(SANITIZE),1,0) -DBUILD_DIR='"$(O)"' -iquote . \
	$(LIBPERF_CPPFLAGS) $(PACKAGE_CPPFLAGS) $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 -pthread -fno-strict-aliasing $(WARNINGS) $(SANITIZERS) $(CFLAGS)
PACKAGE_CPPFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --silence-errors --cflags $(PACKAGES)))
LIBS := $(shell $(PKG_CONFIG) --silence-errors --libs $(PACKAGES)) -liberty -lprotobuf-nanopb -lm

ifndef V
Q := @
say = @printf '  %-7s %s\n' '$(1)' '$@'
endif

BUILTIN_SRCS := $(wildcard builtin/*.c)
UTIL_SRCS := $(filter-out %.bpf.c,$(wildcard util/*/*.c))
BUILTIN_OBJS := $(BUILTIN_SRCS:%.c=$(O)/%.o)
UTIL_OBJS := $(UTIL_SRCS:%.c=$(O)/%.o)

.PHONY: all clean libraries
all: $(O)/perf-bpf

libraries:
	@$(PKG_CONFIG) --print-errors --short-errors --exists $(PACKAGES) || \
		{ echo 'hint: scripts/setup installs what the build needs' >&2; exit 1; }

$(O)/%.o: %.c Makefile $(LIBPERF_READY) | libraries
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(O)/util/print/flame-graph.o: util/print/flame-graph.js

# From version 0.4.9, nanopb's headers are in their own directory.
$(O)/util/export/protobuf.o $(O)/tidy/util/export/protobuf.ok: ALL_CPPFLAGS += \
	-idirafter $(SYSROOT)/usr/include/nanopb

$(O)/util/object/headers.o: $(wildcard include/current/bpf/*.h) include/perf-bpf.h
$(O)/util/object/headers.o $(O)/tidy/util/object/headers.ok: ALL_CPPFLAGS += \
	-DLIBBPF_INCLUDEDIR='"$(shell $(PKG_CONFIG) --variable=includedir libbpf)"'

$(O)/builtin/help.o $(O)/tidy/builtin/help.ok: ALL_CPPFLAGS += -DBUILT_WITH='"$(strip \
	$(foreach name,libtraceevent libtracefs,$(name) $(shell $(PKG_CONFIG) --modversion $(name)),) \
	libperf of $(shell cat $(LIBPERF_READY)))"'

$(O)/libutil.a: $(UTIL_OBJS) $(LIBPERF_OBJS)
	$(call say,AR)
	$(Q)rm -f $@ && $(AR) rcsTP $@ $^

$(O)/perf-bpf: $(BUILTIN_OBJS) $(O)/libutil.a
	$(call say,LINK)
	$(Q)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

clean:
	rm -rf $(O)

include scripts/bpf.mk
include scripts/install.mk
include tests/tests.mk
include scripts/lint.mk

-include $(wildcard $(O)/builtin/*.d $(O)/util/*/*.d $(O)/tests/*/*.d)
