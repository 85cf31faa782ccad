// SPDX-License-Identifier: GPL-2.0-only
/* Opens an evlist's events on each thread and CPU of a target, whose threads may come and go. */
#include <perf/evlist.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include "util/record/evlist.h"
#include "util/sys/perf-event.h"

/* For the objects' maps and programs, the binaries held for the cache, and the like. */
#define SPARE_FDS 128
/* How often to look again for threads that were started while the others were being opened. */
#define RESCANS 64
/* A listing skips threads when others exit during it, so one that finds none is not enough. */
#define QUIET_SCANS 3

/* A probe or an output is never in a BPF program itself, but a kernel callchain may pass through
 * one. */
static bool may_sample_bpf_code(const struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	if (!evsel__samples(evsel) || attr->exclude_kernel ||
	    (evsel->tev && evsel->tev->ops->user_memory))
		return false;
	return (!evsel->tev && !evsel->output) || (attr->sample_type & PERF_SAMPLE_CALLCHAIN);
}

static int add_tracker(struct evlist *evlist, const struct target *target, struct error *err)
{
	const struct perf_event_attr *first = &evlist__next(evlist, NULL)->core.attr;
	struct perf_event_attr attr = perf_event__dummy_attr();

	/* Its records end in the same fields as the first evsel's, and so pass for those. */
	attr.sample_type = first->sample_type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID |
						 PERF_SAMPLE_TIME | PERF_SAMPLE_CPU);
	attr.sample_id_all = 1;
	attr.read_format = PERF_FORMAT_ID | PERF_FORMAT_LOST;
	attr.enable_on_exec = target->kind == TARGET_WORKLOAD;
	attr.use_clockid = first->use_clockid;
	attr.clockid = first->clockid;
	attr.mmap = attr.mmap2 = attr.build_id = attr.comm = attr.comm_exec = attr.task = 1;
	evlist__for_each(evsel, evlist) {
		attr.inherit |= evsel->core.attr.inherit;
		attr.ksymbol |= may_sample_bpf_code(evsel);
		/*
		 * perf's unwinder reads .eh_frame through the mappings, and
		 * that one is not code.
		 */
		attr.mmap_data |= !!(evsel->core.attr.sample_type &
				     (PERF_SAMPLE_ADDR | PERF_SAMPLE_STACK_USER));
	}

	evlist->tracker = malloc(sizeof(*evlist->tracker));
	if (!evlist->tracker)
		return error__nomem(err);
	*evlist->tracker = (struct evsel){
		.name = strdup("the event that tracks tasks"),
		.prog_fd = -1,
		.carrier_fd = -1,
	};
	perf_evsel__init(&evlist->tracker->core, &attr, 0);
	return evlist->tracker->name ? 0 : error__nomem(err);
}

static int check_fd_limit(const struct evlist *evlist, const struct target *target,
			  size_t new_threads, struct error *err)
{
	u64 events = evlist->core.nr_entries, cpus = perf_cpu_map__nr(target->cpus);
	u64 needed = ((events + 1) * cpus + (evlist->pins.evlist ? cpus + 1 : 0)) * new_threads +
		     evlist->fds.nr + 2 * events + 2 * cpus + SPARE_FDS;
	struct rlimit limit = {};

	if (getrlimit(RLIMIT_NOFILE, &limit) || needed <= limit.rlim_cur ||
	    !setrlimit(RLIMIT_NOFILE, &(struct rlimit){ needed, max(needed, (u64)limit.rlim_max) }))
		return 0;
	error__set(err, EMFILE,
		   "%" PRIu64 " events on %zu threads and %" PRIu64 " CPUs need %" PRIu64
		   " open files, and the limit is %" PRIu64,
		   events, target->tids.nr, cpus, needed, (u64)limit.rlim_max);
	return error__hint(
		err,
		"raise it with ulimit -n, or record with -a, which needs none for each thread");
}

static int explain_refused_program(const struct evsel *evsel, int code, struct error *err)
{
	error__sys(err, code, "%s: cannot attach the program", evsel->name);
	if (code != EPROTO)
		return error__code(err);
	return error__hint(err, "a program that takes stacks on a precise event needs -g");
}

static int open_one(struct evlist *evlist, struct evsel *evsel, pid_t tid, int cpu_index,
		    struct perf_cpu cpu, struct error *err)
{
	struct event_fd event = { .cpu_index = cpu_index, .evsel = evsel };

