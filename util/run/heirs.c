// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/heirs.h"

void heirs__follow(struct heirs *heirs, const struct perf_cpu_map *cpus, pid_t tid)
{
	if (!heirs->followed.nr && fork_log__open(&heirs->log, cpus))
		fork_log__close(&heirs->log);
	if (!vec__append(&heirs->followed, tid))
		fork_log__add(&heirs->log, tid);
}

/*
 * Each copy of the log's event that the parent has writes one PERF_RECORD_FORK. A copy that was
 * opened on the parent proves nothing: it may have arrived in the middle of the fork, after the
 * child's events were made. Any other copy is one that the parent has had from its birth.
 */
bool heirs__include(struct heirs *heirs, pid_t tid)
{
	bool seen = false;

	fork_log__read(&heirs->log, &heirs->records);
	vec__for_each(record, &heirs->records) {
		if (record->header.type != PERF_RECORD_FORK || (pid_t)record->tid != tid)
			continue;
		if (seen || !pids__contain(&heirs->followed, record->ptid))
			return true;
		seen = true;
	}
	return false;
}

void heirs__exit(struct heirs *heirs)
{
	fork_log__close(&heirs->log);
	vec__exit(&heirs->followed);
	vec__exit(&heirs->records);
}
