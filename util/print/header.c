// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/header.h"

#include <time.h>

#include "util/annex/object.h"
#include "util/base/put.h"
#include "util/print/escape.h"
#include "util/print/event-list.h"

static void add_string(const struct reader *reader, enum perf_feature feature, const char *title,
		       struct buf *out)
{
	if (!reader->features.of[feature].len)
		return;
	buf__printf(out, "# %s : ", title);
	escape__terminal(out, reader__feature_string(reader, feature));
	put__text(out, "\n");
}

static void add_machine(const struct reader *reader, struct buf *out)
{
	struct cursor cpus = reader__feature(reader, HEADER_NRCPUS),
		      memory = reader__feature(reader, HEADER_TOTAL_MEM);
	u32 available = cursor__u32(&cpus), online = cursor__u32(&cpus);

	add_string(reader, HEADER_HOSTNAME, "hostname", out);
	add_string(reader, HEADER_OSRELEASE, "os release", out);
	add_string(reader, HEADER_VERSION, "perf version", out);
	add_string(reader, HEADER_ARCH, "arch", out);
	if (!cpus.failed)
		buf__printf(out, "# nrcpus online : %u\n# nrcpus avail : %u\n", online, available);
	add_string(reader, HEADER_CPUDESC, "cpudesc", out);
	add_string(reader, HEADER_CPUID, "cpuid", out);
	if (memory.left)
		buf__printf(out, "# total memory : %" PRIu64 " kB\n", cursor__u64(&memory));
}

static void add_cmdline(const struct reader *reader, struct buf *out)
{
	struct cursor cur = reader__feature(reader, HEADER_CMDLINE);

	if (!cur.left)
		return;
	put__text(out, "# cmdline : ");
	for (u32 left = cursor__u32(&cur); left && !cur.failed; left--) {
		escape__terminal(out, cursor__string(&cur));
		put__text(out, " ");
	}
	put__text(out, "\n");
}

static void add_event(const struct data_event *event, struct buf *out)
{
	put__text(out, "# event : name = ");
	escape__terminal(out, event->name);
	put__text(out, ", ");
	for (size_t i = 0; i < event->nr_ids; i++)
		buf__printf(out, "%s %" PRIu64, i ? "," : ", id = {", event->ids[i]);
	put__text(out, event->nr_ids ? " }, " : ", ");
	attr__add(&event->attr, " = ", out);
	put__text(out, "\n");
}

static void add_pmus(const struct reader *reader, struct buf *out)
{
	struct cursor cur = reader__feature(reader, HEADER_PMU_MAPPINGS);
	u32 nr = cursor__u32(&cur);

	for (u32 i = 0; i < nr && !cur.failed; i++) {
		u32 type = cursor__u32(&cur);

		put__text(out, i ? ", " : "# pmu mappings: ");
		escape__terminal(out, cursor__string(&cur));
		buf__printf(out, " = %u", type);
	}
	put__text(out, nr ? "\n" : "");
}

static void add_times(const struct reader *reader, struct buf *out)
{
	struct cursor cur = reader__feature(reader, HEADER_SAMPLE_TIME);
	u64 first = cursor__u64(&cur), last = cursor__u64(&cur);

	if (cur.failed)
		return;
	buf__printf(out, "# time of first sample : %llu.%06llu\n", first / NSEC_PER_SEC,
		    first % NSEC_PER_SEC / 1000);
	buf__printf(out, "# time of last sample : %llu.%06llu\n", last / NSEC_PER_SEC,
		    last % NSEC_PER_SEC / 1000);
	buf__printf(out, "# sample duration : %10.3f ms\n", (double)(last - first) / NSEC_PER_MSEC);
}

static void add_compression(const struct reader *reader, struct buf *out)
{
	struct cursor cur = reader__feature(reader, HEADER_COMPRESSED);
	u32 level, ratio;

	cursor__u64(&cur); /* skip the version and the type, which is always Zstd */
	level = cursor__u32(&cur);
	ratio = cursor__u32(&cur);
	if (!cur.failed)
		buf__printf(out, "# compressed : Zstd, level = %u, ratio = %u\n", level, ratio);
}

static int add_object(const struct stored_object *object, void *out)
{
	put__text(out, "# bpf object : ");
	escape__terminal(out, object->name);
	if (object->image.left)
		buf__printf(out, ", %zu bytes", object->image.left);
	if (object->source.left)
		buf__printf(out, ", from %zu bytes of source", object->source.left);
	for (struct cursor values = object->values; values.left;) {
		put__text(out, ", --set ");
		escape__terminal(out, cursor__cstring(&values));
	}
	put__text(out, "\n");
	return 0;
}

void header__add(struct reader *reader, struct buf *out)
{
	const struct perf_file_section *data = &reader->header.data;
	char date[32];

	put__text(out, "# ========\n");
	if (ctime_r(&reader->modified, date))
		buf__printf(out, "# captured on    : %s", date);
	buf__printf(out,
		    "# header version : 1\n# data offset    : %" PRIu64
		    "\n# data size      : %" PRIu64 "\n# feat offset    : %" PRIu64 "\n",
		    data->offset, data->size, data->offset + data->size);
	add_machine(reader, out);
	add_cmdline(reader, out);
	vec__for_each(event, &reader->events.list)
		add_event(*event, out);
	if (stored_objects__for_each(reader, add_object, out))
		out->failed = true;
	add_pmus(reader, out);
	add_times(reader, out);
	add_compression(reader, out);
	put__text(out, "# ========\n#\n");
}
