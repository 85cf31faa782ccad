// SPDX-License-Identifier: GPL-2.0-only
#include "util/attach/source.h"

#include <bpf/libbpf.h>

#include "util/sys/bpf-info.h"

const struct source_ops *source_ops__of(enum section_kind kind)
{
	static const struct source_ops *const kinds[NR_SECTION_KINDS] = {
		[SECTION_KPROBE] = &kprobe_source,
		[SECTION_UPROBE] = &uprobe_source,
		[SECTION_TRACEPOINT] = &tracepoint_source,
		[SECTION_RAW_TRACEPOINT] = &raw_tracepoint_source,
		[SECTION_BTF] = &tracing_source,
		[SECTION_USDT] = &usdt_source,
		[SECTION_KPROBE_MULTI] = &kprobe_multi_source,
		[SECTION_UPROBE_MULTI] = &uprobe_multi_source,
		[SECTION_SAMPLED] = &perf_event_source,
	};

	return kinds[kind];
}

enum source_tasks source__tasks(const struct source *source)
{
	bool sends = false;

	vec__for_each(event, &source->events)
		sends |= event->gate.settings.marker_fields != 0;
	return source->ops == &usdt_source && bpf_file__is_built_in(source->file) && !sends ?
		       TASKS_TARGET_PROCESSES :
		       source->ops->tasks;
}

int source__prog_fd(const struct source *source)
{
	return bpf_program__fd(source->program->prog);
}

int source__gate_fd(const struct source *source, const struct gate *gate)
{
	return gate && gate->prog_fd >= 0 ? gate->prog_fd : source__prog_fd(source);
}

void source__count_hits(const struct source *source, struct evsel *evsel)
{
	struct ledger *ledger = &evsel->ledger;

	ledger->missed =
		bpf_info__of_program(source__gate_fd(source, evsel->gate)).recursion_misses;
	if (ledger->timed) {
		ledger->missed += evsel->tev->counts.missed;
		return;
	}
	if (evsel->gate) {
		const struct gate_counts counts = gate__read_counts(evsel->gate);

		ledger->verdicts_known = true;
		ledger->only_feeds_maps = source->only_feeds_maps;
		ledger->dropped = counts.dropped;
		ledger->passed = counts.kept;
		ledger->oversize = counts.oversize;
		ledger->unreadable = counts.unreadable;
		ledger->foreign = counts.foreign;
	}
	if (evsel->kind != EVSEL_TRACE)
		return;
	ledger->missed += evsel->tev->counts.missed;
	ledger->hits_known = evsel->tev->counts.known;
	ledger->hits_machine_wide = source__tasks(source) == TASKS_ALL;
	ledger->hits = evsel->tev->counts.hits;
}

int source__find_trace_events(struct source *source, struct probe_set *set, struct error *err)
{
	return probe_set__find(set, &source->program->spec, &source->tevs, err);
}
