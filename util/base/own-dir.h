/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Safely creates the directories and files of a cache. Under sudo, root's $HOME may belong to
 * another user. So nothing is written in a directory that another user owns, and no symlink below
 * the top directory is followed. On failure these return a negative errno, which is -EPERM if
 * another user owns the directory.
 */
#ifndef UTIL_BASE_OWN_DIR_H
#define UTIL_BASE_OWN_DIR_H

#include "util/base/types.h"

/* What to store: the contents of the file @fd or, if @fd is negative, @len bytes at @data. */
struct contents {
	int fd;
	const void *data;
	size_t len;
};

/*
 * These return an O_PATH fd of a directory, and create the directory if it is missing.
 * own_dir__open_below() also creates its parents below @dir, and overwrites @path.
 */
int own_dir__open(const char *top);
int own_dir__open_below(int dir, char *path);

/* Whether @name in @dir is a regular file that is not empty and belongs to the effective user. */
bool own_dir__has_file(int dir, const char *name);

/* These create @name in @dir atomically, and replace any file of that name. */
int own_dir__put_file(int dir, const char *name, const struct contents *contents, mode_t mode);
int own_dir__put_link(int dir, const char *name, const char *target);

#endif
