// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/session.h"

#include "util/base/log.h"
#include "util/data/feature-read.h"

/* For %pS in a tracepoint's format. */
static char *name_kernel_address(void *arg, unsigned long long *addr, char **module)
{
	struct session *session = arg;
	const struct frame *frame =
		frames__find(&session->stacks.frames, NULL, PERF_RECORD_MISC_KERNEL, *addr, true);

	*module = NULL;
	if (!frame || !frame->function->name)
		return NULL;
	*addr -= frame->offset;
	return (char *)frame->function->name;
}

int session__new(struct session **session, struct reader *reader, struct session_conf *conf,
		 struct error *err)
{
	struct session *new;

	*session = NULL;
	if (kernel__check_conf(&conf->symbols, err) || filter__prepare(&conf->filter, reader, err))
		return error__code(err);
	new = calloc(1, sizeof(*new));
	if (!new)
		return error__nomem(err);
	new->reader = new->feed.order.reader = reader;
	new->filter = &conf->filter;
	new->lookahead.feed = &new->feed;
	new->lookahead.machine = &new->machine;
	new->lookahead.callchains = conf->stacks.callchains;
	new->lost_by_event = calloc(reader->events.list.nr, sizeof(u64));
	if (conf->progress)
		progress__start(&new->progress, reader->file_size);
	if (!new->lost_by_event || machine__init(&new->machine, &conf->symbols, reader) ||
	    stacks__init(&new->stacks, &conf->stacks, &new->machine,
			 reader__feature_string(reader, HEADER_ARCH)) ||
	    (reader->tep && tep_set_function_resolver(reader->tep, name_kernel_address, new))) {
		session__free(new);
		return error__nomem(err);
	}
	*session = new;
	return 0;
}

void session__free(struct session *session)
{
	if (!session)
		return;
	progress__end(&session->progress);
	payload_text__exit(&session->payload_text);
	feed__exit(&session->feed);
	stacks__exit(&session->stacks);
	machine__exit(&session->machine);
	free(session->lost_by_event);
	free(session);
}

static int take_other_record(struct session *session, const struct timed_record *next)
{
	const struct perf_event_header *header = &next->record.data->header;
	struct cursor cur = cursor__new(header + 1, header->size - sizeof(*header));
	u64 lost;

	switch (header->type) {
	case PERF_RECORD_LOST:
		cursor__u64(&cur);
		session->lost_records += cursor__u64(&cur);
		return 0;
	case PERF_RECORD_LOST_SAMPLES:
		lost = cursor__u64(&cur);
		session->lost_samples += lost;
		if (next->event)
			session->lost_by_event[next->event->index] += lost;
		return 0;
	default:
		return machine__process(&session->machine, session->reader, &next->record);
	}
}

static bool take_sample(struct session *session, const struct timed_record *next)
{
	struct parsed_sample *parsed = lookahead__take(&session->lookahead, next);

	session->offset = next->record.offset;
	session->next_count = 0;
	session->sample = parsed ? &parsed->sample : NULL;
	session->addresses = parsed ? &parsed->addresses : NULL;
	if (!parsed)
		reader__damaged(session->reader, session->offset,
				next->event ? "a sample is shorter than its fields" :
					      "a sample belongs to no event");
	return parsed;
}

/* A sample that reads counters stands for one sample of each, whose period is what it has gained.
 */
static bool take_next_count(struct session *session)
{
	struct sample *sample = session->sample;

	while (sample && session->next_count < sample->nr_counts) {
		size_t at = (size_t)session->next_count++ * sample->count_words;
		struct event_id *id =
			data_events__find_id(&session->reader->events, sample->count_ids[at]);

		if (!id || id->last_count == sample->counts[at])
			continue;
		sample->event = id->event;
		sample->period = sample->counts[at] - id->last_count;
		id->last_count = sample->counts[at];
		return true;
	}
	return false;
}

static int next_sample(struct session *session, struct error *err)
{
	while (!take_next_count(session)) {
		const struct timed_record *next;
		int ret = feed__next(&session->feed, &next, err);

		if (ret <= 0) {
			progress__end(&session->progress);
			return ret ? error__prefix(err, "%s", session->reader->name) : 0;
		}
		progress__update(&session->progress, next->record.offset);
		if (next->record.data->header.type != PERF_RECORD_SAMPLE) {
			if (take_other_record(session, next))
				return error__nomem(err);
		} else if (take_sample(session, next) && !session->sample->nr_counts) {
			break;
		}
	}
	return 1;
}

int session__next(struct session *session, struct error *err)
{
	int ret;

	do {
		ret = next_sample(session, err);
		if (ret <= 0)
			return ret;
	} while (!filter__keeps_sample(session->filter, session->sample));
	session->thread = machine__findnew_thread(&session->machine, session->sample->pid,
						  session->sample->tid);
	return session->thread ? 1 : error__nomem(err);
}

static void note_bad_payload(struct session *session)
{
	reader__damaged(session->reader, session->offset,
			"a sample does not fit its tracepoint's format");
}

static bool has_format(struct session *session)
{
	const struct data_event *event = session->sample->event;

	if (event->attr.type != PERF_TYPE_TRACEPOINT || !session->sample->raw)
		return false;
	session->lacks_formats |= !event->format;
	return event->format;
}

bool session__has_fields(struct session *session)
{
	if (!has_format(session))
		return false;
	if (payload__is_whole(session->sample))
		return true;
	note_bad_payload(session);
	return false;
}

void session__add_trace(struct session *session, struct buf *out)
{
	if (has_format(session) && !payload_text__add(&session->payload_text, session->sample, out))
		note_bad_payload(session);
}

void session__warn(const struct session *session)
{
	const struct reader *reader = session->reader;

	if (reader->unfinished && !reader->damage.code)
		pr_warning("%s was not finished by its recorder: read up to the last whole record, "
			   "which ends at offset %" PRIu64 "; 'perf bpf repair' finishes it",
			   reader->name, reader->stream.record_offset);
	if (reader->nr_records[PERF_RECORD_AUXTRACE] ||
	    reader__has_feature(reader, HEADER_AUXTRACE))
		pr_warning(
			"%s holds an AUX trace (Intel PT, CoreSight, Arm SPE), which only perf can decode",
			reader->name);
	if (session->lacks_formats)
		pr_warning("%s lacks the formats of its tracepoints, so their fields are left out",
			   reader->name);
	if (session->lost_samples)
		pr_warning("%" PRIu64 " samples were lost while recording", session->lost_samples);
	else if (session->lost_records)
		pr_warning("%" PRIu64 " records were lost while recording", session->lost_records);
	if (session->feed.order.misordered)
		pr_warning(
			"%s is too large to sort without FINISHED_ROUND records: some samples are out of order",
			reader->name);
}
