// SPDX-License-Identifier: GPL-2.0-only
#include "util/stacks/stage.h"

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/event/attr.h"
#include "util/event/synthesize.h"
#include "util/stacks/calls-event.h"
#include "util/stacks/mender.h"
#include "util/stacks/sample-layout.h"
#include "util/sys/arch.h"

#define DEFAULT_UNWIND_DEPTH 1024

struct stack_stage {
	struct sink *sink;
	struct sample_layout *layouts; /* by the evsel's index */
	struct sample_layout calls;
	bool takes_all; /* handle every sample, not only those long enough to be cut */
	bool follows_tasks;
	bool calls_overflowed; /* in this round */
	u64 last_call_time;
	size_t kernel_depth; /* kernel.perf_event_max_stack */
	bool cut_named;
	struct cut_counts cuts;
	struct mender mender;
	struct mended_chain chain;
	u64 built[REBUILT_WORDS_MAX];
};

static bool has_stacks(const struct evsel *evsel)
{
	return evsel__records_callchain(evsel) && evsel__samples(evsel) &&
	       (evsel->attr.sample_type & PERF_SAMPLE_CALLCHAIN);
}

static void set_up(struct stack_stage *stage, struct probe_set *probes)
{
	const struct evlist *evlist = stage->sink->evlist;
	struct mender *mender = &stage->mender;
	long long depth = PERF_MAX_STACK_DEPTH;

	file__read_number(&depth, "/proc/sys/kernel/perf_event_max_stack");
	stage->kernel_depth = depth;
	stage->calls = evsel__sample_layout(&evlist->calls);
	mender->unwinder.arch = unwind_arch__find(host_arch.name);
	mender->unwinder.only_code = true;
	evlist__for_each(evsel, evlist) {
		stage->layouts[evsel->index] = evsel__sample_layout(evsel);
		stage->takes_all |= evsel->attr.sample_stack_user || evsel->attr.sample_regs_intr ||
				    evlist->calls.tev;
		stage->follows_tasks |= evsel->attr.sample_stack_user || evlist->calls.tev;
		if (evsel->sampling.call_graph == CALL_GRAPH_FP && evsel->attr.sample_stack_user &&
		    !mender->kernel_adds_caller)
			mender->kernel_adds_caller = kernel_walk__adds_caller(probes);
	}
	if (stage->follows_tasks)
		code_files__init(&mender->timeline.files, mender->unwinder.arch, probes);
}

int stack_stage__new(struct stack_stage **stage, struct sink *sink, struct probe_set *probes,
		     struct error *err)
{
	bool wanted = false;

	*stage = NULL;
	evlist__for_each(evsel, sink->evlist)
		wanted |= has_stacks(evsel);
	if (!wanted)
		return 0;
	*stage = calloc(1, sizeof(**stage));
	if (!*stage)
		return error__nomem(err);
	(*stage)->sink = sink;
	(*stage)->layouts = calloc(sink->evlist->all.nr, sizeof(struct sample_layout));
	if (!(*stage)->layouts)
		return error__nomem(err);
	set_up(*stage, probes);
	return 0;
}

void stack_stage__delete(struct stack_stage *stage)
{
	if (!stage)
		return;
	timeline__exit(&stage->mender.timeline);
	free(stage->layouts);
	free(stage);
}

void stack_stage__task_record(struct stack_stage *stage, const struct perf_event_header *record,
			      u64 time)
{
	if (stage && stage->follows_tasks)
		timeline__add_record(&stage->mender.timeline, record, time);
}

/* The kernel writes PERF_RECORD_LOST only once there is room, after this round's samples. */
void stack_stage__calls_overflow(struct stack_stage *stage)
{
	if (!stage)
		return;
	stage->calls_overflowed = true;
	stage->mender.calls_known_since = UINT64_MAX;
}

