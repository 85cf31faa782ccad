// SPDX-License-Identifier: GPL-2.0-only
#include "util/stacks/stage.h"

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/event/attr.h"
#include "util/event/synthesize.h"
#include "util/stacks/calls-event.h"
#include "util/stacks/mender.h"
#include "util/sys/arch.h"

#define DEFAULT_UNWIND_DEPTH 1024
/* The marks of contexts and of a cut, and what the sample builder may add. */
#define SPARE_ENTRIES 16

struct staged_event {
	struct data_event taken; /* how the kernel lays out its samples */
	u64 recorded_regs;	 /* those of its registers that the sink gets */
};

struct stack_stage {
	struct sink *sink;
	struct staged_event *events; /* by the evsel's index */
	struct data_event calls;
	bool follows_tasks;
	bool calls_overflowed; /* in this round */
	u64 last_call_time;
	size_t kernel_depth; /* kernel.perf_event_max_stack */
	bool cut_named;
	struct cut_counts cuts;
	struct mender mender;
	struct mended_chain chain;
	u64 built[CHAIN_ENTRIES_MAX];
};

static struct data_event layout_of(const struct evsel *evsel)
{
	return (struct data_event){ evsel->attr,
				    .nr_leading_words = __builtin_popcountll(
					    evsel->attr.sample_type & SAMPLE_LEADING_FIELDS) };
}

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
	stage->calls = layout_of(&evlist->calls);
	mender->unwinder.arch = unwind_arch__find(host_arch.name);
	mender->unwinder.only_code = true;
	evlist__for_each(evsel, evlist) {
		stage->events[evsel->index] =
			(struct staged_event){ layout_of(evsel),
					       evsel__recorded_attr(evsel).sample_regs_user };
		stage->follows_tasks |= evsel->attr.sample_stack_user || evlist->calls.tev;
		if (evsel->sampling.call_graph == CALL_GRAPH_FP && evsel->attr.sample_stack_user &&
		    !mender->kernel_adds_caller)
			mender->kernel_adds_caller = kernel_walk__knows_uprobes(probes);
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
	(*stage)->events = calloc(sink->evlist->all.nr, sizeof(struct staged_event));
	if (!(*stage)->events)
		return error__nomem(err);
	set_up(*stage, probes);
	return 0;
}

void stack_stage__delete(struct stack_stage *stage)
{
	if (!stage)
		return;
	timeline__exit(&stage->mender.timeline);
	free(stage->events);
	free(stage);
}

void stack_stage__task_record(struct stack_stage *stage, const struct perf_event_header *record,
			      u64 time)
{
	if (stage && stage->follows_tasks)
		timeline__add_record(&stage->mender.timeline, record, time);
}

