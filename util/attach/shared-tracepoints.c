// SPDX-License-Identifier: GPL-2.0-only
#include "util/attach/shared-tracepoints.h"

#include <sys/ioctl.h>

#include "util/attach/carrier.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/sys/bpf-info.h"

static u32 program_id(const struct evsel *evsel)
{
	return evsel->source ? bpf_info__of_program(source__prog_fd(evsel->source)).id : 0;
}

static bool is_ours(const struct evlist *evlist, u32 prog_id)
{
	evlist__for_each(evsel, evlist) {
		if (program_id(evsel) == prog_id)
			return true;
	}
	return false;
}

static void name_other_programs(const struct evlist *evlist, const struct evsel *evsel,
				int event_fd)
{
	union {
		struct perf_event_query_bpf head;
		char room[sizeof(struct perf_event_query_bpf) + PROGRAMS_PER_EVENT * sizeof(u32)];
	} query = { .head.ids_len = PROGRAMS_PER_EVENT };
	u32 own;

	if (ioctl(event_fd, PERF_EVENT_IOC_QUERY_BPF, &query) || !query.head.prog_cnt)
		return;
	own = program_id(evsel);
	for (u32 i = 0; i < query.head.prog_cnt; i++) {
		u32 id = query.head.ids[i];
		int fd = id == own ? -1 : bpf_prog_get_fd_by_id(id);

		if (id != own)
			pr_warning(
				"%s: hits are missing from this event whenever the program %s (id %u, %s) drops them",
				evsel->name, bpf_info__of_program(fd).name, id,
				is_ours(evlist, id) ? "also of this run" :
						      "of another run or tool");
		file__close(&fd);
	}
}

void shared_tracepoints__warn(const struct evlist *evlist, const struct event_fds *fds)
{
	const struct evsel *first = NULL;
	int more = 0;

	evlist__for_each(evsel, evlist) {
		if (evsel->kind != EVSEL_TRACE || !evsel->tev->ops->shared)
			continue;
		if (evsel->source) {
			more += !!first;
			first = first ?: evsel;
		}
		name_other_programs(evlist, evsel, event_fd__fd(event_fds__first(fds, evsel)));
	}
	if (first && more)
		pr_warning(
			"hits that the programs drop on %s and %d more tracepoints are hidden from other perf users too",
			first->name, more);
	else if (first)
		pr_warning("hits that the program drops on %s are hidden from other perf users too",
			   first->name);
}
