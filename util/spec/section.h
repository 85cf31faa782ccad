/* SPDX-License-Identifier: GPL-2.0-only */
/* A program's section name, which says where the program runs. */
#ifndef UTIL_SPEC_SECTION_H
#define UTIL_SPEC_SECTION_H

#include "util/spec/probe-point.h"

#define PERF_BPF_PROBE_GROUP "perf_bpf_probe"
#define PROBE_NAME_MAX	     200

enum section_kind {
	SECTION_KPROBE,	    /* [module=NAME;]NAME=POINT */
	SECTION_UPROBE,	    /* exec=PATH;NAME=POINT */
	SECTION_TRACEPOINT, /* SYS:EVENT */
};

struct section_spec {
	enum section_kind kind;
	const char *name; /* NAME, or SYS:EVENT */
	const char *exec;
	const char *module;
	struct perf_probe_point point;
	char *storage; /* of the strings above */
};

/* Call section_spec__exit() whatever the result. */
int section_spec__parse(struct section_spec *spec, const char *section, struct error *err);
void section_spec__exit(struct section_spec *spec);

#endif
