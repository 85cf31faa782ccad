// SPDX-License-Identifier: GPL-2.0-only
#include "util/clang/object-cache.h"

#include <elf.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "util/base/clock.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/own-dir.h"
#include "util/base/text.h"
#include "util/clang/command.h"

/* A compilation's path and options select one of this many entries, which bounds the cache. */
#define SLOTS	       256
#define ENTRY_SIZE_MAX (64 * MiB)
/* The timestamp granularity of the coarsest file systems. */
#define COARSE_TIME_NS (2 * NSEC_PER_SEC)

enum entry_part {
	PART_FILES, /* the paths of the source and its includes, as words */
	PART_INPUTS,
	PART_IMAGE,
	PART_MESSAGES,
	NR_PARTS
};

/* An entry is this header, followed by its parts in order. */
struct entry_header {
	u32 sum; /* CRC-32 of the parts */
	u32 sizes[NR_PARTS];
};

/* If @word is an include directory option, returns the text after the option's name; else NULL. */
static const char *folder_option(const char *word)
{
	return text__after(word, "-I")		     ?:
		       text__after(word, "-iquote")  ?:
		       text__after(word, "-isystem") ?:
						       text__after(word, "-idirafter");
}

static bool is_plain_option(const char *word, const char *before)
{
	static const char *const plain[] = { "-[DUOg]*", "-w", "-W[a-z][!,]*", "-mcpu=v?",
					     "-std=*" };
	const char *folder = folder_option(before);

	if (folder_option(word) || (folder && !*folder) || !fnmatch("-[DU]", before, 0))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(plain); i++) {
		if (!fnmatch(plain[i], word, 0))
			return true;
	}
	return false;
}

static bool has_plain_settings(const struct buf *options)
{
	const char *before = "";

	words__for_each(word, options) {
		if (!is_plain_option(word, before))
			return false;
		before = word;
	}
	return !getenv("CPATH") && !getenv("C_INCLUDE_PATH") && !getenv("CCC_OVERRIDE_OPTIONS");
}

/*
 * Adds the identity of the compiler @name to @key. It includes the ctime, which an upgrade changes.
 * Returns false unless @name is the clang binary itself.
 */
static bool add_compiler(struct buf *key, const char *name)
{
	char *path = command__find_program(name), magic[SELFMAG] = "";
	int fd = path ? file__open_regular(path) : -1;
	struct stat st;
	const bool is_clang = fd >= 0 && text__after(basename(path), "clang") && !fstat(fd, &st) &&
			      read(fd, magic, SELFMAG) > 0 && memcmp(magic, ELFMAG, SELFMAG) == 0;

	if (is_clang)
		buf__printf(key, "%s %ju %jd %jd.%ld\n", path, (uintmax_t)st.st_ino,
			    (intmax_t)st.st_size, (intmax_t)st.st_ctim.tv_sec, st.st_ctim.tv_nsec);
	file__close(&fd);
	free(path);
	return is_clang;
}

static u32 sum_of(const void *data, size_t size)
{
	return crc32_z(0, data, size);
}

void object_cache__open(struct object_cache *cache, const struct cache_request *request)
{
	char *here = getcwd(NULL, 0);
	int top;

	*cache = (struct object_cache){ request, .dir = -1,
					.start = clock__now(CLOCK_REALTIME_COARSE) };
	if (here && request->folder && has_plain_settings(request->options) &&
	    add_compiler(&cache->key, request->command->data)) {
		cache->compiler = sum_of(cache->key.data, cache->key.len);
		buf__add_string(&cache->key, here);
		buf__add(&cache->key, request->command->data, request->command->len);
		snprintf(cache->name, sizeof(cache->name), "%02x",
			 sum_of(cache->key.data, cache->key.len) % SLOTS);
		buf__add_u64(&cache->key, request->source->len);
		buf__add(&cache->key, request->source->data, request->source->len);
		top = own_dir__open(request->folder);
		cache->dir =
			top < 0 || cache->key.failed ?
				-1 :
				max(own_dir__open_below(top, (char[]){ OBJECT_CACHE_FOLDER }), -1);
		file__close(&top);
	}
	free(here);
}

