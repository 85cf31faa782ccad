/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses a program's section name, in perf's dialect or libbpf's. */
#ifndef UTIL_SPEC_SECTION_H
#define UTIL_SPEC_SECTION_H

#include "util/spec/section-spec.h"

/*
 * Parses the section name @section into @spec. @program is the name of the BPF function. @target is
 * the TARGET from --attach, which replaces the section's own, or NULL. Call section_spec__exit()
 * even if this fails.
 */
int section_spec__parse(struct section_spec *spec, const char *section, const char *program,
			const char *target, struct error *err);
/*
 * Like section_spec__parse(), but does not clear @spec. The caller has already set spec->name, and
 * any members of spec->point that do not come from the text.
 */
int section_spec__read(struct section_spec *spec, const char *section, const char *target,
		       struct error *err);
void section_spec__exit(struct section_spec *spec);

#endif
