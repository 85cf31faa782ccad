// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/interrupt.h"
#include "util/base/log.h"
#include "util/event/synthesize-bpf.h"
#include "util/event/synthesize-tasks.h"
#include "util/run/audit.h"
#include "util/run/channel.h"
#include "util/run/missed-threads.h"
#include "util/run/notices.h"

/* Ring buffers wake the worker as they fill. Records in a quiet one wait at most this long. */
#define DRAIN_INTERVAL_MS 100
/* Every task record wakes the worker. During a burst, wakeups are at least this far apart. */
#define TRACKER_REST_MS 4
/* How often to check whether other tools have attached programs to our tracepoints. */
#define LOOK_INTERVAL_MS 500

enum {
	POLL_CHANNEL,
	POLL_SIGNALS,
	POLL_TARGET,
	POLL_RINGS
};

struct worker {
	int channel, signals;
	bool started;
	struct plan plan;
	struct session session;
	struct sink *sink;
	struct drain drain;
	size_t watched; /* index in session.fds of the first tracker whose tasks may be alive */
	u64 next_look;
	VEC(int) inherited; /* fds inherited from the process that started perf-bpf */
};

/*
 * Returns the fd of a tracker event whose tasks are still alive, or -1 once all have exited. The fd
 * reports POLLHUP when its thread and every task that inherited the event have exited.
 */
static int watched_fd(struct worker *worker)
{
	const struct event_fds *fds = &worker->session.fds;

	for (; worker->watched < fds->all.nr; worker->watched++) {
		const struct event_fd *event = &fds->all.items[worker->watched];
		struct pollfd check = { .fd = event_fd__fd(event) };

		if (event->evsel->kind == EVSEL_TRACKER && event->cpu_index == 0 &&
		    poll(&check, 1, 0) <= 0)
			return check.fd;
	}
	return -1;
}

/* Drains the ring buffers once. Returns false if the sink wants the run to stop. */
static bool drain_once(struct worker *worker, int *wait_ms)
{
	const u64 now = clock__now(CLOCK_MONOTONIC);

	if (now >= worker->next_look) {
		shared_tracepoints__warn(&worker->session.shared_tracepoints, &worker->session.fds);
		worker->next_look = now + LOOK_INTERVAL_MS * NSEC_PER_MSEC;
	}
	drain__round(&worker->drain);
	return worker->sink->ops->round(worker->sink, wait_ms);
}

/*
 * If a tracker's ring buffer woke the last poll(), leaves all trackers out of the next one and
 * returns true.
 */
static bool rest_trackers(const struct cpu_rings *rings, struct pollfd *fds)
{
	bool woken = false;

	for (size_t i = 0; i < rings->all.nr; i++)
		woken |= rings->all.items[i].kind == RING_TRACKER && fds[i].revents;
	for (size_t i = 0; i < rings->all.nr; i++) {
		if (rings->all.items[i].kind == RING_TRACKER)
			fds[i].fd = woken ? -1 : rings->all.items[i].ring.fd;
	}
	return woken;
}

/* Reads the pending signal. Returns true if it asks to stop the run. */
static bool take_signal(struct worker *worker)
{
	struct signalfd_siginfo info;

	if (read(worker->signals, &info, sizeof(info)) != sizeof(info) || info.ssi_signo != SIGUSR2)
		return true;
	worker->sink->ops->signal(worker->sink);
	return false;
}