	/* What only counts needs no ring, and so no event for each CPU. */
	event.cpu = tid != ANY_TASK && evsel != evlist->tracker && !evsel__samples(evsel) ? -1 :
											    cpu.cpu;
	if (event.cpu < 0 ? cpu_index > 0 :
			    evsel->pmu_cpus && !perf_cpu_map__has(evsel->pmu_cpus, cpu))
		return 0;
	event.fd = evsel__open(evsel, tid, event.cpu, err);
	if (event.fd < 0)
		return event.fd;
	if (ioctl(event.fd, PERF_EVENT_IOC_ID, &event.id)) {
		error__sys(err, errno, "%s: cannot read its ID", evsel->name);
	} else if (evsel->filter && ioctl(event.fd, PERF_EVENT_IOC_SET_FILTER, evsel->filter)) {
		error__sys(err, errno, "%s: the kernel refuses the filter \"%s\"", evsel->name,
			   evsel->filter);
		error__hint(
			err,
			"a filter compares the event's fields, which its format file in tracefs lists");
	} else if (evsel__is_gated(evsel) &&
		   ioctl(event.fd, PERF_EVENT_IOC_SET_BPF, evsel->prog_fd)) {
		explain_refused_program(evsel, errno, err);
	} else if (vec__append(&evlist->fds, event)) {
		error__nomem(err);
	} else {
		return 0;
	}
	close(event.fd);
	return error__code(err);
}

/* A thread that has gone is no error. */
static int open_thread(struct evlist *evlist, const struct target *target, pid_t tid,
		       struct error *err)
{
	struct perf_cpu cpu;
	int index, ret = 0;

	pins__add_target(&evlist->pins, tid);
	perf_cpu_map__for_each_cpu(cpu, index, target->cpus) {
		evlist__for_each(evsel, evlist) {
			if (!evsel->output)
				ret = ret ?: open_one(evlist, evsel, tid, index, cpu, err);
		}
	}
	/* Last, so that a thread which has inherited a tracker has inherited all the rest. */
	perf_cpu_map__for_each_cpu(cpu, index, target->cpus)
		ret = ret ?: open_one(evlist, evlist->tracker, tid, index, cpu, err);
	return ret == -ESRCH ? 0 : ret;
}

/*
 * A thread started meanwhile has inherited all, some or none of the events, and nothing tells
 * which. Opening them on it too misses no hit, and the drain drops what then comes twice.
 */
static int open_threads(struct evlist *evlist, struct target *target, struct error *err)
{
	size_t done = 0;

	for (int scan = 0, quiet = 0; quiet < QUIET_SCANS; scan++) {
		size_t opened = evlist->fds.nr;

		if (check_fd_limit(evlist, target, target->tids.nr - done, err))
			return error__code(err);
		quiet = done == target->tids.nr ? quiet + 1 : 0;
		/* The youngest first, since they are the likeliest to be about to leave. */
		for (size_t i = target->tids.nr; i > done; i--) {
			if (open_thread(evlist, target, target->tids.items[i - 1], err))
				return error__code(err);
		}
		done = target->tids.nr;
		evlist->may_overlap |= scan && evlist->fds.nr > opened;
		evlist->may_miss |= scan && !quiet;
		if (scan == RESCANS)
			break;
		if (quiet && evlist->running_tasks)
			usleep(FORK_US);
		if (target__add_new_threads(target, err))
			return error__code(err);
	}
	return 0;
}

static int open_outputs(struct evlist *evlist, const struct target *target, struct error *err)
{
	struct perf_cpu cpu;
	int index, ret = 0;

	perf_cpu_map__for_each_cpu(cpu, index, target->cpus) {
		evlist__for_each(evsel, evlist) {
			if (evsel->output)
				ret = ret ?: open_one(evlist, evsel, ANY_TASK, index, cpu, err);
		}
	}
	return ret;
}

int evlist__open(struct evlist *evlist, struct target *target, struct error *err)
{
	evlist->running_tasks = target->kind == TARGET_TASKS;
	evlist__for_each(evsel, evlist) {
		if (evlist->core.nr_entries > 1 || target->kind == TARGET_TASKS || evsel->output)
			evsel->core.attr.sample_type |= PERF_SAMPLE_IDENTIFIER;
	}
	if (add_tracker(evlist, target, err))
		return error__code(err);
	if (pins__init(&evlist->pins, evlist, target, err) || open_outputs(evlist, target, err) ||
	    open_threads(evlist, target, err))
		return error__code(err);
	if (!evlist__first_fd(evlist, evlist->tracker))
		return error__set(err, ESRCH, "the target has exited");
	evlist__for_each(evsel, evlist) {
		if (evlist__first_fd(evlist, evsel))
			continue;
		if (evsel->pmu_cpus)
			return error__set(err, ENODEV, "%s counts on none of the target's CPUs",
					  evsel->name);
		return error__set(err, ESRCH, "the target has exited");
	}
	return 0;
}
