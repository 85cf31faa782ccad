// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/features.h"

#include <string.h>

#include "util/base/file.h"
#include "util/sys/perf-event.h"

/* Returns 0 or a negative errno. */
static int try_attr(struct perf_event_attr attr)
{
	int fd = perf_event__open(&attr, 0, -1), ret = min(fd, 0);

	file__close(&fd);
	return ret;
}

/* perf's clock is as stable as the counter behind it. The kernel does not offer an unstable TSC. */
static bool has_stable_clock(void)
{
	struct buf sources = {};
	bool stable;

	file__read(&sources, "/sys/devices/system/clocksource/clocksource0/available_clocksource");
	stable = strstr(buf__text(&sources), "tsc") ||
		 strstr(buf__text(&sources), "arch_sys_counter");
	buf__exit(&sources);
	return stable;
}

struct kernel_features kernel_features__probe(void)
{
	struct perf_event_attr build_id = perf_event__dummy_attr(), format_lost = build_id,
			       inherit_and_read = build_id, kernel = build_id;
	long long rate = DEFAULT_FREQUENCY;

	build_id.build_id = 1;
	format_lost.read_format = PERF_FORMAT_LOST;
	inherit_and_read.inherit = 1;
	inherit_and_read.sample_type = PERF_SAMPLE_READ | PERF_SAMPLE_TID;
	kernel.exclude_kernel = 0;
	file__read_number(&rate, "/proc/sys/kernel/perf_event_max_sample_rate");
	return (struct kernel_features){
		.build_id = !try_attr(build_id),
		.format_lost = !try_attr(format_lost),
		.inherit_and_read = !try_attr(inherit_and_read),
		.user_only = try_attr(kernel) == -EACCES,
		.stable_clock = has_stable_clock(),
		.max_frequency = rate,
	};
}

bool kernel_features__can_sample_cycles(void)
{
	struct perf_event_attr attr = perf_event__dummy_attr();

	attr.type = PERF_TYPE_HARDWARE;
	attr.config = PERF_COUNT_HW_CPU_CYCLES;
	attr.sample_period = GiB;
	return !try_attr(attr);
}
