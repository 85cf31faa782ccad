/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The layout of a perf.data file. The records themselves are in libperf's <perf/event.h>.
 *
 * A file is a header, the attrs, the records, then an index of feature sections and the sections.
 * A pipe is the header's first two fields and records, some of which carry attrs and features.
 */
#ifndef UTIL_DATA_FORMAT_H
#define UTIL_DATA_FORMAT_H

#include "util/base/types.h"

#include <linux/perf_event.h>
#include <perf/event.h>

#define PERF_DATA_MAGIC	  0x32454c4946524550ULL /* "PERFILE2" */
#define PERF_DATA_DEFAULT "perf.data"

/* Strings in feature sections are padded to a multiple of this. */
#define PERF_DATA_NAME_ALIGN 64

#define KERNEL_DSO_NAME "[kernel.kallsyms]"
#define VDSO_NAME	"[vdso]"
#define UPROBES_NAME	"[uprobes]"

/* The fields at the start of a sample, each of which is one u64. */
#define SAMPLE_LEADING_FIELDS                                                           \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |  \
	 PERF_SAMPLE_PERIOD)

struct perf_file_section {
	u64 offset;
	u64 size;
};

struct perf_pipe_header {
	u64 magic;
	u64 size;
};

struct perf_file_header {
	u64 magic;
	u64 size;
	u64 attr_size; /* the size of one attr plus the perf_file_section of its IDs */
	struct perf_file_section attrs;
	struct perf_file_section data;
	struct perf_file_section event_types; /* unused */
	u64 features[4];		      /* a bit for each enum perf_feature in the index */
};

/* Values from the kernel and perf that the oldest supported headers lack. */
#define RECORD_CALLCHAIN_DEFERRED 22
#define RECORD_COMPRESSED2	  83
#define CONTEXT_USER_DEFERRED	  ((u64)-640)

/*
 * A PERF_RECORD_LOST with this ID counts lost tracking records (FORK, COMM, MMAP), not samples. The
 * kernel's IDs start at 1. If a file has several such records, their counts add up.
 */
#define LOST_TRACKING_ID 0

/* perf keeps adding features, so we cannot use any feature number for our own data. */
enum perf_feature {
	HEADER_TRACING_DATA = 1,
	HEADER_BUILD_ID,
	HEADER_HOSTNAME,
	HEADER_OSRELEASE,
	HEADER_VERSION,
	HEADER_ARCH,
	HEADER_NRCPUS,
	HEADER_CPUDESC,
	HEADER_CPUID,
	HEADER_TOTAL_MEM,
	HEADER_CMDLINE,
	HEADER_EVENT_DESC,
	HEADER_CPU_TOPOLOGY,
	HEADER_NUMA_TOPOLOGY,
	HEADER_BRANCH_STACK,
	HEADER_PMU_MAPPINGS,
	HEADER_GROUP_DESC,
	HEADER_AUXTRACE,
	HEADER_STAT,
	HEADER_CACHE,
	HEADER_SAMPLE_TIME,
	HEADER_MEM_TOPOLOGY,
	HEADER_CLOCKID,
	HEADER_DIR_FORMAT,
	HEADER_BPF_PROG_INFO,
	HEADER_BPF_BTF,
	HEADER_COMPRESSED,
	HEADER_CPU_PMU_CAPS,
	HEADER_CLOCK_DATA,
	HEADER_HYBRID_TOPOLOGY,
	HEADER_PMU_CAPS,
	HEADER_LAST_FEATURE,
};

#endif
