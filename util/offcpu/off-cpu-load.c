// SPDX-License-Identifier: GPL-2.0-only
/* Sizes the maps of off-cpu.bpf.c for a run, loads it, and makes its evsel. */
#include <bpf/libbpf.h>
#include <linux/sysinfo.h> /* which libperf's linux/kernel.h leaves out */
#include <sys/sysinfo.h>
#include <unistd.h>

#include "util/base/embed.h"
#include "util/base/file.h"
#include "util/object/library-log.h"
#include "util/offcpu/block.h"
#include "util/offcpu/off-cpu.h"
#include "util/sys/privilege.h"

/*
 * The threads map has room for 1.5 times the current threads, plus as many new threads as fit in
 * NEW_THREADS_SIZE, within these bounds.
 */
#define NEW_THREADS_SIZE (32 * MiB)
#define NEW_THREADS_MIN	 1024
#define NEW_THREADS_MAX	 16384
#define THREADS_SIZE_MAX GiB

/* The ring buffer's default size for each CPU, up to RING_TOTAL for all CPUs. */
#define RING_SIZE	 (1 * MiB)
#define RING_SIZE_STACKS (8 * MiB)
#define RING_TOTAL	 (128 * MiB)

/* Room for the BPF program's own frames, which are removed later. See bpf-frames.h. */
#define OWN_FRAMES 8

EMBED_BPF(off_cpu_object, "offcpu/off-cpu");

static struct evsel *new_evsel(const struct off_cpu_plan *plan, struct error *err)
{
	char name[] = OFF_CPU_EVENT;
	const struct event_spec spec = { .text = name,
					 .type = PERF_TYPE_SOFTWARE,
					 .config = PERF_COUNT_SW_BPF_OUTPUT };
	struct evsel *evsel = evsel__new(&spec, NULL, plan->sampling, err);

	if (!evsel)
		return NULL;
	evsel->kind = EVSEL_OFF_CPU;
	if (!plan->counts_suffice && evsel->sampling.call_graph == CALL_GRAPH_NONE)
		evsel->sampling.call_graph = CALL_GRAPH_FP;
	evsel->output = calloc(1, sizeof(*evsel->output));
	if (evsel->output)
		return evsel;
	evsel__delete(evsel);
	error__nomem(err);
	return NULL;
}

static struct off_cpu_settings choose_settings(const struct off_cpu_plan *plan,
					       const struct sampling *sampling)
{
	const u64 frames = sampling->max_stack ?: PERF_MAX_STACK_DEPTH;
	struct off_cpu_settings settings = {
		.least = plan->opts->least,
		.original_only = sampling->no_inherit,
		/* As in perf, skip kernel threads, which do little but wait for work. */
		.skips_kernel_threads = plan->target->kind == TARGET_CPUS,
	};

	if (plan->counts_suffice)
		return settings;
	settings.kernel_room = min(frames + OWN_FRAMES, (u64)PERF_MAX_STACK_DEPTH) * sizeof(u64);
	settings.copies_stack = sampling__stack_size(sampling) > 0;
	settings.user_room = sampling__stack_size(sampling) ?: frames * sizeof(u64);
	return settings;
}

static u32 count_threads(const struct target *target, u32 block_size)
{
	const u64 new_threads =
		min(NEW_THREADS_SIZE / block_size, (unsigned long long)NEW_THREADS_MAX);
	struct sysinfo machine = {};
	u64 now;

	sysinfo(&machine);
	now = target->kind == TARGET_CPUS ? machine.procs : target->tids.nr;
	return min(now + now / 2 + max(new_threads, (u64)NEW_THREADS_MIN),
		   (u64)(THREADS_SIZE_MAX / block_size));
}

