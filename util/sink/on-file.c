// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/on-file.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/base/log.h"
#include "util/base/text.h"

/* Limits the running copies, so that a program that hangs cannot fill the machine in a long run. */
#define RUNNING_MAX 64

struct file_job {
	pid_t pid;
	char *path;
};

static int why_not_runnable(const char *path)
{
	struct stat st;

	if (stat(path, &st) || access(path, X_OK))
		return errno;
	return S_ISDIR(st.st_mode) ? EISDIR : 0;
}

static int search_path(const char *program)
{
	char path[PATH_MAX];

	for (const char *dir = getenv("PATH") ?: "/bin:/usr/bin";; dir++) {
		const int len = strcspn(dir, ":");

		snprintf(path, sizeof(path), "%.*s%s%s", len, dir, len ? "/" : "", program);
		if (!why_not_runnable(path))
			return 0;
		dir += len;
		if (!*dir)
			return ENOENT;
	}
}

int on_file__check(const char *program, struct error *err)
{
	const int code = strchr(program, '/') ? why_not_runnable(program) : search_path(program);

	if (!code)
		return 0;
	error__sys(err, code, "cannot run \"%s\"", program);
	if (code == ENOENT && strchr(program, ' '))
		error__hint(err,
			    "it is one program, run without a shell; put arguments in a script");
	return error__code(err);
}

/* Returns 0 or a positive errno. Resets the worker's signal mask and dispositions in the child. */
static int spawn(const char *program, struct file_job *job)
{
	char *argv[] = { (char *)program, job->path, NULL };
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attr;
	sigset_t none, all;
	int code;

	sigemptyset(&none);
	sigfillset(&all);
	posix_spawnattr_init(&attr);
	posix_spawnattr_setsigmask(&attr, &none);
	posix_spawnattr_setsigdefault(&attr, &all);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	posix_spawn_file_actions_init(&actions);
	code = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) ?:
		       posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO)	  ?:
		       posix_spawnp(&job->pid, program, &actions, &attr, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attr);
	return code;
}

void on_file__run(struct on_file *on_file, const char *path)
{
	struct file_job job;
	int code = ENOMEM;

	if (!on_file->program)
		return;
	on_file__reap(on_file);
	if (on_file->running.nr == RUNNING_MAX) {
		pr_warning("%s is not run for %s, since it is still running for %d earlier files",
			   on_file->program, path, RUNNING_MAX);
		return;
	}
	/* The program would take a leading "-" for an option. */
	job.path = text__printf("%s%s", path[0] == '-' ? "./" : "", path);
	if (job.path && !vec__reserve(&on_file->running, 1))
		code = spawn(on_file->program, &job);
	if (!code) {
		on_file->running.items[on_file->running.nr++] = job;
		return;
	}
	pr_warning("cannot run %s for %s: %s", on_file->program, path, strerror(code));
	free(job.path);
}

void on_file__reap(struct on_file *on_file)
{
	size_t kept = 0;

	vec__for_each(job, &on_file->running) {
		int status = 0;

		if (!waitpid(job->pid, &status, WNOHANG)) {
			on_file->running.items[kept++] = *job;
			continue;
		}
		if (WIFSIGNALED(status))
			pr_warning("%s %s: %s", on_file->program, job->path,
				   strsignal(WTERMSIG(status)));
		else if (status)
			pr_warning("%s %s: exit status %d", on_file->program, job->path,
				   WEXITSTATUS(status));
		free(job->path);
	}
	on_file->running.nr = kept;
}

void on_file__exit(struct on_file *on_file)
{
	vec__for_each(job, &on_file->running)
		free(job->path);
	vec__exit(&on_file->running);
}
