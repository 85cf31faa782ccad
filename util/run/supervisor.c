// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/text.h"
#include "util/run/channel.h"
#include "util/run/own-code.h"
#include "util/run/worker.h"
#include "util/run/workload.h"

struct run {
	struct workload workload;
	bool has_workload;
	bool spare_workload;
	pid_t worker;
	int channel;
	int signals;
	int signal; /* the first signal that asked to stop, or 0 */
};

/* If fd 0, 1 or 2 stayed closed, the next file opened would take it and receive our output. */
static int fill_standard_fds(struct error *err)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) < 0 && errno == EBADF && open("/dev/null", O_RDONLY) < 0)
			return error__sys(err, errno, "cannot open /dev/null");
	}
	return 0;
}

static int catch_signals(struct run *run, const struct sink_ops *sink,
			 struct inherited_signals *before, struct error *err)
{
	struct sigaction hangup = {};
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	sigaddset(&set, SIGCHLD);
	if (sink->signal)
		sigaddset(&set, SIGUSR2);
	/*
	 * An ignored SIGINT is still caught, since scripts use it to stop background jobs, which
	 * start with it ignored. An ignored SIGHUP means nohup, and stays ignored.
	 */
	sigaction(SIGHUP, NULL, &hangup);
	if (hangup.sa_handler != SIG_IGN)
		sigaddset(&set, SIGHUP);
	if (sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &before->child) ||
	    sigprocmask(SIG_BLOCK, &set, &before->mask) ||
	    (run->signals = signalfd(-1, &set, SFD_CLOEXEC)) < 0)
		return error__sys(err, errno, "cannot catch signals");
	return 0;
}

/* Returns true if the parent process is perf, which runs "perf bpf" as its child. */
static bool runs_under_perf(void)
{
	struct proc_task parent;

	return !procfs__task(getppid(), &parent) &&
	       (strcmp(parent.comm, "perf") == 0 || text__after(parent.comm, "perf_"));
}

/* Waits for a signal. Returns true if the signal asks to stop the run. */
static bool take_signal(struct run *run)
{
	struct signalfd_siginfo info;

	if (read(run->signals, &info, sizeof(info)) != sizeof(info) || info.ssi_signo == SIGCHLD)
		return false;
	if (info.ssi_signo == SIGUSR2) {
		if (run->worker > 0)
			kill(run->worker, SIGUSR2);
		return false;
	}
	run->signal = run->signal ?: (int)info.ssi_signo;
	return true;
}

/*
 * Waits for the worker's next message. Returns false if a stop signal arrives or the workload exits
 * first.
 */
static bool wait_for_worker(struct run *run)
{
	struct pollfd fds[] = { { run->signals, POLLIN, 0 }, { run->channel, POLLIN, 0 } };

	for (;;) {
		if (poll(fds, ARRAY_SIZE(fds), -1) < 0)
			continue;
		if (!fds[0].revents)
			return true;
		if (take_signal(run) || (run->has_workload && workload__reap(&run->workload)))
			return false;
	}
}

/*
 * Tells the worker to stop, and returns its final message. @message is the last one received.
 *
 * The worker may be blocked on a pipe that nobody reads. A later signal therefore ends the wait,
 * and MESSAGE_READY is returned. Signals that arrive close together, such as the two that
 * timeout(1) sends, count as one.
 */
static enum message stop_worker(struct run *run, enum message message)
{
	struct pollfd fds[] = { { run->channel, POLLIN, 0 }, { run->signals, POLLIN, 0 } };
	const time_t start = time(NULL);

	shutdown(run->channel, SHUT_WR);
	while (message == MESSAGE_READY) {
		if (poll(fds, ARRAY_SIZE(fds), -1) < 0 || fds[0].revents)
			message = channel__receive(run->channel);
		else if (take_signal(run) && time(NULL) - start > 1)
			break;
		if (message == MESSAGE_SPARE) {
			run->spare_workload = true;
			message = MESSAGE_READY;
		}
	}
	return message;
}

/*
 * Sends SIGTERM to a workload that outlives its recording, as perf does, and waits for it. Another
 * signal ends the wait. Returns true if SIGTERM was sent.
 */
static bool end_workload(struct run *run)
{
	while (run->spare_workload && !run->signal && !workload__reap(&run->workload))
		take_signal(run);
	if (workload__reap(&run->workload))
		return false;
	kill(run->workload.pid, SIGTERM);
	while (!workload__reap(&run->workload) && !take_signal(run))
		;
	return true;
}

