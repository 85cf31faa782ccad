// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/analysis.h"

#include "util/analyze/unwind-ahead.h"
#include "util/base/log.h"
#include "util/base/text.h"

/* The field in which the kernel records the address of a return probe's function. */
#define PROBED_FIELD "__probe_func"

/* Returns the frame at @address, or NULL if there is no symbol there. */
static const struct frame *find_symbol(struct analysis *analysis, u64 address, bool may_be_user)
{
	const bool in_user = may_be_user && (s64)address >= 0;
	const struct frame *frame = NULL;

	if (!in_user || analysis->thread->maps)
		frame = frames__find(
			&analysis->stacks.frames, in_user ? analysis->thread->maps : NULL,
			in_user ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL, address, true);
	return frame && frame->function->name ? frame : NULL;
}

static bool has_symbol_fields(const struct tep_event *format)
{
	const struct tep_format_field *field = format->format.fields;

	while (field && field__form(field) != FORM_SYMBOL)
		field = field->next;
	return field;
}

/*
 * libtraceevent's resolver for %pS. As in perf, the kernel's own events resolve only kernel
 * addresses. An event with a symbol field also resolves user addresses.
 */
static char *name_address(void *arg, unsigned long long *addr, char **module)
{
	struct analysis *analysis = arg;
	const struct frame *frame =
		find_symbol(analysis, *addr, has_symbol_fields(analysis->sample.event->format));

	*module = NULL;
	if (!frame)
		return NULL;
	*addr -= frame->offset;
	return (char *)frame->function->name;
}

void analysis__add_symbol(struct analysis *analysis, u64 address, struct buf *out)
{
	const struct frame *frame = find_symbol(analysis, address, true);

	if (frame)
		buf__printf(out, "%s+0x%" PRIx64, frame->function->name, frame->offset);
	else
		buf__printf(out, "0x%" PRIx64, address);
}

static int find_probed_fields(struct analysis *analysis)
{
	const struct data_events *events = &analysis->reader->events;

	analysis->probed_fields = calloc(events->list.nr, sizeof(*analysis->probed_fields));
	if (!analysis->probed_fields)
		return -ENOMEM;
	vec__for_each(event, &events->list) {
		const struct tep_format_field *field = data_event__find_field(*event, PROBED_FIELD);

		if (field && field__is_number(field))
			analysis->probed_fields[(*event)->index] = field;
	}
	return 0;
}

int analysis__new(struct analysis **analysis, struct reader *reader, struct analysis_conf *conf,
		  struct error *err)
{
	struct analysis *new;

	*analysis = NULL;
	if (kernel__check_conf(&conf->symbols, err) || filter__prepare(&conf->filter, reader, err))
		return error__code(err);
	new = calloc(1, sizeof(*new));
	if (!new)
		return error__nomem(err);
	new->reader = new->feed.order.reader = reader;
	new->filter = &conf->filter;
	new->lost_by_event = calloc(reader->events.list.nr, sizeof(u64));
	if (conf->progress)
		progress__start(&new->progress, reader->input.size);
	if (!new->lost_by_event || find_probed_fields(new) ||
	    machine__init(&new->machine, &conf->symbols, reader) ||
	    stacks__init(&new->stacks, &conf->stacks, &new->machine, reader) ||
	    unwind_ahead__new(&new->ahead, &new->feed, &new->stacks) ||
	    (reader->events.tep &&
	     tep_set_function_resolver(reader->events.tep, name_address, new))) {
		analysis__free(new);
		return error__nomem(err);
	}
	if (weights__init(&new->weights, conf->weight, &reader->events, err)) {
		analysis__free(new);
		return error__code(err);
	}
	*analysis = new;
	return 0;
}

void analysis__stop(struct analysis *analysis)
{
	if (!analysis)
		return;
	progress__end(&analysis->progress);
	feed__exit(&analysis->feed);
}

void analysis__free(struct analysis *analysis)
{
	if (!analysis)
		return;
	analysis__stop(analysis);
	payload_text__exit(&analysis->payload_text);
	deferred__exit(&analysis->deferred);
	unwind_ahead__delete(analysis->ahead);
	stacks__exit(&analysis->stacks);
	machine__exit(&analysis->machine);
	weights__exit(&analysis->weights);
	free(analysis->probed_fields);
	free(analysis->lost_by_event);
	free(analysis);
}

static int take_callchain(struct analysis *analysis, const struct timed_record *next)
{
	int ret = next->event ? deferred__add_callchain(&analysis->deferred, next->event,
							next->record.data) :
				-EBADMSG;

	if (ret != -EBADMSG)
		return ret;
	data_input__damaged(&analysis->reader->input, next->record.offset,
			    next->event ? "a deferred callchain is shorter than it says" :
					  "a deferred callchain belongs to no event");
	return 0;
}

