// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/debug-file.h"

#include <elfutils/libdwelf.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "util/base/log.h"
#include "util/base/text.h"

#define DEBUG_DIR "/usr/lib/debug"

bool debug_file__open_matching(struct elf_file *debug, const struct build_id *id, const char *fmt,
			       ...)
{
	char path[PATH_MAX];
	struct error err;
	va_list args;
	int len;

	*debug = (struct elf_file){ .fd = -1 };
	va_start(args, fmt);
	len = vsnprintf(path, sizeof(path), fmt, args);
	va_end(args);
	if (len >= (int)sizeof(path) || elf_file__open(debug, path, &err))
		return false;
	if (!id->size || build_id__matches(id, &debug->build_id))
		return true;
	elf_file__close(debug);
	return false;
}

char *debug_file__cache_path(const struct build_id *id, const char *name)
{
	char hex[BUILD_ID_HEX_SIZE], *path, *dir = id->size ? build_id__cache_dir() : NULL;

	if (!dir)
		return NULL;
	build_id__hex(id, hex);
	path = text__printf("%s/.build-id/%.2s/%s/%s", dir, hex, hex + 2, name);
	free(dir);
	return path;
}

bool debug_file__open_cached(struct elf_file *debug, const struct build_id *id, const char *name)
{
	char *path = debug_file__cache_path(id, name);
	bool found;

	*debug = (struct elf_file){ .fd = -1 };
	found = path && debug_file__open_matching(debug, id, "%s", path);
	free(path);
	return found;
}

static bool open_in_debug_dir(struct elf_file *debug, const struct build_id *id, const char *root)
{
	char hex[BUILD_ID_HEX_SIZE];

	build_id__hex(id, hex);
	return id->size &&
	       debug_file__open_matching(debug, id, "%s" DEBUG_DIR "/.build-id/%.2s/%s.debug", root,
					 hex, hex + 2);
}

bool debug_file__open_by_build_id(struct elf_file *debug, const struct build_id *id,
				  const char *root)
{
	return open_in_debug_dir(debug, id, root) || debug_file__open_cached(debug, id, "debug");
}

/* Uses pread(), because after elf_rawfile() libelf leaks the sections that it has already read. */
static bool has_crc(const struct elf_file *file, u32 crc)
{
	u8 bytes[16 * KiB];
	uLong sum = 0;
	ssize_t size;

	for (off_t at = 0; (size = pread(file->fd, bytes, sizeof(bytes), at)) > 0; at += size)
		sum = crc32_z(sum, bytes, size);
	return !size && sum == crc;
}

static bool open_by_link(struct elf_file *debug, const struct elf_file *file, const char *path,
			 const char *root)
{
	static const struct {
		const char *before, *after; /* the text around the binary's directory */
	} places[] = { { "", "" }, { "", ".debug/" }, { DEBUG_DIR, "" } };
	const char *slash = strrchr(path, '/');
	int dir_len = slash ? slash + 1 - path : 0;
	GElf_Word crc;
	const char *link = dwelf_elf_gnu_debuglink(file->elf, &crc);

	for (size_t i = 0; link && i < ARRAY_SIZE(places); i++) {
		if (!debug_file__open_matching(debug, &file->build_id, "%s%s%.*s%s%s", root,
					       places[i].before, dir_len, path, places[i].after,
					       link))
			continue;
		/*
		 * A debug link may have the binary's own name, and so lead to the stripped binary.
		 */
		if (!elf_file__is_stripped(debug) && (file->build_id.size || has_crc(debug, crc)))
			return true;
		elf_file__close(debug);
	}
	return false;
}

bool debug_file__open_below(struct elf_file *debug, const struct elf_file *file, const char *path,
			    const char *root)
{
	return open_in_debug_dir(debug, &file->build_id, root) ||
	       open_by_link(debug, file, path, root);
}

bool debug_file__download(struct elf_file *debug, enum debuginfod_kind kind,
			  const struct build_id *id, const char *title)
{
	char *path = debuginfod__fetch(kind, id, title);
	bool found = path && debug_file__open_matching(debug, id, "%s", path);

	if (path && !found)
		pr_warning("%s is not of the build that the server was asked for", path);
	free(path);
	return found;
}

bool debug_file__open(struct elf_file *debug, const struct elf_file *file,
		      const struct debug_search *search)
{
	const struct build_id *id = &file->build_id;

	return debug_file__open_below(debug, file, search->path, search->root) ||
	       (text__after(search->root, "/proc/") && open_in_debug_dir(debug, id, "")) ||
	       debug_file__open_cached(debug, id, "debug") ||
	       (search->downloads &&
		debug_file__download(debug, DEBUGINFOD_DEBUG_FILE, id, search->path));
}
