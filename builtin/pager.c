// SPDX-License-Identifier: GPL-2.0-only
#include "builtin/pager.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Minimal systems don't have less. Fall back to cat so that the output is not lost. */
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
	/* Make less quit if the output fits on one screen, show colours, and not wrap lines. */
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
		 * Leave Ctrl-C to the pager. If this process died first, the shell would take the
		 * terminal back while the pager is still using it.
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
