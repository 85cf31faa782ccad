// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/workload.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/text.h"

static __noreturn void wait_and_exec(int channel, char **argv, bool spare_stdout,
				     const struct inherited_signals *signals)
{
	char go;
	int code;

	if (TEMP_FAILURE_RETRY(read(channel, &go, sizeof(go))) != sizeof(go))
		_exit(EXIT_FAILURE);
	sigaction(SIGCHLD, &signals->child, NULL);
	sigprocmask(SIG_SETMASK, &signals->mask, NULL);
	if (!spare_stdout || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
		execvp(argv[0], argv);
	code = errno;
	send(channel, &code, sizeof(code), MSG_NOSIGNAL);
	_exit(EXIT_CANNOT_RUN);
}

int workload__prepare(struct workload *workload, char **argv, bool spare_stdout,
		      const struct inherited_signals *signals, struct error *err)
{
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return error__sys(err, errno, "cannot start %s", argv[0]);
	pid = fork();
	if (pid == 0) {
		close(ends[0]);
		wait_and_exec(ends[1], argv, spare_stdout, signals);
	}
	if (pid < 0)
		error__sys(err, errno, "cannot start %s", argv[0]);
	close(ends[1]);
	*workload = (struct workload){ .pid = max(pid, 0), .channel = ends[0], .name = argv[0] };
	return pid < 0 ? error__code(err) : 0;
}

int workload__start(struct workload *workload, struct error *err)
{
	int code = 0;

	/* A successful exec closes the other end, so recv() returns 0 and leaves @code at 0. */
	if (send(workload->channel, "", 1, MSG_NOSIGNAL) < 0 ||
	    TEMP_FAILURE_RETRY(recv(workload->channel, &code, sizeof(code), 0)) < 0)
		code = errno;
	if (!code) {
		file__close(&workload->channel);
		return 0;
	}
	workload__cancel(workload);
	workload->status = code == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	error__sys(err, code, "cannot run %s", workload->name);
	if (text__ends_with(workload->name, ".c") || text__ends_with(workload->name, ".o"))
		return error__hint(err, "a BPF object or its source needs -e in front of it");
	return error__hint(err, "nothing was recorded, and no earlier recording was touched");
}

void workload__cancel(struct workload *workload)
{
	file__close(&workload->channel);
	if (workload->pid) {
		kill(workload->pid, SIGKILL);
		waitpid(workload->pid, NULL, 0);
	}
	workload->pid = 0;
}

bool workload__reap(struct workload *workload)
{
	int status;

	if (workload->pid && waitpid(workload->pid, &status, WNOHANG) == workload->pid) {
		workload->status =
			WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
		workload->pid = 0;
	}
	return !workload->pid;
}
