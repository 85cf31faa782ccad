// SPDX-License-Identifier: GPL-2.0-only
#include "util/offcpu/off-cpu.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/offcpu/found-stacks.h"
#include "util/sys/bpf-info.h"
#include "util/sys/privilege.h"

static const struct loaded_map *find_map(const struct off_cpu *off_cpu, const char *name)
{
	return map_list__find(&off_cpu->maps, name);
}

static int program_fd(const struct off_cpu *off_cpu, const char *name)
{
	return bpf_program__fd(bpf_object__find_program_by_name(off_cpu->object, name));
}

int off_cpu__prog_fd(const struct off_cpu *off_cpu)
{
	return off_cpu->object ? program_fd(off_cpu, "on_switch") : -1;
}

/* Returns 0 or a negative errno. */
static int read_found_blocks(int iterator, struct buf *blocks)
{
	for (;;) {
		char *room = buf__reserve(blocks, 32 * KiB);
		const ssize_t got = room ? read(iterator, room, 32 * KiB) : 0;

		if (!got)
			return room ? 0 : -ENOMEM;
		/* EAGAIN: the iterator pauses after many tasks without output, and can continue. */
		if (got < 0 && errno != EAGAIN && errno != EINTR)
			return -errno;
		buf__commit(blocks, max(got, (ssize_t)0));
	}
}

/* Returns 0 or a negative errno. */
static int find_blocked_threads(struct off_cpu *off_cpu)
{
	int link = bpf_link_create(program_fd(off_cpu, "find_blocked"), 0, BPF_TRACE_ITER, NULL);
	int iterator = link < 0 ? link : bpf_iter_create(link);
	struct buf blocks = {};
	int ret = iterator < 0 ? iterator : read_found_blocks(iterator, &blocks);

	ret = ret   ?:
		      found_stacks__add(&off_cpu->found_stacks, (const void *)blocks.data,
					blocks.len / sizeof(struct block),
					&off_cpu->evsel->sampling);
	buf__exit(&blocks);
	file__close(&iterator);
	file__close(&link);
	return ret;
}

static int refused(int code, const char *what, struct error *err)
{
	error__sys(err, code, "--off-cpu: cannot %s", what);
	return privilege__explain(err, PRIVILEGE_BPF);
}

int off_cpu__attach(struct off_cpu *off_cpu, const struct target *target, struct error *err)
{
	/* Attach on_wakeup first, so that no block starts whose wakeup would be missed. */
	static const char *const programs[] = { "on_wakeup", "on_switch" };
	int ret;

	if (!off_cpu->object)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
		off_cpu->links[i] = bpf_raw_tracepoint_open(NULL, program_fd(off_cpu, programs[i]));
		if (off_cpu->links[i] < 0)
			return refused(-off_cpu->links[i], "attach to the scheduler", err);
	}
	ret = target->kind == TARGET_WORKLOAD ? 0 : find_blocked_threads(off_cpu);
	return ret ? refused(-ret, "find the threads that are blocked already", err) : 0;
}

/* Returns the time as bpf_ktime_get_ns() sees it, without our time namespace's offset. */
static u64 kernel_time(void)
{
	const s64 offset = procfs__clock_offset(CLOCK_MONOTONIC);

	return clock__now(CLOCK_MONOTONIC) - offset;
}

static int set_window(const struct off_cpu *off_cpu, u64 end)
{
	return bpf_map_update_elem(find_map(off_cpu, "window")->fd, &(u32){ 0 },
				   &(struct off_cpu_window){ off_cpu->start, end }, BPF_ANY);
}

int off_cpu__start(struct off_cpu *off_cpu, struct error *err)
{
	if (!off_cpu->object)
		return 0;
	off_cpu->start = kernel_time();
	return set_window(off_cpu, 0) ? refused(errno, "start its programs", err) : 0;
}

