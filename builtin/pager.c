// SPDX-License-Identifier: GPL-2.0-only
#include "builtin/pager.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Small systems lack less, and the output must not be lost there. */
#define DEFAULT_PAGER "if command -v less >/dev/null; then exec less; else exec cat; fi"

pid_t pager__start(void)
{
	char *command = getenv("PERF_PAGER") ?: getenv("PAGER") ?: DEFAULT_PAGER;
	char *argv[] = { "sh", "-c", command, NULL };
	posix_spawn_file_actions_t actions;
	int ends[2];
	pid_t pid;

	if (!isatty(STDOUT_FILENO) || !*command || strcmp(command, "cat") == 0 ||
	    pipe2(ends, O_CLOEXEC))
		return 0;
	/* Leave at once if all fits on one screen, pass colour on, and do not wrap. */
	setenv("LESS", "FRSX", false);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
	if (posix_spawn(&pid, "/bin/sh", &actions, NULL, argv, environ))
		pid = 0;
	posix_spawn_file_actions_destroy(&actions);
	if (pid) {
		dup2(ends[1], STDOUT_FILENO);
		if (isatty(STDERR_FILENO))
			dup2(ends[1], STDERR_FILENO);
		/*
		 * Ctrl-C is the pager's. The shell must not get the terminal
		 * back before it ends.
		 */
		signal(SIGINT, SIG_IGN);
		signal(SIGPIPE, SIG_IGN);
	}
	close(ends[0]);
	close(ends[1]);
	return pid;
}

void pager__wait(pid_t pager)
{
	if (!pager)
		return;
	close(STDOUT_FILENO);
	close(STDERR_FILENO);
	TEMP_FAILURE_RETRY(waitpid(pager, NULL, 0));
}
