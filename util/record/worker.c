// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "util/base/log.h"
#include "util/record/carrier.h"
#include "util/record/channel.h"
#include "util/record/run-mode.h"

/* Rings wake the worker as they fill. This is how long a quiet one's records wait at most. */
#define DRAIN_INTERVAL_MS 100

enum {
	POLL_CHANNEL,
	POLL_SIGNALS,
	POLL_TARGET,
	POLL_RINGS
};

struct worker {
	int channel, signals;
	bool started;
	struct session session;
	const struct run_mode *mode;
	void *state;	/* the mode's */
	size_t watched; /* in the evlist's fds: the first tracker whose tasks may still be alive */
	VEC(int) inherited; /* fds that came from whoever started the command */
};

/* A tracker's fd hangs up when its thread and all that inherited from it have exited. */
static int watched_fd(struct worker *worker)
{
	const struct evlist *evlist = &worker->session.evlist;

	for (; worker->watched < evlist->fds.nr; worker->watched++) {
		const struct event_fd *event = &evlist->fds.items[worker->watched];
		struct pollfd check = { .fd = event->fd };

		if (event->evsel == evlist->tracker && event->cpu_index == 0 &&
		    poll(&check, 1, 0) <= 0)
			return event->fd;
	}
	return -1;
}

static int record_until_told(struct worker *worker, struct error *err)
{
	const struct rings *rings = &worker->session.rings;
	const struct ringbufs *ringbufs = &worker->session.ringbufs;
	struct pollfd fds[POLL_RINGS + rings->all.nr + ringbufs->all.nr];
	size_t nr = POLL_RINGS;
	int wait_ms = 0;
	bool ends_with_target = worker->session.target.kind == TARGET_TASKS;

	fds[POLL_CHANNEL] = (struct pollfd){ worker->channel, POLLIN, 0 };
	fds[POLL_SIGNALS] = (struct pollfd){ worker->signals, POLLIN, 0 };
	fds[POLL_TARGET] = (struct pollfd){ -1, POLLIN, 0 };
	vec__for_each(ring, &rings->all)
		fds[nr++] = (struct pollfd){ ring->fd, POLLIN, 0 };
	vec__for_each(ringbuf, &ringbufs->all)
		fds[nr++] = (struct pollfd){ ringbuf__poll_fd(*ringbuf), POLLIN, 0 };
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
	} while (!fds[POLL_CHANNEL].revents && !fds[POLL_SIGNALS].revents &&
		 worker->mode->drain(worker->state, &wait_ms));
	return 0;
}

static int record(struct worker *worker, const struct record_opts *opts, pid_t workload,
		  struct error *err)
{
	struct error later;
	int ret;

	if (session__open(&worker->session, opts, workload, err) ||
	    worker->mode->start(worker->state, &worker->session, err))
		return error__code(err);
	worker->started = channel__send(worker->channel, MESSAGE_READY) &&
			  channel__receive(worker->channel) == MESSAGE_STARTED;
	if (!worker->started)
		return 0;
	ret = worker->mode->commit(worker->state, err) ?: record_until_told(worker, err);
	return worker->mode->finish(worker->state, ret ? &later : err) ?: ret;
}

/* All of our own fds have close-on-exec, and none that came through an exec can have. */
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

/* Whoever reads the command's output, or wants to unmount its folder, must not wait for us. */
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

/* While SIGCHLD is blocked, the exit of clang would stay in the signalfd and end the run. */
static void drop_child_signals(void)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
}

void worker__run(const struct record_opts *opts, pid_t workload, int channel, int signals)
{
	const struct run_mode *mode = opts->counting ? &counting_mode : &recording_mode;
	max_align_t state[DIV_ROUND_UP(mode->size, sizeof(max_align_t))];
	struct worker worker = { .channel = channel,
				 .signals = signals,
				 .mode = mode,
				 .state = memset(state, 0, sizeof(state)) };
	struct error err;
	int ret;

	/* This spares it a kill of the process group, and the terminal's signals. */
	setsid();
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	drop_child_signals();
	note_inherited_fds(&worker);

	ret = record(&worker, opts, workload, &err);
	carriers__detach_shared(&worker.session.evlist);
	mode->release(state);
	if (ret)
		error__print(&err);
	let_go(&worker);
	if (ret)
		channel__send(channel, MESSAGE_FAILED);
	else
		channel__send(channel, worker.started ? MESSAGE_DONE : MESSAGE_CANCELLED);

	mode->exit(state);
	session__exit(&worker.session);
}
