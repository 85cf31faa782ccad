// SPDX-License-Identifier: GPL-2.0-only
#include "util/unwind/cuts.h"

#include "util/base/log.h"
#include "util/base/text.h"

/* With fewer shallow stacks than this, their share is not significant. */
#define SHALLOW_LEAST 100

static const struct {
	const char *why, *hint;
} causes[NR_CUTS] = {
	[CUT_COPY_SIZE] = { "at the end of the copy of the stack",
			    "record with --call-graph unwind,BYTES, where BYTES may be up to 65528" },
	[CUT_NOT_IN_MEMORY] = { "at a page of the stack that was not in memory", NULL },
	[CUT_NO_CFI] = { "in code with neither unwind tables nor frame pointers, or whose file is gone",
			 "build it with -fasynchronous-unwind-tables; run a JVM with -XX:+PreserveFramePointer" },
	[CUT_RETURN_PROBE] = { "at a return probe whose caller is not known",
			       "record with --call-graph unwind, and with the return probe in the same run" },
	[CUT_KERNEL_DEPTH] = { "at the kernel's limit of frames",
			       "record with --call-graph unwind, or raise kernel.perf_event_max_stack" },
	[CUT_UNWIND_DEPTH] = { "at the unwinder's limit of frames",
			       "record with --call-graph unwind and the term max-stack=FRAMES" },
	[CUT_32_BIT] = { "in 32-bit code, where only frame pointers are followed", NULL },
	[CUT_LBR_DEPTH] = { "at the depth of the CPU's last branch records",
			    "record with --call-graph unwind" },
};

size_t callchain__depth(const u64 *ips, size_t nr)
{
	size_t depth = 0;

	for (size_t i = 0; i < nr; i++)
		depth += ips[i] < (u64)PERF_CONTEXT_MAX;
	return depth;
}

size_t callchain__find_user(const u64 *ips, size_t nr)
{
	size_t at = 0;

	while (at < nr && ips[at] != PERF_CONTEXT_USER)
		at++;
	return at;
}

void cut_counts__print(const struct cut_counts *counts)
{
	u64 total = 0;

	for (int cut = 0; cut < NR_CUTS; cut++)
		total += counts->of[cut];
	for (int cut = CUT_NONE + 1; cut < NR_CUTS; cut++) {
		const u64 nr = counts->of[cut];

		if (!nr)
			continue;
		pr_notice("%" PRIu64 " of %" PRIu64 " stack%s (%.2f%%) %s cut %s", nr, total,
			  text__plural(total), 100.0 * nr / total, nr == 1 ? "is" : "are",
			  causes[cut].why);
		if (causes[cut].hint)
			pr_hint("%s", causes[cut].hint);
	}
	if (counts->shallow < SHALLOW_LEAST || counts->shallow < total / 2)
		return;
	pr_notice(
		"%.0f%% of the stacks end after one or two user frames, as they do without frame pointers",
		100.0 * counts->shallow / total);
	pr_hint("--call-graph unwind needs no frame pointers");
}
