// SPDX-License-Identifier: GPL-2.0-only
#include "util/insn/gate.h"

#include <string.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/object/usdt-sites.h"
#include "util/sys/privilege.h"

static int create_map(enum bpf_map_type type, const char *name, u32 size, u32 entries,
		      struct error *err)
{
	int fd = bpf_map_create(type, name, sizeof(u32), size, entries, NULL);

	if (fd >= 0)
		return fd;
	error__sys(err, -fd, "cannot create the map %s", name);
	return privilege__explain(err, PRIVILEGE_BPF);
}

int gate__create_array(enum bpf_map_type type, const char *name, u32 size, struct error *err)
{
	return create_map(type, name, size, 1, err);
}

int gate__create_strings_scratch(struct error *err)
{
	return create_map(BPF_MAP_TYPE_ARRAY, "perf_bpf_text", STRINGS_SLOT_SIZE,
			  libbpf_num_possible_cpus() * GATE_STRING_SLOTS, err);
}

static int create_marker_sites(struct gate_settings *settings, struct error *err)
{
	int fd = bpf_map_create(BPF_MAP_TYPE_HASH, "perf_bpf_sites", sizeof(struct usdt_site_key),
				sizeof(struct usdt_site_value), settings->marker_entries, NULL);

	if (fd < 0)
		return error__sys(err, -fd, "cannot create the map of a marker's sites");
	settings->marker_sites = fd;
	return 0;
}

int gate__create_maps(struct gate *gate, struct error *err)
{
	int fd = gate__create_array(BPF_MAP_TYPE_PERCPU_ARRAY, GATE_COUNTS_MAP,
				    sizeof(struct gate_counts), err);

	if (fd < 0)
		return fd;
	gate->settings.counts = fd;
	if (gate->settings.nr_sites) {
		fd = create_map(BPF_MAP_TYPE_ARRAY, "perf_bpf_hits", sizeof(u64),
				gate->settings.nr_sites, err);
		if (fd < 0)
			return fd;
		gate->settings.site_counts = fd;
	}
	if (gate->settings.nr_strings) {
		fd = gate__create_array(BPF_MAP_TYPE_ARRAY, "perf_bpf_unsent", sizeof(u32), err);
		if (fd < 0)
			return fd;
		gate->settings.strings_unsent = fd;
	} else if (gate->settings.action != GATE_SENDS) {
		return 0;
	}
	gate->samples = (struct loaded_map){ .name = "perf_bpf_sample",
					     .type = BPF_MAP_TYPE_PERF_EVENT_ARRAY,
					     .max_entries = libbpf_num_possible_cpus() };
	gate->samples.fd = create_map(gate->samples.type, gate->samples.name, sizeof(u32),
				      gate->samples.max_entries, err);
	if (gate->samples.fd < 0)
		return gate->samples.fd;
	gate->settings.samples = gate->samples.fd;
	return gate->settings.marker_fields ? create_marker_sites(&gate->settings, err) : 0;
}

/* Sums a per-CPU value of @nr counters into @sums, which is unchanged if the read fails. */
static void add_up(int fd, u64 *sums, size_t nr)
{
	const size_t total = nr * max(libbpf_num_possible_cpus(), 1);
	u64 *each = calloc(total, sizeof(*each));

	if (each && !bpf_map_lookup_elem(fd, &(u32){ 0 }, each)) {
		for (size_t i = 0; i < total; i++)
			sums[i % nr] += each[i];
	}
	free(each);
}

#define READ_SUMS(type, fd)                                     \
	({                                                      \
		union {                                         \
			type counts;                            \
			u64 words[sizeof(type) / sizeof(u64)];  \
		} sums = {};                                    \
		add_up(fd, sums.words, ARRAY_SIZE(sums.words)); \
		sums.counts;                                    \
	})

struct gate_counts gate__read_counts(const struct gate *gate)
{
	return READ_SUMS(struct gate_counts, gate->settings.counts);
}

struct span_counts gate__read_span_counts(const struct gate *gate)
{
	return READ_SUMS(struct span_counts, gate->settings.span.counts);
}

u64 gate__read_site_count(const struct gate *gate, u32 site)
{
	u64 count = 0;

	bpf_map_lookup_elem(gate->settings.site_counts, &site, &count);
	return count;
}

u32 gate__read_unsent_strings(const struct gate *gate)
{
	u32 count = 0;

	bpf_map_lookup_elem(gate->settings.strings_unsent, &(u32){ 0 }, &count);
	return count;
}

struct sent_counts gate__read_map_counts(const struct loaded_map *map)
{
	struct map_counts counts = {};

	if (map->counts_fd >= 0)
		bpf_map_lookup_elem(map->counts_fd, &(u32){ 0 }, &counts);
	return (struct sent_counts){ counts.foreign[map->counts_index],
				     counts.refused[map->counts_index] };
}

void gate__exit(struct gate *gate)
{
	struct gate_settings *settings = &gate->settings;
	__u64 *const maps[] = { &settings->counts, &settings->samples, &settings->marker_sites,
				&settings->strings_unsent, &settings->site_counts };

	file__close(&gate->prog_fd);
	for (size_t i = 0; i < ARRAY_SIZE(maps); i++) {
		if (*maps[i])
			close(*maps[i]);
		*maps[i] = 0;
	}
}
