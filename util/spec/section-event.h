/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parses a section name that is given to -e as an event, without a BPF object. The name may be in
 * perf's dialect, in libbpf's, or in bpftrace's spelling.
 */
#ifndef UTIL_SPEC_SECTION_EVENT_H
#define UTIL_SPEC_SECTION_EVENT_H

#include "util/spec/section-spec.h"

/* Returns the length of the section name at the start of @events, without its terms; or 0. */
size_t section_event__length(const char *events);
/*
 * Returns a copy of the first @len bytes of @text, with bpftrace's spelling changed to libbpf's:
 * uprobe:FILE:FUNC becomes uprobe/FILE:FUNC. The caller frees the result. Returns NULL when out of
 * memory.
 */
char *section_event__respell(const char *text, size_t len);
/*
 * Parses @text, a result of section_event__respell(), into @spec. In libbpf's dialect the event is
 * named after the probed function. Call section_spec__exit() even if this fails.
 */
int section_event__parse(struct section_spec *spec, const char *text, enum probe_timing timing,
			 struct error *err);
/*
 * A span must start at a plain kprobe or uprobe. If *@text is an fentry, fexit or multi-probe
 * section, frees it and replaces it with the plain equivalent. Returns false when out of memory.
 */
bool section_event__make_timeable(char **text);
/*
 * Returns the section name for @point, the value of --until. A bare function or marker gets the
 * probe kind and the file of @section, where the span starts. The caller frees the result. Returns
 * NULL on failure.
 */
char *section_event__beside(const char *section, const char *point, struct error *err);
/* Returns the event name for a probe on @function, or NULL. The caller frees the name. */
char *section_event__name(const char *function, bool retprobe);

#endif
