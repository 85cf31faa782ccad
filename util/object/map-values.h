/* SPDX-License-Identifier: GPL-2.0-only */
/* The map:NAME.value terms of an object. */
#ifndef UTIL_OBJECT_MAP_VALUES_H
#define UTIL_OBJECT_MAP_VALUES_H

#include "util/object/bpf-file.h"

/* Finds the mistakes in them, before the object is loaded. */
int map_values__check(const struct bpf_file *file, struct error *err);
/* Writes them, in their order, once it is. */
int map_values__apply(const struct bpf_file *file, struct error *err);

#endif
