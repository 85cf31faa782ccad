// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/compile.h"

#include <bpf/libbpf.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/own-dir.h"
#include "util/base/text.h"
#include "util/object/headers.h"
#include "util/object/llvm-config.h"
#include "util/object/object-file.h"
#include "util/sys/arch.h"

/* From libiberty, whose header clashes with libc's. They split words as a shell would. */
char **buildargv(const char *text);
void freeargv(char **argv);

/* A command is its words, each followed by a NUL. */
#define add_word(command, ...) (buf__printf(command, __VA_ARGS__), buf__add_zeroes(command, 1))

static void add_words(struct buf *command, const char *text)
{
	char **words = buildargv(text);

	for (char **word = words; word && *word; word++) {
		if (**word)
			buf__add_string(command, *word);
	}
	freeargv(words);
}

static int spawn(const char *program, char **argv, int in, int out, int messages, pid_t *pid)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attr;
	sigset_t all, none;
	int ret;

	/* The recording process blocks and ignores signals, which an exec would hand on. */
	sigfillset(&all);
	sigemptyset(&none);
	/* Were it ignored, as whoever started us may have left it, there would be no status. */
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

static int collect(const char *name, pid_t pid, int *fd, struct buf *output, struct error *err)
{
	int ret = file__read_fd(*fd, OBJECT_SIZE_MAX, output), status = 0;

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

/* Its stdin is the file @in, or empty for -1. Its stdout is added to @output, and its stderr is the
 * fd @messages. */
static int run(const struct buf *command, int in, struct buf *output, int messages,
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
		ret = collect(command->data, pid, &ends[0], output, err);
	}
	file__close(&ends[0]);
	free(argv);
	return ret;
}

static u32 kernel_version_code(void)
{
	unsigned int major = 0, minor = 0, patch = 0;
	struct utsname names;

	if (uname(&names) || sscanf(names.release, "%u.%u.%u", &major, &minor, &patch) < 2)
		return 0;
	return major << 16 | minor << 8 | min(patch, 255U);
}

static void add_compiler(struct buf *command, const struct compile_opts *opts,
			 const struct llvm_config *config)
{
	buf__add_string(command, opts->clang_path ?: config->clang_path ?: "clang");
}

struct compilation {
	const char *path; /* or NULL */
	int input;	  /* the source if it has no path, or -1 */
	const struct compile_opts *opts;
	struct llvm_config config;
	struct headers headers;
};

static bool stderr_shows_colours(void)
{
	const char *term = getenv("TERM"), *no_colour = getenv("NO_COLOR");

	return isatty(STDERR_FILENO) && term && strcmp(term, "dumb") != 0 &&
	       !(no_colour && *no_colour);
}

/* @current is for what today's libbpf and kernels expect, beyond libbpf's own headers. */
static void add_arguments(struct buf *command, const struct compilation *job, bool current)
{
	const struct compile_opts *opts = job->opts;
	const char *path = job->path;

	add_words(command, "-target bpf -g -O2");
	add_word(command, "-D__TARGET_ARCH_%s", host_arch.kernel_name);
	/* libc's and the kernel's headers look for the machine's own macro. */
	add_word(command, "-D__%s__", host_arch.name);
	add_word(command, "-D__NR_CPUS__=%d", libbpf_num_possible_cpus());
	add_word(command, "-DLINUX_VERSION_CODE=%u", kernel_version_code());
	if (!log__enabled(LOG_NORMAL))
		add_word(command, "-w");
	if (stderr_shows_colours())
		add_word(command, "-fcolor-diagnostics");
	/* Newer kernels embed one struct in another by its tag alone, with no member name. */
	if (current)
		add_words(command, "-fms-extensions -Wno-microsoft-anon-tag");
	else /* A macro that is now missing must not pass for a function. */
		add_word(command, "-Werror=implicit-function-declaration");
	vec__for_each(option, &opts->options)
		add_words(command, *option);
	if (!opts->options.nr)
		add_words(command, job->config.clang_opt ?: "");
	/* After the user's -I, and before an installed perf-bpf.h of another version. */
	if (current)
		add_word(command, "-isystem%s/" HEADERS_CURRENT, job->headers.folder);
	add_word(command, "-isystem%s", job->headers.folder);
	add_word(command, "-idirafter/usr/include/%s-linux-gnu", host_arch.name);
	add_words(command, "-o - -c");
	if (!path)
		add_words(command, "-x c -");
	else
		add_word(command, "%s%s", *path == '-' || *path == '@' ? "./" : "", path);
}

/* The length of the line end or the change of colour at @text, or 0. */
static size_t layout_length(const char *text)
{
	const char *codes = text__after(text, "\033[");
	const char *end = codes ? codes + strspn(codes, "0123456789;") : text;

	return *end == (codes ? 'm' : '\n') ? end + 1 - text : 0;
}

