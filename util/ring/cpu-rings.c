// SPDX-License-Identifier: GPL-2.0-only
#include "util/ring/cpu-rings.h"

#include <sys/ioctl.h>

#include "util/base/log.h"
#include "util/event/cut-strings.h"
#include "util/sys/privilege.h"

/* Default sizes for each CPU. They are halved until all CPUs together fit in RINGS_TOTAL. */
#define RING_SIZE	 (4 * MiB)
#define RING_SIZE_STACKS (32 * MiB)
#define RING_SIZE_UNWIND (128 * MiB) /* 4096 samples, since without -F they can come in bursts */
#define RINGS_TOTAL	 (512 * MiB)
#define RING_SIZE_LEAST	 (128 * KiB)
#define CALLS_SIZE	 (8 * MiB)
#define TRACKER_SIZE	 (512 * KiB)

static void close_all(struct cpu_rings *rings)
{
	vec__for_each(each, &rings->all)
		perf_ring__close(&each->ring);
	vec__exit(&rings->all);
}

static int add_ring(struct cpu_rings *rings, const struct evlist *evlist, struct perf_cpu cpu,
		    u64 size, enum ring_kind kind)
{
	const u32 wakeup =
		max(min(size / 4, (u64)RING_SPAN_SIZE), min(size, (u64)RING_SIZE_UNWIND) / 64);
	struct cpu_ring *added = vec__push(&rings->all);

	if (!added)
		return -ENOMEM;
	added->kind = kind;
	/*
	 * Wake on every tracker record. A mapped file must be opened promptly, before it is deleted
	 * or its container exits.
	 */
	return perf_ring__open(&added->ring, &evlist->tracker.attr, cpu.cpu, size,
			       kind == RING_TRACKER ? 1 : wakeup);
}

static enum ring_kind kind_for(const struct evsel *evsel)
{
	if (evsel->kind == EVSEL_TRACKER)
		return RING_TRACKER;
	if (evsel->kind == EVSEL_CALLS)
		return RING_CALLS;
	if (!evsel__samples(evsel) || evsel__uses_ringbuf(evsel))
		return RING_NONE;
	return evsel__is_sent(evsel) ? RING_OUTPUT : RING_SAMPLES;
}

static int map_all(struct cpu_rings *rings, const struct evlist *evlist,
		   const struct perf_cpu_map *cpus, u64 size, u64 tracker_size)
{
	struct perf_cpu cpu;
	bool used[RING_NONE + 1] = { [RING_TRACKER] = true, [RING_CALLS] = evlist->calls.tev };
	int index, ret = 0;

	evlist__for_each(evsel, evlist) {
		used[kind_for(evsel)] = true;
		used[RING_STRINGS] |= evsel__copies_strings(evsel);
	}
	for (enum ring_kind kind = RING_TRACKER; kind < RING_NONE; kind++) {
		u64 own_size = kind == RING_TRACKER ? tracker_size : size;

		if (kind == RING_CALLS)
			own_size = min(size, (u64)CALLS_SIZE);
		if (!used[kind])
			continue;
		perf_cpu_map__for_each_cpu(cpu, index, cpus)
			ret = ret ?: add_ring(rings, evlist, cpu, own_size, kind);
	}
	if (ret)
		close_all(rings);
	return ret;
}

static u64 default_size(const struct evlist *evlist, int nr_cpus)
{
	u64 size = RING_SIZE;

	evlist__for_each(evsel, evlist) {
		if (!evsel->attr.sample_stack_user || kind_for(evsel) == RING_NONE)
			continue;
		if (evsel->sampling.call_graph == CALL_GRAPH_UNWIND && !evsel->attr.freq &&
		    evsel->attr.sample_stack_user > DEFAULT_STACK_SIZE)
			size = RING_SIZE_UNWIND;
		else if (sampling__stack_size(&evsel->sampling) || evlist->calls.tev)
			size = max(size, (u64)RING_SIZE_STACKS);
	}
	while (size * nr_cpus > RINGS_TOTAL && size > TRACKER_SIZE)
		size /= 2;
	return size;
}

/* If the memory cannot be locked or allocated, shrinks the sizes that the user did not choose. */
static int map_what_fits(struct cpu_rings *rings, const struct evlist *evlist,
			 const struct perf_cpu_map *cpus, u64 chosen, struct error *err)
{
	u64 size = chosen ?: default_size(evlist, perf_cpu_map__nr(cpus));
	u64 tracker_size = TRACKER_SIZE;
	int ret;

	for (;;) {
		ret = map_all(rings, evlist, cpus, size, tracker_size);
		if (ret != -EPERM && ret != -ENOMEM)
			break;
		if (!chosen && size > tracker_size)
			size /= 2;
		else if (tracker_size > RING_SIZE_LEAST)
			tracker_size /= 2;
		else
			break;
	}
	if (!ret) {
		pr_verbose("each CPU's ring holds %llu KiB", size / KiB);
		return 0;
	}
	error__sys(err, -ret, "cannot map a ring of %llu KiB for each CPU", size / KiB);
	if (ret == -EPERM || ret == -ENOMEM)
		return error__hint(
			err, "give a smaller -m, or raise kernel.perf_event_mlock_kb or ulimit -l");
	return privilege__explain(err, PRIVILEGE_PERF_EVENT);
}

int cpu_rings__open(struct cpu_rings *rings, const struct evlist *evlist,
		    const struct event_fds *fds, const struct perf_cpu_map *cpus, u64 size,
		    struct error *err)
{
	rings->scratch = malloc(RECORD_SIZE_LIMIT);
	if (!rings->scratch)
		return error__nomem(err);
	if (map_what_fits(rings, evlist, cpus, size, err))
		return error__code(err);
	vec__for_each(event, &fds->all) {
		struct evsel *evsel = event->evsel;
		struct cpu_ring *to = &rings->all.items[event->cpu_index];

		if (kind_for(evsel) == RING_NONE)
			continue;
		while (to->kind != kind_for(evsel))
			to += perf_cpu_map__nr(cpus);
		if (ioctl(event_fd__fd(event), PERF_EVENT_IOC_SET_OUTPUT, to->ring.fd))
			return error__sys(err, errno, "%s: cannot give it a ring", evsel->name);
		to->shared |= to->evsel && to->evsel != evsel;
		to->evsel = to->evsel ?: evsel;
	}
	vec__for_each(each, &rings->all) {
		if (each->kind == RING_STRINGS &&
		    cut_strings__connect(evlist, each->ring.cpu, each->ring.fd, err))
			return error__code(err);
	}
	return 0;
}

void cpu_rings__exit(struct cpu_rings *rings)
{
	close_all(rings);
	free(rings->scratch);
	rings->scratch = NULL;
}
