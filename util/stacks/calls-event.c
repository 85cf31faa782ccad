// SPDX-License-Identifier: GPL-2.0-only
#include "util/stacks/calls-event.h"

#include <bpf/btf.h>
#include <string.h>

#include "util/base/log.h"
#include "util/sys/arch.h"

/* A limit is needed because tracefs compares each new site of an event with all its others. */
#define SITES_MAX 4096

bool kernel_walk__adds_caller(struct probe_set *probes)
{
	const struct btf *btf = kernel_btf__of(&probes->kernel.btf, NULL);
	const int id = btf ? btf__find_by_name_kind(btf, "uprobe_task", BTF_KIND_STRUCT) : 0;
	const struct btf_type *type = id > 0 ? btf__type_by_id(btf, id) : NULL;

	for (int i = 0; type && i < btf_vlen(type); i++) {
		if (strcmp(btf__name_by_offset(btf, btf_members(type)[i].name_off), "auprobe") == 0)
			return true;
	}
	return false;
}

/*
 * Since Linux 6.11, the kernel's frame-pointer walk replaces uretprobe trampolines with the real
 * return addresses. The function that is looked up here came with that change.
 */
static bool kernel_replaces_trampolines(struct probe_set *probes)
{
	const struct btf *btf = kernel_btf__of(&probes->kernel.btf, NULL);

	return btf && btf__find_by_name_kind(btf, "uprobe_get_trampoline_vaddr", BTF_KIND_FUNC) > 0;
}

typedef VEC(const struct probe_trace_point *) sites_t;

/* Lists each function with a return uprobe once. */
static int list_sites(const struct probe_set *probes, sites_t *sites)
{
	struct hash_map seen = {};
	int ret = 0;

	vec__for_each(tev, &probes->tevs) {
		if (!(*tev)->retprobe)
			continue;
		vec__for_each(site, &(*tev)->sites) {
			const u64 key[] = { (uintptr_t)site->binary, site->offset };
			bool added = false;

			if (site->binary && !hash_map__findnew(&seen, key, sizeof(key), 1, &added))
				ret = -ENOMEM;
			if (added && sites->nr < SITES_MAX)
				ret = ret ?: vec__append(sites, site);
		}
	}
	hash_map__exit(&seen);
	return ret;
}

/*
 * The kernel replaces each trampoline in a callchain with the next pending return address. That
 * goes wrong after a tail call between two probed functions, and when a trampoline is in arm64's
 * link register.
 */
static bool is_needed(const struct evlist *evlist, struct probe_set *probes, size_t nr_sites)
{
	bool by_frame_pointers = false;

	evlist__for_each(evsel, evlist) {
		if (evsel->kind == EVSEL_RINGBUF)
			continue;
		if (sampling__stack_size(&evsel->sampling))
			return true;
		by_frame_pointers |= evsel->sampling.call_graph == CALL_GRAPH_FP;
	}
	return by_frame_pointers &&
	       (nr_sites > 1 || host_arch.fp_regs || !kernel_replaces_trampolines(probes));
}

static struct probe_trace_event *new_tev(struct probe_set *probes, const sites_t *sites)
{
	tevs_t tevs = {};
	struct probe_trace_event *tev = probe_set__new_event(
		probes, &uprobe_ops, PERF_BPF_PROBE_GROUP, "_probed_calls", "entries", &tevs);

	vec__exit(&tevs);
	vec__for_each(site, sites) {
		struct probe_trace_point *entry = tev ? vec__push(&tev->sites) : NULL;

		if (!entry)
			return NULL;
		*entry = (struct probe_trace_point){ .where = strdup((*site)->where),
						     .offset = (*site)->offset,
						     .label = strdup((*site)->label),
						     .binary = (*site)->binary };
		if (!entry->where || !entry->label)
			return NULL;
	}
	return tev;
}

static int add(struct evlist *evlist, struct probe_set *probes, const sites_t *sites,
	       struct error *err)
{
	struct probe_trace_event *tev = new_tev(probes, sites);
	struct error refusal;

	if (!tev)
		return error__nomem(err);
	/* The run can continue without the event, and will report how many stacks were cut. */
	if (probe_set__create(probes, tev, &refusal)) {
		pr_verbose("stacks below return probes are not repaired: %s", refusal.message);
		return 0;
	}
	evlist->calls = (struct evsel){
		.kind = EVSEL_CALLS,
		.name = "the event on the entries of functions with return probes",
		.config = { .type = PERF_TYPE_TRACEPOINT, .config = tev->id },
		.tev = tev,
	};
	return 0;
}

int calls_event__add(struct evlist *evlist, struct probe_set *probes, struct error *err)
{
	sites_t sites = {};
	int ret = list_sites(probes, &sites) ? error__nomem(err) : 0;

	if (!ret && sites.nr && is_needed(evlist, probes, sites.nr))
		ret = add(evlist, probes, &sites, err);
	vec__exit(&sites);
	return ret;
}
