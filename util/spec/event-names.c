// SPDX-License-Identifier: GPL-2.0-only
#include "util/spec/event-names.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

/* Each table is indexed by the kernel's number. An entry lists its names, separated by spaces. */
static const char *const hardware[] = {
	[PERF_COUNT_HW_CPU_CYCLES] = "cycles cpu-cycles",
	[PERF_COUNT_HW_INSTRUCTIONS] = "instructions",
	[PERF_COUNT_HW_CACHE_REFERENCES] = "cache-references",
	[PERF_COUNT_HW_CACHE_MISSES] = "cache-misses",
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = "branches branch-instructions",
	[PERF_COUNT_HW_BRANCH_MISSES] = "branch-misses",
	[PERF_COUNT_HW_BUS_CYCLES] = "bus-cycles",
	[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND] = "stalled-cycles-frontend idle-cycles-frontend",
	[PERF_COUNT_HW_STALLED_CYCLES_BACKEND] = "stalled-cycles-backend idle-cycles-backend",
	[PERF_COUNT_HW_REF_CPU_CYCLES] = "ref-cycles",
};

static const char *const software[] = {
	[PERF_COUNT_SW_CPU_CLOCK] = "cpu-clock",
	[PERF_COUNT_SW_TASK_CLOCK] = "task-clock",
	[PERF_COUNT_SW_PAGE_FAULTS] = "page-faults faults",
	[PERF_COUNT_SW_CONTEXT_SWITCHES] = "context-switches cs",
	[PERF_COUNT_SW_CPU_MIGRATIONS] = "cpu-migrations migrations",
	[PERF_COUNT_SW_PAGE_FAULTS_MIN] = "minor-faults",
	[PERF_COUNT_SW_PAGE_FAULTS_MAJ] = "major-faults",
	[PERF_COUNT_SW_ALIGNMENT_FAULTS] = "alignment-faults",
	[PERF_COUNT_SW_EMULATION_FAULTS] = "emulation-faults",
	[PERF_COUNT_SW_DUMMY] = "dummy",
	[PERF_COUNT_SW_BPF_OUTPUT] = "bpf-output",
	[PERF_COUNT_SW_CGROUP_SWITCHES] = "cgroup-switches",
};

static const char *const caches[] = {
	[PERF_COUNT_HW_CACHE_L1D] = "L1-dcache L1-data l1-d l1d",
	[PERF_COUNT_HW_CACHE_L1I] = "L1-icache L1-instruction l1-i l1i",
	[PERF_COUNT_HW_CACHE_LL] = "LLC L2",
	[PERF_COUNT_HW_CACHE_DTLB] = "dTLB d-tlb Data-TLB",
	[PERF_COUNT_HW_CACHE_ITLB] = "iTLB i-tlb Instruction-TLB",
	[PERF_COUNT_HW_CACHE_BPU] = "branch bpu btb bpc",
	[PERF_COUNT_HW_CACHE_NODE] = "node",
};

static const char *const cache_ops[] = {
	[PERF_COUNT_HW_CACHE_OP_READ] = "load loads read",
	[PERF_COUNT_HW_CACHE_OP_WRITE] = "store stores write",
	[PERF_COUNT_HW_CACHE_OP_PREFETCH] = "prefetch prefetches",
};

static const char *const cache_results[] = {
	[PERF_COUNT_HW_CACHE_RESULT_ACCESS] = "refs ops access",
	[PERF_COUNT_HW_CACHE_RESULT_MISS] = "misses miss",
};

/*
 * If *@name starts with a word from @table, advances past the word and any "-" after it, and
 * returns the word's index. Otherwise returns -1.
 */
static int take_word(const char **name, const char *const *table, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		for (const char *word = table[i]; *word; word += *word == ' ') {
			size_t len = strcspn(word, " ");
			const char *rest = strncasecmp(*name, word, len) == 0 ? *name + len : NULL;

			if (rest && (!*rest || (rest[0] == '-' && rest[1]))) {
				*name = rest + (*rest == '-');
				return i;
			}
			word += len;
		}
	}
	return -1;
}

static bool lookup_whole(const char *name, const char *const *table, size_t nr, u64 *config)
{
	int index = take_word(&name, table, nr);

	*config = index;
	return index >= 0 && !*name;
}

/* Parses CACHE[-OP][-RESULT]. OP defaults to reads, and RESULT to accesses. */
static bool lookup_cache(const char *name, u64 *config)
{
	int cache = take_word(&name, caches, ARRAY_SIZE(caches));
	int op = take_word(&name, cache_ops, ARRAY_SIZE(cache_ops));
	int result = take_word(&name, cache_results, ARRAY_SIZE(cache_results));

	*config = cache | max(op, 0) << 8 | max(result, 0) << 16;
	return cache >= 0 && !*name;
}

static bool lookup_raw(const char *name, u64 *config)
{
	size_t digits;

	if (*name++ != 'r')
		return false;
	name += strncmp(name, "0x", 2) == 0 ? 2 : 0;
	digits = strspn(name, "0123456789abcdefABCDEF");
	*config = strtoull(name, NULL, 16);
	return digits && digits <= 16 && !name[digits];
}

const char *event_name__spellings(u32 type, u64 config)
{
	if (type == PERF_TYPE_HARDWARE && config < ARRAY_SIZE(hardware))
		return hardware[config];
	return type == PERF_TYPE_SOFTWARE && config < ARRAY_SIZE(software) ? software[config] :
									     NULL;
}

bool event_name__lookup(const char *name, u32 *type, u64 *config)
{
	if (lookup_whole(name, software, ARRAY_SIZE(software), config))
		*type = PERF_TYPE_SOFTWARE;
	else if (lookup_whole(name, hardware, ARRAY_SIZE(hardware), config))
		*type = PERF_TYPE_HARDWARE;
	else if (lookup_cache(name, config))
		*type = PERF_TYPE_HW_CACHE;
	else if (lookup_raw(name, config))
		*type = PERF_TYPE_RAW;
	else
		return false;
	return true;
}
