/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the cgroup that -G names, in the cgroup v2 hierarchy. */
#ifndef UTIL_SCOPE_CGROUP_H
#define UTIL_SCOPE_CGROUP_H

#include "util/base/error.h"
#include "util/base/vec.h"

typedef VEC(u64) cgroup_ids_t;

/*
 * Opens the cgroup @name, which is either an absolute directory path or relative to the root of the
 * hierarchy. Returns the directory's fd, or a negative errno.
 */
int cgroup__open(const char *name, struct error *err);
/* Appends the IDs of the cgroup @fd and its descendants to @ids. Returns 0 or a negative errno. */
int cgroup__list_ids(int fd, cgroup_ids_t *ids);

#endif
