// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/support.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "util/base/text-stream.h"
#include "util/event/features.h"
#include "util/object/headers.h"
#include "util/object/library-log.h"
#include "util/sym/kallsyms.h"
#include "util/sys/bpf-info.h"
#include "util/sys/multi-links.h"
#include "util/sys/perf-event.h"
#include "util/sys/privilege.h"
#include "util/sys/tracing.h"

/* The kernel provides this function for its own fentry tests. */
#define TEST_FUNCTION "bpf_fentry_test1"

/* Closes @fd and returns 0. If @fd is a negative errno, sets @err and explains @wanted. */
static int judge(int fd, enum privilege wanted, struct error *err)
{
	if (fd >= 0) {
		close(fd);
		return 0;
	}
	error__sys(err, -fd, "the kernel refuses");
	return privilege__explain(err, wanted);
}

static int try_programs(struct error *err)
{
	return judge(bpf_info__load_empty(BPF_PROG_TYPE_TRACEPOINT, NULL), PRIVILEGE_BPF, err);
}

static int try_sampling(pid_t tid, u32 type, u64 config, struct error *err)
{
	struct perf_event_attr attr = {
		.type = type, .config = config, .disabled = 1, .sample_period = GiB
	};

	return judge(perf_event__open(&attr, tid, tid < 0 ? sched_getcpu() : -1),
		     PRIVILEGE_PERF_EVENT, err);
}

static int try_events(struct error *err)
{
	return try_sampling(0, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, err);
}

static int try_loss_counts(struct error *err)
{
	if (kernel_features__probe().format_lost)
		return 0;
	error__set(err, EINVAL, "this kernel lacks PERF_FORMAT_LOST");
	return error__hint(err, "lost samples are counted for all events together");
}

static int try_all_cpus(struct error *err)
{
	return try_sampling(-1, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, err);
}

static int try_counters(struct error *err)
{
	int ret = try_sampling(0, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, err);

	if (ret != -ENOENT && ret != -EOPNOTSUPP && ret != -ENODEV)
		return ret;
	return error__set(err, ENOENT, "this machine cannot sample cycles; cpu-clock works");
}

static int try_probes(const char *file, const char *option, struct error *err)
{
	if (tracing__check(err))
		return error__code(err);
	if (!tracing__has(file))
		return error__set(err, ENOENT, "%s is off", option);
	return judge(tracing__open(file, O_WRONLY | O_APPEND), PRIVILEGE_TRACEFS, err);
}

static int try_kprobes(struct error *err)
{
	return try_probes("kprobe_events", "CONFIG_KPROBE_EVENTS", err);
}

static int try_uprobes(struct error *err)
{
	return try_probes("uprobe_events", "CONFIG_UPROBE_EVENTS", err);
}

static int try_btf(struct error *err)
{
	if (access(KERNEL_BTF_PATH, R_OK) == 0)
		return 0;
	error__sys(err, errno, KERNEL_BTF_PATH);
	return error__hint(
		err, "vmlinux.h, CO-RE and named kernel arguments need CONFIG_DEBUG_INFO_BTF");
}

/* Only loads an fentry program, without attaching it. */
static int try_fentry(struct error *err)
{
	LIBBPF_OPTS(bpf_prog_load_opts, opts, .expected_attach_type = BPF_TRACE_FENTRY);
	int id = libbpf_find_vmlinux_btf_id(TEST_FUNCTION, BPF_TRACE_FENTRY);

	if (id < 0)
		return error__set(err, ENOENT, "the kernel's BTF has no function to try it on");
	opts.attach_btf_id = id;
	return judge(bpf_info__load_empty(BPF_PROG_TYPE_TRACING, &opts), PRIVILEGE_BPF, err);
}

static int try_kprobe_multi(struct error *err)
{
	const char *lack = multi_links__why_no_kprobes();

	return lack ? error__set(err, EOPNOTSUPP, "%s", lack) : try_programs(err);
}

static int try_uprobe_multi(struct error *err)
{
	if (try_programs(err))
		return error__code(err);
	if (multi_links__have_uprobes())
		return 0;
	error__set(err, EOPNOTSUPP, "this kernel lacks BPF_TRACE_UPROBE_MULTI");
	return error__hint(
		err,
		"such a program is attached to one function after another, and to 1000 at most");
}

static int try_kernel_memory(struct error *err)
{
	if (privilege__locked_down())
		return error__set(err, EPERM, "the kernel is in lockdown (confidentiality)");
	return try_programs(err);
}

static int has_address(const struct kallsym *sym, void *arg __maybe_unused)
{
	return sym->addr != 0;
}

static int try_kernel_addresses(struct error *err)
{
	if (kallsyms__for_each(PROC_KALLSYMS, has_address, NULL) > 0)
		return 0;
	error__set(err, EPERM, "/proc/kallsyms hides them");
	return privilege__explain(err, PRIVILEGE_KERNEL_ADDRESSES);
}

static const struct {
	const char *name;
	int (*try)(struct error *err);
	bool essential;
} features[] = {
	{ "BPF programs", try_programs, true },
	{ "perf events", try_events, true },
	{ "tracepoints", tracing__check, true },
	{ "kprobes", try_kprobes, false },
	{ "uprobes", try_uprobes, false },
	{ "fentry, fexit", try_fentry, false },
	{ "kprobe.multi", try_kprobe_multi, false },
	{ "uprobe.multi links", try_uprobe_multi, false },
	{ "kernel BTF", try_btf, false },
	{ "kernel memory", try_kernel_memory, false },
	{ "kernel addresses", try_kernel_addresses, false },
	{ "losses by event", try_loss_counts, false },
	{ "all CPUs (-a)", try_all_cpus, false },
	{ "hardware counters", try_counters, false },
};

#define ROW "%-19s"

static void print_lack(struct text_stream *out, const char *name, const struct error *why)
{
	text_stream__line(out, ROW "no: %s", name, why->message);
	if (why->hint[0])
		text_stream__line(out, ROW "    %s", "", why->hint);
}

int support__print(const struct compile_opts *compile, struct error *err)
{
	struct text_stream out = TEXT_STREAM_STDOUT;
	struct buf version = {}, missing = {};
	struct utsname names = {};
	int ret;

	library_log__start();
	uname(&names);
	text_stream__line(&out, "Linux %s on %s, libbpf %s, user %u", names.release, names.machine,
			  libbpf_version_string() + 1, geteuid());
	for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
		if (!features[i].try(err)) {
			text_stream__line(&out, ROW "yes", features[i].name);
			continue;
		}
		print_lack(&out, features[i].name, err);
		if (features[i].essential)
			buf__add_item(&missing, features[i].name);
	}
	if (compile__version(compile, &version, err))
		print_lack(&out, "C source", err);
	else
		text_stream__line(&out, ROW "yes: %s", "C source", buf__text(&version));
	ret = text_stream__flush(&out, err);
	if (!ret && missing.len)
		ret = error__set(err, EPERM, "objects cannot be recorded here without: %s",
				 missing.data);
	buf__exit(&version);
	buf__exit(&missing);
	text_stream__exit(&out);
	return ret;
}
