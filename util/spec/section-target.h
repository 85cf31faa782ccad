/* SPDX-License-Identifier: GPL-2.0-only */
/* libbpf's section names, PREFIX[/TARGET], and the TARGET that --attach gives any section. */
#ifndef UTIL_SPEC_SECTION_TARGET_H
#define UTIL_SPEC_SECTION_TARGET_H

#include "util/spec/section-spec.h"

/* If @section is in libbpf's dialect, fills in the kind, the prefix and the unparsed target. */
bool section_spec__take_prefix(struct section_spec *spec, const char *section);
/* Points @spec at spec->target. A probe keeps its ARGs and settings, and stays a return probe. */
int section_spec__aim(struct section_spec *spec, struct error *err);

#endif
