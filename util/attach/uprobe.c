// SPDX-License-Identifier: GPL-2.0-only
/* Programs on functions in executables and libraries: exec=FILE;NAME=POINT and uprobe/. */
#include "util/attach/carrier.h"

const struct source_ops uprobe_source = {
	.prog_type = BPF_PROG_TYPE_KPROBE,
	.tasks = TASKS_TARGET_PROCESSES,
	.has_trace_events = true,
	.resolve = source__find_trace_events,
	.attach = carrier__attach,
};