void stack_stage__call_record(struct stack_stage *stage, const struct perf_event_header *record)
{
	const union perf_event *event = (const void *)record;
	const struct unwind_arch *arch;
	struct probed_call call;
	struct sample sample;

	if (!stage)
		return;
	arch = stage->mender.unwinder.arch;
	/* The last word of the record is its timestamp. */
	if (record->type == PERF_RECORD_LOST)
		stage->mender.calls_known_since =
			max(stage->mender.calls_known_since,
			    ((const u64 *)record)[record->size / sizeof(u64) - 1]);
	if (record->type != PERF_RECORD_SAMPLE ||
	    !sample__parse(&sample, &stage->calls.taken, event) ||
	    sample.regs_abi != PERF_SAMPLE_REGS_ABI_64)
		return;
	call = (struct probed_call){ sample.time,
				     .cfa = unwind_arch__register(arch, &sample, arch->sp) };
	if (arch->link) {
		call.return_address = unwind_arch__register(arch, &sample, arch->link);
	} else if (sample.stack_size >= sizeof(u64)) {
		memcpy(&call.return_address, sample.stack, sizeof(u64));
		call.cfa += sizeof(u64);
	} else {
		return;
	}
	stage->last_call_time = max(stage->last_call_time, sample.time);
	timeline__add_call(&stage->mender.timeline, sample.pid, sample.tid, call);
}

size_t stack_stage__least_size(const struct stack_stage *stage)
{
	if (!stage)
		return SIZE_MAX;
	return stage->takes_all ?
		       0 :
		       min_t(size_t, stage->kernel_depth, PERF_MAX_STACK_DEPTH) * sizeof(u64);
}

static void to_sink(void *arg, const struct perf_event_header *record)
{
	struct sink *sink = arg;

	sink->ops->task_record(sink, record);
}

static void end_chain(struct stack_stage *stage)
{
	struct mended_chain *chain = &stage->chain;

	if (!chain->cut) {
		/*
		 * Add a marker, or readers would take a chain that ends at its 127th frame as cut.
		 */
		if (chain->nr >= PERF_MAX_STACK_DEPTH)
			chain->ips[chain->nr++] = PERF_CONTEXT_USER;
		return;
	}
	chain->ips[chain->nr++] = PERF_CONTEXT_KERNEL;
	chain->ips[chain->nr++] = CUT_ADDRESS + chain->cut;
	if (!stage->cut_named)
		synthesize__bpf_symbol(
			&(struct synthesizer){
				to_sink, stage->sink,
				sample_id__size(&stage->sink->evlist->tracker.attr) },
			CUT_ADDRESS, CUT_RANGE_SIZE, CUT_NAME);
	stage->cut_named = true;
}

/* Even without a stack copy, the task's mappings distinguish a trampoline from a caller. */
static bool needs_task(const struct stack_stage *stage, const struct evsel *evsel)
{
	return evsel->attr.sample_stack_user || stage->sink->evlist->calls.tev;
}

static void unwind(struct stack_stage *stage, const struct evsel *evsel,
		   const struct sample *sample)
{
	const size_t asked = max(evsel->attr.sample_max_stack, evsel->sampling.max_stack);
	const size_t room = sample__room_for_frames(sample);
	struct mended_chain *chain = &stage->chain;

	mender__unwind(&stage->mender, sample, min(asked ?: DEFAULT_UNWIND_DEPTH, room), chain);
	if (chain->cut == CUT_UNWIND_DEPTH && asked && asked <= room)
		chain->cut = CUT_NONE;
}

static void copy_chain(struct mended_chain *chain, const struct sample *sample)
{
	chain->nr = sample->nr_callchain;
	memcpy(chain->ips, sample->callchain, chain->nr * sizeof(u64));
}

/* At a kprobe on a function's entry, arm64's callchain omits the caller in the link register. */
static void add_kernel_caller(struct mended_chain *chain, const union perf_event *record)
{
	if (chain->nr < 2 || chain->ips[0] != PERF_CONTEXT_KERNEL)
		return;
	memmove(chain->ips + 3, chain->ips + 2, (chain->nr++ - 2) * sizeof(u64));
	chain->ips[2] = ((const u64 *)record)[record->header.size / sizeof(u64) - 1];
}

