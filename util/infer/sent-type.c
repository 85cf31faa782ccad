// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/sent-type.h"

#include "util/btf/btf-check.h"
#include "util/infer/candidates.h"
#include "util/infer/dwarf-type.h"
#include "util/infer/flow.h"
#include "util/infer/locals.h"

struct search {
	struct code code;
	struct flow flow;
	Dwarf *dwarf; /* NULL if the object has none */
	struct dwarf_types types;
	struct hash_map locals; /* function -> locals_t */
};

static struct btf *read_btf(Elf *elf)
{
	size_t names = 0;
	GElf_Shdr shdr;

	elf_getshdrstrndx(elf, &names);
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn)) && gelf_getshdr(scn, &shdr);) {
		const Elf_Data *data;

		if (strcmp(elf_strptr(elf, names, shdr.sh_name) ?: "", ".BTF") != 0)
			continue;
		data = elf_getdata(scn, NULL);
		return data && data->d_buf ? btf__new(data->d_buf, data->d_size) : NULL;
	}
	return btf__new_empty();
}

static locals_t *locals_of(struct search *search, const struct code_symbol *function)
{
	bool added;
	locals_t *locals = hash_map__findnew(&search->locals, &function, sizeof(function),
					     sizeof(*locals), &added);

	if (locals && added &&
	    locals__read(locals, search->dwarf, function,
			 flow__of(&search->flow, function)->stack_depth))
		return NULL;
	return locals;
}

/*
 * Returns the type of the global variable @name, or 0. Also returns 0 if several variables have the
 * name, as static variables in linked objects can.
 */
static u32 type_of_global(const struct btf *btf, const char *name)
{
	u32 found = 0;

	for (u32 id = 1; id < btf__type_cnt(btf); id++) {
		const struct btf_type *var = btf__type_by_id(btf, id);

		if (!btf_is_var(var) || strcmp(btf_type__name(btf, var), name) != 0)
			continue;
		if (found)
			return 0;
		found = var->type;
	}
	return found;
}

/* Returns the value type that @map declares with __type(value, ...), or 0. */
static u32 type_of_values(const struct btf *btf, const char *map)
{
	u32 id = type_of_global(btf, map);
	const struct btf_type *type = btf_type__resolve(btf, &id);

	for (u32 i = 0; type && btf_is_struct(type) && i < btf_vlen(type); i++) {
		const struct btf_member *member = btf_members(type) + i;
		const struct btf_type *pointer = btf__type_by_id(btf, member->type);

		if (strcmp(btf__name_by_offset(btf, member->name_off), "value") == 0 &&
		    btf_is_ptr(pointer))
			return pointer->type;
	}
	return 0;
}

/*
 * Adds candidates from the stack variables at @origin. Variables with disjoint lifetimes can share
 * a stack slot. All of them count, whatever their scopes, because the compiler can merge the helper
 * calls of two branches into one.
 */
static int add_stack_variables(struct search *search, const struct origin *origin,
			       candidates_t *candidates)
{
	const locals_t *locals = locals_of(search, origin->function);
	const struct btf *btf = search->types.btf;

	if (!locals)
		return -ENOMEM;
	vec__for_each(local, locals) {
		const u64 offset = (u64)origin->offset - local->place;
		int id;

		if (local->place != LOCAL_UNPLACED && (local->place >= 0 || offset >= local->size))
			continue;
		id = dwarf_types__add(&search->types, &local->type);
		if (id < 0)
			return id;
		if (local->place == LOCAL_UNPLACED ?
			    candidates__add(candidates, btf,
					    (struct candidate){ CANDIDATE_UNPLACED, id, 0 }) :
			    candidates__add_within(candidates, btf, id, offset))
			return -ENOMEM;
	}
	return 0;
}

static bool find_struct_pointed_at(Dwarf_Die *type, Dwarf_Die *pointee)
{
	Dwarf_Die bare;

	return !dwarf_peel_type(type, &bare) && dwarf_tag(&bare) == DW_TAG_pointer_type &&
	       die__follow(&bare, DW_AT_type, pointee) && !dwarf_peel_type(pointee, &bare) &&
	       (dwarf_tag(&bare) == DW_TAG_structure_type || dwarf_tag(&bare) == DW_TAG_union_type);
}

static int add_pointers_in(struct search *search, const struct holder *holder,
			   candidates_t *candidates)
{
	const locals_t *locals = locals_of(search, holder->function);

	if (!locals)
		return -ENOMEM;
	vec__for_each(local, locals) {
		Dwarf_Die pointee;
		int id;

		if (local->place != holder->place ||
		    !local__is_live(local, holder->function, holder->pc) ||
		    !find_struct_pointed_at(&local->type, &pointee))
			continue;
		id = dwarf_types__add(&search->types, &pointee);
		if (id < 0 ||
		    (id = candidates__add(candidates, search->types.btf,
					  (struct candidate){ CANDIDATE_POINTED_AT, id, 0 })))
			return id;
	}
	return 0;
}

