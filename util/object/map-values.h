/* SPDX-License-Identifier: GPL-2.0-only */
/* Implements the map:NAME.value terms, which set the entries of an object's array maps. */
#ifndef UTIL_OBJECT_MAP_VALUES_H
#define UTIL_OBJECT_MAP_VALUES_H

#include "util/object/bpf-file.h"

/* Validates the terms of @file. Call it before the object is loaded. */
int map_values__check(const struct bpf_file *file, struct error *err);
/* Writes the values into the maps, in command-line order. Call it after the object is loaded. */
int map_values__apply(const struct bpf_file *file, struct error *err);

#endif
