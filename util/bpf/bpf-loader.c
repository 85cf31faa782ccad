// SPDX-License-Identifier: GPL-2.0-only
#include "util/bpf/bpf-loader.h"

#include <bpf/libbpf.h>
#include <string.h>

#include "util/base/text.h"
#include "util/bpf/libbpf-log.h"
#include "util/bpf/object-file.h"
#include "util/sys/privilege.h"

struct program {
	struct bpf_program *prog;
	struct section_spec spec;
	tevs_t tevs;
};

struct bpf_file {
	const struct event_spec *spec;
	const char *path;
	struct buf image; /* libbpf reads it until the object is loaded */
	struct bpf_object *object;
	VEC(struct program) programs;
};

static int in_section(const struct bpf_file *file, const struct program *program, struct error *err)
{
	return error__prefix(err, "%s: section \"%s\"", file->path,
			     bpf_program__section_name(program->prog));
}

static int add_program(struct bpf_file *file, struct bpf_program *prog, struct error *err)
{
	struct program *program;

	if (file->programs.nr == BPF_PROGRAMS_MAX)
		return error__set(err, E2BIG, "%s: more than %d programs", file->path,
				  BPF_PROGRAMS_MAX);
	program = vec__push(&file->programs);
	if (!program)
		return error__nomem(err);
	program->prog = prog;
	if (bpf_program__type(prog) == BPF_PROG_TYPE_PERF_EVENT)
		return 0;
	if (section_spec__parse(&program->spec, bpf_program__section_name(prog), err))
		return in_section(file, program, err);
	bpf_program__set_type(prog, program->spec.kind == SECTION_TRACEPOINT ?
					    BPF_PROG_TYPE_TRACEPOINT :
					    BPF_PROG_TYPE_KPROBE);
	return 0;
}

static int open_object(struct bpf_file *file, const struct compile_opts *compile, struct error *err)
{
	LIBBPF_OPTS(bpf_object_open_opts, opts, .object_name = basename(file->path));
	struct bpf_program *prog;

	if (text__ends_with(file->path, ".c") ?
		    compile__source(file->path, compile, &file->image, err) :
		    object_file__read(file->path, &file->image, err))
		return error__prefix(err, "%s", file->path);
	libbpf_log__start();
	file->object = bpf_object__open_mem(file->image.data, file->image.len, &opts);
	if (!file->object) {
		libbpf_log__explain(err, errno);
		return error__prefix(err, "%s: libbpf cannot open it", file->path);
	}
	bpf_object__for_each_program(prog, file->object) {
		if (add_program(file, prog, err))
			return error__code(err);
	}
	return 0;
}

struct bpf_file *bpf__prepare_load(const struct event_spec *spec,
				   const struct compile_opts *compile, struct error *err)
{
	struct bpf_file *file = malloc(sizeof(*file));

	if (!file) {
		error__nomem(err);
		return NULL;
	}
	*file = (struct bpf_file){ .spec = spec, .path = spec->name };
	if (!open_object(file, compile, err))
		return file;
	bpf__close(file);
	return NULL;
}

int bpf__probe(struct bpf_file *file, struct probe_set *set, struct error *err)
{
	vec__for_each(program, &file->programs) {
		if (program->spec.storage &&
		    probe_set__find(set, &program->spec, &program->tevs, err))
			return in_section(file, program, err);
	}
	vec__for_each(program, &file->programs) {
		vec__for_each(tev, &program->tevs) {
			if (probe_set__create(set, *tev, err))
				return in_section(file, program, err);
		}
	}
	return 0;
}

int bpf__load(struct bpf_file *file, struct error *err)
{
	int ret;

	libbpf_log__start();
	ret = bpf_object__load(file->object);
	if (!ret)
		return 0;
	if (!privilege__can_load_bpf()) {
		error__set(err, EPERM, "%s: this user may not load BPF programs", file->path);
		return privilege__explain(err, PRIVILEGE_BPF);
	}
	libbpf_log__explain(err, -ret);
	if (ret == -EPERM || privilege__locked_down()) {
		err->code = EPERM;
		privilege__explain(err, PRIVILEGE_BPF);
	}
	vec__for_each(program, &file->programs) {
		if (libbpf_log__blames(bpf_program__name(program->prog)))
			return in_section(file, program, err);
	}
	return error__prefix(err, "%s", file->path);
}

int bpf__foreach_tev(const struct bpf_file *file, bpf_tev_fn fn, void *arg, struct error *err)
{
	vec__for_each(program, &file->programs) {
		vec__for_each(tev, &program->tevs) {
			if (fn(*tev, bpf_program__fd(program->prog), arg, err))
				return error__code(err);
		}
	}
	return 0;
}

void bpf__unprobe(struct bpf_file *file)
{
	vec__for_each(program, &file->programs) {
		vec__for_each(tev, &program->tevs)
			probe_set__remove(*tev);
	}
}

void bpf__close(struct bpf_file *file)
{
	if (!file)
		return;
	vec__for_each(program, &file->programs) {
		section_spec__exit(&program->spec);
		vec__exit(&program->tevs);
	}
	vec__exit(&file->programs);
	bpf_object__close(file->object);
	buf__exit(&file->image);
	free(file);
}

struct bpf_object *bpf__object(const struct bpf_file *file)
{
	return file->object;
}

const char *bpf__path(const struct bpf_file *file)
{
	return file->path;
}

const char *bpf__attach_target(const struct bpf_file *file, const struct bpf_program *prog)
{
	const char *target = NULL;

	vec__for_each(edit, &file->spec->edits[EDIT_ATTACH]) {
		if (strcmp(edit->key, bpf_program__name(prog)) == 0)
			target = edit->value;
	}
	return target;
}
