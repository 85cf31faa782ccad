// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/globals.h"

#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <string.h>

#include "util/base/text.h"
#include "util/btf/btf-type.h"
#include "util/btf/marks.h"
#include "util/btf/typed-value.h"
#include "util/spec/words.h"

/* A global, or a member or element of one. */
struct place {
	u32 type;
	u64 offset;
};

static bool is_volatile(const struct btf *btf, u32 type)
{
	const struct btf_type *t = btf__type_by_id(btf, type);

	while (!btf_is_volatile(t)) {
		if (!btf_is_array(t) && !btf_is_mod(t) && !btf_is_typedef(t))
			return false;
		t = btf__type_by_id(btf, btf_is_array(t) ? btf_array(t)->type : t->type);
	}
	return true;
}

static int list_section(struct bpf_object *object, const struct btf_type *section,
			globals_t *globals)
{
	const struct btf *btf = bpf_object__btf(object);
	const char *name = btf_type__name(btf, section);
	bool constant = text__after(name, ".rodata");
	struct bpf_map *map = bpf_object__find_map_by_name(object, name);
	size_t size = 0;
	const char *data = map ? bpf_map__initial_value(map, &size) : NULL;

	if (!data || !(constant || text__after(name, ".data") || text__after(name, ".bss")))
		return 0;
	for (u32 i = 0; i < btf_vlen(section); i++) {
		const struct btf_var_secinfo *info = btf_var_secinfos(section) + i;
		const struct btf_type *var = btf__type_by_id(btf, info->type);
		struct global global = { .map = map, .offset = info->offset, .size = info->size };

		if (!var || !btf_is_var(var) || (u64)info->offset + info->size > size ||
		    btf__resolve_size(btf, var->type) != info->size)
			continue;
		global.name = btf_type__name(btf, var);
		global.type = var->type;
		global.data = data + info->offset;
		global.folded = constant && !is_volatile(btf, var->type);
		/* Skip static variables of functions, named FUNCTION.NAME, and our marks. */
		if (strchr(global.name, '.') || text__after(global.name, MARK_PREFIX))
			continue;
		if (vec__append(globals, global))
			return -ENOMEM;
	}
	return 0;
}

int globals__list(struct bpf_object *object, globals_t *globals, struct error *err)
{
	const struct btf *btf = bpf_object__btf(object);

	for (u32 id = 1; btf && id < btf__type_cnt(btf); id++) {
		const struct btf_type *t = btf__type_by_id(btf, id);

		if (btf_is_datasec(t) && list_section(object, t, globals))
			return error__nomem(err);
	}
	return 0;
}

static bool has_name(const char *name, const char *text, size_t len)
{
	return name && strncmp(name, text, len) == 0 && !name[len];
}

static int step_to_member(const struct btf *btf, const struct btf_type *t, const char *name,
			  int len, struct place *place, struct error *err)
{
	for (u32 i = 0; len && btf_is_composite(t) && i < btf_vlen(t); i++) {
		const struct btf_member *member = btf_members(t) + i;

		if (!has_name(btf__name_by_offset(btf, member->name_off), name, len))
			continue;
		if (btf_member_bitfield_size(t, i))
			return error__set(err, EINVAL, "a bit field cannot be set");
		*place = (struct place){ member->type,
					 place->offset + btf_member_bit_offset(t, i) / 8 };
		return 0;
	}
	return error__set(err, ENOENT, "there is no member \"%.*s\"", len, name);
}

static int step_to_item(const struct btf *btf, const struct btf_type *t, const char *digits,
			struct place *place, struct error *err)
{
	u64 index = strtoull(digits, NULL, 10);

	if (!btf_is_array(t))
		return error__set(err, EINVAL, "only an array takes an index");
	if (index >= btf_array(t)->nelems)
		return error__set(err, ERANGE, "the array has %u items", btf_array(t)->nelems);
	place->type = btf_array(t)->type;
	place->offset += index * btf__resolve_size(btf, place->type);
	return 0;
}

static int follow(const struct btf *btf, const char *steps, struct place *place, struct error *err)
{
	int ret = 0;

	while (!ret && *steps) {
		const struct btf_type *t =
			btf__type_by_id(btf, max(btf__resolve_type(btf, place->type), 0));
		char sign = *steps++;
		size_t len = strspn(steps, sign == '.' ? WORD_CHARS : DIGITS);

		if (sign == '.')
			ret = step_to_member(btf, t, steps, len, place, err);
		else if (sign == '[' && len && steps[len++] == ']')
			ret = step_to_item(btf, t, steps, place, err);
		else
			ret = error__set(err, EINVAL, "write NAME, NAME.MEMBER or NAME[INDEX]");
		steps += len;
	}
	return ret;
}

static int set_global(const struct btf *btf, const struct global *global, const char *steps,
		      const char *value, struct error *err)
{
	struct place place = { global->type, 0 };
	struct buf section = {};
	size_t size = 0;
	const void *data = bpf_map__initial_value(global->map, &size);
	int ret;

	if (global->folded) {
		error__set(
			err, EINVAL,
			"it is const without volatile, so the compiler has built its value into the code");
		return error__hint(err, "declare it const volatile");
	}
	if (follow(btf, steps, &place, err))
		return error__code(err);
	if (place.offset > global->size ||
	    (u64)btf__resolve_size(btf, place.type) > global->size - place.offset)
		return error__set(err, ENOEXEC, "the object's BTF is damaged");
	buf__add(&section, data, size);
	if (section.failed)
		return error__nomem(err);
	ret = typed_value__parse(btf, place.type, value,
				 section.data + global->offset + place.offset, err);
	if (!ret && (ret = bpf_map__set_initial_value(global->map, section.data, size)))
		error__sys(err, -ret, "cannot set it");
	buf__exit(&section);
	return ret;
}

static int explain_miss(const globals_t *globals, struct error *err)
{
	struct buf names = {};

	error__set(err, ENOENT, "the object has no such global");
	vec__for_each(global, globals) {
		if (!global->folded)
			buf__add_item(&names, global->name);
	}
	if (names.len)
		error__hint(err, "it has %s", names.data);
	else
		error__hint(
			err,
			"it has none that can be set; declare them const volatile, and compile with -g");
	buf__exit(&names);
	return error__code(err);
}

int globals__set(struct bpf_object *object, const char *path, const char *value, struct error *err)
{
	const size_t len = strcspn(path, ".[");
	const struct global *found = NULL;
	globals_t globals = {};
	int ret = globals__list(object, &globals, err);

	vec__for_each(global, &globals) {
		if (has_name(global->name, path, len))
			found = global;
	}
	if (!ret)
		ret = found ? set_global(bpf_object__btf(object), found, path + len, value, err) :
			      explain_miss(&globals, err);
	vec__exit(&globals);
	return ret;
}
