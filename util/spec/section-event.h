/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A section name that is given to -e as an event, with no object: in perf's dialect, in libbpf's,
 * or as bpftrace spells it.
 */
#ifndef UTIL_SPEC_SECTION_EVENT_H
#define UTIL_SPEC_SECTION_EVENT_H

#include "util/spec/section-spec.h"

/* The length of the section name that a list of events starts with, without its terms; or 0. */
size_t section_event__length(const char *events);
/*
 * Returns @len bytes of @text in our spelling, so uprobe/FILE:FUNC for uprobe:FILE:FUNC, for the
 * caller to free. Returns NULL when out of memory.
 */
char *section_event__respell(const char *text, size_t len);
/*
 * Parses a respelt name. In libbpf's dialect the event is named after its function. Call
 * section_spec__exit() whatever the result.
 */
int section_event__parse(struct section_spec *spec, const char *text, enum probe_timing timing,
			 struct error *err);
/* A span starts at a plain probe, so this respells an fentry or a multi-probe. False when out of
 * memory. */
bool section_event__make_timeable(char **text);
/*
 * Returns @point as a respelt section name, for the caller to free; or NULL. A bare function or
 * marker is taken to be of the kind of @section, and in its file.
 */
char *section_event__beside(const char *section, const char *point, struct error *err);
/* Returns the name of the event on @function, for the caller to free; or NULL. */
char *section_event__name(const char *function, bool retprobe);

#endif
