// SPDX-License-Identifier: GPL-2.0-only
#include "util/ring/converted-samples.h"

#include "util/data/sample.h"

bool sample_converter__take(struct sample_converter *converter, const struct evsel *evsel,
			    const struct perf_event_header **record, bool *whole)
{
	const struct readable_args args = probe_trace_event__readable_args(evsel->tev);
	struct buf *raw = &converter->raw, *out = &converter->sample;
	const struct perf_event_header *old = *record;
	struct sample sample;

	*record = NULL;
	if (!sample__parse_by_attr(&sample, &evsel->attr, old))
		return true;
	buf__truncate(raw, 0);
	*whole &= readable__convert(&args, sample.raw, sample.raw_size, raw);
	buf__add_zeroes(raw, -(raw->len + sizeof(u32)) % sizeof(u64));
	if (raw->failed)
		return true;
	if (evsel->late_filter &&
	    !record_filter__match(
		    evsel->late_filter,
		    &(struct filtered_record){ (const u8 *)raw->data, raw->len, "", sample.cpu }))
		return false;
	buf__truncate(out, 0);
	buf__add(out, old, sample.raw - sizeof(u32) - (const u8 *)old);
	buf__add_u32(out, raw->len);
	buf__add(out, raw->data, raw->len);
	*record = sample__finish_copy(&sample, old, out);
	return true;
}

void sample_converter__exit(struct sample_converter *converter)
{
	buf__exit(&converter->raw);
	buf__exit(&converter->sample);
}