static bool is_ours(const struct object_cache *cache, const char *path)
{
	const char *rest = text__after(path, cache->request->folder);

	return rest && *rest == '/';
}

/*
 * Lists the directories that clang may search: the standard ones, those in the options, and the
 * directory of each file in @files.
 */
static void list_folders(const struct object_cache *cache, const struct buf *files,
			 struct buf *folders)
{
	words__add_once(folders, ".");
	words__add_once(folders, "/usr/local/include");
	words__add_once(folders, "/usr/include");
	words__for_each(word, cache->request->options) {
		const char *folder = folder_option(word) ?: word;

		if (*folder && *folder != '-')
			words__add_once(folders, folder);
	}
	words__for_each(path, files) {
		const char *slash = strrchr(path, '/');
		char *folder =
			slash && !is_ours(cache, path) ? strndup(path, slash + 1 - path) : NULL;

		if (folder)
			words__add_once(folders, folder);
		free(folder);
	}
}

/*
 * Records which files exist that could shadow @path. The #include may have used any suffix of the
 * path, so every suffix is tried in every directory.
 */
static void add_rivals(struct buf *inputs, const struct buf *folders, const char *path)
{
	for (const char *name = path; name; name = strchr(name, '/')) {
		name += strspn(name, "/");
		words__for_each(folder, folders) {
			char rival[PATH_MAX];

			snprintf(rival, sizeof(rival), "%s/%s", folder, name);
			buf__add(inputs, access(rival, F_OK) ? "-" : "+", 1);
		}
	}
}

static bool depends_on_more(const char *text, size_t len)
{
	static const char *const signs[] = { "__has_include", "__has_embed", "__DATE__", "__TIME__",
					     "__TIMESTAMP__", ".incbin",     ".include" };

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		if (memmem(text, len, signs[i], strlen(signs[i])))
			return true;
	}
	return false;
}

/*
 * Returns true if @path may have changed since the compilation began. The source file is exempt, as
 * it is compared with a copy that was read before clang ran. Included files have no such copy.
 */
static bool may_have_changed(const struct object_cache *cache, const char *path,
			     const struct stat *st)
{
	const u64 changed = st->st_ctim.tv_sec * NSEC_PER_SEC + st->st_ctim.tv_nsec;

	return !(cache->request->path && file__is_same(path, cache->request->path)) &&
	       changed + (st->st_ctim.tv_nsec ? 0 : COARSE_TIME_NS) >= cache->start;
}

static bool add_file(const struct object_cache *cache, const char *path, struct buf *inputs)
{
	const size_t start = inputs->len;
	int fd = file__open_regular(path);
	struct stat st;
	bool ok = fd >= 0 && !file__read_fd(fd, ENTRY_SIZE_MAX, inputs) && !fstat(fd, &st) &&
		  !may_have_changed(cache, path, &st);

	/* clang's own headers only test for headers of the same name, which add_rivals() covers. */
	ok = ok && (strstr(path, "/lib/clang/") ||
		    !depends_on_more(inputs->data + start, inputs->len - start));
	file__close(&fd);
	buf__add_u64(inputs, inputs->len - start);
	return ok;
}

/* Collects the compilation's inputs in @inputs. Returns false if they cannot be determined. */
static bool read_inputs(const struct object_cache *cache, const struct buf *files,
			struct buf *inputs)
{
	struct buf folders = {};
	bool ok = true;

	buf__add(inputs, cache->key.data, cache->key.len);
	list_folders(cache, files, &folders);
	words__for_each(path, files) {
		ok = ok && (is_ours(cache, path) || add_file(cache, path, inputs));
		add_rivals(inputs, &folders, path);
	}
	ok = ok && !folders.failed && !inputs->failed;
	buf__exit(&folders);
	return ok;
}

