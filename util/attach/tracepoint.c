// SPDX-License-Identifier: GPL-2.0-only
/* Programs on tracepoints: SYS:EVENT and tp/. */
#include "util/attach/carrier.h"

const struct source_ops tracepoint_source = {
	.prog_type = BPF_PROG_TYPE_TRACEPOINT,
	.tasks = TASKS_ALL,
	.has_trace_events = true,
	.resolve = source__find_trace_events,
	.attach = carrier__attach,
};
