// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/cut-strings.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/data/sample.h"
#include "util/scope/target.h"
#include "util/sys/perf-event.h"

#define CUT_MARK "..."
/* Rounds for which a thread's last copy is kept, in case it was stopped before its sample. */
#define ROUNDS_MAX 256

/* A __data_loc field. len includes the NUL, so an empty string has a len of 1. */
struct data_loc {
	u16 offset, len;
};

/* A sample of the event that cut_strings__connect() opens. */
struct copy_record {
	struct perf_event_header header;
	u32 pid, tid;
	u64 time;
	u32 size;
	struct strings_copy copy;
};

struct held_copy {
	u32 rounds;
	bool used;
	struct copy_record record;
};

static size_t count_strings(const struct probe_trace_event *tev)
{
	size_t nr = 0;

	vec__for_each(arg, &tev->args)
		nr += arg->string;
	return nr;
}

bool cut_strings__can_mend(const struct probe_trace_event *tev)
{
	return tev->has_strings && count_strings(tev) <= GATE_STRINGS_MAX;
}

void cut_strings__describe(const struct probe_trace_event *tev, struct gate_settings *settings)
{
	size_t fields = 0;

	settings->nr_strings = count_strings(tev);
	settings->strings_event = tev->id;
	settings->in_kernel = !tev->ops->user_memory;
	vec__for_each(arg, &tev->args)
		fields += probe_trace_arg__room(arg);
	settings->strings_room = GATE_STRING_SIZE - fields;
	settings->strings_limit =
		GATE_RECORD_MAX - sizeof(u32) - probe_trace_event__fields_start(tev) - fields;
}

int cut_strings__connect(const struct evlist *evlist, int cpu, int ring_fd, struct error *err)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_BPF_OUTPUT,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW,
		.use_clockid = evlist->tracker.attr.use_clockid,
		.clockid = evlist->tracker.attr.clockid,
	};
	int fd = perf_event__open(&attr, ANY_TASK, cpu), ret = min(fd, 0);

	/* The CPU is offline. */
	if (fd == -ENODEV)
		return 0;
	if (!ret && ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring_fd))
		ret = -errno;
	/* The maps hold a reference to the event, so its fd can be closed. */
	evlist__for_each(evsel, evlist) {
		if (!ret && evsel__copies_strings(evsel))
			ret = bpf_map_update_elem(evsel->gate->samples.fd, &cpu, &fd, BPF_ANY);
	}
	if (fd >= 0)
		close(fd);
	return ret ? error__sys(err, -ret, "cannot open the event that carries long strings") : 0;
}

void cut_strings__add(struct cut_strings *strings, const struct perf_event_header *record)
{
	struct held_copy *held;

	if (record->type != PERF_RECORD_SAMPLE)
		return;
	held = calloc(1, sizeof(*held) + record->size);
	if (!held || vec__append(&strings->copies, held)) {
		free(held);
		strings->incomplete = true;
		return;
	}
	memcpy((char *)held + offsetof(struct held_copy, record), record, record->size);
	strings->unsorted = true;
}

static int compare_senders(const struct copy_record *a, const struct copy_record *b)
{
	return COMPARE(a->tid, b->tid) ?: COMPARE(a->copy.event, b->copy.event);
}

static int compare_records(const struct copy_record *a, const struct copy_record *b)
{
	return compare_senders(a, b) ?: COMPARE(a->time, b->time);
}

static int compare_held(const void *a, const void *b)
{
	return compare_records(&(*(struct held_copy *const *)a)->record,
			       &(*(struct held_copy *const *)b)->record);
}

static void sort_copies(struct cut_strings *strings)
{
	if (strings->unsorted)
		vec__sort(&strings->copies, compare_held);
	strings->unsorted = false;
}

/* Returns the copy after the one at @index from the same thread and event, or NULL. */
static const struct held_copy *next_copy(const struct cut_strings *strings, size_t index)
{
	struct held_copy *const *held = &strings->copies.items[index];

	if (index + 1 == strings->copies.nr || compare_senders(&held[0]->record, &held[1]->record))
		return NULL;
	return held[1];
}