static int record_until_told(struct worker *worker, struct error *err)
{
	const struct cpu_rings *rings = &worker->session.rings;
	const struct bpf_ringbufs *ringbufs = &worker->session.ringbufs;
	struct pollfd fds[POLL_RINGS + rings->all.nr + ringbufs->all.nr];
	size_t nr = POLL_RINGS;
	int wait_ms = 0;
	bool ends_with_target = worker->plan.target.kind == TARGET_TASKS;

	fds[POLL_CHANNEL] = (struct pollfd){ worker->channel, POLLIN, 0 };
	fds[POLL_SIGNALS] = (struct pollfd){ worker->signals, POLLIN, 0 };
	fds[POLL_TARGET] = (struct pollfd){ -1, POLLIN, 0 };
	vec__for_each(each, &rings->all)
		fds[nr++] = (struct pollfd){ each->ring.fd, POLLIN, 0 };
	vec__for_each(ringbuf, &ringbufs->all)
		fds[nr++] = (struct pollfd){ bpf_ringbuf__poll_fd(*ringbuf), POLLIN, 0 };
	do {
		if (ends_with_target &&
		    (fds[POLL_TARGET].fd < 0 || fds[POLL_TARGET].revents & POLLHUP)) {
			fds[POLL_TARGET].fd = watched_fd(worker);
			if (fds[POLL_TARGET].fd < 0)
				return 0;
		}
		if (poll(fds, nr, wait_ms) < 0 && errno != EINTR)
			return error__sys(err, errno, "stopped early: cannot wait for samples");
		wait_ms = printk__drain(&worker->session.printk) ? 0 : DRAIN_INTERVAL_MS;
		if (rest_trackers(rings, fds + POLL_RINGS))
			wait_ms = min(wait_ms, TRACKER_REST_MS);
	} while (!fds[POLL_CHANNEL].revents &&
		 !(fds[POLL_SIGNALS].revents && take_signal(worker)) &&
		 drain_once(worker, &wait_ms));
	return 0;
}

/* A target that keeps starting threads would fill the tracker's ring buffers in the meantime. */
static int enable_events(struct worker *worker, bool tracker, struct error *err)
{
	return event_fds__enable(&worker->session.fds, tracker, drain__trackers, &worker->drain,
				 err);
}

/*
 * Synthesizes records for the tasks that already run. The tracker is enabled before /proc is read,
 * so that no change in between is missed.
 */
static int describe_running_tasks(struct worker *worker, struct error *err)
{
	struct plan *plan = &worker->plan;
	const struct perf_event_attr *tracker = &plan->evlist.tracker.attr;
	const struct synthesizer to = { drain__task_record, &worker->drain,
					sample_id__size(tracker) };

	if (enable_events(worker, true, err))
		return error__code(err);
	if (worker->sink->ops->counts_suffice && !plan->tables.has_stacks)
		return 0;
	/* Rescan: a child forked since the last scan has inherited a disabled tracker. */
	if (target__add_new_tasks(&plan->target, 0, err) ||
	    synthesize__tasks(&to, &plan->target, tracker->mmap_data, err))
		return error__code(err);
	if (tracker->ksymbol)
		synthesize__bpf_programs(&to);
	return 0;
}

/*
 * Gives the drain the address ranges of our BPF programs, so that it can strip their frames from
 * the callchains of the samples that they send.
 */
static int find_bpf_frames(struct worker *worker, struct error *err)
{
	struct sample_builder *builder = worker->drain.builder;
	int ret = 0;

	if (!builder || worker->sink->ops->counts_suffice)
		return 0;
	ret = bpf_frames__add_program(&builder->frames, off_cpu__prog_fd(&worker->plan.off_cpu));
	vec__for_each(object, &worker->plan.objects) {
		vec__for_each(source, &object->sources)
			ret = ret   ?:
				      bpf_frames__add_program(&builder->frames,
							      source__prog_fd(source));
	}
	evlist__for_each(evsel, &worker->plan.evlist) {
		if (evsel->kind == EVSEL_GATE && evsel->output->function)
			ret = ret   ?:
				      bpf_frames__add_function(&builder->frames,
							       evsel->output->function);
	}
	return ret || bpf_frames__finish(&builder->frames) ? error__nomem(err) : 0;
}

/* Starts the run. On return the events are enabled, or will be by the workload's exec. */
static int start(struct worker *worker, struct error *err)
{
	struct session *session = &worker->session;
	struct sink *sink = worker->sink;

	if (session__open(session, &worker->plan, err))
		return error__code(err);
	notices__at_start(&worker->plan, session);
	if (sink->ops->begin(sink, err) ||
	    drain__init(&worker->drain, sink, &session->rings, &session->ringbufs, err) ||
	    stack_stage__new(&worker->drain.stacks, sink, &worker->plan.probes, err) ||
	    find_bpf_frames(worker, err) || describe_running_tasks(worker, err) ||
	    off_cpu__attach(&worker->plan.off_cpu, &worker->plan.target, err))
		return error__code(err);
	missed_threads__warn(&worker->drain);
	if (sink->ops->start(sink, err) || enable_events(worker, false, err))
		return error__code(err);
	return off_cpu__start(&worker->plan.off_cpu, err);
}

/*
 * Stops the run, and finishes the sink even after a failure. @ret is the result so far. @err keeps
 * the first error.
 */
