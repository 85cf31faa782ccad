// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/listing.h"

#include <bpf/libbpf.h>
#include <string.h>
#include <unistd.h>

#include "util/base/text-stream.h"
#include "util/base/text.h"
#include "util/btf/typed-value.h"
#include "util/event/trace-format.h"
#include "util/object/globals.h"
#include "util/object/usdt-args.h"

#define DETAIL "    %-10s"

static void list_event(struct text_stream *out, const struct source *source,
		       const struct probe_trace_event *tev)
{
	if (source->ops->has_trace_events || source__has(source, ADD_GATE))
		text_stream__line(out, DETAIL "%s:%s (%s%s)", "event", tev->group, tev->event,
				  tev->ops->name, tev->retprobe ? ", on return" : "");
	vec__for_each(site, &tev->sites) {
		if (site->label && strcmp(site->label, site->where) != 0)
			text_stream__line(out, DETAIL "%s (%s+%#" PRIx64 ")", "site", site->label,
					  site->where, site->offset);
		else
			text_stream__line(out, DETAIL "%s+%#" PRIx64, "site", site->where,
					  site->offset);
	}
	vec__for_each(arg, &tev->args) {
		if (!arg->hidden)
			text_stream__line(out, DETAIL "%s: %s%srecorded as %s", "argument",
					  arg->name, arg->c_type, *arg->c_type ? ", " : "",
					  value_form__describe(arg->form) ?: arg->type);
	}
}

static void list_program(struct text_stream *out, const struct source *source, bool verified)
{
	const struct program *program = source->program;
	const struct section_spec *spec = &program->spec;

	text_stream__line(out, "  program %s", bpf_program__name(program->prog));
	text_stream__line(out, DETAIL "%s", "section", bpf_program__section_name(program->prog));
	if (program->unplaced)
		text_stream__line(out, DETAIL "cannot be probed", "site");
	else if (program__is_attached(program) && !source->ops->has_trace_events &&
		 !source->ops->add_evsel)
		text_stream__line(out, DETAIL "%s/%s, for %s", "runs on", spec->prefix,
				  spec->target,
				  source->file->spec->target_only ? "the target" : "every task");
	else if (!program->left_out && spec->kind == SECTION_SAMPLED)
		text_stream__line(out, DETAIL "%s", "runs on", spec->target ?: "a sampled event");
	else if (!program->left_out && spec->unattached)
		text_stream__line(out, DETAIL "tail calls only, unless --attach gives it a target",
				  "runs on");
	vec__for_each(tev, &source->tevs)
		list_event(out, source, *tev);
	if (!program->left_out && source->why_less)
		text_stream__line(out, DETAIL "%s",
				  source__has(source, ADD_GATE) ? "no wrapper " : "no gate",
				  source->why_less);
	if (program->rejected)
		text_stream__line(out, DETAIL "rejected", "verdict");
	else if (program->left_out)
		text_stream__line(out, DETAIL "not loaded: %s", "verdict", program->left_out);
	else
		text_stream__line(out, DETAIL "%s", "verdict",
				  verified ? "accepted" : "unknown: the object cannot be loaded");
}

static void add_part(struct buf *text, const char *part, const struct btf *btf, u32 type, u32 size)
{
	if (!size)
		return;
	buf__printf(text, ", %s ", part);
	if (type)
		typed_value__print_type(btf, type, text);
	else
		buf__printf(text, "of %u byte%s", size, text__plural(size));
}

static void list_map(struct text_stream *out, const struct btf *btf, const struct bpf_map *map)
{
	const enum bpf_map_type type = bpf_map__type(map);
	const u32 entries = bpf_map__max_entries(map);
	struct buf text = {};

	if (entries)
		buf__printf(&text, ", %u %s", entries,
			    type == BPF_MAP_TYPE_RINGBUF ? "bytes" :
			    entries == 1		 ? "entry" :
							   "entries");
	add_part(&text, "key", btf, bpf_map__btf_key_type_id(map), bpf_map__key_size(map));
	add_part(&text, "value", btf, bpf_map__btf_value_type_id(map), bpf_map__value_size(map));
	text_stream__line(out, "  map %s: %s%s", bpf_map__name(map),
			  libbpf_bpf_map_type_str(type) ?: "unknown type", buf__text(&text));
	buf__exit(&text);
}

static void list_global(struct text_stream *out, const struct btf *btf, const struct global *global)
{
	struct buf type = {}, value = {};

	typed_value__print_type(btf, global->type, &type);
	typed_value__print(btf, global->type, global->data, &value);
	text_stream__line(out, "  global %s: %s%s%s", global->name, buf__text(&type),
			  value.len ? " = " : "", buf__text(&value));
	buf__exit(&type);
	buf__exit(&value);
}

int listing__print(const struct probed_object *object, struct error *err)
{
	const struct bpf_file *file = &object->file;
	struct text_stream out = TEXT_STREAM_STDOUT;
	const struct btf *btf = bpf_object__btf(file->object);
	globals_t globals = {};
	struct bpf_map *map;
	int ret = globals__list(file->object, &globals, err);

	text_stream__line(&out, "%s", file->path);
	vec__for_each(source, &object->sources) {
		if (!bpf_file__is_built_in(file))
			list_program(&out, source, object->verified);
		else
			vec__for_each(tev, &source->tevs)
				list_event(&out, source, *tev);
	}
	bpf_object__for_each_map(map, file->object) {
		if (!bpf_map__is_internal(map) && !text__after(bpf_map__name(map), USDT_MAP_PREFIX))
			list_map(&out, btf, map);
	}
	vec__for_each(global, &globals) {
		if (!global->folded)
			list_global(&out, btf, global);
	}
	ret = ret ?: text_stream__flush(&out, err);
	vec__exit(&globals);
	text_stream__exit(&out);
	return ret;
}

int listing__print_tracepoint(const struct probe_trace_event *tev, struct error *err)
{
	struct text_stream out = TEXT_STREAM_STDOUT;
	struct trace_format format;
	int ret = trace_format__parse(&format, buf__text(&tev->format), err);

	text_stream__line(&out, "%s:%s", tev->group, tev->event);
	for (const struct tep_format_field *field = ret ? NULL : format.event->format.fields; field;
	     field = field->next)
		text_stream__line(&out, DETAIL "%s: %s", "field", field->name,
				  trace_format__field_type(field));
	if (ret)
		text_stream__line(&out, DETAIL "unknown: %s", "fields", err->message);
	ret = text_stream__flush(&out, err);
	trace_format__exit(&format);
	text_stream__exit(&out);
	return ret;
}
