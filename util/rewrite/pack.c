// SPDX-License-Identifier: GPL-2.0-only
/*
 * A single pass resolves each sample as any reader would, while the dsos note the addresses that
 * are looked up. The same pass copies the records, in time order.
 */
#include "util/rewrite/pack.h"

#include "util/data/writer.h"
#include "util/event/synthesize.h"
#include "util/names/packing.h"
#include "util/rewrite/unwound-sample.h"
#include "util/tables/stored-maps.h"

#define COMPRESSION_LEVEL 6
/* The size of a round. It is small because readers hold two rounds in memory. */
#define ROUND_SIZE MiB

struct pack {
	struct analysis *analysis;
	struct writer writer;
	struct buf text; /* scratch: a sample's fields as text, or a rewritten sample */
	size_t in_round; /* bytes written in this round */
	bool timed;	 /* the last record that was copied had a timestamp */
	bool cut_named;
};

void pack__configure(struct analysis_conf *conf)
{
	conf->symbols.notes_uses = true;
	conf->stacks = (struct stack_conf){ .callchains = true, .max_depth = UINT32_MAX };
	conf->progress = true;
}

static bool is_rewritten(const struct pack *pack, const struct data_event *event)
{
	return unwound_sample__applies(&pack->analysis->stacks, event);
}

static int list_events(const struct pack *pack, written_events_t *events, struct error *err)
{
	vec__for_each(each, &pack->analysis->reader->events.list) {
		const struct data_event *event = *each;
		struct written_event *copy = vec__push(events);

		if (!copy || vec__reserve(&copy->ids, event->nr_ids))
			return error__nomem(err);
		copy->name = event->name;
		copy->attr = event->attr;
		copy->attr.size = sizeof(copy->attr);
		for (size_t i = 0; i < event->nr_ids; i++)
			copy->ids.items[copy->ids.nr++] = event->ids[i];
		if (is_rewritten(pack, event))
			unwound_sample__describe(&copy->attr);
		else if (data_event__has(event, PERF_SAMPLE_STACK_USER))
			return error__set(
				err, ENOTSUP,
				"%s has copies of stacks, but no callchains to put their frames in",
				event->name);
	}
	return 0;
}

static int begin(struct pack *pack, struct error *err)
{
	const struct reader *reader = pack->analysis->reader;
	struct feature_sections sections = {};
	written_events_t events = {};
	int ret = list_events(pack, &events, err);

	for (int id = 0; id < HEADER_LAST_FEATURE; id++) {
		if (id != HEADER_EVENT_DESC && id != HEADER_COMPRESSED && id != HEADER_AUXTRACE)
			buf__add(&sections.of[id], reader->features.of[id].data,
				 reader->features.of[id].len);
	}
	annexes__copy(&reader->annexes, ANNEX_OBJECT, &sections.annexes);
	if (!ret) {
		feature__add_event_desc(&sections.of[HEADER_EVENT_DESC], &events);
		ret = writer__begin(&pack->writer, &events, &sections, err);
	}
	vec__for_each(event, &events)
		vec__exit(&event->ids);
	vec__exit(&events);
	feature_sections__exit(&sections);
	return ret;
}

static void put(void *arg, const struct perf_event_header *record)
{
	struct pack *pack = arg;

	writer__add(&pack->writer, record, record->size);
	pack->in_round += record->size;
	if (pack->in_round >= ROUND_SIZE) {
		writer__end_round(&pack->writer);
		pack->in_round = 0;
	}
}

static int put_sample(struct pack *pack, const struct timed_record *next)
{
	struct analysis *analysis = pack->analysis;
	const struct perf_event_attr *first = &analysis->reader->events.list.items[0]->attr;
	struct thread *thread;
	struct sample sample;
	struct stack stack;

	/* The analysis reports this sample as damage. */
	if (!sample__parse(&sample, next->event, next->record.data))
		return 0;
	thread = machine__findnew_thread(&analysis->machine, sample.pid, sample.tid);
	if (!thread || stacks__resolve(&analysis->stacks, thread->maps, &sample, &stack) ||
	    unwound_sample__build(&pack->text, &analysis->stacks, thread->maps, &sample,
				  next->record.data))
		return -ENOMEM;
	missing_names__add(&analysis->missing, &stack, 1);
	if (analysis->stacks.cut && !pack->cut_named)
		synthesize__bpf_symbol(
			&(struct synthesizer){ put, pack,
					       first->sample_id_all ? sample_id__size(first) : 0 },
			CUT_ADDRESS, CUT_RANGE_SIZE, CUT_NAME);
	pack->cut_named |= analysis->stacks.cut;
	put(pack, (const void *)pack->text.data);
	return 0;
}

