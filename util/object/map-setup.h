/* SPDX-License-Identifier: GPL-2.0-only */
/* Adjusts the maps of an object that is open but not yet loaded: sizes, defaults and pinning. */
#ifndef UTIL_OBJECT_MAP_SETUP_H
#define UTIL_OBJECT_MAP_SETUP_H

#include "util/object/bpf-file.h"

/* Adjusts the maps of @file. If @tell is set, prints a notice for changes that may surprise. */
int map_setup__apply(const struct bpf_file *file, bool tell, struct error *err);
/*
 * Returns the map called @name, ignoring libbpf's internal maps. If there is none, returns NULL and
 * lists the maps in @err.
 */
struct bpf_map *map_setup__find(const struct bpf_object *object, const char *name,
				struct error *err);

#endif
