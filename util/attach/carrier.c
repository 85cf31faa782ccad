// SPDX-License-Identifier: GPL-2.0-only
#include "util/attach/carrier.h"

#include <sys/ioctl.h>

#include "util/attach/attachment.h"
#include "util/sys/perf-event.h"
#include "util/sys/privilege.h"

static int open_carrier(const struct source *source, const struct probe_trace_event *tev,
			const struct target *target)
{
	struct perf_event_attr attr = perf_event__idle_trace_attr(tev->id);
	int fd = -ESRCH;

	if (!tev->ops->per_process)
		return perf_event__open(&attr, 0, -1);
	if (target->kind == TARGET_CPUS || source__tasks(source) == TASKS_ALL)
		return perf_event__open(&attr, ANY_TASK, perf_cpu_map__cpu(target->cpus, 0).cpu);
	/*
	 * A uprobe is installed in each process that has a perf event for it, so open the carrier
	 * on the target. enable_on_exec keeps the uprobe out of the workload while that still runs
	 * our code.
	 */
	attr.enable_on_exec = target->kind == TARGET_WORKLOAD;
	for (size_t i = 0; fd == -ESRCH && i < target->tids.nr; i++)
		fd = perf_event__open(&attr, target->tids.items[i], -1);
	return fd;
}

/*
 * Returns the fd of a BPF link, or a negative errno if the source or the kernel has no BPF cookies.
 */
static int link_with_cookie(const struct source *source, const struct probe_trace_event *tev,
			    int program, int carrier)
{
	LIBBPF_OPTS(bpf_link_create_opts, opts);

	opts.perf_event.bpf_cookie = source->ops->cookie ? source->ops->cookie(source, tev) : 0;
	if (!opts.perf_event.bpf_cookie)
		return -ENOENT;
	return bpf_link_create(program, carrier, BPF_PERF_EVENT, &opts);
}

static int attach(const struct source *source, const struct source_event *event,
		  const struct attach_context *context, struct error *err)
{
	const struct gate *gate = source__has(source, ADD_GATE) ? &event->gate : NULL;
	const struct probe_trace_event *tev = event->tev;
	const int program = source__gate_fd(source, gate);
	int fd = open_carrier(source, tev, context->target), link;

	if (fd == -ESRCH)
		return error__set(err, ESRCH, "the target has exited");
	if (fd < 0) {
		error__sys(err, -fd, "%s:%s: the kernel cannot open this %s", tev->group,
			   tev->event, tev->ops->name);
		return privilege__explain(err, PRIVILEGE_PERF_EVENT);
	}
	if (attachments__add(context->attachments,
			     (struct attachment){ .fd = fd, .urgent = tev->ops->shared && !gate },
			     err))
		return error__code(err);
	link = link_with_cookie(source, tev, program, fd);
	if (link >= 0)
		return attachments__add(context->attachments, (struct attachment){ .fd = link },
					err);
	if (!ioctl(fd, PERF_EVENT_IOC_SET_BPF, program))
		return 0;
	if (errno == EACCES && tev->ops->shared)
		return error__set(err, EACCES,
				  "%s:%s: the program reads past the tracepoint's last field",
				  tev->group, tev->event);
	if (errno == E2BIG)
		return error__set(err, E2BIG, "%s:%s already has the kernel's limit of %d programs",
				  tev->group, tev->event, PROGRAMS_PER_EVENT);
	error__sys(err, errno, "%s:%s: cannot attach the program", tev->group, tev->event);
	return privilege__explain(err, PRIVILEGE_BPF);
}

int carrier__attach(const struct source *source, const struct attach_context *context,
		    struct error *err)
{
	vec__for_each(event, &source->events) {
		if (attach(source, event, context, err))
			return error__code(err);
	}
	return 0;
}