static int copy_record(const struct timed_record *next, void *arg, struct error *err)
{
	const struct perf_event_header *header = &next->record.data->header;
	struct pack *pack = arg;

	/*
	 * Readers process a record without a timestamp at once, ahead of those that they hold for
	 * sorting. Make them flush those first.
	 */
	if (!next->time && pack->timed)
		writer__drain_readers(&pack->writer);
	pack->timed = next->time;
	if (header->type != PERF_RECORD_SAMPLE || !next->event || !is_rewritten(pack, next->event))
		put(pack, header);
	else if (put_sample(pack, next))
		return error__nomem(err);
	return pack->writer.failed ? error__sys(err, pack->writer.failed, "cannot write %s",
						pack->writer.opts.path) :
				     0;
}

static int look_up_sample(struct pack *pack)
{
	struct analysis *analysis = pack->analysis;
	const struct sample *sample = &analysis->sample;
	struct frame *probed;
	struct stack stack;

	if (!is_rewritten(pack, sample->event)) {
		if (stacks__resolve(&analysis->stacks, analysis->thread->maps, sample, &stack))
			return -ENOMEM;
		missing_names__add(&analysis->missing, &stack, 1);
	}
	if (data_event__counts_faults(sample->event) &&
	    data_event__has(sample->event, PERF_SAMPLE_ADDR) &&
	    !frames__find(&analysis->stacks.frames, analysis->thread->maps,
			  (s64)sample->addr < 0 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
			  sample->addr, true))
		return -ENOMEM;
	/* Format the fields, since that looks up the ones that are shown as symbols. */
	buf__truncate(&pack->text, 0);
	analysis__add_trace(analysis, &pack->text);
	return pack->text.failed ? -ENOMEM : analysis__find_probed(analysis, &probed);
}

static int look_up_stored_stacks(struct pack *pack, struct error *err)
{
	struct stored_maps stored = { .tables.opts = &(struct table_opts){} };
	struct analysis *analysis = pack->analysis;
	int ret = stored_maps__read(&stored, analysis->reader) ? error__nomem(err) : 0;

	if (!ret && stored.tables.has_stacks)
		ret = tables__render(&stored.tables, &stored.snapshots, &analysis->machine,
				     &pack->text, err);
	stored_maps__exit(&stored);
	return ret;
}

static int read_all(struct pack *pack, struct error *err)
{
	struct analysis *analysis = pack->analysis;
	int ret;

	analysis->machine.keeps_maps = true;
	analysis->tap = copy_record;
	analysis->tap_arg = pack;
	while ((ret = analysis__next(analysis, err)) > 0) {
		if (look_up_sample(pack))
			return error__nomem(err);
	}
	if (!ret && !analysis->reader->input.size &&
	    machine__read_annexes(&analysis->machine, analysis->reader))
		return error__nomem(err);
	return ret ?: look_up_stored_stacks(pack, err);
}

static int add_names(struct pack *pack, struct buf *annexes)
{
	struct analysis *analysis = pack->analysis;
	struct packed_writer names = {};
	int ret = 0;

	vec__for_each(event, &analysis->reader->events.list) {
		if ((*event)->was_unwound || data_event__has(*event, PERF_SAMPLE_STACK_USER))
			packed_writer__add_event(&names, (*event)->index);
	}
	hash_map__for_each(struct dso, dso, &analysis->machine.dsos.all)
		ret = ret ?: dso__pack(dso, &names, annexes);
	packed_writer__finish(&names, annexes);
	return ret ?: annexes->failed ? -ENOMEM : 0;
}

static int finish(struct pack *pack, struct error *err)
{
	const struct reader *reader = pack->analysis->reader;
	struct feature_sections late = {};
	int ret;

	annexes__copy(&reader->annexes, ANNEX_MAPS, &late.annexes);
	ret = add_names(pack, &late.annexes) ?
		      error__nomem(err) :
		      writer__finish_whole(&pack->writer, &late,
					   reader->input.size ? reader->modified : 0, err);
	feature_sections__exit(&late);
	return ret;
}

int pack__write(struct analysis *analysis, const char *path, struct pack_result *result,
		struct error *err)
{
	const struct writer_opts opts = { .path = path, .compression = COMPRESSION_LEVEL };
	struct pack pack = { .analysis = analysis };
	int ret = writer__open(&pack.writer, &opts, err);

	/* Readers need the names before the samples. The names come last, so readers must seek. */
	if (!ret && pack.writer.out.stream)
		ret = error__set(
			err, ESPIPE,
			"a packed recording must be written to a file, not a pipe or device");
	ret = ret ?: begin(&pack, err) ?: read_all(&pack, err);
	if (!ret && !analysis->reader->input.damage.code)
		ret = finish(&pack, err);
	*result = (struct pack_result){ analysis->reader->nr_records[PERF_RECORD_SAMPLE],
					pack.writer.size };
	analysis->tap = NULL;
	writer__exit(&pack.writer);
	buf__exit(&pack.text);
	return ret;
}
