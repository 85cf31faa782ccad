/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a program runs, as its section name says. */
#ifndef UTIL_SPEC_SECTION_SPEC_H
#define UTIL_SPEC_SECTION_SPEC_H

#include "util/spec/probe-point.h"

#define PERF_BPF_PROBE_GROUP "perf_bpf_probe"
#define PROBE_NAME_MAX	     200

enum section_kind {
	/* These become evsels. */
	SECTION_KPROBE,	    /* [module=NAME;]NAME=POINT, kprobe/, ksyscall/ */
	SECTION_UPROBE,	    /* exec=PATH;NAME=POINT, uprobe/ */
	SECTION_TRACEPOINT, /* SYS:EVENT, tp/ */
	/* libbpf attaches these. */
	SECTION_RAW_TRACEPOINT,
	SECTION_BTF, /* tp_btf/, fentry/, fexit/ */
	SECTION_USDT,
	SECTION_KPROBE_MULTI,
	SECTION_UPROBE_MULTI,

	SECTION_SAMPLED, /* perf_event */
	SECTION_FOREIGN, /* never loaded */
	NR_SECTION_KINDS
};

struct section_spec {
	enum section_kind kind;
	const char *name; /* NAME, SYS:EVENT, or the program's */
	const char *exec;
	const char *module;
	struct perf_probe_point point;

	const char *prefix;	       /* "kretprobe"; NULL in perf's dialect */
	const char *target;	       /* what follows the prefix, or stands in for it; or NULL */
	const char *provider, *marker; /* of a USDT */
	const char *why_foreign;
	bool unattached; /* !SYS:EVENT, or no target */

	struct arena strings;
};

#endif
