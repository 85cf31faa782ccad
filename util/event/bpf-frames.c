// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/bpf-frames.h"

#include <bpf/bpf.h>
#include <string.h>

#include "util/base/text.h"
#include "util/sym/kallsyms.h"
#include "util/sys/bpf-info.h"

/* A function calls its trampoline within this many bytes of its start. */
#define ENTRY_SIZE 32

int bpf_frames__add_program(struct bpf_frames *frames, int prog_fd)
{
	u64 starts[BPF_FUNCTIONS_MAX] = {};
	u32 sizes[BPF_FUNCTIONS_MAX] = {};
	struct bpf_prog_info info = {
		.nr_jited_ksyms = BPF_FUNCTIONS_MAX,
		.jited_ksyms = (uintptr_t)starts,
		.nr_jited_func_lens = BPF_FUNCTIONS_MAX,
		.jited_func_lens = (uintptr_t)sizes,
	};
	u32 len = sizeof(info);
	int ret = 0;

	if (prog_fd < 0 || bpf_obj_get_info_by_fd(prog_fd, &info, &len) ||
	    (info.type != BPF_PROG_TYPE_RAW_TRACEPOINT && info.type != BPF_PROG_TYPE_TRACING))
		return 0;
	/* An interpreted program has no addresses. Add an empty range, so that it still counts. */
	for (int i = 0; !ret && i < BPF_FUNCTIONS_MAX && (!i || starts[i]); i++)
		ret = vec__append(&frames->programs,
				  ((struct address_range){ starts[i], starts[i] + sizes[i] }));
	return ret;
}

int bpf_frames__add_function(struct bpf_frames *frames, const char *name)
{
	return hash_map__findnew(&frames->functions, name, strlen(name), sizeof(u64), NULL) ?
		       0 :
		       -ENOMEM;
}

struct symbol_walk {
	struct bpf_frames *frames;
	VEC(u64) starts; /* of all functions; each one ends where the next starts */
};

static bool is_caller(const char *name)
{
	static const char *const prefixes[] = {
		"bpf_trace_run",	 "__bpf_trace_",
		"__traceiter_",		 "__do_trace_",
		"__bpf_prog_run",	 "___bpf_prog_run",
		"bpf_perf_event_output", "____bpf_perf_event_output",
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (text__after(name, prefixes[i]))
			return true;
	}
	return false;
}

static int take_symbol(const struct kallsym *sym, void *arg)
{
	struct symbol_walk *walk = arg;
	struct bpf_frames *frames = walk->frames;
	u64 *function = hash_map__find(&frames->functions, sym->name, strlen(sym->name));

	if (strcmp(sym->name, "_stext") == 0)
		frames->kernel_text.start = sym->addr;
	if (strcmp(sym->name, "_etext") == 0)
		frames->kernel_text.end = sym->addr;
	if (!kallsym__is_function(sym) || !sym->addr)
		return 0;
	/* If several functions share a name, the kernel also picks the first. */
	if (function && !*function)
		*function = sym->addr;
	if (is_caller(sym->name) &&
	    vec__append(&frames->callers, (struct address_range){ .start = sym->addr }))
		return -ENOMEM;
	return vec__append(&walk->starts, sym->addr);
}

/* Compares addresses, or address_ranges by their first member, start. */
static int by_address(const void *a, const void *b)
{
	return COMPARE(*(const u64 *)a, *(const u64 *)b);
}

int bpf_frames__finish(struct bpf_frames *frames)
{
	struct symbol_walk walk = { .frames = frames };
	size_t next = 0;
	int ret;

	if (!frames->programs.nr)
		return 0;
	ret = kallsyms__for_each(PROC_KALLSYMS, take_symbol, &walk);
	vec__sort(&walk.starts, by_address);
	vec__sort(&frames->programs, by_address);
	vec__sort(&frames->callers, by_address);
	vec__for_each(caller, &frames->callers) {
		while (next < walk.starts.nr && walk.starts.items[next] <= caller->start)
			next++;
		caller->end = next < walk.starts.nr ? walk.starts.items[next] : caller->start + KiB;
	}
	vec__exit(&walk.starts);
	return ret == -ENOMEM ? ret : 0;
}

static int compare_to_range(const void *ip, const void *item)
{
	const struct address_range *range = item;

	return (*(const u64 *)ip >= range->end) - (*(const u64 *)ip < range->start);
}

#define is_among(ranges, ip) \
	((ranges)->nr &&     \
	 bsearch(ip, (ranges)->items, (ranges)->nr, sizeof(*(ranges)->items), compare_to_range))

size_t bpf_frames__count(const struct bpf_frames *frames, const u64 *ips, size_t nr)
{
	bool after_program = false;
	size_t count;

	for (count = 0; count < nr; count++) {
		const bool in_program = is_among(&frames->programs, &ips[count]);
		/* Outside the kernel's own text, only a trampoline calls a program. */
		const bool in_trampoline =
			after_program && compare_to_range(&ips[count], &frames->kernel_text);

		if (!in_program && !in_trampoline && !is_among(&frames->callers, &ips[count]))
			break;
		after_program = in_program;
	}
	/* If the kernel unwound no further than the BPF frames, keep them: they beat no frames. */
	return count < nr ? count : 0;
}

u64 bpf_frames__missing_place(const struct bpf_frames *frames, const char *name, u64 ip)
{
	const u64 *function = hash_map__find(&frames->functions, name, strlen(name));

	return function && ip - *function >= ENTRY_SIZE ? *function : 0;
}

void bpf_frames__exit(struct bpf_frames *frames)
{
	hash_map__exit(&frames->functions);
	vec__exit(&frames->programs);
	vec__exit(&frames->callers);
}
