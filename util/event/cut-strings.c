// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/cut-strings.h"

#include <string.h>
#include <unistd.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/data/sample.h"

/* The kernel's MAX_STRING_SIZE. */
#define STRING_SIZE_MAX	   4096
#define COMMON_FIELDS_SIZE 8

/* A __data_loc field. An empty string has the length 1, for its NUL. */
struct data_loc {
	u16 offset, len;
};

static bool has_cut_string(const struct probe_trace_event *tev, const struct sample *sample)
{
	const size_t start = COMMON_FIELDS_SIZE + (tev->retprobe ? 2 : 1) * sizeof(u64);
	struct data_loc string;
	size_t at = start;

	vec__for_each(arg, &tev->args) {
		if (arg->string && at + sizeof(string) <= sample->raw_size) {
			memcpy(&string, sample->raw + at, sizeof(string));
			if (!string.len || string.len >= STRING_SIZE_MAX ||
			    (tev->ops->per_process &&
			     string.offset + string.len >= (int)start + getpagesize()))
				return true;
		}
		at += arg->string ? sizeof(string) : arg->size;
	}
	return false;
}

void cut_strings__count(struct evsel *evsel, const struct perf_event_header *record)
{
	const struct data_event event = { evsel->attr, .nr_leading_words = __builtin_popcountll(
							       evsel->attr.sample_type &
							       SAMPLE_LEADING_FIELDS) };
	struct sample sample;

	if (sample__parse(&sample, &event, (const union perf_event *)record))
		evsel->ledger.cut_strings += has_cut_string(evsel->tev, &sample);
}

void cut_strings__warn(const struct evlist *evlist)
{
	bool any = false;

	evlist__for_each(evsel, evlist) {
		const u64 count = evsel->ledger.cut_strings;

		if (count)
			pr_warning(
				"%s: in %" PRIu64
				" sample%s a string is empty or cut short, since it could not be read or the kernel had no room for it",
				evsel->name, count, text__plural(count));
		any |= count;
	}
	if (any)
		pr_hint("the strings of one hit have about 4000 bytes; a program can send the start of a longer one to an output, with bpf_probe_read_user_str()");
}
