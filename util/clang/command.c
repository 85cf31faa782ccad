// SPDX-License-Identifier: GPL-2.0-only
#include "util/clang/command.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"

/* libiberty's functions to split words as a shell would. Its header clashes with libc's. */
char **buildargv(const char *text);
void freeargv(char **argv);

void words__split(struct buf *words, const char *text)
{
	char **argv = buildargv(text);

	for (char **word = argv; word && *word; word++) {
		if (**word)
			buf__add_string(words, *word);
	}
	freeargv(argv);
}

void words__add_once(struct buf *words, const char *word)
{
	words__for_each(other, words) {
		if (strcmp(other, word) == 0)
			return;
	}
	buf__add_string(words, word);
}

char *command__find_program(const char *name)
{
	char *folders, *found = NULL;

	if (strchr(name, '/'))
		return realpath(name, NULL);
	folders = strdup(getenv("PATH") ?: "/bin:/usr/bin");
	for (char *rest = folders; rest && !found;) {
		const char *folder = strsep(&rest, ":");
		char *path = text__printf("%s/%s", *folder ? folder : ".", name);
		struct stat st;

		if (path && !stat(path, &st) && S_ISREG(st.st_mode) && !access(path, X_OK))
			found = realpath(path, NULL);
		free(path);
	}
	free(folders);
	return found;
}

static int spawn(const char *program, char **argv, int in, int out, int messages, pid_t *pid)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attr;
	sigset_t all, none;
	int ret;

	/*
	 * The worker blocks and ignores signals. Reset those, or the compiler would inherit them.
	 */
	sigfillset(&all);
	sigemptyset(&none);
	/* If we inherited an ignored SIGCHLD, waitpid() would get no exit status. */
	signal(SIGCHLD, SIG_DFL);
	posix_spawnattr_init(&attr);
	posix_spawnattr_setsigdefault(&attr, &all);
	posix_spawnattr_setsigmask(&attr, &none);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
	posix_spawn_file_actions_init(&actions);
	ret = posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
	ret = ret ?: posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
	if (!ret && in >= 0)
		ret = lseek(in, 0, SEEK_SET) ?
			      errno :
			      posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
	else if (!ret)
		ret = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
						       O_RDONLY, 0);
	ret = ret ?: posix_spawnp(pid, program, &actions, &attr, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attr);
	return -ret;
}

static int collect(const char *name, pid_t pid, int *fd, struct buf *output, size_t limit,
		   struct error *err)
{
	int ret = file__read_fd(*fd, limit, output), status = 0;

	file__close(fd);
	if (TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0)
		ret = ret ?: -errno;
	if (ret)
		return error__sys(err, -ret, "cannot take the output of %s", name);
	if (WIFSIGNALED(status))
		return error__set(err, ECHILD, "%s was killed: %s", name,
				  strsignal(WTERMSIG(status)));
	return status ? error__set(err, ENOEXEC, "%s failed with status %d", name,
				   WEXITSTATUS(status)) :
			0;
}

int command__run(const struct buf *command, int in, struct buf *output, size_t limit, int messages,
		 struct error *err)
{
	char **argv = command->failed ? NULL : calloc(command->len + 1, sizeof(*argv));
	int ends[2] = { -1, -1 }, ret;
	struct buf shown = {};
	pid_t pid = 0;

	if (!argv)
		return error__nomem(err);
	for (size_t at = 0, nr = 0; at < command->len; at += strlen(argv[nr++]) + 1) {
		argv[nr] = command->data + at;
		buf__printf(&shown, strchr(argv[nr], ' ') ? " '%s'" : " %s", argv[nr]);
	}
	pr_verbose("running%s", buf__text(&shown));
	buf__exit(&shown);
	ret = pipe2(ends, O_CLOEXEC) ? -errno :
				       spawn(command->data, argv, in, ends[1], messages, &pid);
	file__close(&ends[1]);
	if (ret) {
		error__sys(err, -ret, "cannot run %s", command->data);
		error__hint(
			err,
			"install clang, name it with --clang-path, or give an object compiled elsewhere");
	} else {
		ret = collect(command->data, pid, &ends[0], output, limit, err);
	}
	file__close(&ends[0]);
	free(argv);
	return ret;
}

/* Returns the length of the newline or the colour escape sequence at @text, or 0. */
static size_t layout_length(const char *text)
{
	const char *codes = text__after(text, "\033[");
	const char *end = codes ? codes + strspn(codes, "0123456789;") : text;

	return *end == (codes ? 'm' : '\n') ? end + 1 - text : 0;
}

/* clang prints file names raw, so control characters are escaped, except newlines and colours. */
void command__show_messages(const char *text)
{
	while (*text) {
		size_t len = 0;
		char *piece, *escaped;

		while (text[len] && !layout_length(text + len))
			len++;
		piece = strndup(text, len);
		escaped = piece ? text__escape(piece) : NULL;
		text += len;
		len = layout_length(text);
		fprintf(stderr, "%s%.*s", escaped ?: "", (int)len, text);
		text += len;
		free(escaped);
		free(piece);
	}
}
