// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/bpf-file.h"

#include <bpf/libbpf.h>
#include <stdio.h>
#include <string.h>

#include "util/base/text.h"
#include "util/object/elf-image.h"
#include "util/object/global-sections.h"
#include "util/object/legacy-maps.h"
#include "util/object/library-log.h"
#include "util/object/line-info.h"
#include "util/object/object-file.h"
#include "util/object/static-funcs.h"
#include "util/object/usdt-args.h"
#include "util/spec/section-event.h"
#include "util/sys/bpf-info.h"

const char *program__attach_target(const struct bpf_file *file, const struct program *program)
{
	const char *target = NULL;

	vec__for_each(edit, &file->spec->edits[EDIT_ATTACH]) {
		if (strcmp(edit->key, bpf_program__name(program->prog)) == 0)
			target = edit->value;
	}
	return target;
}

static bool holds_program(const struct bpf_map *map, u32 id)
{
	for (u32 index = 0, value; index < bpf_map__max_entries(map); index++) {
		if (!bpf_map_lookup_elem(bpf_map__fd(map), &index, &value) && value == id)
			return true;
	}
	return false;
}

bool program__is_tail_called(const struct bpf_file *file, const struct program *program)
{
	const u32 id = bpf_info__of_program(bpf_program__fd(program->prog)).id;
	struct bpf_map *map;

	bpf_object__for_each_map(map, file->object) {
		if (bpf_map__type(map) == BPF_MAP_TYPE_PROG_ARRAY && holds_program(map, id))
			return true;
	}
	return false;
}

int program__blame(const struct bpf_file *file, const struct program *program, struct error *err)
{
	const char *target = program__attach_target(file, program);

	if (bpf_file__is_built_in(file))
		return program > file->programs.items && file->spec->until ?
			       error__prefix(err, "--until %s", file->spec->until) :
			       error__prefix(err, "%s", file->path);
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

/* In a built-in object, the first program runs at the probe and the second at the span's end. */
static int read_event(const struct bpf_file *file, struct program *program, struct error *err)
{
	const struct event_spec *spec = file->spec;

	if (program > file->programs.items && spec->until)
		return section_event__parse(&program->spec, spec->until, TIMING_NONE, err);
	if (program == file->programs.items || spec->timing)
		return section_event__parse(&program->spec, spec->name, spec->timing, err);
	program->skipped = true;
	program->left_out = "the probe is not timed";
	return 0;
}

static int read_section(const struct bpf_file *file, struct program *program, struct error *err)
{
	const char *target = program__attach_target(file, program);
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
		if ((bpf_file__is_built_in(file) ? read_event : read_section)(file, program, err))
			return program__blame(file, program, err);
	}
	return 0;
}

int bpf_file__reopen(struct bpf_file *file, struct error *err)
{
	LIBBPF_OPTS(bpf_object_open_opts, opts, .object_name = basename(file->path));
	const struct buf *bytes = file->linked.len ? &file->linked : &file->image;
	struct bpf_program *prog = NULL;
	struct bpf_object *object;

	library_log__start();
	object = bpf_object__open_mem(bytes->data, bytes->len, &opts);
	if (!object) {
		library_log__explain(err, errno);
		return error__prefix(err, "libbpf cannot open it");
	}
	bpf_object__close(file->object);
	file->object = object;
	vec__for_each(program, &file->programs)
		program->prog = prog = bpf_object__next_program(object, prog);
	return 0;
}

static int finish_image(struct buf *image, struct error *err)
{
	return legacy_maps__rewrite(image, err)		 ?:
		       line_info__add_places(image, err) ?:
							   static_funcs__add(image, err);
}

/*
 * Links before rewriting legacy maps: libbpf's linker is stricter than its loader, and rejects the
 * rewritten maps.
 */
static int prepare_images(struct bpf_file *file, struct error *err)
{
	if (global_sections__correct(&file->image, err) ||
	    usdt_args__link(&file->linked, &file->image, err) || finish_image(&file->image, err))
		return error__code(err);
	return file->linked.len ? finish_image(&file->linked, err) : 0;
}

/* Reads the "license" section, since libbpf has no accessor for it. */
static int read_license(struct bpf_file *file, struct error *err)
{
	struct elf_image elf;
	int ret = elf_image__open(&elf, &file->image, err);
	const size_t index = ret ? 0 : elf_image__find(&elf, "license");

	if (index)
		snprintf(file->license, sizeof(file->license), "%.*s",
			 (int)elf.sections.items[index].sh_size, elf_image__data(&elf, index));
	elf_image__close(&elf);
	return ret;
}

static int open_image(struct bpf_file *file, struct error *err)
{
	library_log__start();
	if (read_license(file, err) || prepare_images(file, err) || bpf_file__reopen(file, err))
		return error__prefix(err, "%s", file->path);
	return add_programs(file, err);
}

int bpf_file__init(struct bpf_file *file, const struct event_spec *spec,
		   const struct compile_opts *compile, struct error *err)
{
	const bool on_stdin = strcmp(spec->name, STDIN_PATH) == 0;
	int ret;

	*file = (struct bpf_file){ .spec = spec, .path = on_stdin ? "stdin" : spec->name };
	ret = on_stdin || text__ends_with(file->path, ".c") ?
		      compile__source(on_stdin ? NULL : file->path, compile, &file->source,
				      &file->image, err) :
		      object_file__read(file->path, &file->image, err);
	buf__add(&file->original, file->image.data, file->image.len);
	return ret ? error__prefix(err, "%s", file->path) : open_image(file, err);
}

int bpf_file__init_built_in(struct bpf_file *file, const struct event_spec *spec, const void *data,
			    size_t size, struct error *err)
{
	*file = (struct bpf_file){ .spec = spec, .path = spec->name };
	buf__add(&file->image, data, size);
	return file->image.failed ? error__nomem(err) : open_image(file, err);
}

void bpf_file__exit(struct bpf_file *file)
{
	vec__for_each(program, &file->programs)
		section_spec__exit(&program->spec);
	vec__exit(&file->programs);
	vec__exit(&file->maps);
	bpf_object__close(file->object);
	buf__exit(&file->original);
	buf__exit(&file->source);
	buf__exit(&file->image);
	buf__exit(&file->linked);
}
