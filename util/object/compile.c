// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/compile.h"

#include <bpf/libbpf.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/own-dir.h"
#include "util/base/text.h"
#include "util/clang/command.h"
#include "util/clang/llvm-config.h"
#include "util/clang/object-cache.h"
#include "util/object/headers.h"
#include "util/object/object-file.h"
#include "util/spec/words.h"
#include "util/sys/arch.h"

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
	const char *path; /* the source file, or NULL for stdin */
	int input;	  /* fd of a copy of stdin, or -1 */
	const struct compile_opts *opts;
	struct llvm_config config;
	struct headers headers;
	struct buf options; /* the user's compiler options, as words (see command.h) */
};

static bool stderr_shows_colours(void)
{
	const char *term = getenv("TERM"), *no_colour = getenv("NO_COLOR");

	return isatty(STDERR_FILENO) && term && strcmp(term, "dumb") != 0 &&
	       !(no_colour && *no_colour);
}

/* @current adds the headers in include/current, and the flags that recent kernels' types need. */
static void start_command(struct buf *command, const struct compilation *job, bool current)
{
	add_compiler(command, job->opts, &job->config);
	words__split(command, "-target bpf -g -O2");
	words__add(command, "-D__TARGET_ARCH_%s", host_arch.kernel_name);
	/* The libc and kernel headers test the host architecture's macro. */
	words__add(command, "-D__%s__", host_arch.name);
	words__add(command, "-D__NR_CPUS__=%d", libbpf_num_possible_cpus());
	words__add(command, "-DLINUX_VERSION_CODE=%u", kernel_version_code());
	if (!log__enabled(LOG_NORMAL))
		words__add(command, "-w");
	if (stderr_shows_colours())
		words__add(command, "-fcolor-diagnostics");
	/* Newer kernels embed a struct in another by its tag alone, with no member name. */
	if (current)
		words__split(command, "-fms-extensions -Wno-microsoft-anon-tag");
	else /* A macro from include/current must not be taken for an undeclared function. */
		words__add(command, "-Werror=implicit-function-declaration");
	buf__add(command, job->options.data, job->options.len);
	/*
	 * These come after the user's -I, and before any installed perf-bpf.h of another version.
	 */
	if (current)
		words__add(command, "-isystem%s/" HEADERS_CURRENT, job->headers.folder);
	words__add(command, "-isystem%s", job->headers.folder);
	words__add(command, "-idirafter/usr/include/%s-linux-gnu", host_arch.name);
}

static void end_command(struct buf *command, const struct compilation *job)
{
	const char *path = job->path;

	words__split(command, "-o - -c");
	if (!path)
		words__split(command, "-x c -");
	else
		words__add(command, "%s%s", *path == '-' || *path == '@' ? "./" : "", path);
}

/* The outputs of one compiler run, other than the object. */
struct attempt {
	struct buf messages;
	struct buf rule; /* the make rule from -MD, which lists the files that were read */
};

static void attempt__exit(struct attempt *attempt)
{
	buf__exit(&attempt->messages);
	buf__exit(&attempt->rule);
}

/* Reads @fd from its start into @text, and closes it. */
static void take_back(int fd, struct buf *text)
{
	if (fd >= 0 && (lseek(fd, 0, SEEK_SET) || file__read_fd(fd, OBJECT_SIZE_MAX, text)))
		pr_warning("cannot read all that the compiler has written");
	file__close(&fd);
}

/* Runs clang once. @extra holds more arguments, or is NULL. @for_cache asks for the -MD rule. */
static int attempt(const struct compilation *job, bool current, const struct buf *extra,
		   bool for_cache, struct buf *image, struct attempt *result, struct error *err)
{
	const int messages = memfd_create("messages", MFD_CLOEXEC);
	const int rule = for_cache ? memfd_create("rule", 0) : -1;
	struct buf command = {};
	int ret;

	start_command(&command, job, current);
	if (extra)
		buf__add(&command, extra->data, extra->len);
	if (rule >= 0) {
		words__split(&command, "-MD -MT object -MF");
		words__add(&command, "/proc/self/fd/%d", rule);
	}
	end_command(&command, job);
	buf__truncate(image, 0);
	ret = messages < 0 ?
		      error__sys(err, errno, "cannot make a file for the compiler's messages") :
		      command__run(&command, job->input, image, OBJECT_SIZE_MAX, messages, err);
	take_back(messages, &result->messages);
	take_back(rule, &result->rule);
	buf__exit(&command);
	return ret;
}

/* Returns true if @text begins with #include <perf-bpf.h>, ignoring comments. */
static bool starts_with_our_header(const char *text)
{
	for (const char *end = text; end;) {
		text = end + strspn(end, SPACES);
		if (text__after(text, "/*") && (end = strstr(text + 2, "*/")))
			end += 2;
		else if (!text__after(text, "//") ||
			 ((end = strchr(text, '\n')) && memchr(text, '\\', end - text)))
			end = NULL;
	}
	return text__after(text, "#include <perf-bpf.h>");
}

