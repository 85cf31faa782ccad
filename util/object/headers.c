// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/headers.h"

#include <bpf/btf.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <zlib.h>

#include "util/base/embed.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/own-dir.h"
#include "util/base/text.h"
#include "util/object/library-log.h"
#include "util/object/vmlinux-h.h"

EMBED(perf_bpf_h, "include/perf-bpf.h");
EMBED(bpf_core_read_h, LIBBPF_INCLUDEDIR "/bpf/bpf_core_read.h");
EMBED(bpf_endian_h, LIBBPF_INCLUDEDIR "/bpf/bpf_endian.h");
EMBED(bpf_helper_defs_h, LIBBPF_INCLUDEDIR "/bpf/bpf_helper_defs.h");
EMBED(bpf_helpers_h, LIBBPF_INCLUDEDIR "/bpf/bpf_helpers.h");
EMBED(bpf_tracing_h, LIBBPF_INCLUDEDIR "/bpf/bpf_tracing.h");
EMBED(usdt_bpf_h, LIBBPF_INCLUDEDIR "/bpf/usdt.bpf.h");
EMBED(current_core_read_h, "include/current/bpf/bpf_core_read.h");
EMBED(current_helpers_h, "include/current/bpf/bpf_helpers.h");
EMBED(current_tracing_h, "include/current/bpf/bpf_tracing.h");
EMBED(current_usdt_h, "include/current/bpf/usdt.bpf.h");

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
	{ HEADERS_CURRENT "/bpf", "bpf_core_read.h", current_core_read_h },
	{ HEADERS_CURRENT "/bpf", "bpf_helpers.h", current_helpers_h },
	{ HEADERS_CURRENT "/bpf", "bpf_tracing.h", current_tracing_h },
	{ HEADERS_CURRENT "/bpf", "usdt.bpf.h", current_usdt_h },
};

static int put_vmlinux(int dir, int (*print)(const struct btf *btf, FILE *out))
{
	struct contents contents = { .fd = -1 };
	char *text = NULL;
	struct btf *btf;
	FILE *out;
	int ret;

	if (own_dir__has_file(dir, "vmlinux.h"))
		return 0;
	out = open_memstream(&text, &contents.len);
	if (!out)
		return -ENOMEM;
	library_log__start();
	btf = btf__parse_raw(KERNEL_BTF_PATH);
	ret = btf ? print(btf, out) : -errno;
	btf__free(btf);
	if (fclose(out))
		ret = ret ?: -ENOMEM;
	contents.data = text;
	ret = ret ?: own_dir__put_file(dir, "vmlinux.h", &contents, 0600);
	free(text);
	return ret;
}

/*
 * Writes the missing headers to the directory fd @top, and closes it. @top may be a negative errno.
 */
static int fill(int top, bool with_vmlinux)
{
	int ret = min(top, 0);

	for (size_t i = 0; !ret && i < ARRAY_SIZE(carried); i++) {
		const struct contents contents = { -1, carried[i].text, strlen(carried[i].text) };
		char folder[16];
		int dir;

		snprintf(folder, sizeof(folder), "%s", carried[i].folder);
		dir = own_dir__open_below(top, folder);
		if (dir < 0)
			ret = dir;
		else if (!own_dir__has_file(dir, carried[i].name))
			ret = own_dir__put_file(dir, carried[i].name, &contents, 0600);
		file__close(&dir);
	}
	if (!ret && with_vmlinux) {
		int current = own_dir__open_below(top, (char[]){ HEADERS_CURRENT });

		ret = current < 0 ? current : put_vmlinux(top, vmlinux_h__print_types);
		ret = ret ?: put_vmlinux(current, vmlinux_h__print_kfuncs);
		file__close(&current);
	}
	file__close(&top);
	return ret;
}

/*
 * Returns a checksum that identifies the kernel without reading its BTF, which is slow.
 * /sys/kernel/notes holds the build ID, and the uname version holds the build time.
 */
static unsigned long identify_kernel(const struct headers *headers)
{
	struct utsname names = {};
	struct buf identity = {};
	unsigned long sum;

	uname(&names);
	file__read(&identity, "/sys/kernel/notes");
	buf__printf(&identity, "%s %s %jd", names.release, names.version,
		    (intmax_t)headers->btf_size);
	sum = crc32(0, (const u8 *)buf__text(&identity), identity.len);
	buf__exit(&identity);
	return sum;
}

/*
 * The directory is named after checksums of the kernel, this release and its headers, so it is
 * never stale.
 */
static int fill_cache(struct headers *headers)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	const char *top = cache && *cache == '/' ? cache : home;
	unsigned long sum = crc32(0, (const u8 *)VERSION, strlen(VERSION));
	struct stat st;
	char below[64];
	int dir, ret;

	if (!top || *top != '/' || (top == home && stat(home, &st)))
		return -ENOENT;
	for (size_t i = 0; i < ARRAY_SIZE(carried); i++)
		sum = crc32(sum, (const u8 *)carried[i].text, strlen(carried[i].text));
	snprintf(below, sizeof(below), "%sperf-bpf/%08lx-%08lx", top == home ? ".cache/" : "",
		 identify_kernel(headers), sum);
	headers->folder = text__printf("%s/%s", top, below);
	headers->is_new = headers->folder && stat(headers->folder, &st);
	dir = headers->folder ? own_dir__open(top) : -ENOMEM;
	ret = dir < 0 ? dir : fill(own_dir__open_below(dir, below), headers->btf_size);
	file__close(&dir);
	return ret;
}

static int fill_temporary(struct headers *headers)
{
	free(headers->folder);
	headers->folder = text__printf("%s/perf-bpf-XXXXXX", getenv("TMPDIR") ?: P_tmpdir);
	if (!headers->folder || !mkdtemp(headers->folder))
		return -errno;
	headers->temporary = true;
	return fill(own_dir__open(headers->folder), headers->btf_size);
}

int headers__provide(struct headers *headers, struct error *err)
{
	struct stat st;
	int ret;

	*headers = (struct headers){};
	if (!stat(KERNEL_BTF_PATH, &st) && !access(KERNEL_BTF_PATH, R_OK))
		headers->btf_size = st.st_size;
	ret = fill_cache(headers);
	if (ret) {
		pr_verbose("the headers are not cached: %s: %s", headers->folder ?: "$HOME",
			   ret == -EPERM ? "a folder belongs to another user" : strerror(-ret));
		ret = fill_temporary(headers);
	}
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
