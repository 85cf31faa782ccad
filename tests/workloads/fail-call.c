// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs perf-bpf, and makes the Nth system call of its start fail, counted over all its processes.
 * The start runs from its first fcntl, which follows the dynamic loader, to the workload's exec.
 * Prints that call's number, waits for every process, and exits as perf-bpf did.
 *
 *	fail-call N perf-bpf ARG...
 */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool can_fail(const struct seccomp_data *call)
{
	static const int never[] = {
		SYS_brk,    SYS_close,	SYS_exit_group,	  SYS_futex,	      SYS_geteuid,
		SYS_getpid, SYS_munmap, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_set_robust_list,
		SYS_uname
	};

	for (size_t i = 0; i < sizeof(never) / sizeof(*never); i++) {
		if (call->nr == never[i])
			return false;
	}
	/* ASan's allocator dies if it gets no memory. */
	if (call->nr == SYS_mmap && (call->args[3] & MAP_ANONYMOUS) && getenv("SPARE_MEMORY"))
		return false;
	return call->nr != SYS_write || call->args[0] != STDERR_FILENO;
}

static void run_watched(char **argv)
{
	struct sock_filter ask = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);

	syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
		&(struct sock_fprog){ 1, &ask });
	execvp(argv[0], argv);
	_exit(2);
}

int main(int argc, char **argv)
{
	/* The child's listener gets the lowest free number, as this does. */
	int theirs = dup(STDIN_FILENO), status = 0, result = -1, pidfd;
	struct pollfd listener = { .events = POLLIN };
	long left = argc > 2 ? atol(argv[1]) : 0;
	bool started = false;
	pid_t child, ended;

	close(theirs);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	child = left ? fork() : -1;
	if (child == 0)
		run_watched(argv + 2);
	pidfd = syscall(SYS_pidfd_open, child, 0);
	while ((listener.fd = syscall(SYS_pidfd_getfd, pidfd, theirs, 0)) < 0 && errno == EBADF &&
	       pidfd >= 0)
		usleep(100);
	if (listener.fd < 0)
		return 2;

	while ((ended = waitpid(-1, &status, WNOHANG)) >= 0) {
		struct seccomp_notif_resp answer = { .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE };
		struct seccomp_notif call = {};

		if (ended == child)
			result = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
		if (poll(&listener, 1, 5) <= 0 || !(listener.revents & POLLIN) ||
		    ioctl(listener.fd, SECCOMP_IOCTL_NOTIF_RECV, &call))
			continue;
		started |= call.data.nr == SYS_fcntl;
		if (started && left > 0 && can_fail(&call.data) && --left == 0) {
			answer = (struct seccomp_notif_resp){ .error = -EIO };
			printf("%d\n", call.data.nr);
		}
		if (started && call.data.nr == SYS_execve)
			left = 0;
		answer.id = call.id;
		ioctl(listener.fd, SECCOMP_IOCTL_NOTIF_SEND, &answer);
	}
	return result;
}
