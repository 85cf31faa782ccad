/* SPDX-License-Identifier: GPL-2.0-only */
/* The cgroup of -G, in the unified hierarchy. */
#ifndef UTIL_SCOPE_CGROUP_H
#define UTIL_SCOPE_CGROUP_H

#include "util/base/error.h"
#include "util/base/vec.h"

typedef VEC(u64) cgroup_ids_t;

/* @name is a folder's path, or starts from the hierarchy's root. Returns the folder's fd. */
int cgroup__open(const char *name, struct error *err);
/* Adds the IDs of the cgroup @fd and of all below it. Returns 0 or a negative errno. */
int cgroup__list_ids(int fd, cgroup_ids_t *ids);

#endif
