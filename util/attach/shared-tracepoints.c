// SPDX-License-Identifier: GPL-2.0-only
#include "util/attach/shared-tracepoints.h"

#include <sys/ioctl.h>

#include "util/attach/carrier.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/sys/bpf-info.h"

/*
 * A gate always returns 1, so it hides nothing. Another run's gate is recognized by its counts map.
 */
static bool is_gate(int prog_fd)
{
	u32 ids[64] = {}, len = sizeof(struct bpf_prog_info);
	struct bpf_prog_info info = { .nr_map_ids = ARRAY_SIZE(ids), .map_ids = (uintptr_t)ids };
	bool found = false;

	if (prog_fd < 0 || bpf_obj_get_info_by_fd(prog_fd, &info, &len))
		return false;
	for (size_t i = 0; !found && i < ARRAY_SIZE(ids) && ids[i]; i++) {
		int fd = bpf_map_get_fd_by_id(ids[i]);
		struct bpf_map_info map = {};

		len = sizeof(map);
		found = fd >= 0 && !bpf_obj_get_info_by_fd(fd, &map, &len) &&
			strcmp(map.name, GATE_COUNTS_MAP) == 0;
		file__close(&fd);
	}
	return found;
}

static void add_other_programs(struct shared_tracepoints *shared, const struct evsel *evsel,
			       int event_fd)
{
	union {
		struct perf_event_query_bpf head;
		char room[sizeof(struct perf_event_query_bpf) + PROGRAMS_PER_EVENT * sizeof(u32)];
	} query = { .head.ids_len = PROGRAMS_PER_EVENT };
	u32 own;

	if (ioctl(event_fd, PERF_EVENT_IOC_QUERY_BPF, &query) || !query.head.prog_cnt)
		return;
	own = evsel->source ? bpf_info__of_program(source__prog_fd(evsel->source)).id : 0;
	for (u32 i = 0; i < query.head.prog_cnt; i++) {
		const u32 key[] = { query.head.ids[i], evsel->tev->id };
		bool added = false;
		int fd;

		if (key[0] != own)
			hash_map__findnew(&shared->seen, key, sizeof(key), 0, &added);
		if (!added)
			continue;
		fd = bpf_prog_get_fd_by_id(key[0]);
		if (!is_gate(fd))
			pr_warning(
				"%s: hits are missing from this event whenever the program %s (id %u) drops them",
				evsel->name, bpf_info__of_program(fd).name, key[0]);
		file__close(&fd);
	}
}

void shared_tracepoints__warn(struct shared_tracepoints *shared, const struct event_fds *fds)
{
	const struct evsel *previous = NULL;

	/* Only query the events of the first thread and CPU. The rest of the list repeats them. */
	vec__for_each(event, &fds->all) {
		const struct evsel *evsel = event->evsel;

		if (evsel->kind != EVSEL_TRACE || !evsel->tev->ops->shared)
			continue;
		if (previous && evsel->index <= previous->index)
			break;
		previous = evsel;
		add_other_programs(shared, evsel, event_fd__fd(event));
	}
}

void shared_tracepoints__exit(struct shared_tracepoints *shared)
{
	hash_map__exit(&shared->seen);
}
