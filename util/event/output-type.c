// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/output-type.h"

#include <bpf/libbpf.h>

#include "util/base/log.h"
#include "util/btf/marks.h"

/* "auto" is a C keyword, so no struct can have that name. */
#define AUTO "auto"

int output_opts__add_payload(struct output_opts *opts, const char *text, struct error *err)
{
	if (strcmp(text, AUTO) != 0)
		return terms__parse_pairs(&opts->payloads, text, "MAP=STRUCT, MAP=auto or auto",
					  err);
	opts->all_auto = true;
	return 0;
}

static bool is_called(const struct evsel *evsel, const char *name)
{
	return evsel->output && evsel->output->map &&
	       (strcmp(evsel->output->map->name, name) == 0 || strcmp(evsel->name, name) == 0);
}

static int check_names(const struct evlist *evlist, const terms_t *terms, const char *option,
		       struct error *err)
{
	vec__for_each(term, terms) {
		bool found = false;

		evlist__for_each(evsel, evlist)
			found |= is_called(evsel, term->key);
		if (!found)
			return error__set(err, ENOENT, "%s: no program sends to a map called %s",
					  option, term->key);
	}
	return 0;
}

int output_opts__check(const struct output_opts *opts, const struct evlist *evlist,
		       struct error *err)
{
	return check_names(evlist, &opts->payloads, "--payload", err) ?:
		       check_names(evlist, &opts->weights, "--weight", err);
}

static const char *last_value(const terms_t *terms, const struct evsel *evsel)
{
	const char *value = NULL;

	vec__for_each(term, terms) {
		if (is_called(evsel, term->key))
			value = term->value;
	}
	return value;
}

static int choose_weight(struct bpf_output *output, const char *name, struct error *err)
{
	const struct layout *layout = &output->type.layout;

	if (!output->typed) {
		error__set(err, EINVAL, "the type of its records is not known");
		return error__hint(err, "name it with --payload %s=STRUCT, or try --payload auto",
				   output->map->name);
	}
	output->weight = layout__find(layout, name);
	if (output->weight && layout_field__is_number(output->weight))
		return 0;
	error__set(err, EINVAL, output->weight ? "%s is not a number" : "there is no field %s",
		   name);
	return layout__hint_fields(layout, err);
}

int output_type__choose(struct evsel *evsel, const struct bpf_file *file,
			const struct output_opts *opts, bool only_one, struct error *err)
{
	struct bpf_output *output = evsel->output;
	const struct btf *btf = bpf_object__btf(file->object);
	const char *map = output->map->name;
	const char *payload = last_value(&opts->payloads, evsel);
	const char *weight = last_value(&opts->weights, evsel);
	u32 id = marks__find(btf, "payload", map) ?: only_one ? marks__only_unused_struct(btf) : 0;

	if (payload && strcmp(payload, AUTO) != 0 && marks__type_by_name(btf, payload, &id, err))
		return error__prefix(err, "%s: --payload %s", file->path, map);
	if (!id && (payload || opts->all_auto)) {
		if (sent_type__find(&output->sent, &file->image, map, err) && payload)
			return error__prefix(err, "%s: --payload %s=auto", file->path, map);
		btf = output->sent.btf;
		id = output->sent.id;
	}
	output->typed = id;
	if (output->typed && payload_type__init(&output->type, btf, id, err))
		return error__prefix(err, "%s: the type that is sent to %s", file->path, map);
	if (weight && choose_weight(output, weight, err))
		return error__prefix(err, "%s: --weight %s", file->path, map);
	return 0;
}

void output_type__explain_bytes(const struct evsel *evsel, const struct bpf_file *file,
				const struct output_opts *opts)
{
	const char *map = evsel->output->map->name;
	struct sent_type sent;
	struct error why;

	if (sent_type__find(&sent, &file->image, map, &why) && opts->all_auto)
		pr_notice("%s is recorded as bytes, since %s", evsel->name, why.message);
	else
		pr_notice("%s is recorded as bytes, since the type of its records is not known",
			  evsel->name);
	if (sent.id)
		pr_hint("its programs send %s, whose fields --payload auto records",
			buf__text(&sent.name));
	else
		pr_hint("add PERF_BPF_PAYLOAD(%s, struct NAME) to the source, or give --payload %s=NAME",
			map, map);
	sent_type__exit(&sent);
}
