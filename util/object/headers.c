// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/headers.h"

#include <bpf/btf.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/own-dir.h"
#include "util/base/text.h"
#include "util/object/library-log.h"

#define EMBED(symbol, path)                                                                        \
	__asm__(".pushsection .rodata\n" #symbol ":\n.incbin \"" path "\"\n.byte 0\n.popsection"); \
	extern const char(symbol)[] __attribute__((visibility("hidden")))

EMBED(perf_bpf_h, "include/perf-bpf.h");
EMBED(bpf_core_read_h, LIBBPF_INCLUDEDIR "/bpf/bpf_core_read.h");
EMBED(bpf_endian_h, LIBBPF_INCLUDEDIR "/bpf/bpf_endian.h");
EMBED(bpf_helper_defs_h, LIBBPF_INCLUDEDIR "/bpf/bpf_helper_defs.h");
EMBED(bpf_helpers_h, LIBBPF_INCLUDEDIR "/bpf/bpf_helpers.h");
EMBED(bpf_tracing_h, LIBBPF_INCLUDEDIR "/bpf/bpf_tracing.h");
EMBED(usdt_bpf_h, LIBBPF_INCLUDEDIR "/bpf/usdt.bpf.h");

static const struct {
	const char *folder, *name, *text;
} carried[] = {
	{ "", "perf-bpf.h", perf_bpf_h },
	{ "bpf", "bpf_core_read.h", bpf_core_read_h },
	{ "bpf", "bpf_endian.h", bpf_endian_h },
	{ "bpf", "bpf_helper_defs.h", bpf_helper_defs_h },
	{ "bpf", "bpf_helpers.h", bpf_helpers_h },
	{ "bpf", "bpf_tracing.h", bpf_tracing_h },
	{ "bpf", "usdt.bpf.h", usdt_bpf_h },
};

/* The two macros are the ones that libbpf's headers and users' sources know from bpftool's. */
#define IF_RELOCATED(line) "#ifndef BPF_NO_PRESERVE_ACCESS_INDEX\n" line "\n#endif\n"
#define VMLINUX_START                                                  \
	"#ifndef __VMLINUX_H__\n#define __VMLINUX_H__\n" IF_RELOCATED( \
		"#pragma clang attribute push (__attribute__((preserve_access_index)), apply_to = record)")
#define VMLINUX_END IF_RELOCATED("#pragma clang attribute pop") "#endif\n"

static __printf(2, 0) void print_to(void *file, const char *fmt, va_list args)
{
	vfprintf(file, fmt, args);
}

static int print_types(const struct buf *raw, FILE *out)
{
	struct btf *btf = btf__new(raw->data, raw->len);
	struct btf_dump *dump = btf ? btf_dump__new(btf, print_to, out, NULL) : NULL;
	int ret = dump ? 0 : -errno;

	fputs(VMLINUX_START, out);
	for (u32 id = 1; dump && !ret && id < btf__type_cnt(btf); id++)
		ret = btf_dump__dump_type(dump, id);
	fputs(VMLINUX_END, out);
	btf_dump__free(dump);
	btf__free(btf);
	return ret;
}

static bool has_file(int dir, const char *name)
{
	struct stat st;

	return !fstatat(dir, name, &st, AT_SYMLINK_NOFOLLOW) && S_ISREG(st.st_mode) &&
	       st.st_uid == geteuid() && st.st_size;
}

static int put_vmlinux(int dir, const struct buf *btf)
{
	struct contents contents = { .fd = -1 };
	char *text = NULL;
	FILE *out = open_memstream(&text, &contents.len);
	int ret;

	if (!out)
		return -ENOMEM;
	library_log__start();
	ret = print_types(btf, out);
	if (fclose(out))
		ret = ret ?: -ENOMEM;
	contents.data = text;
	ret = ret ?: own_dir__put_file(dir, "vmlinux.h", &contents, 0600);
	free(text);
	return ret;
}

/* Takes over @top, which may be a negative errno. */
static int fill(int top, const struct buf *btf)
{
	int ret = min(top, 0);

	for (size_t i = 0; !ret && i < ARRAY_SIZE(carried); i++) {
		const struct contents contents = { -1, carried[i].text, strlen(carried[i].text) };
		char folder[8];
		int dir;

		snprintf(folder, sizeof(folder), "%s", carried[i].folder);
		dir = own_dir__open_below(top, folder);
		if (dir < 0)
			ret = dir;
		else if (!has_file(dir, carried[i].name))
			ret = own_dir__put_file(dir, carried[i].name, &contents, 0600);
		file__close(&dir);
	}
	if (!ret && btf->len && !has_file(top, "vmlinux.h"))
		ret = put_vmlinux(top, btf);
	file__close(&top);
	return ret;
}

/* The folder is named after all that goes into it, so none is ever out of date. */
static int fill_cache(struct headers *headers, const struct buf *btf)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	const char *top = cache && *cache == '/' ? cache : home;
	unsigned long sum = 0;
	struct stat st;
	char below[64];
	int dir, ret;

	if (!top || *top != '/' || (top == home && stat(home, &st)))
		return -ENOENT;
	for (size_t i = 0; i < ARRAY_SIZE(carried); i++)
		sum = crc32(sum, (const u8 *)carried[i].text, strlen(carried[i].text));
	snprintf(below, sizeof(below), "%sperf-bpf/%08lx-%08lx", top == home ? ".cache/" : "",
		 crc32(0, (const u8 *)buf__text(btf), btf->len), sum);
	headers->folder = text__printf("%s/%s", top, below);
	dir = headers->folder ? own_dir__open(top) : -ENOMEM;
	ret = dir < 0 ? dir : fill(own_dir__open_below(dir, below), btf);
	file__close(&dir);
	return ret;
}

static int fill_temporary(struct headers *headers, const struct buf *btf)
{
	free(headers->folder);
	headers->folder = text__printf("%s/perf-bpf-XXXXXX", getenv("TMPDIR") ?: P_tmpdir);
	if (!headers->folder || !mkdtemp(headers->folder))
		return -errno;
	headers->temporary = true;
	return fill(own_dir__open(headers->folder), btf);
}

int headers__provide(struct headers *headers, struct error *err)
{
	struct buf btf = {};
	int ret;

	*headers = (struct headers){ .has_vmlinux = !file__read(&btf, KERNEL_BTF_PATH) };
	if (!headers->has_vmlinux)
		buf__exit(&btf);
	ret = fill_cache(headers, &btf);
	if (ret) {
		pr_verbose("the headers are not cached: %s: %s", headers->folder ?: "$HOME",
			   ret == -EPERM ? "a folder belongs to another user" : strerror(-ret));
		ret = fill_temporary(headers, &btf);
	}
	buf__exit(&btf);
	return ret ? error__sys(err, -ret, "cannot make the headers in %s", headers->folder) : 0;
}

static int remove_entry(const char *path, const struct stat *st __maybe_unused,
			int type __maybe_unused, struct FTW *walk __maybe_unused)
{
	return remove(path);
}

void headers__exit(struct headers *headers)
{
	if (headers->temporary)
		nftw(headers->folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
	free(headers->folder);
	*headers = (struct headers){};
}
