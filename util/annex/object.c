// SPDX-License-Identifier: GPL-2.0-only
#include "util/annex/object.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"

#define STEM_SIZE 128

static void add_file(struct buf *body, struct cursor bytes, const char *name)
{
	if (bytes.left > STORED_OBJECT_MAX) {
		pr_warning("%s is above the limit of %llu MiB, so the recording only names it",
			   name, STORED_OBJECT_MAX / MiB);
		bytes.left = 0;
	}
	annex__add_bytes(body, bytes.at, bytes.left);
}

void stored_object__add(const struct stored_object *object, struct buf *annexes)
{
	struct buf body = {};

	buf__add_string(&body, object->name);
	annex__add_bytes(&body, object->values.at, object->values.left);
	add_file(&body, object->image, object->name);
	add_file(&body, object->source, object->name);
	annex__add(annexes, ANNEX_OBJECT, &body);
	buf__exit(&body);
}

struct visit {
	stored_object_fn fn;
	void *arg;
};

static int read_object(struct cursor *body, void *arg)
{
	const struct visit *visit = arg;
	struct stored_object object;

	object.name = cursor__cstring(body);
	object.values = annex__take_bytes(body);
	object.image = annex__take_bytes(body);
	object.source = annex__take_bytes(body);
	body->failed |= object.values.left && object.values.at[object.values.left - 1];
	return body->failed ? 0 : visit->fn(&object, visit->arg);
}

int stored_objects__for_each(struct reader *reader, stored_object_fn fn, void *arg)
{
	return reader__for_each_annex(reader, ANNEX_OBJECT, read_object,
				      &(struct visit){ fn, arg });
}

struct extraction {
	const char *dir;
	struct hash_map stems; /* how often each file name stem has been used */
	struct error *err;
};

/* @path comes from the recording and is not trusted: keep only safe characters of its basename. */
static void make_stem(char stem[STEM_SIZE], const char *path)
{
	const char *name = basename(path), *dot = strrchr(name, '.');
	const size_t len = min((size_t)(dot ? dot - name : INT_MAX), (size_t)STEM_SIZE - 1);

	snprintf(stem, STEM_SIZE, "%.*s", (int)len, name);
	for (char *at = stem; *at; at++) {
		if (!isalnum((u8)*at) && (at == stem || !strchr(".-+", *at)))
			*at = '_';
	}
	if (!*stem)
		snprintf(stem, STEM_SIZE, "object");
}

static int extract_file(const struct extraction *to, const char *stem, u32 number, char suffix,
			struct cursor bytes)
{
	char *path = number > 1 ? text__printf("%s/%s~%u.%c", to->dir, stem, number, suffix) :
				  text__printf("%s/%s.%c", to->dir, stem, suffix);
	int fd = path ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
	int ret = fd < 0 ? -errno : file__write_all(fd, bytes.at, bytes.left);

	if (fd >= 0 && close(fd))
		ret = ret ?: -errno;
	if (ret)
		error__sys(to->err, -ret, "cannot write %s", path ?: to->dir);
	else
		pr_notice("wrote %s", path);
	free(path);
	return ret;
}

static int extract(const struct stored_object *object, void *arg)
{
	struct extraction *to = arg;
	char stem[STEM_SIZE];
	u32 *uses;
	int ret = 0;

	make_stem(stem, object->name);
	uses = hash_map__findnew(&to->stems, stem, strlen(stem), sizeof(*uses), NULL);
	if (!uses)
		return -ENOMEM;
	++*uses;
	if (mkdir(to->dir, 0777) && errno != EEXIST)
		return error__sys(to->err, errno, "cannot create %s", to->dir);
	if (object->image.left)
		ret = extract_file(to, stem, *uses, 'o', object->image);
	else
		pr_warning("%s was too large to be stored", object->name);
	return ret ?: object->source.left ? extract_file(to, stem, *uses, 'c', object->source) : 0;
}

int stored_objects__extract(struct reader *reader, const char *dir, struct error *err)
{
	struct extraction to = { .dir = dir, .err = err };
	int ret = stored_objects__for_each(reader, extract, &to);

	if (ret == -ENOMEM)
		error__nomem(err);
	else if (!ret && !to.stems.nr && !reader->input.damage.code)
		ret = error__set(err, ENODATA, "%s holds no BPF objects", reader->name);
	hash_map__exit(&to.stems);
	return ret;
}
