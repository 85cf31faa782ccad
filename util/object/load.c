// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/load.h"

#include <bpf/libbpf.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/object/globals.h"
#include "util/object/library-log.h"
#include "util/object/map-setup.h"
#include "util/object/map-values.h"
#include "util/object/verifier-log.h"
#include "util/sys/privilege.h"

/* Before Linux 6.4, a verifier log that overflows loses its end, where the reason is. */
#define LOG_SIZE_FIRST (2 * MiB)
#define LOG_SIZE_MAX   (512 * MiB)
/* Roughly the fds and memory that libbpf needs, including for the kernel's BTF. */
#define SPARE_FDS    8
#define SPARE_MEMORY (32 * MiB)

struct load {
	struct bpf_file *file;
	const struct load_ops *ops;
	void *arg;
	VEC(int) handlers;
	struct program *current; /* the program that libbpf last passed to the hook */
	bool hook_failed;
	/* The verifier log. It is only written for a program that fails, which ends the load. */
	char *log;
	size_t log_size;
	struct error *err;
};

static int before_load(struct bpf_program *prog, struct bpf_prog_load_opts *opts, long cookie)
{
	// NOLINTNEXTLINE(performance-no-int-to-ptr)
	struct load *load = (struct load *)cookie;
	struct bpf_file *file = load->file;
	int ret = load->current ? 0 : map_list__read(&file->maps, file->object, load->err);

	vec__for_each(program, &file->programs) {
		if (program->prog == prog)
			load->current = program;
	}
	ret = ret ?: load->ops->rewrite(load->arg, load->current, opts, load->err);
	load->hook_failed = ret;
	return ret;
}

static int register_handlers(struct load *load, struct error *err)
{
	LIBBPF_OPTS(libbpf_prog_handler_opts, opts, .cookie = (long)load,
		    .prog_prepare_load_fn = before_load);

	/*
	 * Before 1.3, libbpf keeps a dangling pointer once its last handler is unregistered. This
	 * dummy handler is never unregistered.
	 */
	libbpf_register_prog_handler("perf-bpf", BPF_PROG_TYPE_UNSPEC, 0, NULL);
	vec__for_each(program, &load->file->programs) {
		struct program_type type;
		char *pattern;
		int id;

		if (program->left_out)
			continue;
		type = load->ops->type_of(load->arg, program);
		/*
		 * A trailing '+' is libbpf's wildcard. Add one, so a name's own '+' stays literal.
		 */
		pattern = text__printf("%s+", bpf_program__section_name(program->prog));
		id = pattern && !vec__reserve(&load->handlers, 1) ?
			     libbpf_register_prog_handler(pattern, type.type, type.attach_type,
							  &opts) :
			     -ENOMEM;
		free(pattern);
		if (id < 0)
			return error__sys(err, -id, "cannot register its sections with libbpf");
		vec__append(&load->handlers, id);
	}
	return 0;
}

/*
 * Checks whether fds or memory have run out. Returns the matching errno, or 0. When libbpf's
 * feature probes fail for that reason, it assumes that the kernel lacks the feature, and later
 * fails with a misleading error.
 */
static int find_scarcity(int code)
{
	int fds[SPARE_FDS], ret = 0;
	void *memory;

	if (code == EMFILE || code == ENFILE || code == ENOMEM)
		return code;
	for (int i = 0; i < SPARE_FDS; i++) {
		fds[i] = eventfd(0, EFD_CLOEXEC);
		ret = fds[i] < 0 ? errno : ret;
	}
	for (int i = 0; i < SPARE_FDS; i++)
		file__close(&fds[i]);
	memory = mmap(NULL, SPARE_MEMORY, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		      0);
	if (memory == MAP_FAILED)
		return errno;
	munmap(memory, SPARE_MEMORY);
	return ret;
}

static int explain_failure(const struct load *load, int code, struct program **culprit,
			   struct error *err)
{
	int scarcity;

	if (load->hook_failed) {
		*culprit = load->current;
		return error__code(err);
	}
	if (!privilege__can_load_bpf()) {
		error__set(err, EPERM, "this user may not load BPF programs");
		return privilege__explain(err, PRIVILEGE_BPF);
	}
	scarcity = find_scarcity(code);
	if (scarcity)
		return error__sys(err, scarcity, "cannot load it");
	if (*load->log && load->current) {
		*culprit = load->current;
		log__lines(LOG_VERBOSE, load->log);
		verifier_log__explain(load->log, strlen(load->log),
				      bpf_program__name(load->current->prog), code, err);
	} else {
		library_log__explain(err, code);
	}
	if (code == EPERM || privilege__locked_down()) {
		err->code = EPERM;
		privilege__explain(err, PRIVILEGE_BPF);
	}
	return error__code(err);
}

static int set_globals(const struct bpf_file *file, struct error *err)
{
	vec__for_each(edit, &file->spec->edits[EDIT_SET]) {
		if (globals__set(file->object, edit->key, edit->value, err))
			return error__prefix(err, "--set %s", edit->key);
	}
	return 0;
}

static int open_for_load(struct load *load, struct error *err)
{
	struct bpf_file *file = load->file;

	if (bpf_file__reopen(file, err) || map_setup__apply(file, !file->maps_told, err) ||
	    set_globals(file, err) || map_values__check(file, err))
		return error__code(err);
	file->maps_told = true;
	vec__for_each(program, &file->programs) {
		bpf_program__set_autoload(program->prog, !program->left_out);
		bpf_program__set_log_buf(program->prog, load->log, load->log_size);
	}
	return load->ops->prepare(load->arg, err);
}

static int load_with_log(struct load *load, struct program **culprit, struct error *err)
{
	int ret;

	do {
		load->current = NULL;
		vec__exit(&load->file->maps);
		free(load->log);
		load->log_size = load->log_size ? load->log_size * 16 : LOG_SIZE_FIRST;
		load->log = calloc(load->log_size, 1);
		if (!load->log)
			return error__nomem(err);
		if (open_for_load(load, err))
			return error__code(err);
		library_log__start();
		ret = bpf_object__load(load->file->object);
	} while (ret == -ENOSPC && *load->log && load->log_size < LOG_SIZE_MAX);
	return ret ? explain_failure(load, -ret, culprit, err) : 0;
}

int bpf_file__load(struct bpf_file *file, const struct load_ops *ops, void *arg,
		   struct program **culprit, struct error *err)
{
	struct load load = { .file = file, .ops = ops, .arg = arg, .err = err };
	int ret;

	*culprit = NULL;
	ret = register_handlers(&load, err) ?: load_with_log(&load, culprit, err);
	vec__for_each(id, &load.handlers)
		libbpf_unregister_prog_handler(*id);
	vec__exit(&load.handlers);
	free(load.log);
	if (ret)
		return ret;
	map_list__read_fds(&file->maps);
	return map_values__apply(file, err);
}
