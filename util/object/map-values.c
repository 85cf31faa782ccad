// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/map-values.h"

#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include "util/btf/typed-value.h"
#include "util/object/map-setup.h"

static int read_program(const struct bpf_file *file, const char *name, u64 *value,
			struct error *err)
{
	const struct program *program = bpf_file__program(file, name, err);

	if (!program)
		return error__code(err);
	if (program->left_out && !program->rejected)
		return error__set(err, EINVAL, "%s is not loaded: %s", name, program->left_out);
	*value = (u32)bpf_program__fd(program->prog);
	return 0;
}

static int read_value(const struct bpf_file *file, const struct bpf_map *map, const char *text,
		      u64 *value, struct error *err)
{
	const struct btf *btf = bpf_object__btf(file->object);
	const u32 size = bpf_map__value_size(map), type = bpf_map__btf_value_type_id(map);
	const struct btf_type *t = type ? btf__type_by_id(btf, btf__resolve_type(btf, type)) : NULL;

	if (bpf_map__type(map) == BPF_MAP_TYPE_PROG_ARRAY)
		return read_program(file, text, value, err);
	if (bpf_map__type(map) != BPF_MAP_TYPE_ARRAY)
		return error__set(err, EINVAL,
				  "only an array takes values, and this map's type is %s",
				  libbpf_bpf_map_type_str(bpf_map__type(map)) ?: "unknown");
	if (size != 1 && size != 2 && size != 4 && size != 8)
		return error__set(err, EINVAL, "the map's values have %u bytes, not 1, 2, 4 or 8",
				  size);
	if (t && (btf_is_int(t) || btf_is_any_enum(t)))
		return typed_value__parse(btf, type, text, value, err);
	return typed_value__parse_number(text, value, size, err);
}

static int take_term(const struct bpf_file *file, const struct map_term *term, bool write,
		     struct error *err)
{
	const struct bpf_map *map = map_setup__find(file->object, term->map, err);
	u64 value = 0;

	if (!map)
		return error__code(err);
	if (read_value(file, map, term->value, &value, err) ||
	    map_term__check_indices(term, bpf_map__max_entries(map), err))
		return error__code(err);
	for (u32 index = 0; write && index < bpf_map__max_entries(map); index++) {
		if (map_term__has_index(term, index) &&
		    bpf_map_update_elem(bpf_map__fd(map), &index, &value, BPF_ANY))
			return error__sys(err, errno, "cannot set the entry %u", index);
	}
	return 0;
}

static int take_terms(const struct bpf_file *file, bool write, struct error *err)
{
	vec__for_each(term, &file->spec->map_terms) {
		if (term->kind == MAP_TERM_VALUE && take_term(file, term, write, err))
			return error__prefix(err, "map:%s.value", term->map);
	}
	return 0;
}

int map_values__check(const struct bpf_file *file, struct error *err)
{
	return take_terms(file, false, err);
}

int map_values__apply(const struct bpf_file *file, struct error *err)
{
	return take_terms(file, true, err);
}