static int explain_lost_worker(const struct record_opts *opts, int status, bool started,
			       struct error *err)
{
	error__set(err, ECHILD, "the recording process ended before its time: %s",
		   WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) :
					 "it lost touch with this one");
	if (!started || !opts->sink.file.path || opts->sampling.overwrite)
		return error__code(err);
	return error__hint(err, "'perf bpf repair -i %s' saves what it wrote",
			   opts->sink.file.path);
}

static int supervise(struct run *run, const struct record_opts *opts, struct run_result *result,
		     struct error *err)
{
	enum message message = MESSAGE_READY;
	bool started = false, called_off;
	int ret = 0, status = 0;

	if (wait_for_worker(run) && (message = channel__receive(run->channel)) == MESSAGE_READY) {
		ret = run->has_workload ? workload__start(&run->workload, err) : 0;
		started = !ret;
	}
	if (started && channel__send(run->channel, MESSAGE_STARTED))
		wait_for_worker(run);
	called_off = !started && message == MESSAGE_READY;
	message = stop_worker(run, message);

	if (!started)
		workload__cancel(&run->workload);
	else if (end_workload(run) && run->workload.status == 128 + SIGTERM)
		run->workload.status = EXIT_SUCCESS;
	if (message == MESSAGE_READY) {
		result->signal = run->signal;
		return error__set(
			err, EINTR,
			"not waiting for process %d, which ends once its output has been taken",
			run->worker);
	}
	/*
	 * Wait for the teardown after a failed start, so that nothing is left behind. Also wait as
	 * PID 1, whose exit would kill the worker.
	 */
	if (!started || message == MESSAGE_CLOSED || getpid() == 1)
		waitpid(run->worker, &status, 0);

	result->signal = run->signal;
	result->status =
		message == MESSAGE_DONE || called_off ? run->workload.status : EXIT_FAILURE;
	if (!ret && called_off && !run->signal && message == MESSAGE_CANCELLED)
		return error__set(err, ECHILD, "the process for %s ended before it could be run",
				  run->workload.name);
	if (ret || (message != MESSAGE_CLOSED && (message != MESSAGE_CANCELLED || called_off)))
		return ret;
	return explain_lost_worker(opts, status, started && message == MESSAGE_CLOSED, err);
}

static int fork_and_supervise(struct run *run, const struct record_opts *opts,
			      struct run_result *result, struct error *err)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return error__sys(err, errno, "cannot start the recording process");
	run->worker = fork();
	if (run->worker < 0)
		error__sys(err, errno, "cannot start the recording process");
	run->channel = ends[run->worker == 0];
	close(ends[run->worker != 0]);
	if (run->worker < 0)
		return error__code(err);
	if (run->worker)
		return supervise(run, opts, result, err);

	file__close(&run->workload.channel);
	worker__run(opts, run->workload.pid, run->channel, run->signals);
	result->status = EXIT_SUCCESS;
	return 0;
}

static bool may_probe_everybody(const struct record_opts *opts)
{
	const struct target_opts *target = &opts->target;
	bool any_object = false;

	vec__for_each(spec, &opts->events)
		any_object |= event_spec__has_programs(spec);
	return any_object && !target->pids.nr && !target->tids.nr && !target->user &&
	       (target->all_cpus || target->cgroup || target->cpu_list || !opts->workload);
}

static bool needs_stdout(const struct record_opts *opts)
{
	return opts->tables.json || table_opts__only_stacks(&opts->tables) || opts->sink.printer ||
	       (opts->sink.file.path && data_file__is_stdout(opts->sink.file.path));
}

int record__run(const struct record_opts *opts, struct run_result *result, struct error *err)
{
	struct run run = {
		.workload.channel = -1, .has_workload = opts->workload, .channel = -1, .signals = -1
	};
	const bool under_perf = runs_under_perf();
	struct inherited_signals before;
	int ret;

	*result = (struct run_result){ .status = EXIT_FAILURE };
	if (may_probe_everybody(opts))
		own_code__hide_from_uprobes();
	ret = fill_standard_fds(err) ?: catch_signals(&run, opts->sink.ops, &before, err);
	/* Signals meant for the run kill the parent perf instead, so stop when perf dies. */
	if (under_perf)
		prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (!ret && opts->workload)
		ret = workload__prepare(&run.workload, opts->workload, needs_stdout(opts), &before,
					err);
	ret = ret ?: fork_and_supervise(&run, opts, result, err);
	if (run.workload.channel >= 0)
		workload__cancel(&run.workload);
	file__close(&run.channel);
	file__close(&run.signals);
	/* On status 127, perf would report that "bpf" is not a command, and then exit with 1. */
	if (under_perf && result->status == EXIT_NOT_FOUND)
		result->status = EXIT_FAILURE;
	return ret;
}
