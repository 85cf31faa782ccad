// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/bpf-loader.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <string.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/object/bpf-file.h"
#include "util/object/legacy-maps.h"
#include "util/object/libbpf-log.h"
#include "util/object/line-info.h"
#include "util/object/links.h"
#include "util/object/map-values.h"
#include "util/object/object-file.h"
#include "util/object/prologue-load.h"
#include "util/sys/bpf-info.h"
#include "util/sys/privilege.h"

static int read_image(struct bpf_file *file, const struct compile_opts *compile, struct error *err)
{
	int ret = text__ends_with(file->path, ".c") ?
			  compile__source(file->path, compile, &file->image, err) :
			  object_file__read(file->path, &file->image, err);

	libbpf_log__start();
	if (ret || legacy_maps__rewrite(&file->image, err) ||
	    line_info__add_places(&file->image, err))
		return error__prefix(err, "%s", file->path);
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
	if (!read_image(file, compile, err) && !bpf_file__open(file, err))
		return file;
	bpf__close(file);
	return NULL;
}

int bpf__probe(struct bpf_file *file, struct probe_set *set, struct error *err)
{
	vec__for_each(program, &file->programs) {
		if (program__find(program, set, err))
			return program__blame(file, program, err);
	}
	vec__for_each(program, &file->programs) {
		if (program__create(program, set, err))
			return program__blame(file, program, err);
	}
	return 0;
}

int bpf__load(struct bpf_file *file, struct error *err)
{
	const struct program *rejected;
	prologues_t prologues = {};
	int ret;

	vec__for_each(program, &file->programs) {
		if (!program->left_out && program->spec.point.args.nr &&
		    prologues__add(&prologues, program->prog, &program->tevs, err)) {
			prologues__exit(&prologues);
			return program__blame(file, program, err);
		}
	}
	libbpf_log__start();
	ret = prologues__load_object(&prologues, file->object);
	if (!ret)
		return map_values__apply(file, err);
	if (!privilege__can_load_bpf()) {
		error__set(err, EPERM, "%s: this user may not load BPF programs", file->path);
		return privilege__explain(err, PRIVILEGE_BPF);
	}
	libbpf_log__explain(err, -ret);
	if (ret == -EPERM || privilege__locked_down()) {
		err->code = EPERM;
		privilege__explain(err, PRIVILEGE_BPF);
	}
	rejected = bpf_file__rejected(file);
	return rejected ? program__blame(file, rejected, err) :
			  error__prefix(err, "%s", file->path);
}

static bool holds_program(const struct bpf_map *map, u32 id)
{
	for (u32 index = 0, value; index < bpf_map__max_entries(map); index++) {
		if (!bpf_map_lookup_elem(bpf_map__fd(map), &index, &value) && value == id)
			return true;
	}
	return false;
}

static bool is_tail_called(const struct bpf_file *file, const struct program *program)
{
	const u32 id = bpf_info__of_program(bpf_program__fd(program->prog)).id;
	struct bpf_map *map;

	bpf_object__for_each_map(map, file->object) {
		if (bpf_map__type(map) == BPF_MAP_TYPE_PROG_ARRAY && holds_program(map, id))
			return true;
	}
	return false;
}

static void tell_of(const struct bpf_file *file, const struct program *program)
{
	const char *name = bpf_program__name(program->prog);
	const char *section = bpf_program__section_name(program->prog);

	if (program->left_out && !program->skipped)
		pr_warning("%s: %s (%s) is not loaded: %s", file->path, name, section,
			   program->left_out);
	else if (links__handles(program))
		pr_notice("%s: %s (%s) runs for every task, and its result keeps no sample",
			  file->path, name, section);
	else if (!program->left_out && program->spec.unattached && !is_tail_called(file, program))
		pr_warning(
			"%s: %s (%s) never runs: no --attach gives it a target, and no array of programs holds it",
			file->path, name, section);
}

int bpf__attach_links(struct bpf_file *file, struct error *err)
{
	if (bpf_file__check_use(file, err))
		return error__code(err);
	vec__for_each(program, &file->programs) {
		if (links__attach(program, err))
			return program__blame(file, program, err);
	}
	vec__for_each(program, &file->programs)
		tell_of(file, program);
	return 0;
}

int bpf__foreach_tev(const struct bpf_file *file, bpf_tev_fn fn, void *arg, struct error *err)
{
	vec__for_each(program, &file->programs) {
		vec__for_each(tev, &program->tevs) {
			if (program__has_evsels(program) &&
			    fn(*tev, bpf_program__fd(program->prog), arg, err))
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
		links__detach(program);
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
