# SPDX-License-Identifier: GPL-2.0-only
#
# Builds libperf from the kernel source, since Debian and Ubuntu ship it only in linux-source.
# libperf's own makefile leaves the parts of libapi that it needs out of libperf.a. So the objects
# are listed and compiled here.

KERNEL_SRC ?= $(lastword $(shell ls -v /usr/src/linux-source-*.tar.* 2>/dev/null))

# Unpacking is slow. Builds that differ only in their flags can set this to share one copy.
LIBPERF_DIR ?= $(O)/libperf-src
LIBPERF_READY := $(LIBPERF_DIR)/.unpacked
LIBPERF_ARCH := $(if $(filter aarch64,$(MACHINE)),arm64,x86)
LIBPERF_PARTS := lib/perf lib/api lib/zalloc.c include arch/x86/include arch/arm64/include

# All files must use these include paths, since struct perf_evsel embeds struct perf_event_attr.
LIBPERF_CPPFLAGS := $(addprefix -isystem $(LIBPERF_DIR)/,lib/perf/include lib include \
	arch/$(LIBPERF_ARCH)/include include/uapi)
LIBPERF_OBJS := $(addprefix $(O)/libperf/,$(addsuffix .o,zalloc api/fd/array api/fs/fs api/debug \
	$(addprefix perf/,core cpumap evlist evsel lib mmap threadmap xyarray)))

$(LIBPERF_READY):
	@test -e '$(KERNEL_SRC)' || { \
		echo 'libperf is built from the kernel source, and none was found' >&2; \
		echo 'hint: run scripts/setup, or give KERNEL_SRC=TARBALL-OR-TREE' >&2; exit 1; }
	$(call say,UNPACK)
	$(Q)rm -rf $(@D) && mkdir -p $(@D)
	$(Q)if test -d '$(KERNEL_SRC)'; then \
		tar -C '$(KERNEL_SRC)/tools' -c $(LIBPERF_PARTS) | tar -C $(@D) -x; \
	else \
		tar -C $(@D) -xf '$(KERNEL_SRC)' --strip-components=2 --wildcards \
			--no-wildcards-match-slash $(LIBPERF_PARTS:%='*/tools/%'); \
	fi
	$(Q)basename '$(KERNEL_SRC)' | sed 's/\.tar.*//' | tr -cd 'A-Za-z0-9._+-' >$@

$(O)/libperf/%.o: $(LIBPERF_READY)
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) -D_GNU_SOURCE $(LIBPERF_CPPFLAGS) -iquote $(LIBPERF_DIR)/lib/api $(CPPFLAGS) \
		-std=gnu11 -fno-strict-aliasing $(CFLAGS) -w -c -o $@ $(LIBPERF_DIR)/lib/$*.c
