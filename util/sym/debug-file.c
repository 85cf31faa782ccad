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

bool debug_file__open_by_build_id(struct elf_file *debug, const struct build_id *id,
				  const char *root)
{
	char hex[BUILD_ID_HEX_SIZE];

	build_id__hex(id, hex);
	if (id->size &&
	    debug_file__open_matching(debug, id, "%s" DEBUG_DIR "/.build-id/%.2s/%s.debug", root,
				      hex, hex + 2))
		return true;
	return debug_file__open_cached(debug, id, "debug");
}

/* After elf_rawfile(), libelf would never free the sections that it has read before. */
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
		const char *before, *after; /* the binary's folder */
	} places[] = { { "", "" }, { "", ".debug/" }, { DEBUG_DIR, "" } };
	const char *slash = strrchr(path, '/');
	int dir_len = slash ? slash + 1 - path : 0;
	GElf_Word crc;
	const char *link = dwelf_elf_gnu_debuglink(file->elf, &crc);

	for (size_t i = 0; link && i < ARRAY_SIZE(places); i++) {
		GElf_Shdr shdr;

		if (!debug_file__open_matching(debug, &file->build_id, "%s%s%.*s%s%s", root,
					       places[i].before, dir_len, path, places[i].after,
					       link))
			continue;
		/* A link may bear the binary's own name, and so lead to the stripped file. */
		if (elf_file__section_by_type(debug, SHT_SYMTAB, &shdr) &&
		    (file->build_id.size || has_crc(debug, crc)))
			return true;
		elf_file__close(debug);
	}
	return false;
}

bool debug_file__open(struct elf_file *debug, const struct elf_file *file, const char *path,
		      const char *root)
{
	return debug_file__open_by_build_id(debug, &file->build_id, root) ||
	       open_by_link(debug, file, path, root);
}