void off_cpu__stop(struct off_cpu *off_cpu)
{
	struct ledger *ledger;
	u64 key;

	if (!off_cpu->object)
		return;
	ledger = &off_cpu->evsel->ledger;
	if (set_window(off_cpu, kernel_time())) {
		ledger->loss_unknown = true;
		return;
	}
	for (const u64 *last = NULL;
	     !bpf_map_get_next_key(find_map(off_cpu, "threads")->fd, last, &key); last = &key)
		ledger->loss_unknown |= vec__append(&off_cpu->unended, key) != 0;
}

bool off_cpu__end_blocks(struct off_cpu *off_cpu)
{
	if (!off_cpu->unended.nr)
		return false;
	for (u32 room = off_cpu->evsel->output->map->max_entries / off_cpu->block_size / 2;
	     room && off_cpu->unended.nr; room--) {
		LIBBPF_OPTS(bpf_test_run_opts, run,
			    .ctx_in = &off_cpu->unended.items[--off_cpu->unended.nr],
			    .ctx_size_in = sizeof(u64));

		if (bpf_prog_test_run_opts(program_fd(off_cpu, "end_phase"), &run))
			off_cpu->evsel->ledger.loss_unknown = true;
	}
	return true;
}

static struct off_cpu_losses read_losses(const struct off_cpu *off_cpu)
{
	struct off_cpu_losses losses = {};

	if (off_cpu->object)
		bpf_map_lookup_elem(find_map(off_cpu, "losses")->fd, &(u32){ 0 }, &losses);
	return losses;
}

void off_cpu__settle(const struct off_cpu *off_cpu)
{
	const struct off_cpu_losses losses = read_losses(off_cpu);

	if (!off_cpu->object)
		return;
	off_cpu->evsel->ledger.lost[LOSS_RINGBUF_FULL] = losses.unsent;
	off_cpu->evsel->ledger.missed =
		bpf_info__of_program(off_cpu__prog_fd(off_cpu)).recursion_misses;
	off_cpu->evsel->ledger.loss_unknown |= losses.unfollowed > 0;
}

static double total_seconds(const struct off_cpu *off_cpu, enum off_cpu_state state)
{
	const int nr_cpus = max(libbpf_num_possible_cpus(), 1);
	struct off_cpu_total shares[nr_cpus];
	u64 sum = 0;

	if (bpf_map_lookup_elem(find_map(off_cpu, "offcpu_totals")->fd, &state, shares))
		return 0;
	for (int cpu = 0; cpu < nr_cpus; cpu++)
		sum += shares[cpu].ns;
	return (double)sum / NSEC_PER_SEC;
}

void off_cpu__print_totals(const struct off_cpu *off_cpu)
{
	if (off_cpu->object)
		pr_notice(
			OFF_CPU_EVENT
			": threads were blocked for %.3f s; without samples are %.3f s of shorter blocks and %.3f s of waiting for a CPU",
			total_seconds(off_cpu, blocked), total_seconds(off_cpu, blocked_briefly),
			total_seconds(off_cpu, waiting_for_cpu));
}

void off_cpu__warn(const struct off_cpu *off_cpu)
{
	const struct off_cpu_losses losses = read_losses(off_cpu);

	/* A run without stacks needs only the counts, which include the unsent blocks. */
	if (losses.unsent && off_cpu->block_size > sizeof(struct block)) {
		pr_warning(OFF_CPU_EVENT ": %" PRIu64
					 " sample%s came faster than they could be written",
			   losses.unsent, text__plural(losses.unsent));
		pr_hint("give a larger -m, or leave out more short blocks, as with --off-cpu=10ms");
	}
	if (losses.unfollowed) {
		pr_warning(
			OFF_CPU_EVENT
			": %" PRIu64
			" block%s went unseen, since the target had more than %u threads at once",
			losses.unfollowed, text__plural(losses.unfollowed),
			find_map(off_cpu, "threads")->max_entries);
		pr_hint("attach with -p once they all run, or copy less of each stack, as with --call-graph fp");
	}
}
