/* SPDX-License-Identifier: GPL-2.0-only */
/* Fits the maps of an object that is open, and not yet loaded, to a run. */
#ifndef UTIL_OBJECT_MAP_SETUP_H
#define UTIL_OBJECT_MAP_SETUP_H

#include "util/object/bpf-file.h"

/* With @tell, says what it changes that the user may not expect. */
int map_setup__apply(const struct bpf_file *file, bool tell, struct error *err);
/* One of the maps that the object defines. Returns NULL, with an error that lists them, if none is
 * so named. */
struct bpf_map *map_setup__find(const struct bpf_object *object, const char *name,
				struct error *err);

#endif
