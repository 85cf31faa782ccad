/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads the marks with which an object annotates its maps. Each marking macro in perf-bpf.h
 * declares an unused pointer called perf_bpf__KIND__MAP, because that gets a type or a number into
 * BTF.
 */
#ifndef UTIL_BTF_MARKS_H
#define UTIL_BTF_MARKS_H

#include "util/btf/layout.h"

#define MARK_PREFIX "perf_bpf__"

/* Returns the type that the @kind mark of @map points at, or 0 if none. @btf may be NULL. */
u32 marks__find(const struct btf *btf, const char *kind, const char *map);
/* Returns N if the @kind mark of @map points at an array of N elements, and otherwise 0. */
u32 marks__number(const struct btf *btf, const char *kind, const char *map);

/* Returns the struct's type ID if @var is like "const struct event *unused", and otherwise 0. */
u32 marks__unused_struct(const struct btf *btf, const struct btf_type *var);
/* Returns the struct that the object's unused pointers point at, or 0 if none or several. */
u32 marks__only_unused_struct(const struct btf *btf);

/* Sets *@id to the type called @name, such as "event", "struct event" or "event_t". */
int marks__type_by_name(const struct btf *btf, const char *name, u32 *id, struct error *err);

#endif
