// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/file-header.h"

#include <limits.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/file.h"
#include "util/event/attr.h"
#include "util/sink/annexes.h"
#include "util/sys/tracing.h"

#define CLOCK_DATA_VERSION 1

static void add_tracker_bits(struct perf_event_attr *attr, const struct perf_event_attr *tracker)
{
	attr->mmap = tracker->mmap;
	attr->mmap2 = tracker->mmap2;
	attr->mmap_data = tracker->mmap_data;
	attr->build_id = tracker->build_id;
	attr->comm = tracker->comm;
	attr->comm_exec = tracker->comm_exec;
	attr->task = tracker->task;
	attr->ksymbol = tracker->ksymbol;
}

static int list_events(const struct sink *sink, written_events_t *events)
{
	const struct evlist *evlist = sink->evlist;

	evlist__for_each(evsel, evlist) {
		struct written_event event = { .attr = evsel__recorded_attr(evsel),
					       .name = evsel->name };

		if (evsel->tev) {
			event.system = evsel->tev->group;
			event.format = evsel->tev->format.data;
		}
		if (evsel__is_sent(evsel) && evsel->output->typed) {
			event.system = event.system ?: OUTPUT_SYSTEM;
			event.format = evsel->output->format.data;
		}
		if (!events->nr)
			add_tracker_bits(&event.attr, &evlist->tracker.attr);
		if (vec__append(events, event))
			return -ENOMEM;
	}
	/* The tracker has the index 0, so its IDs are listed under the first evsel. */
	vec__for_each(fd, &sink->fds->all) {
		if (!events->items || vec__append(&events->items[fd->evsel->index].ids, fd->id))
			return -ENOMEM;
	}
	return 0;
}

static int describe_tracing(struct buf *section, const struct evlist *evlist,
			    const written_events_t *events, struct error *err)
{
	struct buf page = {}, event = {}, strings = {};
	bool any_format = false, any_tracepoint = false;
	int ret;

	vec__for_each(written, events)
		any_format |= !!written->format;
	if (!any_format)
		return 0;
	if (tracing__check(err))
		return error__code(err);
	evlist__for_each(evsel, evlist)
		any_tracepoint |= evsel->tev && evsel->tev->ops->shared;
	ret = tracing__read(&page, "events/header_page") ?:
		      tracing__read(&event, "events/header_event");
	if (!ret && any_tracepoint)
		tracing__read(&strings, "printk_formats");
	feature__add_tracing_data(section, events,
				  &(struct tracing_files){ buf__text(&page), buf__text(&event),
							   buf__text(&strings) });
	buf__exit(&page);
	buf__exit(&event);
	buf__exit(&strings);
	return ret ? error__sys(err, -ret, "cannot read the header formats in tracefs") : 0;
}

/* Reads only the start of /proc/cpuinfo, since the rest is slow to generate on a big machine. */
static void describe_cpu(struct buf *section)
{
	int fd = file__open_regular("/proc/cpuinfo");
	char text[512] = "", *name;

	if (fd >= 0 && read(fd, text, sizeof(text) - 1) > 0 &&
	    (name = strstr(text, "model name\t: "))) {
		name += strlen("model name\t: ");
		feature__add_string(section, strsep(&name, "\n"));
	}
	file__close(&fd);
}

static void describe_host(struct feature_sections *sections)
{
	struct utsname host = {};

	uname(&host);
	feature__add_string(&sections->of[HEADER_HOSTNAME], host.nodename);
	feature__add_string(&sections->of[HEADER_OSRELEASE], host.release);
	feature__add_string(&sections->of[HEADER_VERSION], "perf-bpf " VERSION);
	feature__add_string(&sections->of[HEADER_ARCH], host.machine);
	buf__add_u32(&sections->of[HEADER_NRCPUS], get_nprocs_conf());
	buf__add_u32(&sections->of[HEADER_NRCPUS], get_nprocs());
	buf__add_u64(&sections->of[HEADER_TOTAL_MEM], get_phys_pages() * (getpagesize() / KiB));
	describe_cpu(&sections->of[HEADER_CPUDESC]);
}

static void describe_cmdline(struct buf *section, const struct sink_opts *opts)
{
	buf__add_u32(section, opts->nr_cmdline + 1);
	feature__add_string(section, program_invocation_name);
	for (int i = 0; i < opts->nr_cmdline; i++)
		feature__add_string(section, opts->cmdline[i]);
}

/* HEADER_CLOCKID and HEADER_CLOCK_DATA let perf script show the time of day. */
static void describe_clock(struct feature_sections *sections, clockid_t clock)
{
	struct buf *data = &sections->of[HEADER_CLOCK_DATA];
	struct timespec resolution = {};

	clock_getres(clock, &resolution);
	buf__add_u64(&sections->of[HEADER_CLOCKID],
		     resolution.tv_sec * NSEC_PER_SEC + resolution.tv_nsec);
	buf__add_u32(data, CLOCK_DATA_VERSION);
	buf__add_u32(data, clock);
	buf__add_u64(data, clock__now(CLOCK_REALTIME));
	buf__add_u64(data, clock__now(clock) - procfs__clock_offset(clock));
}

int file_header__write(const struct sink *sink, struct writer *writer, struct error *err)
{
	const struct perf_event_attr *tracker = &sink->evlist->tracker.attr;
	struct feature_sections sections = {};
	written_events_t events = {};
	int ret = list_events(sink, &events) ? error__nomem(err) : 0;

	if (!ret)
		ret = describe_tracing(&sections.of[HEADER_TRACING_DATA], sink->evlist, &events,
				       err);
	if (!ret) {
		feature__add_event_desc(&sections.of[HEADER_EVENT_DESC], &events);
		describe_host(&sections);
		describe_cmdline(&sections.of[HEADER_CMDLINE], sink->opts);
		if (tracker->use_clockid)
			describe_clock(&sections, tracker->clockid);
		/* A queued writer feeds the printer of 'perf bpf trace', which needs no annexes. */
		if (!writer->queues)
			annexes__add_early(&sections.annexes, sink->objects);
		ret = writer__begin(writer, &events, &sections, err);
	}
	vec__for_each(event, &events)
		vec__exit(&event->ids);
	vec__exit(&events);
	feature_sections__exit(&sections);
	return ret;
}