static u32 choose_ring_size(const struct off_cpu_plan *plan, bool copies_stack, u32 block_size)
{
	const u64 each = plan->ring_size ?: copies_stack ? RING_SIZE_STACKS : RING_SIZE;
	const u64 wanted = min(each * perf_cpu_map__nr(plan->target->cpus),
			       (u64)(plan->ring_size ? GiB : RING_TOTAL));
	u64 size = getpagesize();

	while (size < wanted || size < 4ULL * block_size)
		size *= 2;
	return size;
}

/* Returns 0 or a negative errno. */
static int size_maps(struct off_cpu *off_cpu, const struct off_cpu_plan *plan)
{
	struct off_cpu_settings settings = choose_settings(plan, &off_cpu->evsel->sampling);
	const u32 size = sizeof(struct block) + settings.kernel_room + settings.user_room;
	const u32 ring_size = choose_ring_size(plan, settings.copies_stack, size);
	const struct bpf_object *object = off_cpu->object;
	struct bpf_map *threads = bpf_object__find_map_by_name(object, "threads"),
		       *spares = bpf_object__find_map_by_name(object, "spares"),
		       *blocks = bpf_object__find_map_by_name(object, "blocks"),
		       *constants = bpf_object__find_map_by_name(object, ".rodata");
	int ret = bpf_map__set_value_size(threads, size);

	off_cpu->block_size = size;
	settings.wakeup_size = min(ring_size / 4, (u32)MiB);
	ret = ret ?: bpf_map__set_max_entries(threads, count_threads(plan->target, size));
	ret = ret ?: bpf_map__set_value_size(spares, size);
	ret = ret ?: bpf_map__set_max_entries(blocks, ring_size);
	return ret ?: bpf_map__set_initial_value(constants, &settings, sizeof(settings));
}

static int explain_refusal(int code, struct error *err)
{
	if (access("/sys/kernel/btf/vmlinux", F_OK)) {
		error__set(err, ENOENT, "this kernel has no BTF");
		return error__hint(err, "it needs to be built with CONFIG_DEBUG_INFO_BTF");
	}
	library_log__explain(err, code);
	return privilege__explain(err, PRIVILEGE_BPF);
}

static int load(struct off_cpu *off_cpu, const struct off_cpu_plan *plan, struct error *err)
{
	int ret;

	plan->scope->asked = true;
	if (task_scope__create(plan->scope, err))
		return error__code(err);
	library_log__start();
	off_cpu->links[0] = off_cpu->links[1] = -1;
	off_cpu->object =
		bpf_object__open_mem(off_cpu_object, off_cpu_object_end - off_cpu_object, NULL);
	ret = off_cpu->object ? size_maps(off_cpu, plan) : -errno;
	if (!ret && task_scope__share(plan->scope, off_cpu->object, err))
		return error__code(err);
	ret = ret ?: bpf_object__load(off_cpu->object);
	return ret ? explain_refusal(-ret, err) :
		     map_list__read(&off_cpu->maps, off_cpu->object, err);
}

int off_cpu__load(struct off_cpu *off_cpu, const struct off_cpu_plan *plan, struct evlist *evlist,
		  struct error *err)
{
	struct evsel *evsel;

	if (!plan->opts->wanted)
		return 0;
	evsel = new_evsel(plan, err);
	if (evlist__add(evlist, evsel, err))
		return error__code(err);
	off_cpu->evsel = evsel;
	if (load(off_cpu, plan, err))
		return error__prefix(err, "--off-cpu");
	evsel->output->map = map_list__find(&off_cpu->maps, "blocks");
	evsel->output->found_stacks = &off_cpu->found_stacks;
	return 0;
}

void off_cpu__exit(struct off_cpu *off_cpu)
{
	for (size_t i = 0; off_cpu->object && i < ARRAY_SIZE(off_cpu->links); i++)
		file__close(&off_cpu->links[i]);
	hash_map__exit(&off_cpu->found_stacks);
	vec__exit(&off_cpu->unended);
	vec__exit(&off_cpu->maps);
	bpf_object__close(off_cpu->object);
}
