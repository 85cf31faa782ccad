/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses a program's section name, in perf's dialect or libbpf's. */
#ifndef UTIL_SPEC_SECTION_H
#define UTIL_SPEC_SECTION_H

#include "util/spec/section-spec.h"

/*
 * @program is the function's name. @target is that of --attach, which takes the place of the
 * section's own, or NULL. Call section_spec__exit() whatever the result.
 */
int section_spec__parse(struct section_spec *spec, const char *section, const char *program,
			const char *target, struct error *err);
/* The same for a @spec that has its name, and the settings of its point that no text gives. */
int section_spec__read(struct section_spec *spec, const char *section, const char *target,
		       struct error *err);
void section_spec__exit(struct section_spec *spec);

#endif