/*
 * Adds the arguments for a precompiled perf-bpf.h to @words, if one can be used.
 *
 * clang spends most of its time parsing vmlinux.h, which a precompiled header avoids. Building that
 * header takes as long as a compilation, so it is put off until the user's second compilation.
 */
static void use_precompiled_header(const struct compilation *job, const struct object_cache *cache,
				   struct buf *words)
{
	struct buf command = {}, header = {};
	char name[32];
	int null;

	if (cache->dir < 0 || job->options.len || !job->headers.btf_size || job->headers.is_new ||
	    !starts_with_our_header(buf__text(cache->request->source)))
		return;
	snprintf(name, sizeof(name), "%08x-%d-%u.pch", cache->compiler, libbpf_num_possible_cpus(),
		 kernel_version_code());
	if (!own_dir__has_file(cache->dir, name)) {
		start_command(&command, job, true);
		words__split(&command, "-w -o - -x c-header");
		words__add(&command, "%s/perf-bpf.h", job->headers.folder);
		null = open("/dev/null", O_WRONLY | O_CLOEXEC);
		if (!command__run(&command, -1, &header, OBJECT_SIZE_MAX, null, &(struct error){}))
			own_dir__put_file(cache->dir, name,
					  &(struct contents){ -1, header.data, header.len }, 0600);
		file__close(&null);
	}
	if (own_dir__has_file(cache->dir, name)) {
		words__add(words, "-include-pch");
		words__add(words, "%s/" OBJECT_CACHE_FOLDER "/%s", job->headers.folder, name);
	}
	buf__exit(&command);
	buf__exit(&header);
}

/*
 * Source written for an older libbpf may clash with the declarations in include/current, for
 * example if it has its own prototype for a kfunc. So a failed compilation is retried without those
 * headers. If both attempts fail, the messages of the first are shown.
 */
static int compile_afresh(const struct compilation *job, const struct object_cache *cache,
			  struct buf *image, struct error *err)
{
	struct attempt first = {}, second = {};
	struct buf quick = {};
	bool old_source;
	int ret = -ENOEXEC;

	use_precompiled_header(job, cache, &quick);
	if (quick.len && (ret = attempt(job, true, &quick, true, image, &first, err)))
		attempt__exit(&first);
	if (ret == -ENOEXEC)
		ret = attempt(job, true, NULL, cache->dir >= 0, image, &first, err);
	if (!ret)
		object_cache__store(cache, buf__text(&first.rule), image, &first.messages);
	old_source = ret == -ENOEXEC &&
		     !attempt(job, false, NULL, false, image, &second, &(struct error){});
	command__show_messages(buf__text(old_source ? &second.messages : &first.messages));
	attempt__exit(&first);
	attempt__exit(&second);
	buf__exit(&quick);
	if (old_source)
		return 0;
	if (ret == -ENOEXEC && !job->headers.btf_size)
		error__hint(err, "this kernel has no BTF, so there is no vmlinux.h");
	return ret;
}

static int compile(struct compilation *job, const struct buf *source, struct buf *image,
		   struct error *err)
{
	struct buf command = {}, messages = {};
	const struct cache_request request = { job->headers.temporary ? NULL : job->headers.folder,
					       job->path, &command, &job->options, source };
	struct object_cache cache;
	int ret = 0;

	vec__for_each(option, &job->opts->options)
		words__split(&job->options, *option);
	if (!job->opts->options.nr)
		words__split(&job->options, job->config.clang_opt ?: "");
	start_command(&command, job, true);
	end_command(&command, job);
	if (command.failed || job->options.failed) {
		buf__exit(&command);
		return error__nomem(err);
	}
	object_cache__open(&cache, &request);
	if (object_cache__find(&cache, image, &messages))
		command__show_messages(buf__text(&messages));
	else
		ret = compile_afresh(job, &cache, image, err);
	object_cache__close(&cache);
	buf__exit(&command);
	buf__exit(&messages);
	return ret ?: image->failed ? error__nomem(err) : 0;
}

/* Implements llvm.dump-obj: saves the object of FILE.c as FILE.o. */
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

/* Copies stdin to a memfd and returns the fd, since the compiler may have to read it twice. */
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

	if (!ret && (lseek(fd, 0, SEEK_SET) || (ret = file__read_fd(fd, OBJECT_SIZE_MAX, source))))
		ret = error__sys(err, -ret ?: errno, "cannot read it");
	ret = ret ?: llvm_config__read(&job.config, err);
	ret = ret ?: headers__provide(&job.headers, err);
	ret = ret ?: compile(&job, source, image, err);
	ret = ret ?: object_file__check(image, err);
	if (!ret && path && job.config.dump_obj)
		dump_object(path, image);
	file__close(&fd);
	buf__exit(&job.options);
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
	words__add(&command, "--version");
	ret = ret ?: command__run(&command, -1, version, OBJECT_SIZE_MAX, STDERR_FILENO, err);
	buf__truncate(version, strcspn(buf__text(version), "\n"));
	buf__exit(&command);
	llvm_config__exit(&config);
	return ret;
}

void compile_opts__exit(struct compile_opts *opts)
{
	vec__exit(&opts->options);
}
