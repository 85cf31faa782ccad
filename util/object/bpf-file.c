// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/bpf-file.h"

#include <bpf/libbpf.h>
#include <string.h>

#include "util/base/text.h"
#include "util/object/globals.h"
#include "util/object/libbpf-log.h"
#include "util/object/links.h"
#include "util/object/map-setup.h"
#include "util/object/map-values.h"
#include "util/object/prologue-load.h"
#include "util/object/verdict.h"

int program__blame(const struct bpf_file *file, const struct program *program, struct error *err)
{
	const char *target = bpf__attach_target(file, program->prog);

	if (target)
		return error__prefix(err, "%s: --attach %s=%s", file->path,
				     bpf_program__name(program->prog), target);
	return error__prefix(err, "%s: section \"%s\"", file->path,
			     bpf_program__section_name(program->prog));
}

static struct program *find_program(const struct bpf_file *file, const char *name)
{
	vec__for_each(program, &file->programs) {
		if (strcmp(bpf_program__name(program->prog), name) == 0)
			return program;
	}
	return NULL;
}

struct program *bpf_file__program(const struct bpf_file *file, const char *name, struct error *err)
{
	struct program *found = find_program(file, name);
	struct buf names = {};

	if (found)
		return found;
	vec__for_each(program, &file->programs)
		buf__add_item(&names, bpf_program__name(program->prog));
	error__set(err, ENOENT, "there is no program %s", name);
	error__hint(err, "the object has %s", buf__text(&names));
	buf__exit(&names);
	return NULL;
}

int bpf_file__check_use(const struct bpf_file *file, struct error *err)
{
	vec__for_each(program, &file->programs) {
		if (program__is_attached(program))
			return 0;
	}
	error__set(err, EINVAL, "%s: none of its programs would run", file->path);
	vec__for_each(program, &file->programs) {
		error__detail(err, "    %s (%s): %s", bpf_program__name(program->prog),
			      bpf_program__section_name(program->prog),
			      program->left_out ?: "it has no target");
		if (!program->left_out)
			error__hint(err, "give it one with --attach %s=TARGET",
				    bpf_program__name(program->prog));
	}
	return error__code(err);
}

struct program *bpf_file__rejected(const struct bpf_file *file)
{
	vec__for_each(program, &file->programs) {
		if (!program->left_out && libbpf_log__blames(bpf_program__name(program->prog)))
			return program;
	}
	return NULL;
}

static int read_section(const struct bpf_file *file, struct program *program, struct error *err)
{
	const char *target = bpf__attach_target(file, program->prog);
	struct section_spec *spec = &program->spec;

	if (program->skipped && target)
		return error__set(err, EINVAL, "--skip names this program too");
	if (program->skipped)
		program->left_out = "--skip names it";
	else if (!target && !bpf_program__autoload(program->prog))
		program->left_out = "its section starts with ?, and no --attach names it";
	if (program->left_out)
		return 0;
	if (section_spec__parse(spec, bpf_program__section_name(program->prog),
				bpf_program__name(program->prog), target, err))
		return error__code(err);
	program->left_out = spec->why_foreign;
	if (spec->kind == SECTION_BTF && spec->unattached)
		program->left_out = "it has no target, and no --attach gives it one";
	return 0;
}

static int add_programs(struct bpf_file *file, struct error *err)
{
	static const char *const options[] = { [EDIT_ATTACH] = "--attach", [EDIT_SKIP] = "--skip" };
	struct bpf_program *prog;

	bpf_object__for_each_program(prog, file->object) {
		if (file->programs.nr == BPF_PROGRAMS_MAX)
			return error__set(err, E2BIG, "%s: more than %d programs", file->path,
					  BPF_PROGRAMS_MAX);
		if (vec__append(&file->programs, (struct program){ .prog = prog }))
			return error__nomem(err);
	}
	for (int kind = EDIT_ATTACH; kind <= EDIT_SKIP; kind++) {
		vec__for_each(edit, &file->spec->edits[kind]) {
			struct program *program = bpf_file__program(file, edit->key, err);

			if (!program)
				return error__prefix(err, "%s: %s", file->path, options[kind]);
			program->skipped |= kind == EDIT_SKIP;
		}
	}
	vec__for_each(program, &file->programs) {
		if (read_section(file, program, err))
			return program__blame(file, program, err);
	}
	return 0;
}

static int set_up_program(const struct bpf_file *file, struct program *program, struct error *err)
{
	struct bpf_program *prog = program->prog;

	bpf_program__set_autoload(prog, !program->left_out);
	if (program->left_out)
		return 0;
	/* libbpf knows neither perf's sections nor those that are newer than itself. */
	if (bpf_program__type(prog) == BPF_PROG_TYPE_UNSPEC) {
		bpf_program__set_type(prog, program->spec.kind == SECTION_TRACEPOINT ?
						    BPF_PROG_TYPE_TRACEPOINT :
						    BPF_PROG_TYPE_KPROBE);
		if (text__ends_with(program->spec.prefix ?: "", ".s"))
			bpf_program__set_flags(prog, BPF_F_SLEEPABLE);
	}
	/* Unattached ones too, since the result of a tail call is its caller's. */
	if (program->spec.kind <= SECTION_TRACEPOINT && verdict__normalize(prog, err))
		return program__blame(file, program, err);
	return links__prepare(program, err) ? program__blame(file, program, err) : 0;
}

int bpf_file__open(struct bpf_file *file, struct error *err)
{
	LIBBPF_OPTS(bpf_object_open_opts, opts, .object_name = basename(file->path));
	struct bpf_program *prog = NULL;
	bool first = !file->object;

	bpf_object__close(file->object);
	libbpf_log__start();
	file->object = prologues__open_object(&file->image, &opts);
	if (!file->object) {
		libbpf_log__explain(err, errno);
		return error__prefix(err, "%s: libbpf cannot open it", file->path);
	}
	if (first && add_programs(file, err))
		return error__code(err);
	vec__for_each(program, &file->programs) {
		program->prog = prog = bpf_object__next_program(file->object, prog);
		if (set_up_program(file, program, err))
			return error__code(err);
	}
	if (map_setup__apply(file, first, err))
		return error__code(err);
	vec__for_each(edit, &file->spec->edits[EDIT_SET]) {
		if (globals__set(file->object, edit->key, edit->value, err))
			return error__prefix(err, "%s: --set %s", file->path, edit->key);
	}
	return map_values__check(file, err);
}

int program__find(struct program *program, struct probe_set *set, struct error *err)
{
	if (program__has_evsels(program))
		return probe_set__find(set, &program->spec, &program->tevs, err);
	return program__is_attached(program) ? links__find(program, set, err) : 0;
}

int program__create(struct program *program, struct probe_set *set, struct error *err)
{
	vec__for_each(tev, &program->tevs) {
		if (program__has_evsels(program) && probe_set__create(set, *tev, err))
			return error__code(err);
	}
	return 0;
}
