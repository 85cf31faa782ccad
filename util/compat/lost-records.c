// SPDX-License-Identifier: GPL-2.0-only
#include "util/compat/lost-records.h"

#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>

#include "util/base/log.h"
#include "util/data/format.h"

/*
 * Makes the kernel write a PERF_RECORD_COMM to @ring. The ring buffer's owner is an event on this
 * thread and that CPU, so we move to the CPU and set our own name again.
 */
static bool write_a_record(const struct perf_ring *ring)
{
	char name[16] = "";
	cpu_set_t cpus;
	bool written;

	CPU_ZERO(&cpus);
	CPU_SET(ring->cpu, &cpus);
	written = !sched_setaffinity(0, sizeof(cpus), &cpus) && !prctl(PR_GET_NAME, name) &&
		  !ioctl(ring->fd, PERF_EVENT_IOC_ENABLE, 0) && !prctl(PR_SET_NAME, name);
	ioctl(ring->fd, PERF_EVENT_IOC_DISABLE, 0);
	return written;
}

static void collect(struct cpu_ring *each, void *scratch)
{
	const struct perf_record_lost *record;
	size_t len;

	if (!write_a_record(&each->ring)) {
		each->evsel->ledger.loss_unknown = true;
		return;
	}
	perf_ring__snapshot(&each->ring);
	while ((record = perf_ring__peek(&each->ring, scratch, &len))) {
		if (record->header.type == PERF_RECORD_LOST)
			each->evsel->ledger.lost[LOSS_RING_FULL] += record->lost;
		perf_ring__consume(&each->ring, record->header.size);
	}
}

void lost_records__collect(struct cpu_rings *rings, const struct evlist *evlist)
{
	bool shared = false, lost = false;
	cpu_set_t allowed;

	if (evlist->tracker.attr.read_format & PERF_FORMAT_LOST)
		return;
	CPU_ZERO(&allowed);
	sched_getaffinity(0, sizeof(allowed), &allowed);
	vec__for_each(each, &rings->all) {
		if (each->evsel)
			collect(each, rings->scratch);
		shared |= each->shared;
	}
	sched_setaffinity(0, sizeof(allowed), &allowed);
	evlist__for_each(evsel, evlist)
		lost |= evsel->ledger.lost[LOSS_RING_FULL];
	if (shared && lost)
		pr_warning(
			"this kernel lacks PERF_FORMAT_LOST, so the sum of the lost samples is exact, but one event may be given another's");
}