/* Reads and verifies the cache entry. On success, @parts point into @entry. */
static bool read_entry(const struct object_cache *cache, struct buf *entry,
		       struct buf parts[NR_PARTS])
{
	int fd = openat(cache->dir, cache->name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct entry_header header;
	size_t at = sizeof(header);
	struct stat st;
	const bool readable = fd >= 0 && !fstat(fd, &st) && S_ISREG(st.st_mode) &&
			      st.st_uid == geteuid() && !file__read_fd(fd, ENTRY_SIZE_MAX, entry) &&
			      entry->len >= at;

	file__close(&fd);
	if (!readable)
		return false;
	memcpy(&header, entry->data, sizeof(header));
	for (int part = 0; part < NR_PARTS; at += header.sizes[part++]) {
		if (header.sizes[part] > entry->len - at)
			return false;
		parts[part] = (struct buf){ .data = entry->data + at, .len = header.sizes[part] };
	}
	return header.sum == sum_of(entry->data + sizeof(header), entry->len - sizeof(header));
}

bool object_cache__find(const struct object_cache *cache, struct buf *image, struct buf *messages)
{
	struct buf entry = {}, inputs = {}, parts[NR_PARTS];
	const bool found = cache->dir >= 0 && read_entry(cache, &entry, parts) &&
			   read_inputs(cache, &parts[PART_FILES], &inputs) &&
			   inputs.len == parts[PART_INPUTS].len &&
			   memcmp(inputs.data, parts[PART_INPUTS].data, inputs.len) == 0;

	if (found) {
		pr_verbose("the object is in the cache");
		buf__add(image, parts[PART_IMAGE].data, parts[PART_IMAGE].len);
		buf__add(messages, parts[PART_MESSAGES].data, parts[PART_MESSAGES].len);
	}
	buf__exit(&entry);
	buf__exit(&inputs);
	return found;
}

static bool source_is_unchanged(const struct cache_request *request)
{
	struct buf now = {};
	const bool same =
		!request->path ||
		(!file__read(&now, "%s", request->path) && now.len == request->source->len &&
		 memcmp(buf__text(&now), buf__text(request->source), now.len) == 0);

	buf__exit(&now);
	return same;
}

static void write_entry(const struct object_cache *cache, const struct buf *const parts[NR_PARTS])
{
	struct entry_header header = {};
	struct buf entry = {};

	buf__add_zeroes(&entry, sizeof(header));
	for (int part = 0; part < NR_PARTS; part++) {
		header.sizes[part] = parts[part]->len;
		buf__add(&entry, parts[part]->data, parts[part]->len);
	}
	if (!entry.failed && entry.len <= ENTRY_SIZE_MAX) {
		header.sum = sum_of(entry.data + sizeof(header), entry.len - sizeof(header));
		memcpy(entry.data, &header, sizeof(header));
		own_dir__put_file(cache->dir, cache->name,
				  &(struct contents){ -1, entry.data, entry.len }, 0600);
	}
	buf__exit(&entry);
}

void object_cache__store(const struct object_cache *cache, const char *rule,
			 const struct buf *image, const struct buf *messages)
{
	const char *paths = strchr(rule, ':');
	struct buf words = {}, files = {}, inputs = {};

	if (cache->dir < 0 || !paths)
		return;
	/*
	 * make escapes paths as a shell does, except for a few rare characters. A path with one of
	 * those is not found, so nothing is cached.
	 */
	words__split(&words, paths + 1);
	words__for_each(word, &words) {
		if (*word != '\n')
			words__add_once(&files, word);
	}
	if (!words.failed && !files.failed && read_inputs(cache, &files, &inputs) &&
	    !depends_on_more(cache->key.data, cache->key.len) &&
	    source_is_unchanged(cache->request))
		write_entry(cache, (const struct buf *[]){ &files, &inputs, image, messages });
	buf__exit(&words);
	buf__exit(&files);
	buf__exit(&inputs);
}

void object_cache__close(struct object_cache *cache)
{
	file__close(&cache->dir);
	buf__exit(&cache->key);
}