/* A stack that ends at the user's own max-stack limit does not count as cut. */
static void follow_frame_pointers(struct stack_stage *stage, const struct evsel *evsel,
				  const struct sample *sample)
{
	struct mended_chain *chain = &stage->chain;

	copy_chain(chain, sample);
	if (!evsel->attr.sample_max_stack && chain->nr >= stage->kernel_depth &&
	    callchain__depth(chain->ips, chain->nr) >= stage->kernel_depth)
		chain->cut = CUT_KERNEL_DEPTH;
	if (needs_task(stage, evsel))
		mender__mend(&stage->mender, sample,
			     sample->cpumode == PERF_RECORD_MISC_USER && chain->nr &&
				     chain->ips[0] == PERF_CONTEXT_USER &&
				     evsel__may_be_at_uprobe(evsel),
			     chain);
}

/*
 * Prefetches the next record, assuming that it has the same size. Samples with stack copies are too
 * far apart for the hardware prefetcher.
 */
static void prefetch_next(const struct perf_event_header *record)
{
	const char *next = (const char *)record + record->size;

	for (const char *line = next; line < next + KiB; line += 64)
		__builtin_prefetch(line);
	__builtin_prefetch(next + record->size - sizeof(u64));
}

const struct perf_event_header *stack_stage__take(struct stack_stage *stage,
						  const struct evsel *evsel,
						  const struct perf_event_header *record)
{
	const union perf_event *event = (const void *)record;
	const struct sample_layout *layout;
	struct sample sample;

	if (!stage)
		return record;
	stage->chain.cut = CUT_NONE;
	if (record->size < stack_stage__least_size(stage) || !has_stacks(evsel))
		return record;
	layout = &stage->layouts[evsel->index];
	prefetch_next(record);
	if (!sample__parse(&sample, &layout->taken, event))
		return NULL;
	if (needs_task(stage, evsel))
		event = mender__begin(&stage->mender, &sample, event);
	switch (evsel->sampling.call_graph) {
	case CALL_GRAPH_DWARF:
		/* The reader will unwind this sample. Unwind it here only to count cut stacks. */
		if (sample.stack_size && sample.regs_abi == PERF_SAMPLE_REGS_ABI_64)
			mender__unwind(&stage->mender, &sample, CHAIN_ENTRIES_MAX / 2,
				       &stage->chain);
		if (!evsel->attr.sample_regs_intr)
			return &event->header;
		copy_chain(&stage->chain, &sample);
		break;
	case CALL_GRAPH_UNWIND:
		unwind(stage, evsel, &sample);
		break;
	default:
		follow_frame_pointers(stage, evsel, &sample);
	}
	if (evsel->attr.sample_regs_intr)
		add_kernel_caller(&stage->chain, event);
	if (evsel->sampling.max_stack && !evsel__is_sent(evsel) &&
	    callchain__depth(stage->chain.ips, stage->chain.nr) > evsel->sampling.max_stack)
		stage->chain.nr--;
	if (!layout->keeps_copy)
		end_chain(stage);
	return sample_layout__rebuild(layout, &sample, event, stage->chain.ips, stage->chain.nr,
				      stage->built);
}

void stack_stage__kept(struct stack_stage *stage, const struct evsel *evsel,
		       const struct perf_event_header *record)
{
	const u64 *chain;

	if (!stage || record->type != PERF_RECORD_SAMPLE || !has_stacks(evsel))
		return;
	chain = (const u64 *)(record + 1) + stage->layouts[evsel->index].taken.nr_leading_words;
	if (evsel->sampling.call_graph == CALL_GRAPH_FP && !evsel->sampling.max_stack)
		stage->cuts.shallow += callchain__is_shallow(chain + 1, chain[0]);
	stage->cuts.of[stage->chain.cut]++;
	stage->chain.cut = CUT_NONE;
}

void stack_stage__end_round(struct stack_stage *stage)
{
	if (!stage || !stage->follows_tasks)
		return;
	if (stage->calls_overflowed)
		stage->mender.calls_known_since = stage->last_call_time;
	stage->calls_overflowed = false;
	timeline__end_round(&stage->mender.timeline);
}

void stack_stage__report(const struct stack_stage *stage)
{
	if (!stage)
		return;
	cut_counts__print(&stage->cuts);
	if (stage->mender.timeline.failed)
		pr_warning("memory ran out, so some stacks are cut or wrong");
}
