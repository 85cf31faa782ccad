// SPDX-License-Identifier: GPL-2.0-only
/*
 * as-lbr: turns a piped recording of one probe with -g into what --call-graph lbr gives, which few
 * machines can record. Each caller becomes a branch, and the callchain keeps only its first frame.
 */
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define HEADER_ATTR  64
#define TRACING_DATA 66
#define DEPTH	     32

static union {
	struct perf_event_header header;
	uint64_t words[8192];
} in, out;

static void copy(size_t size)
{
	while (size--)
		putchar(getchar());
}

static void convert(int leading_words)
{
	const uint64_t *chain = in.words + 1 + leading_words, *raw = chain + 1 + chain[0];
	const uint64_t nr = chain[0] - 2 < DEPTH ? chain[0] - 2 : DEPTH;
	uint64_t *to = out.words + 1 + leading_words;

	*to = 2;
	to = mempcpy(to + 3, raw, (char *)&in + in.header.size - (const char *)raw);
	*to++ = nr;
	for (uint64_t i = 0; i < nr; i++) {
		*to++ = chain[3 + i] - 1;
		*to++ = chain[2 + i];
		*to++ = 0;
	}
	out.header.size = (char *)to - (char *)&out;
}

int main(void)
{
	const uint64_t leading = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
				 PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD;
	struct perf_event_attr *attr = (void *)(out.words + 1);
	int leading_words = 0;

	copy(2 * sizeof(uint64_t));
	while (fread(&in.header, sizeof(in.header), 1, stdin) &&
	       fread(in.words + 1, 1, in.header.size - sizeof(in.header), stdin) ==
		       in.header.size - sizeof(in.header)) {
		out = in;
		if (in.header.type == HEADER_ATTR) {
			leading_words = __builtin_popcountll(attr->sample_type & leading);
			attr->sample_type |= PERF_SAMPLE_BRANCH_STACK;
			attr->branch_sample_type =
				PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK;
		} else if (in.header.type == PERF_RECORD_SAMPLE) {
			convert(leading_words);
		}
		fwrite(&out, out.header.size, 1, stdout);
		if (in.header.type == TRACING_DATA)
			copy((uint32_t)in.words[1]);
	}
	return 0;
}
