// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/printer.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "util/base/clock.h"
#include "util/base/file.h"
#include "util/base/interrupt.h"
#include "util/sys/procfs.h"

/* The default of fs.pipe-max-size. */
#define PIPE_SIZE MiB
#define GRACE_MS  500

static int check_fields(const struct reader *reader, const struct script_conf *conf,
			struct error *err)
{
	vec__for_each(event, &reader->events.list) {
		if (script_fields__apply(&conf->fields, *event, &(u32){ 0 }, err))
			return error__code(err);
	}
	return 0;
}

static void reply(int fd, const struct error *err)
{
	send(fd, err, sizeof(*err), MSG_NOSIGNAL);
}

static int print_all(struct printer_opts *opts, int input, int replies, struct error *err)
{
	struct text_stream out = TEXT_STREAM_STDOUT;
	struct analysis *analysis = NULL;
	struct reader *reader;
	int ret;

	opts->analysis.symbols.live = true;
	opts->script.tell_of_losses = true;
	if (reader__open_fd(&reader, input, "the trace", err))
		return error__code(err);
	ret = check_fields(reader, &opts->script, err) ?:
		      analysis__new(&analysis, reader, &opts->analysis, err);
	if (!ret) {
		reply(replies, &(struct error){});
		ret = script__print(analysis, &opts->script, &out, err) ?:
			      text_stream__flush(&out, err);
	}
	if (!ret)
		analysis__warn_of_order(analysis);
	if (!ret && reader->input.damage.code) {
		*err = reader->input.damage;
		ret = error__prefix(err, "%s", reader->name);
	}
	analysis__free(analysis);
	reader__close(reader);
	text_stream__exit(&out);
	return ret;
}

static __noreturn void run_child(struct printer_opts opts, int input, int replies)
{
	static const int ignored[] = { SIGINT, SIGTERM, SIGHUP };
	numbers_t fds = {};
	struct error err;

	/* These signals end the run. The printer then ends when its pipe is closed. */
	for (size_t i = 0; i < ARRAY_SIZE(ignored); i++)
		signal(ignored[i], SIG_IGN);
	/* An inherited fd of a perf event or BPF link would keep its probe attached. */
	procfs__own_fds(&fds);
	vec__for_each(fd, &fds) {
		if (*fd > STDERR_FILENO && *fd != input && *fd != replies)
			close(*fd);
	}
	vec__exit(&fds);
	reply(replies, print_all(&opts, input, replies, &err) ? &err : &(struct error){});
	_exit(EXIT_SUCCESS);
}

int printer__start(struct printer *printer, const struct printer_opts *opts, struct error *err)
{
	int records[2] = { -1, -1 }, replies[2] = { -1, -1 };
	pid_t pid = -1;

	if (!pipe2(records, O_CLOEXEC) &&
	    !socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, replies))
		pid = fork();
	if (!pid) {
		close(records[1]);
		run_child(*opts, records[0], replies[1]);
	}
	if (pid < 0)
		error__sys(err, errno, "cannot start the process that prints");
	file__close(&records[0]);
	file__close(&replies[1]);
	fcntl(records[1], F_SETPIPE_SZ, PIPE_SIZE);
	writer__open_queued(&printer->writer, records[1]);
	printer->pid = max(pid, 0);
	printer->replies = replies[0];
	return pid < 0 ? error__code(err) : 0;
}

/* Sends the backlog while waiting for a reply. With @last, closes the pipe after the backlog. */
static int wait_for_reply(struct printer *printer, bool last, int give_up, struct error *err)
{
	struct pollfd fds[] = { { printer->replies, POLLIN, 0 },
				{ give_up, 0, 0 },
				{ -1, POLLOUT, 0 } };
	struct writer *writer = &printer->writer;
	u64 deadline = UINT64_MAX;

	while (!fds[0].revents) {
		writer__send(writer);
		fds[2].fd = writer__backlog(writer) && !writer->failed ? writer->out.fd : -1;
		if (fds[2].fd < 0 && (last || writer->failed))
			file__close(&writer->out.fd);
		if (clock__now(CLOCK_MONOTONIC) >= deadline)
			return error__set(err, ECANCELED, "the last samples were not printed");
		if (RETRY_UNLESS_INTERRUPTED(
			    poll(fds, ARRAY_SIZE(fds), fds[1].fd < 0 ? GRACE_MS : -1)) < 0)
			return error__sys(err, errno, "cannot wait for the process that prints");
		if (fds[1].revents) {
			deadline = clock__now(CLOCK_MONOTONIC) + GRACE_MS * NSEC_PER_MSEC;
			fds[1].fd = -1;
		}
	}
	if (recv(printer->replies, err, sizeof(*err), 0) != sizeof(*err))
		return error__set(err, ECHILD, "the process that prints ended before its time");
	if (!err->code && writer->failed)
		return error__sys(err, writer->failed, "cannot pass the samples on");
	return -err->code;
}

int printer__wait_until_ready(struct printer *printer, struct error *err)
{
	return wait_for_reply(printer, false, -1, err);
}

bool printer__is_cut_off(const struct printer *printer)
{
	struct pollfd fds[] = { { printer->replies, POLLIN, 0 }, { STDOUT_FILENO, 0, 0 } };

	return printer->writer.failed || poll(fds, ARRAY_SIZE(fds), 0) > 0;
}

int printer__finish(struct printer *printer, int give_up, struct error *err)
{
	writer__end_round(&printer->writer);
	return wait_for_reply(printer, true, give_up, err);
}

void printer__exit(struct printer *printer)
{
	if (printer->pid) {
		kill(printer->pid, SIGKILL);
		TEMP_FAILURE_RETRY(waitpid(printer->pid, NULL, 0));
	}
	if (printer->writer.queues)
		file__close(&printer->replies);
	writer__exit(&printer->writer);
	printer->pid = 0;
}