static int take_other_record(struct analysis *analysis, const struct timed_record *next)
{
	const struct perf_event_header *header = &next->record.data->header;
	struct cursor cur = cursor__new(header + 1, header->size - sizeof(*header));
	u64 lost;

	switch (header->type) {
	case PERF_RECORD_LOST:
		if (cursor__u64(&cur) == LOST_TRACKING_ID)
			analysis->lost_tracking += cursor__u64(&cur);
		else
			analysis->lost_records += cursor__u64(&cur);
		return 0;
	case PERF_RECORD_LOST_SAMPLES:
		lost = cursor__u64(&cur);
		analysis->lost_samples += lost;
		if (next->event)
			analysis->lost_by_event[next->event->index] += lost;
		return 0;
	case RECORD_CALLCHAIN_DEFERRED:
		return take_callchain(analysis, next);
	default:
		return machine__process(&analysis->machine, analysis->reader, &next->record);
	}
}

static bool take_sample(struct analysis *analysis, const struct timed_record *next)
{
	analysis->offset = next->record.offset;
	analysis->record = next->record.data;
	analysis->next_count = 0;
	if (next->event && sample__parse(&analysis->sample, next->event, next->record.data)) {
		if (analysis->ahead)
			analysis->sample.unwound = unwind_ahead__take(
				analysis->ahead, &analysis->feed.batch, analysis->record);
		return true;
	}
	analysis->sample.nr_counts = 0;
	data_input__damaged(&analysis->reader->input, analysis->offset,
			    next->event ? "a sample is shorter than its fields" :
					  "a sample belongs to no event");
	return false;
}

/*
 * A sample with PERF_SAMPLE_READ expands to one sample for each counter that has changed. The
 * period is the counter's increase.
 */
static bool take_next_count(struct analysis *analysis)
{
	struct sample *sample = &analysis->sample;

	while (analysis->next_count < sample->nr_counts) {
		size_t at = (size_t)analysis->next_count++ * sample->count_words;
		struct event_id *id =
			data_events__find_id(&analysis->reader->events, sample->count_ids[at]);

		if (!id || id->last_count == sample->counts[at])
			continue;
		sample->event = id->event;
		sample->period = sample->counts[at] - id->last_count;
		id->last_count = sample->counts[at];
		return true;
	}
	return false;
}

static int settle(const struct analysis *analysis)
{
	return analysis->settle ? analysis->settle(analysis->settle_arg) : 0;
}

static int take_deferred_sample(struct analysis *analysis, struct error *err)
{
	if (settle(analysis) ||
	    deferred__next(&analysis->deferred, &analysis->sample, &analysis->offset))
		return error__nomem(err);
	return 1;
}

static int next_sample(struct analysis *analysis, struct error *err)
{
	while (!take_next_count(analysis)) {
		const struct timed_record *next;
		int ret;

		if (unlikely(deferred__has_ready(&analysis->deferred)))
			return take_deferred_sample(analysis, err);
		if (feed__is_drained(&analysis->feed) && settle(analysis))
			return error__nomem(err);
		if (feed__is_drained(&analysis->feed) && analysis->before_reading &&
		    analysis->before_reading(analysis->reading_arg, err))
			return error__code(err);
		ret = feed__next(&analysis->feed, &next, err);
		if (ret <= 0) {
			progress__end(&analysis->progress);
			if (ret)
				return error__prefix(err, "%s", analysis->reader->name);
			if (deferred__release_all(&analysis->deferred))
				return error__nomem(err);
			return deferred__has_ready(&analysis->deferred) ?
				       take_deferred_sample(analysis, err) :
				       0;
		}
		progress__update(&analysis->progress, next->record.offset);
		if (unlikely(next->time >= analysis->machine.next_change)) {
			if (settle(analysis))
				return error__nomem(err);
			machine__advance(&analysis->machine, next->time);
		}
		if (unlikely(analysis->tap) && analysis->tap(next, analysis->tap_arg, err))
			return error__code(err);
		if (next->record.data->header.type != PERF_RECORD_SAMPLE) {
			if (settle(analysis) || take_other_record(analysis, next))
				return error__nomem(err);
		} else if (take_sample(analysis, next) && !analysis->sample.nr_counts) {
			break;
		}
	}
	return 1;
}

int analysis__next(struct analysis *analysis, struct error *err)
{
	const struct sample *sample = &analysis->sample;

	for (;;) {
		int ret = next_sample(analysis, err);

		if (ret <= 0)
			return ret;
		if (!filter__keeps_sample(analysis->filter, sample))
			continue;
		if (unlikely(sample->deferred) && analysis->stacks.conf.callchains) {
			if (deferred__hold(&analysis->deferred, sample, analysis->record,
					   analysis->offset))
				return error__nomem(err);
		} else if (weights__apply(&analysis->weights, &analysis->sample)) {
			break;
		}
	}
	analysis->thread = machine__findnew_thread(&analysis->machine, sample->pid, sample->tid);
	return analysis->thread ? 1 : error__nomem(err);
}

