/* SPDX-License-Identifier: GPL-2.0-only */
/* A parsed section name, which says where a BPF program runs. */
#ifndef UTIL_SPEC_SECTION_SPEC_H
#define UTIL_SPEC_SECTION_SPEC_H

#include "util/spec/probe-point.h"

#define PERF_BPF_PROBE_GROUP "perf_bpf_probe"
#define PROBE_NAME_MAX	     200

enum section_kind {
	/* The kinds that are trace events in tracefs. */
	SECTION_KPROBE,	    /* [module=NAME;]NAME=POINT, kprobe/, ksyscall/ */
	SECTION_UPROBE,	    /* exec=PATH;NAME=POINT, uprobe/ */
	SECTION_TRACEPOINT, /* SYS:EVENT, tp/ */
	/* The other kinds, most of which libbpf attaches. */
	SECTION_RAW_TRACEPOINT,
	SECTION_BTF, /* tp_btf/, fentry/, fexit/ */
	SECTION_USDT,
	SECTION_KPROBE_MULTI,
	SECTION_UPROBE_MULTI,

	SECTION_SAMPLED, /* perf_event */
	SECTION_FOREIGN, /* an unsupported kind, such as xdp; never loaded */
	NR_SECTION_KINDS
};

struct section_spec {
	enum section_kind kind;
	const char *name; /* NAME, SYS:EVENT, or else the program's name */
	const char *exec;
	const char *module;
	struct perf_probe_point point;

	const char *prefix;	       /* libbpf's, such as "kretprobe"; NULL in perf's dialect */
	const char *target;	       /* the text after the prefix, or from --attach; or NULL */
	const char *provider, *marker; /* for SECTION_USDT */
	const char *why_foreign;
	bool unattached; /* the section is !SYS:EVENT, or has no target */

	struct arena strings;
};

#endif