static int find_candidates(struct search *search, const struct origin *origin,
			   candidates_t *candidates)
{
	const struct btf *btf = search->types.btf;
	int ret = 0;

	if (origin->kind == ORIGIN_STACK)
		return add_stack_variables(search, origin, candidates);
	if (origin->data) {
		const u32 id = (origin->kind == ORIGIN_RESULT ? type_of_values : type_of_global)(
			btf, origin->data->name);

		/* If the memory is not declared as a struct, rely on the pointers to it. */
		ret = candidates__add_within(candidates, btf, id, origin->offset);
		if (!ret && candidates->items->kind == CANDIDATE_OPAQUE)
			candidates->nr = 0;
	}
	vec__for_each(holder, &search->flow.holders) {
		if (!ret && value__has(holder->value, origin))
			ret = add_pointers_in(search, holder, candidates);
	}
	return ret;
}

static int take_record(struct search *search, const struct origin *data, const struct value *sizes,
		       u32 *id, struct error *err)
{
	const struct btf *btf = search->types.btf;
	candidates_t candidates = {};
	int ret = find_candidates(search, data, &candidates);

	if (ret)
		error__sys(err, -ret, "cannot read a type in its DWARF");
	else if (!sizes)
		ret = candidates__choose(&candidates, btf, SIZE_VARIES, id, err);
	value__for_each(size, sizes)
		ret = ret ?: candidates__choose(&candidates, btf, size->offset, id, err);
	vec__exit(&candidates);
	if (ret != -ENOENT || search->dwarf)
		return ret;
	error__set(err, ENOENT,
		   "the object has no DWARF, and its BTF does not give a record's type");
	return error__hint(err, "compile it with -g, and do not strip it");
}

static int take_send(struct search *search, const struct send *send, u32 *id, struct error *err)
{
	bool any = false;

	value__for_each(data, send->data) {
		/* Skip the NULL of a failed lookup. The verifier lets no program send from it. */
		if (data->kind == ORIGIN_NUMBER)
			continue;
		any = true;
		if (take_record(search, data, send->size, id, err))
			return error__code(err);
	}
	return any ? 0 :
		     error__set(err, ENOENT, "a record's address cannot be followed to its source");
}

static bool names_map(const struct value *value, const char *map)
{
	value__for_each(origin, value) {
		if (origin->kind == ORIGIN_SYMBOL && strcmp(origin->data->name, map) == 0)
			return true;
	}
	return false;
}

/* Returns whether the map @value is unknown: it comes from a map of maps, or tracking lost it. */
static bool may_be_any_map(const struct value *value)
{
	value__for_each(origin, value) {
		if (origin->kind == ORIGIN_RESULT)
			return true;
	}
	return !value;
}

static int take_sends(struct search *search, const char *map, u32 *id, struct error *err)
{
	const struct send *first = NULL;

	vec__for_each(send, &search->flow.sends)
		first = first ?: names_map(send->map, map) ? send : NULL;
	if (!first)
		return error__set(err, ENOENT, "no program is seen to send to it");
	vec__for_each(send, &search->flow.sends) {
		if ((names_map(send->map, map) ||
		     (may_be_any_map(send->map) && send->to_ringbuf == first->to_ringbuf)) &&
		    take_send(search, send, id, err))
			return error__code(err);
	}
	return 0;
}

static int search_elf(struct sent_type *type, Elf *elf, const char *map, struct error *err)
{
	struct search search = { .types.btf = type->btf };
	int ret = code__read(&search.code, elf) ?: flow__follow(&search.flow, &search.code);

	search.dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	if (ret == -E2BIG)
		error__set(err, E2BIG, "its programs are too large to follow");
	else if (ret)
		error__nomem(err);
	else
		ret = take_sends(&search, map, &type->id, err);
	hash_map__for_each(locals_t, locals, &search.locals)
		vec__exit(locals);
	hash_map__exit(&search.locals);
	hash_map__exit(&search.types.ids);
	dwarf_end(search.dwarf);
	flow__exit(&search.flow);
	code__exit(&search.code);
	return ret;
}

int sent_type__find(struct sent_type *type, const struct buf *image, const char *map,
		    struct error *err)
{
	/* Work on a copy: libelf writes to section headers when libdw decompresses a section. */
	struct buf copy = {};
	Elf *elf;
	int ret;

	buf__add(&copy, image->data, image->len);
	elf_version(EV_CURRENT);
	elf = copy.failed ? NULL : elf_memory(copy.data, copy.len);
	*type = (struct sent_type){ .btf = elf ? read_btf(elf) : NULL };
	if (type->btf && btf_check__is_sound(type->btf))
		ret = search_elf(type, elf, map, err);
	else
		ret = copy.failed ? error__nomem(err) :
				    error__set(err, ENOEXEC, "the object is damaged");
	if (ret)
		type->id = 0;
	else
		candidate__add_name(type->btf, type->id, &type->name);
	elf_end(elf);
	buf__exit(&copy);
	return ret;
}

void sent_type__exit(struct sent_type *type)
{
	btf__free(type->btf);
	buf__exit(&type->name);
	*type = (struct sent_type){};
}
