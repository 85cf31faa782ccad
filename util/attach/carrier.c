// SPDX-License-Identifier: GPL-2.0-only
#include "util/attach/carrier.h"

#include <sys/ioctl.h>

#include "util/attach/attachment.h"
#include "util/sys/perf-event.h"
#include "util/sys/privilege.h"

static int open_carrier(const struct evsel *evsel, const struct target *target)
{
	const struct probe_trace_event *tev = evsel->tev;
	struct perf_event_attr attr = perf_event__idle_trace_attr(tev->id);
	int fd = -ESRCH;

	if (!tev->ops->per_process)
		return perf_event__open(&attr, 0, -1);
	if (target->kind == TARGET_CPUS || source__tasks(evsel->source) == TASKS_ALL)
		return perf_event__open(&attr, ANY_TASK, perf_cpu_map__cpu(target->cpus, 0).cpu);
	/*
	 * A uprobe is planted in each process that one of its events is opened on, so this goes on
	 * the target. enable_on_exec keeps it out of the workload while that still runs our code.
	 */
	attr.enable_on_exec = target->kind == TARGET_WORKLOAD;
	for (size_t i = 0; fd == -ESRCH && i < target->tids.nr; i++)
		fd = perf_event__open(&attr, target->tids.items[i], -1);
	return fd;
}

/* Returns the fd of a link, or a negative errno if the source or the kernel has no cookies. */
static int link_with_cookie(const struct evsel *evsel, int carrier)
{
	const struct source *source = evsel->source;
	LIBBPF_OPTS(bpf_link_create_opts, opts);

	opts.perf_event.bpf_cookie =
		source->ops->cookie ? source->ops->cookie(source, evsel->tev) : 0;
	if (!opts.perf_event.bpf_cookie)
		return -ENOENT;
	return bpf_link_create(source__evsel_prog_fd(evsel), carrier, BPF_PERF_EVENT, &opts);
}

static int attach(const struct evsel *evsel, const struct attach_context *context,
		  struct error *err)
{
	int fd = open_carrier(evsel, context->target), link;

	if (fd == -ESRCH)
		return error__set(err, ESRCH, "the target has exited");
	if (fd < 0) {
		error__sys(err, -fd, "%s: the kernel cannot open this %s", evsel->name,
			   evsel->tev->ops->name);
		return privilege__explain(err, PRIVILEGE_PERF_EVENT);
	}
	if (attachments__add(context->attachments,
			     (struct attachment){
				     .fd = fd, .urgent = evsel->tev->ops->shared && !evsel->gate },
			     err))
		return error__code(err);
	link = link_with_cookie(evsel, fd);
	if (link >= 0)
		return attachments__add(context->attachments, (struct attachment){ .fd = link },
					err);
	if (!ioctl(fd, PERF_EVENT_IOC_SET_BPF, source__evsel_prog_fd(evsel)))
		return 0;
	if (errno == EACCES && evsel->tev->ops->shared)
		return error__set(err, EACCES,
				  "%s: the program reads past the tracepoint's last field",
				  evsel->name);
	if (errno == E2BIG)
		return error__set(err, E2BIG, "%s already has the kernel's limit of %d programs",
				  evsel->name, PROGRAMS_PER_EVENT);
	error__sys(err, errno, "%s: cannot attach the program", evsel->name);
	return privilege__explain(err, PRIVILEGE_BPF);
}

int carrier__attach(const struct source *source, const struct attach_context *context,
		    struct error *err)
{
	evlist__for_each(evsel, context->evlist) {
		if (evsel->source == source && attach(evsel, context, err))
			return error__code(err);
	}
	return 0;
}