/* clang prints a file's name as it is, so all but its layout is escaped. */
static void show_messages(const char *text)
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

static int attempt(const struct compilation *job, bool current, struct buf *image,
		   struct buf *messages, struct error *err)
{
	int fd = memfd_create("messages", MFD_CLOEXEC), ret;
	struct buf command = {};

	if (fd < 0)
		return error__sys(err, errno, "cannot make a file for the compiler's messages");
	add_compiler(&command, job->opts, &job->config);
	add_arguments(&command, job, current);
	buf__truncate(image, 0);
	ret = run(&command, job->input, image, fd, err);
	if (lseek(fd, 0, SEEK_SET) || file__read_fd(fd, OBJECT_SIZE_MAX, messages))
		pr_warning("cannot read all of the compiler's messages");
	file__close(&fd);
	buf__exit(&command);
	return ret;
}

/*
 * A source for an older libbpf may clash with what a current one declares, as by a prototype of its
 * own for a kfunc. So what fails gets a second try without that. If both fail, the first is shown.
 */
static int compile(const struct compilation *job, struct buf *image, struct error *err)
{
	struct buf first = {}, second = {};
	int ret = attempt(job, true, image, &first, err);
	bool old_source =
		ret == -ENOEXEC && !attempt(job, false, image, &second, &(struct error){});

	show_messages(buf__text(old_source ? &second : &first));
	buf__exit(&first);
	buf__exit(&second);
	if (old_source)
		return 0;
	if (ret == -ENOEXEC && !job->headers.has_vmlinux)
		error__hint(err, "this kernel has no BTF, so there is no vmlinux.h");
	return ret;
}

/* llvm.dump-obj keeps FILE.c as FILE.o. */
static void dump_object(const char *source, const struct buf *image)
{
	char *path = text__printf("%.*so", (int)strlen(source) - 1, source);
	int ret = -ENOMEM;

	if (path) {
		const char *slash = strrchr(path, '/');
		char *folder = strndupa(path, slash ? slash + 1 - path : 0);
		int dir = open(slash ? folder : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);

		ret = dir < 0 ? -errno :
				own_dir__put_file(dir, slash ? slash + 1 : path,
						  &(struct contents){ -1, image->data, image->len },
						  0666);
		file__close(&dir);
	}
	if (ret)
		pr_warning("llvm.dump-obj: cannot keep the object of %s: %s", source,
			   strerror(-ret));
	else
		pr_notice("llvm.dump-obj: wrote %s", path);
	free(path);
}

/* The compiler may run twice, and stdin can be read only once. Returns the fd of a copy. */
static int copy_stdin(struct error *err)
{
	int fd = memfd_create("source", MFD_CLOEXEC), ret = fd < 0 ? -errno : 0;
	struct buf text = {};

	ret = ret ?: file__read_fd(STDIN_FILENO, OBJECT_SIZE_MAX, &text);
	ret = ret ?: file__write_all(fd, text.data, text.len);
	if (ret)
		error__sys(err, -ret, "cannot read it");
	else if (!text.len)
		ret = error__set(err, ENODATA, "there is no C source on it");
	buf__exit(&text);
	if (ret)
		file__close(&fd);
	return ret ?: fd;
}

int compile__source(const char *path, const struct compile_opts *opts, struct buf *source,
		    struct buf *image, struct error *err)
{
	int fd = path ? object_file__open(path, err) : copy_stdin(err), ret = min(fd, 0);
	struct compilation job = { .path = path, .input = path ? -1 : fd, .opts = opts };

	ret = ret ?: llvm_config__read(&job.config, err);
	ret = ret ?: headers__provide(&job.headers, err);
	ret = ret ?: compile(&job, image, err);
	ret = ret ?: object_file__check(image, err);
	if (!ret && !lseek(fd, 0, SEEK_SET))
		file__read_fd(fd, OBJECT_SIZE_MAX, source);
	if (!ret && path && job.config.dump_obj)
		dump_object(path, image);
	file__close(&fd);
	headers__exit(&job.headers);
	llvm_config__exit(&job.config);
	return ret;
}

int compile__version(const struct compile_opts *opts, struct buf *version, struct error *err)
{
	struct llvm_config config = {};
	struct buf command = {};
	int ret = llvm_config__read(&config, err);

	add_compiler(&command, opts, &config);
	add_word(&command, "--version");
	ret = ret ?: run(&command, -1, version, STDERR_FILENO, err);
	buf__truncate(version, strcspn(buf__text(version), "\n"));
	buf__exit(&command);
	llvm_config__exit(&config);
	return ret;
}

void compile_opts__exit(struct compile_opts *opts)
{
	vec__exit(&opts->options);
}
