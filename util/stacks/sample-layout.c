// SPDX-License-Identifier: GPL-2.0-only
#include "util/stacks/sample-layout.h"

#include <string.h>

#include "util/event/attr.h"

/* Room for the context markers, the cut marker, and what the sample builder may add. */
#define SPARE_ENTRIES 16
/* The size of PERF_SAMPLE_REGS_INTR with only the link register. It is a sample's last field. */
#define LINK_FIELD_SIZE (2 * sizeof(u64))

struct sample_layout evsel__sample_layout(const struct evsel *evsel)
{
	const u64 leading = evsel->attr.sample_type & SAMPLE_LEADING_FIELDS;

	return (struct sample_layout){
		.taken = { evsel->attr, .nr_leading_words = __builtin_popcountll(leading) },
		.recorded_regs = evsel__recorded_attr(evsel).sample_regs_user,
		.keeps_copy = evsel->sampling.call_graph == CALL_GRAPH_DWARF,
	};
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

static size_t raw_field_size(const struct sample *sample)
{
	return sample->raw ? sizeof(u32) + sample->raw_size : 0;
}

size_t sample__room_for_frames(const struct sample *sample)
{
	const size_t words = sample->event->nr_leading_words +
			     DIV_ROUND_UP(raw_field_size(sample), sizeof(u64)) + SPARE_ENTRIES;

	return UINT16_MAX / sizeof(u64) - min(words, UINT16_MAX / sizeof(u64));
}

const struct perf_event_header *sample_layout__rebuild(const struct sample_layout *layout,
						       const struct sample *sample,
						       const union perf_event *record,
						       const u64 *ips, u64 nr,
						       u64 words[REBUILT_WORDS_MAX])
{
	const u8 *start = (const u8 *)record, *end = start + record->header.size;
	const u8 *raw = (const u8 *)(sample->callchain + sample->nr_callchain);
	const size_t source_size =
		data_event__has(sample->event, PERF_SAMPLE_DATA_SRC) ? sizeof(u64) : 0;
	struct perf_event_header *built = (void *)words;
	u8 *to;

	if (data_event__has(sample->event, PERF_SAMPLE_REGS_INTR))
		end -= LINK_FIELD_SIZE;
	to = mempcpy(built, start, (const u8 *)(sample->callchain - 1) - start);
	to = mempcpy(to, &nr, sizeof(nr));
	to = mempcpy(to, ips, nr * sizeof(u64));
	if (layout->keeps_copy) {
		to = mempcpy(to, raw, end - raw);
	} else {
		to = mempcpy(to, raw, raw_field_size(sample));
		if (layout->recorded_regs)
			to = put_registers(sample, layout->recorded_regs, to);
		to = mempcpy(to, end - source_size, source_size);
	}
	built->size = to - (u8 *)built;
	return to - (u8 *)built <= UINT16_MAX ? built : NULL;
}
