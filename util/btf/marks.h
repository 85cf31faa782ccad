/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What an object says of its maps. Each macro of perf-bpf.h that marks one declares an unused
 * pointer, perf_bpf__KIND__MAP, since that is how a type or a number gets into BTF.
 */
#ifndef UTIL_BTF_MARKS_H
#define UTIL_BTF_MARKS_H

#include "util/btf/layout.h"

#define MARK_PREFIX "perf_bpf__"

/* The type that the mark points at, or 0 if there is none. @btf may be NULL. */
u32 marks__find(const struct btf *btf, const char *kind, const char *map);
/* The N of a mark that points at an array of N, or 0. */
u32 marks__number(const struct btf *btf, const char *kind, const char *map);

/* The struct of a variable such as "const struct event *unused", or 0. */
u32 marks__unused_struct(const struct btf *btf, const struct btf_type *var);
/* The same for all of an object's variables, or 0 if they name none or several. */
u32 marks__only_unused_struct(const struct btf *btf);

/* Finds a type by a name such as "event", "struct event" or "event_t". */
int marks__type_by_name(const struct btf *btf, const char *name, u32 *id, struct error *err);

#endif
