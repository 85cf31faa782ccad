/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses libbpf's section names, PREFIX[/TARGET], and the TARGET of --attach for any section. */
#ifndef UTIL_SPEC_SECTION_TARGET_H
#define UTIL_SPEC_SECTION_TARGET_H

#include "util/spec/section-spec.h"

/*
 * If @section is in libbpf's dialect, sets the kind, the prefix and the unparsed target of @spec,
 * and returns true. A foreign section gets only its kind and why_foreign.
 */
bool section_spec__take_prefix(struct section_spec *spec, const char *section);
/*
 * Parses spec->target, and makes it the attach point of @spec. A probe keeps its ARGs and its
 * settings, and a return probe stays a return probe.
 */
int section_spec__aim(struct section_spec *spec, struct error *err);

#endif
