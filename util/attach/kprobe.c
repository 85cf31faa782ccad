// SPDX-License-Identifier: GPL-2.0-only
/* Programs on kernel functions: NAME=POINT, kprobe/ and ksyscall/. */
#include "util/attach/carrier.h"

const struct source_ops kprobe_source = {
	.prog_type = BPF_PROG_TYPE_KPROBE,
	.tasks = TASKS_ALL,
	.has_trace_events = true,
	.resolve = source__find_trace_events,
	.attach = carrier__attach,
};