int analysis__find_probed(struct analysis *analysis, struct frame **probed)
{
	const struct sample *sample = &analysis->sample;
	const struct tep_format_field *field = analysis->probed_fields[sample->event->index];
	struct field_bytes bytes;

	*probed = NULL;
	if (!field || !payload__field(sample, field, &bytes))
		return 0;
	*probed = frames__find(&analysis->stacks.frames, analysis->thread->maps, sample->cpumode,
			       payload__number(bytes.data, bytes.len, false), false);
	return *probed ? 0 : -ENOMEM;
}

bool analysis__keeps_place(struct analysis *analysis)
{
	const struct sample *sample = &analysis->sample;
	struct frame *frame = frames__find(&analysis->stacks.frames, analysis->thread->maps,
					   sample->cpumode, sample->ip, true);

	if (frame && filter__keeps_function(analysis->filter, frame->function))
		return true;
	return !analysis__find_probed(analysis, &frame) && frame &&
	       filter__keeps_function(analysis->filter, frame->function);
}

static void note_bad_payload(struct analysis *analysis)
{
	data_input__damaged(&analysis->reader->input, analysis->offset,
			    "a sample does not fit its tracepoint's format");
}

static bool has_format(struct analysis *analysis)
{
	const struct data_event *event = analysis->sample.event;

	if (event->attr.type != PERF_TYPE_TRACEPOINT || !analysis->sample.raw)
		return false;
	analysis->lacks_formats |= !event->format;
	return event->format;
}

bool analysis__has_fields(struct analysis *analysis)
{
	if (!has_format(analysis))
		return false;
	if (payload__is_whole(&analysis->sample))
		return true;
	note_bad_payload(analysis);
	return false;
}

void analysis__add_trace(struct analysis *analysis, struct buf *out)
{
	if (has_format(analysis) &&
	    !payload_text__add(&analysis->payload_text, &analysis->sample, out))
		note_bad_payload(analysis);
}

static void warn_of_losses(const struct analysis *analysis)
{
	u64 samples = analysis->lost_samples, tracking = analysis->lost_tracking;
	u64 stacks = analysis->deferred.nr_missing;

	/*
	 * perf's tracking event is a dummy event, which takes no samples. So its
	 * PERF_RECORD_LOST_SAMPLES records count lost tracking records.
	 */
	vec__for_each(event, &analysis->reader->events.list) {
		if (data_event__is_software(*event, PERF_COUNT_SW_DUMMY)) {
			samples -= analysis->lost_by_event[(*event)->index];
			tracking += analysis->lost_by_event[(*event)->index];
		}
	}
	if (samples)
		pr_warning("%" PRIu64 " samples were lost while recording", samples);
	else if (analysis->lost_records && !analysis->lost_samples)
		pr_warning("%" PRIu64 " records were lost while recording", analysis->lost_records);
	if (tracking)
		pr_warning("%" PRIu64
			   " records of forks, names and maps were lost while recording, "
			   "so some samples may lack names or have old ones",
			   tracking);
	if (stacks)
		pr_warning("the user stack of %" PRIu64
			   " sample%s is missing: it was deferred, and then lost, "
			   "or the thread or the recording ended first",
			   stacks, text__plural(stacks));
}

void analysis__warn(const struct analysis *analysis)
{
	const struct reader *reader = analysis->reader;

	if (reader->unfinished && !reader->input.damage.code)
		pr_warning("%s was not finished by its recorder: read up to the last whole record, "
			   "which ends at offset %" PRIu64 "; 'perf bpf repair' finishes it",
			   reader->name, reader->stream.record_offset);
	if (reader->nr_records[PERF_RECORD_AUXTRACE] ||
	    reader__has_feature(reader, HEADER_AUXTRACE))
		pr_warning(
			"%s holds an AUX trace (Intel PT, CoreSight, Arm SPE), which only perf can decode",
			reader->name);
	if (analysis->lacks_formats)
		pr_warning("%s lacks the formats of its tracepoints, so their fields are left out",
			   reader->name);
	warn_of_losses(analysis);
	cut_counts__print(&analysis->stacks.cuts);
	missing_names__warn(&analysis->missing, &analysis->machine);
	analysis__warn_of_order(analysis);
}

void analysis__warn_of_order(const struct analysis *analysis)
{
	const struct order *order = &analysis->feed.order;
	const struct reader *reader = analysis->reader;

	if (order->nr_late && order->overflowed)
		pr_warning(
			"%s is too large to sort without FINISHED_ROUND records: some samples are out of order",
			reader->name);
	else if (order->nr_late)
		pr_warning("%" PRIu64 " out of order event%s recorded", order->nr_late,
			   text__plural(order->nr_late));
}