static const struct strings_copy *take_copy(struct cut_strings *strings, const struct evsel *evsel,
					    const struct sample *sample)
{
	const struct copy_record key = { .tid = sample->tid,
					 .time = sample->time,
					 .copy.event = evsel->tev->id };
	size_t low = 0, high = strings->copies.nr;
	const struct held_copy *next;
	struct held_copy *held;

	sort_copies(strings);
	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (compare_records(&strings->copies.items[middle]->record, &key) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	held = low ? strings->copies.items[low - 1] : NULL;
	if (!held || held->used || compare_senders(&held->record, &key) || strings->incomplete)
		return NULL;
	held->used = true;
	/*
	 * If the gate has failed to send a copy since this one, the lost copy may be the sample's,
	 * and this one may belong to an earlier hit.
	 */
	next = next_copy(strings, low - 1);
	if (held->record.copy.unsent !=
	    (next ? next->record.copy.unsent : gate__read_unsent_strings(evsel->gate)))
		return NULL;
	return &held->record.copy;
}

static bool may_be_cut(const struct probe_trace_event *tev, struct data_loc string)
{
	return !string.len || string.len >= GATE_STRING_SIZE ||
	       (tev->ops->per_process &&
		string.offset + string.len >=
			(int)probe_trace_event__fields_start(tev) + getpagesize());
}

bool cut_strings__found(const struct evsel *evsel, const struct perf_event_header *record)
{
	const struct probe_trace_event *tev = evsel->tev;
	size_t at = probe_trace_event__fields_start(tev);
	struct data_loc string;
	struct sample sample;

	if (!sample__parse_by_attr(&sample, &evsel->attr, record))
		return false;
	vec__for_each(arg, &tev->args) {
		if (arg->string && at + sizeof(string) <= sample.raw_size) {
			memcpy(&string, sample.raw + at, sizeof(string));
			if (may_be_cut(tev, string))
				return true;
		}
		at += probe_trace_arg__room(arg);
	}
	return false;
}

/*
 * Appends a NUL to @out, and points each string field of length 0 at it. perf ignores a field's
 * length, and would print whatever the field points at. @out ends with a sample's raw data, which
 * starts at offset @raw.
 */
static void add_empty_string(struct buf *out, size_t raw, const struct probe_trace_event *tev)
{
	const struct data_loc empty = { .offset = out->len - raw };
	size_t at = raw + probe_trace_event__fields_start(tev);
	struct data_loc loc;

	buf__add_zeroes(out, 1);
	vec__for_each(arg, &tev->args) {
		if (arg->string && !out->failed) {
			memcpy(&loc, out->data + at, sizeof(loc));
			if (!loc.len)
				memcpy(out->data + at, &empty, sizeof(empty));
		}
		at += probe_trace_arg__room(arg);
	}
}

/*
 * Returns whether string @index filled the kernel's buffer, leaving no space for a later string
 * that was short enough to fit.
 */
static bool took_all_room(const struct data_loc *locs, size_t nr, const struct strings_copy *copy,
			  size_t index)
{
	bool starved = false;

	for (size_t i = index + 1; i < nr; i++) {
		if (locs[i].len)
			return false;
		starved |= copy->states[i] == STRING_WHOLE;
	}
	return starved && locs[index].len;
}

/*
 * For each string that is cut, or of which @copy has more text, appends the text to @out and points
 * the field at it. @out ends with the raw data of @sample, which starts at offset @raw. Returns
 * whether all strings are now complete.
 */
static bool add_strings(struct buf *out, size_t raw, const struct probe_trace_event *tev,
			const struct sample *sample, const struct strings_copy *copy)
{
	size_t fields[GATE_STRINGS_MAX], at = probe_trace_event__fields_start(tev), nr = 0;
	struct data_loc locs[GATE_STRINGS_MAX];
	const char *copied = copy->text;
	bool whole = true;

	vec__for_each(arg, &tev->args) {
		if (arg->string) {
			memcpy(&locs[nr], sample->raw + at, sizeof(*locs));
			fields[nr++] = at;
		}
		at += probe_trace_arg__room(arg);
	}
	for (size_t i = 0; i < nr; copied += copy->sizes[i++]) {
		const enum string_state state = copy->states[i];
		struct data_loc loc = locs[i];
		size_t size = copy->sizes[i];
		const char *text = copied;

		if (loc.len >= size &&
		    (state == STRING_WHOLE ||
		     (state == STRING_PARTIAL && !took_all_room(locs, nr, copy, i)))) {
			whole &= state == STRING_WHOLE || !may_be_cut(tev, loc);
			continue;
		}
		if (loc.len > size && loc.offset + loc.len <= sample->raw_size) {
			text = (const char *)sample->raw + loc.offset;
			size = min_t(size_t, loc.len, GATE_STRING_SIZE);
		}
		loc.offset = out->len - raw;
		buf__add(out, text, size ? strnlen(text, size - 1) : 0);
		buf__add_string(out, state == STRING_WHOLE ? "" : CUT_MARK);
		loc.len = out->len - raw - loc.offset;
		if (!out->failed)
			memcpy(out->data + raw + fields[i], &loc, sizeof(loc));
		whole &= state == STRING_WHOLE;
	}
	return whole;
}

const struct perf_event_header *cut_strings__mend(struct cut_strings *strings,
						  const struct evsel *evsel,
						  const struct perf_event_header *record,
						  bool *whole)
{
	struct buf *out = &strings->mended;
	const struct strings_copy *copy;
	struct sample sample;
	u32 raw, raw_size;
	bool all_added;

	*whole = false;
	if (!sample__parse_by_attr(&sample, &evsel->attr, record))
		return record;
	copy = take_copy(strings, evsel, &sample);
	raw = sample.raw - (const u8 *)record;
	buf__truncate(out, 0);
	buf__add(out, record, raw + sample.raw_size);
	add_empty_string(out, raw, evsel->tev);
	all_added = copy && add_strings(out, raw, evsel->tev, &sample, copy);
	buf__add_zeroes(out, -out->len % sizeof(u64));
	raw_size = out->len - raw;
	if (!sample__finish_copy(&sample, record, out))
		return record;
	memcpy(out->data + raw - sizeof(raw_size), &raw_size, sizeof(raw_size));
	*whole = all_added;
	return (const struct perf_event_header *)out->data;
}

/* A copy can be read one round before its sample. Under --filter, the sample may never come. */
void cut_strings__end_round(struct cut_strings *strings)
{
	size_t kept = 0;

	sort_copies(strings);
	for (size_t i = 0; i < strings->copies.nr; i++) {
		struct held_copy *held = strings->copies.items[i];

		if (++held->rounds < (held->used || next_copy(strings, i) ? 2 : ROUNDS_MAX))
			strings->copies.items[kept++] = held;
		else
			free(held);
	}
	strings->copies.nr = kept;
}

void cut_strings__exit(struct cut_strings *strings)
{
	vec__for_each(held, &strings->copies)
		free(*held);
	vec__exit(&strings->copies);
	buf__exit(&strings->mended);
}

void cut_strings__warn(const struct evlist *evlist)
{
	bool any = false, any_counted = false;

	evlist__for_each(evsel, evlist) {
		const u64 count = evsel->ledger.cut_strings + evsel->ledger.long_strings;

		if (count)
			pr_warning(
				"%s: in %" PRIu64
				" sample%s a string is empty or cut short, since it could not be read or is too long",
				evsel->name, count, text__plural(count));
		if (evsel->ledger.unreadable)
			pr_warning(
				"%s: in %" PRIu64
				" hit%s an ARG was behind a null pointer or not in memory, so its field means nothing",
				evsel->name, evsel->ledger.unreadable,
				text__plural(evsel->ledger.unreadable));
		if (evsel->ledger.oversize)
			pr_warning(
				"%s: the kernel took no sample of %" PRIu64
				" hit%s whose strings come to 8 KiB; give each long string a probe of its own",
				evsel->name, evsel->ledger.oversize,
				text__plural(evsel->ledger.oversize));
		any |= count && evsel->tev->has_strings;
		for (size_t i = 0; count && i < evsel->tev->args.nr; i++)
			any_counted |= evsel->tev->args.items[i].form == FORM_COUNTED;
	}
	if (any_counted)
		pr_hint("a string with a length of over %d bytes is recorded as that many and \"" CUT_MARK
			"\"",
			FETCH_BLOCK_MAX);
	if (any)
		pr_hint("a string of %d bytes or more is recorded as its start and \"" CUT_MARK
			"\"",
			GATE_STRING_SIZE);
}
