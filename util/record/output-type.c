// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/output-type.h"

#include <bpf/libbpf.h>

#include "util/base/log.h"
#include "util/btf/marks.h"

static const char *last_value(const terms_t *terms, const struct bpf_output *output)
{
	const char *value = NULL;

	vec__for_each(term, terms) {
		if (bpf_output__is_called(output, term->key))
			value = term->value;
	}
	return value;
}

static int choose_weight(struct bpf_output *output, const char *name, struct error *err)
{
	const struct layout *layout = &output->type.layout;

	if (!output->typed) {
		error__set(err, EINVAL, "the type of its records is not known");
		return error__hint(err, "name it with --payload %s=STRUCT", output->map->name);
	}
	output->weight = layout__find(layout, name);
	if (output->weight && layout_field__is_number(output->weight))
		return 0;
	error__set(err, EINVAL, output->weight ? "%s is not a number" : "there is no field %s",
		   name);
	return layout__hint_fields(layout, err);
}

int output_type__choose(struct bpf_output *output, const struct bpf_file *file,
			const struct record_opts *opts, bool only_one, struct error *err)
{
	const struct btf *btf = bpf_object__btf(bpf__object(file));
	const char *map = output->map->name;
	const char *payload = last_value(&opts->payloads, output);
	const char *weight = last_value(&opts->weights, output);
	u32 id = marks__find(btf, "payload", map) ?: only_one ? marks__only_unused_struct(btf) : 0;

	if (payload && marks__type_by_name(btf, payload, &id, err))
		return error__prefix(err, "%s: --payload %s", bpf__path(file), map);
	output->typed = id && !opts->counting;
	if (output->typed && payload_type__init(&output->type, btf, id, err))
		return error__prefix(err, "%s: the type that is sent to %s", bpf__path(file), map);
	if (weight && choose_weight(output, weight, err))
		return error__prefix(err, "%s: --weight %s", bpf__path(file), map);
	return 0;
}

void output_type__explain_bytes(const struct bpf_output *output)
{
	const char *map = output->map->name;

	pr_notice("%s is recorded as bytes, since the type of its records is not known",
		  output->evsel->name);
	pr_hint("add PERF_BPF_PAYLOAD(%s, struct NAME) to the source, or give --payload %s=NAME",
		map, map);
}