static int finish(struct worker *worker, int ret, struct error *err)
{
	struct error later;

	audit__end(&worker->plan);
	session__stop(&worker->session);
	off_cpu__stop(&worker->plan.off_cpu);
	do
		drain__round(&worker->drain);
	while (off_cpu__end_blocks(&worker->plan.off_cpu));
	if (session__settle(&worker->session, &worker->plan, ret ? &later : err))
		ret = error__code(err);
	if (worker->sink->ops->finish(worker->sink, ret ? &later : err))
		ret = error__code(err);
	/* If task records were lost, any exec could look like a set-ID exec. */
	if (!ledger__lost(&worker->plan.evlist.tracker.ledger))
		set_id_execs__warn(&worker->drain.set_id_execs);
	stack_stage__report(worker->drain.stacks);
	audit__report(&worker->plan);
	notices__at_end(&worker->plan, &worker->session);
	return ret;
}

static int record(struct worker *worker, const struct record_opts *opts, pid_t workload,
		  struct error *err)
{
	int ret;

	interrupt__arm(worker->channel);
	ret = plan__build(&worker->plan, opts, workload, err) ?: start(worker, err);
	/* If the start was interrupted, any error is a result of that and is not reported. */
	if (interrupt__disarm(worker->channel))
		return 0;
	if (ret)
		return ret;
	audit__begin(&worker->plan);
	worker->started = channel__send(worker->channel, MESSAGE_READY) &&
			  channel__receive(worker->channel) == MESSAGE_STARTED;
	if (!worker->started)
		return 0;
	ret = worker->sink->ops->commit(worker->sink, err) ?: record_until_told(worker, err);
	return finish(worker, ret, err);
}

/* Inherited fds are those without FD_CLOEXEC: they survived an exec, and all of ours have it. */
static void note_inherited_fds(struct worker *worker)
{
	numbers_t fds = {};

	procfs__own_fds(&fds);
	vec__for_each(fd, &fds) {
		if (*fd > STDERR_FILENO && fcntl(*fd, F_GETFD) == 0)
			vec__append(&worker->inherited, *fd);
	}
	vec__exit(&fds);
}

/*
 * Closes stdio and the inherited fds, and leaves the working directory. Otherwise a reader of our
 * output, or an unmount, would have to wait for the teardown.
 */
static void let_go(struct worker *worker)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (dup2(null, fd) < 0)
			close(fd);
	}
	close(null);
	vec__for_each(fd, &worker->inherited)
		close(*fd);
	vec__exit(&worker->inherited);
	if (chdir("/"))
		pr_verbose("cannot leave the working directory");
}

/*
 * Unblocks SIGCHLD. If it stayed blocked, clang's exit would reach the signalfd and stop the run.
 */
static void drop_child_signals(void)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
}

void worker__run(const struct record_opts *opts, pid_t workload, int channel, int signals)
{
	const struct sink_ops *ops = opts->sink.ops;
	max_align_t sink[DIV_ROUND_UP(ops->size, sizeof(max_align_t))];
	struct worker worker = { .channel = channel,
				 .signals = signals,
				 .sink = memset(sink, 0, sizeof(sink)) };
	struct error err;
	int ret;

	*worker.sink = (struct sink){
		.ops = ops,
		.opts = &opts->sink,
		.evlist = &worker.plan.evlist,
		.fds = &worker.session.fds,
		.target = &worker.plan.target,
		.tables = &worker.plan.tables,
		.objects = &worker.plan.kept,
		.command_fd = channel,
	};
	/* A new session shields the worker from terminal signals and kills of the process group. */
	setsid();
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	drop_child_signals();
	note_inherited_fds(&worker);

	ret = record(&worker, opts, workload, &err);
	session__release(&worker.session);
	ops->release(worker.sink);
	if (ret)
		error__print(&err);
	let_go(&worker);
	if (worker.sink->unread && worker.plan.target.kind == TARGET_WORKLOAD)
		channel__send(channel, MESSAGE_SPARE);
	if (ret)
		channel__send(channel, MESSAGE_FAILED);
	else
		channel__send(channel, worker.started ? MESSAGE_DONE : MESSAGE_CANCELLED);

	drain__exit(&worker.drain);
	ops->exit(worker.sink);
	session__exit(&worker.session);
	plan__exit(&worker.plan);
}