/* The kernel reports a loss only once there is room again, which is after this round's samples. */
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
	/* It ends in its time. */
	if (record->type == PERF_RECORD_LOST)
		stage->mender.calls_known_since =
			max(stage->mender.calls_known_since,
			    ((const u64 *)record)[record->size / sizeof(u64) - 1]);
	if (record->type != PERF_RECORD_SAMPLE || !sample__parse(&sample, &stage->calls, event) ||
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
	return stage->follows_tasks ? 0 : stage->kernel_depth * sizeof(u64);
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
		/* Readers take a chain that ends with its 127th frame for one that the kernel cut.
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

static u8 *put_registers(const struct sample *sample, u64 wanted, u8 *to)
{
	const u8 *from = sample->regs;

	to = mempcpy(to, &sample->regs_abi, sizeof(u64));
	for (u64 left = sample->event->attr.sample_regs_user; from && left;
	     left &= left - 1, from += sizeof(u64)) {
		if (left & -left & wanted)
			to = mempcpy(to, from, sizeof(u64));
	}
	return to;
}

/* The fields between the callchain and the registers, and those after the copy of the stack. */
struct other_fields {
	size_t raw_size, tail_size;
};

static struct other_fields other_fields(const struct sample *sample)
{
	return (struct other_fields){
		sample->raw ? sizeof(u32) + sample->raw_size : 0,
		data_event__has(sample->event, PERF_SAMPLE_DATA_SRC) ? sizeof(u64) : 0,
	};
}

/* How many frames fit into a record beside the other fields of @sample. */
static size_t room_for_frames(const struct sample *sample)
{
	const size_t words = sample->event->nr_leading_words +
			     DIV_ROUND_UP(other_fields(sample).raw_size, sizeof(u64)) +
			     SPARE_ENTRIES;

	return UINT16_MAX / sizeof(u64) - min(words, UINT16_MAX / sizeof(u64));
}

static const struct perf_event_header *rebuild(struct stack_stage *stage,
					       const struct staged_event *event,
					       const struct sample *sample,
					       const union perf_event *record)
{
	const struct other_fields other = other_fields(sample);
	const u8 *start = (const u8 *)record, *chain = (const u8 *)sample->callchain;
	struct perf_event_header *built = (void *)stage->built;
	const u64 nr = stage->chain.nr;
	u8 *to;

	if (nr > room_for_frames(sample) + SPARE_ENTRIES / 2)
		return NULL;
	to = mempcpy(built, start, chain - sizeof(u64) - start);
	to = mempcpy(to, &nr, sizeof(nr));
	to = mempcpy(to, stage->chain.ips, nr * sizeof(u64));
	to = mempcpy(to, sample->callchain + sample->nr_callchain, other.raw_size);
	if (event->recorded_regs)
		to = put_registers(sample, event->recorded_regs, to);
	to = mempcpy(to, start + record->header.size - other.tail_size, other.tail_size);
	built->size = to - (u8 *)built;
	return built;
}

/* Without a copy of the stack, a trampoline can at least be told from a caller. */
static bool needs_task(const struct stack_stage *stage, const struct evsel *evsel)
{
	return evsel->attr.sample_stack_user || stage->sink->evlist->calls.tev;
}

static void unwind(struct stack_stage *stage, const struct evsel *evsel,
		   const struct sample *sample)
{
	const size_t asked = max(evsel->attr.sample_max_stack, evsel->sampling.max_stack);
	struct mended_chain *chain = &stage->chain;

	mender__unwind(&stage->mender, sample,
		       min(asked ?: DEFAULT_UNWIND_DEPTH, room_for_frames(sample)), chain);
	if (chain->cut == CUT_UNWIND_DEPTH && asked && asked <= room_for_frames(sample))
		chain->cut = CUT_NONE;
}

/* A limit that the user has set is no cut. */
static void follow_frame_pointers(struct stack_stage *stage, const struct evsel *evsel,
				  const struct sample *sample)
{
	const size_t asked = evsel->attr.sample_max_stack;
	struct mended_chain *chain = &stage->chain;

	chain->nr = sample->nr_callchain;
	memcpy(chain->ips, sample->callchain, chain->nr * sizeof(u64));
	if (!asked && chain->nr >= stage->kernel_depth &&
	    callchain__depth(chain->ips, chain->nr) >= stage->kernel_depth)
		chain->cut = CUT_KERNEL_DEPTH;
	if (needs_task(stage, evsel))
		mender__mend(&stage->mender, sample,
			     sample->cpumode == PERF_RECORD_MISC_USER && chain->nr &&
				     chain->ips[0] == PERF_CONTEXT_USER &&
				     evsel__may_be_at_uprobe(evsel),
			     chain);
	if (asked && callchain__depth(chain->ips, chain->nr) > asked)
		chain->nr--;
}

const struct perf_event_header *stack_stage__take(struct stack_stage *stage,
						  const struct evsel *evsel,
						  const struct perf_event_header *record)
{
	const union perf_event *event = (const void *)record;
	const struct staged_event *staged;
	struct sample sample;

	if (!stage)
		return record;
	stage->chain.cut = CUT_NONE;
	if (record->size < stack_stage__least_size(stage) || !has_stacks(evsel))
		return record;
	staged = &stage->events[evsel->index];
	if (!sample__parse(&sample, &staged->taken, event))
		return NULL;
	if (needs_task(stage, evsel))
		event = mender__begin(&stage->mender, &sample, event);
	switch (evsel->sampling.call_graph) {
	case CALL_GRAPH_DWARF:
		/* The reader unwinds it. This only finds out how far that will get. */
		if (sample.stack_size && sample.regs_abi == PERF_SAMPLE_REGS_ABI_64)
			mender__unwind(&stage->mender, &sample, CHAIN_ENTRIES_MAX / 2,
				       &stage->chain);
		return &event->header;
	case CALL_GRAPH_UNWIND:
		unwind(stage, evsel, &sample);
		break;
	default:
		follow_frame_pointers(stage, evsel, &sample);
	}
	end_chain(stage);
	return rebuild(stage, staged, &sample, event);
}

void stack_stage__kept(struct stack_stage *stage)
{
	if (!stage)
		return;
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
	struct cut_counts cuts;

	if (!stage)
		return;
	/* Most samples of frame pointers never come here, so the whole ones are the rest. */
	cuts = stage->cuts;
	cuts.of[CUT_NONE] = 0;
	evlist__for_each(evsel, stage->sink->evlist)
		cuts.of[CUT_NONE] += has_stacks(evsel) ? evsel->ledger.kept : 0;
	for (int cut = CUT_NONE + 1; cut < NR_CUTS; cut++)
		cuts.of[CUT_NONE] -= min(cuts.of[cut], cuts.of[CUT_NONE]);
	cut_counts__print(&cuts);
	if (stage->mender.timeline.failed)
		pr_warning("memory ran out, so some stacks are cut or wrong");
}
