// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/build-id-store.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/own-dir.h"

int build_id_store__open(struct error *err)
{
	char *top = build_id__cache_dir();
	int fd;

	if (!top)
		return error__set(err, ENOENT, "HOME is not set");
	fd = own_dir__open(top);
	if (fd == -EPERM)
		error__set(err, EPERM, "%s belongs to another user", top);
	else if (fd < 0)
		error__sys(err, -fd, "cannot use %s", top);
	free(top);
	return fd;
}

bool build_id_store__has(int store, const struct cache_entry *entry, time_t since)
{
	char hex[BUILD_ID_HEX_SIZE], path[128];
	struct stat st;

	build_id__hex(entry->id, hex);
	snprintf(path, sizeof(path), ".build-id/%.2s/%s/%s", hex, hex + 2, entry->leaf);
	return !fstatat(store, path, &st, 0) && st.st_size && st.st_mtime >= since;
}

static int add(int store, const struct cache_entry *entry, const struct contents *contents,
	       struct error *err)
{
	const char *name = entry->name + strspn(entry->name, "/");
	char hex[BUILD_ID_HEX_SIZE], path[PATH_MAX + 64];
	int dir, ret;

	snprintf(path, sizeof(path), "%s/%s", name, build_id__hex(entry->id, hex));
	dir = own_dir__open_below(store, path);
	ret = dir < 0 ? dir : own_dir__put_file(dir, entry->leaf, contents, 0600);
	file__close(&dir);
	if (!ret) {
		snprintf(path, sizeof(path), ".build-id/%.2s", hex);
		dir = own_dir__open_below(store, path);
		snprintf(path, sizeof(path), "../../%s/%s", name, hex);
		ret = dir < 0 ? dir : own_dir__put_link(dir, hex + 2, path);
		file__close(&dir);
	}
	return ret ? error__sys(err, -ret, "cannot copy %s", entry->name) : 0;
}

int build_id_store__add_file(int store, const struct cache_entry *entry, int fd, struct error *err)
{
	return add(store, entry, &(struct contents){ .fd = fd }, err);
}

int build_id_store__add_bytes(int store, const struct cache_entry *entry, const void *data,
			      size_t len, struct error *err)
{
	return add(store, entry, &(struct contents){ -1, data, len }, err);
}
