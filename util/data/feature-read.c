// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/feature-read.h"

#include "util/data/tracing-read.h"

#define FEATURE(name, used) [HEADER_##name] = { #name, used }

static const struct {
	const char *name;
	bool used;
} kinds[HEADER_LAST_FEATURE] = {
	{ "RESERVED", false },
	FEATURE(TRACING_DATA, true),
	FEATURE(BUILD_ID, true),
	FEATURE(HOSTNAME, true),
	FEATURE(OSRELEASE, true),
	FEATURE(VERSION, true),
	FEATURE(ARCH, true),
	FEATURE(NRCPUS, true),
	FEATURE(CPUDESC, true),
	FEATURE(CPUID, true),
	FEATURE(TOTAL_MEM, true),
	FEATURE(CMDLINE, true),
	FEATURE(EVENT_DESC, true),
	FEATURE(CPU_TOPOLOGY, false),
	FEATURE(NUMA_TOPOLOGY, false),
	FEATURE(BRANCH_STACK, false),
	FEATURE(PMU_MAPPINGS, true),
	FEATURE(GROUP_DESC, true),
	FEATURE(AUXTRACE, false),
	FEATURE(STAT, false),
	FEATURE(CACHE, false),
	FEATURE(SAMPLE_TIME, true),
	FEATURE(MEM_TOPOLOGY, false),
	FEATURE(CLOCKID, true),
	FEATURE(DIR_FORMAT, false),
	FEATURE(BPF_PROG_INFO, false),
	FEATURE(BPF_BTF, false),
	FEATURE(COMPRESSED, true),
	FEATURE(CPU_PMU_CAPS, false),
	FEATURE(CLOCK_DATA, true),
	FEATURE(HYBRID_TOPOLOGY, false),
	FEATURE(PMU_CAPS, false),
};

int read_features__load(struct read_features *features, struct data_input *input, u64 bits,
			u64 index_offset, struct error *err)
{
	struct perf_file_section entry = { index_offset, sizeof(entry) }, section;
	struct buf bytes = {};
	int ret = 0;

	features->bits = bits;
	/* Unknown features have higher bits, so their index entries follow the known ones. */
	for (int i = 0; !ret && i < HEADER_LAST_FEATURE; i++) {
		if (!read_features__has(features, i))
			continue;
		ret = data_input__read_section(input, entry, &bytes, err);
		if (!ret) {
			memcpy(&section, bytes.data, sizeof(section));
			features->places[i] = section;
			/* For an unused section, only check that it ends inside the file. */
			if (!kinds[i].used)
				section = (struct perf_file_section){ section.offset + section.size,
								      0 };
			ret = data_input__read_section(input, section, &features->of[i], err);
		}
		if (ret == -ERANGE) {
			data_input__damaged(input, entry.offset,
					    "the %s section lies outside the file", kinds[i].name);
			ret = 0;
		}
		entry.offset += sizeof(entry);
	}
	buf__exit(&bytes);
	return ret;
}

static void read_event_names(struct data_events *events, struct cursor *cur)
{
	u32 nr = cursor__u32(cur), attr_size = cursor__u32(cur);

	for (u32 i = 0; i < nr; i++) {
		const struct event_id *id = NULL;
		const char *name;
		struct cursor ids;
		u32 nr_ids;

		cursor__take(cur, attr_size);
		nr_ids = cursor__u32(cur);
		name = cursor__string(cur);
		ids = *cur;
		cursor__array(cur, nr_ids, sizeof(u64));
		if (cur->failed)
			return;
		if (nr_ids)
			id = data_events__find_id(events, cursor__u64(&ids));
		if (id)
			id->event->name = name;
		else if (nr == events->list.nr)
			events->list.items[i]->name = name;
	}
}

static void read_groups(struct data_events *all, struct cursor *cur)
{
	struct data_event **events = all->list.items;
	u64 free_from = 0;

	for (u32 left = cursor__u32(cur); left; left--) {
		const char *name = cursor__string(cur);
		u64 leader = cursor__u32(cur), nr = cursor__u32(cur);

		if (!nr || leader < free_from || leader + nr > all->list.nr)
			cur->failed = true;
		if (cur->failed)
			return;
		events[leader]->nr_members = nr;
		events[leader]->group_name = strcmp(name, "{anon_group}") != 0 ? name : NULL;
		for (u64 i = 0; i < nr; i++)
			events[leader + i]->leader = events[leader];
		free_from = leader + nr;
	}
}

int read_features__apply(const struct read_features *features, struct data_input *input,
			 struct data_events *events, struct error *err)
{
	static const struct {
		enum perf_feature feature;
		void (*read)(struct data_events *events, struct cursor *cur);
	} steps[] = {
		{ HEADER_EVENT_DESC, read_event_names },
		{ HEADER_GROUP_DESC, read_groups },
		{ HEADER_TRACING_DATA, tracing_data__read },
	};

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		enum perf_feature feature = steps[i].feature;
		struct cursor cur = read_features__cursor(features, feature);

		if (cur.left)
			steps[i].read(events, &cur);
		if (cur.failed)
			data_input__damaged(input, features->places[feature].offset,
					    "the %s section makes no sense", kinds[feature].name);
	}
	return data_events__name_rest(events) ? error__nomem(err) : 0;
}

void read_features__exit(struct read_features *features)
{
	for (size_t i = 0; i < ARRAY_SIZE(features->of); i++)
		buf__exit(&features->of[i]);
}
