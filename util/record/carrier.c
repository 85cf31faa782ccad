// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/carrier.h"

#include <bpf/bpf.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/ioctl.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/sys/bpf-info.h"
#include "util/sys/perf-event.h"
#include "util/sys/privilege.h"

/* The kernel's BPF_TRACE_MAX_PROGS. */
#define PROGRAMS_PER_EVENT 64
#define DETACH_THREADS	   32

static int open_carrier(const struct probe_trace_event *tev, const struct target *target)
{
	struct perf_event_attr attr = perf_event__idle_trace_attr(tev->id);
	int fd = -ESRCH;

	if (!tev->ops->per_process)
		return perf_event__open(&attr, 0, -1);
	if (target->kind == TARGET_CPUS)
		return perf_event__open(&attr, ANY_TASK, perf_cpu_map__cpu(target->cpus, 0).cpu);
	/*
	 * A uprobe is planted in each process that one of its events is opened on, so this goes on
	 * the target. enable_on_exec keeps it out of the workload while that still runs our code.
	 */
	attr.enable_on_exec = target->kind == TARGET_WORKLOAD;
	for (size_t i = 0; fd == -ESRCH && i < target->tids.nr; i++)
		fd = perf_event__open(&attr, target->tids.items[i], -1);
	return fd;
}

static int attach(struct evsel *evsel, const struct target *target, struct error *err)
{
	int fd = open_carrier(evsel->tev, target);

	if (fd == -ESRCH)
		return error__set(err, ESRCH, "the target has exited");
	if (fd < 0) {
		error__sys(err, -fd, "%s: the kernel cannot open this %s", evsel->name,
			   evsel->tev->ops->name);
		return privilege__explain(err, PRIVILEGE_PERF_EVENT);
	}
	evsel->carrier_fd = fd;
	if (!ioctl(fd, PERF_EVENT_IOC_SET_BPF, evsel->prog_fd))
		return 0;
	if (errno == EACCES && evsel->tev->ops->shared)
		return error__set(err, EACCES,
				  "%s: the program reads past the tracepoint's last field",
				  evsel->name);
	if (errno == E2BIG)
		return error__set(err, E2BIG, "%s already has the kernel's limit of %d programs",
				  evsel->name, PROGRAMS_PER_EVENT);
	error__sys(err, errno, "%s: cannot attach the program", evsel->name);
	return privilege__explain(err, PRIVILEGE_BPF);
}

static bool is_ours(struct evlist *evlist, u32 prog_id)
{
	evlist__for_each(evsel, evlist) {
		if (bpf_info__of_program(evsel->prog_fd).id == prog_id)
			return true;
	}
	return false;
}

/* The results of all programs on an event are ANDed, whoever attached them. */
static void name_other_programs(struct evlist *evlist, const struct evsel *evsel, int event_fd)
{
	union {
		struct perf_event_query_bpf head;
		char room[sizeof(struct perf_event_query_bpf) + PROGRAMS_PER_EVENT * sizeof(u32)];
	} query = { .head.ids_len = PROGRAMS_PER_EVENT };
	u32 own;

	if (ioctl(event_fd, PERF_EVENT_IOC_QUERY_BPF, &query) || !query.head.prog_cnt)
		return;
	own = bpf_info__of_program(evsel->prog_fd).id;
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

static bool has_shared_program(const struct evsel *evsel)
{
	return evsel->carrier_fd >= 0 && evsel->tev->ops->shared;
}

static void warn_of_sharing(struct evlist *evlist)
{
	const struct evsel *first = NULL;
	int more = 0;

	evlist__for_each(evsel, evlist) {
		const struct event_fd *event = evlist__first_fd(evlist, evsel);

		if (has_shared_program(evsel)) {
			more += !!first;
			first = first ?: evsel;
		}
		if (event && evsel->tev && evsel->tev->ops->shared)
			name_other_programs(evlist, evsel, event->fd);
	}
	if (first && more)
		pr_warning(
			"hits that the programs drop on %s and %d more tracepoints are hidden from other perf users too",
			first->name, more);
	else if (first)
		pr_warning("hits that the program drops on %s are hidden from other perf users too",
			   first->name);
}

int carriers__attach(struct evlist *evlist, const struct target *target, struct error *err)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->tev && evsel->prog_fd >= 0 && attach(evsel, target, err))
			return error__code(err);
	}
	warn_of_sharing(evlist);
	return 0;
}

static void *close_carrier(void *evsel)
{
	file__close(&((struct evsel *)evsel)->carrier_fd);
	return NULL;
}

/* Each detach waits for an RCU grace period, and threads can wait for the same one. */
void carriers__detach_shared(struct evlist *evlist)
{
	pthread_t threads[DETACH_THREADS];
	size_t nr = 0;

	evlist__for_each(evsel, evlist) {
		if (!has_shared_program(evsel))
			continue;
		if (pthread_create(&threads[nr], NULL, close_carrier, evsel))
			close_carrier(evsel);
		else if (++nr == DETACH_THREADS)
			while (nr)
				pthread_join(threads[--nr], NULL);
	}
	while (nr)
		pthread_join(threads[--nr], NULL);
}
