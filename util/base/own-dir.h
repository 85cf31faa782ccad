/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Folders and files of a cache. root's $HOME may be another user's under sudo, so nothing is
 * written in a folder of anyone else's, and no symbolic link below the top is followed.
 *
 * All return a negative errno on failure, which is -EPERM for what belongs to another user.
 */
#ifndef UTIL_BASE_OWN_DIR_H
#define UTIL_BASE_OWN_DIR_H

#include "util/base/types.h"

/* What to store: the file @fd, or if that is negative the bytes. */
struct contents {
	int fd;
	const void *data;
	size_t len;
};

/* Each returns an O_PATH fd of a folder, and makes what is missing. The second changes @path. */
int own_dir__open(const char *top);
int own_dir__open_below(int dir, char *path);

/* Whether @dir has a regular file of that name, which is this user's and not empty. */
bool own_dir__has_file(int dir, const char *name);

/* What these put in @dir appears whole or not at all, and replaces whatever had the name. */
int own_dir__put_file(int dir, const char *name, const struct contents *contents, mode_t mode);
int own_dir__put_link(int dir, const char *name, const char *target);

#endif
