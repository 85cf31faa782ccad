// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/candidates.h"

#include "util/btf/layout.h"

/* Two types count as different if comparing them takes more steps than this. */
#define VISITS_MAX (LAYOUT_FIELDS_MAX * LAYOUT_DEPTH_MAX)

static bool is_struct(const struct btf *btf, u32 id)
{
	const struct btf_type *type = btf_type__resolve(btf, &id);

	return type && btf_is_composite(type);
}

int candidates__add(candidates_t *candidates, const struct btf *btf, struct candidate candidate)
{
	if (candidate.kind != CANDIDATE_OPAQUE && !is_struct(btf, candidate.id))
		return 0;
	vec__for_each(other, candidates) {
		if (other->id == candidate.id && other->kind == candidate.kind &&
		    other->room == candidate.room)
			return 0;
	}
	return vec__append(candidates, candidate);
}

/*
 * Returns the type of the member or element of @id that contains the byte at *@offset, or 0. Makes
 * *@offset relative to that member or element.
 */
static u32 step_in(const struct btf *btf, u32 id, s64 *offset)
{
	const struct btf_type *type = btf_type__resolve(btf, &id);

	if (!type || *offset < 0 || *offset >= btf__resolve_size(btf, id))
		return 0;
	if (btf_is_array(type)) {
		const s64 size = btf__resolve_size(btf, btf_array(type)->type);

		*offset %= max(size, (s64)1);
		return btf_array(type)->type;
	}
	/* Do not descend into a union: nothing says which member is in use. */
	for (u32 i = btf_is_struct(type) ? btf_vlen(type) : 0; i--;) {
		const s64 start = btf_member_bit_offset(type, i) / 8;

		if (start <= *offset) {
			*offset -= start;
			return btf_members(type)[i].type;
		}
	}
	return 0;
}

int candidates__add_within(candidates_t *candidates, const struct btf *btf, u32 id, s64 offset)
{
	const struct candidate opaque = { CANDIDATE_OPAQUE, 0,
					  btf__resolve_size(btf, id) - offset };
	bool any = false;

	for (int depth = 0; id && depth < LAYOUT_DEPTH_MAX; depth++) {
		if (!offset && is_struct(btf, id)) {
			any = true;
			if (candidates__add(candidates, btf, (struct candidate){ .id = id }))
				return -ENOMEM;
		}
		id = step_in(btf, id, &offset);
	}
	return any ? 0 : candidates__add(candidates, btf, opaque);
}

static bool same_name(const struct btf *btf, u32 a, u32 b)
{
	return strcmp(btf__name_by_offset(btf, a) ?: "", btf__name_by_offset(btf, b) ?: "") == 0;
}

/* Compares types by structure, since a struct can have one ID from BTF and another from DWARF. */
static bool is_same(const struct btf *btf, u32 id_a, u32 id_b, int depth, int *visits)
{
	const struct btf_type *a = btf_type__resolve(btf, &id_a),
			      *b = btf_type__resolve(btf, &id_b);

	if (id_a == id_b)
		return true;
	if (!a || !b || depth > LAYOUT_DEPTH_MAX || ++*visits > VISITS_MAX ||
	    (btf_kind(a) != btf_kind(b) && !(btf_is_any_enum(a) && btf_is_any_enum(b))))
		return false;
	if (btf_is_ptr(a))
		return true;
	if (btf_is_array(a))
		return btf_array(a)->nelems == btf_array(b)->nelems &&
		       is_same(btf, btf_array(a)->type, btf_array(b)->type, depth + 1, visits);
	if (a->size != b->size || btf_vlen(a) != btf_vlen(b) ||
	    !same_name(btf, a->name_off, b->name_off))
		return false;
	for (u32 i = 0; btf_is_composite(a) && i < btf_vlen(a); i++) {
		if (btf_member_bit_offset(a, i) != btf_member_bit_offset(b, i) ||
		    !same_name(btf, btf_members(a)[i].name_off, btf_members(b)[i].name_off) ||
		    !is_same(btf, btf_members(a)[i].type, btf_members(b)[i].type, depth + 1,
			     visits))
			return false;
	}
	return true;
}

static bool is_same_type(const struct btf *btf, u32 a, u32 b)
{
	return is_same(btf, a, b, 0, &(int){ 0 });
}

static bool starts_with(const struct btf *btf, u32 outer, u32 inner, int depth, int *visits)
{
	const struct btf_type *type = btf_type__resolve(btf, &outer);

	if (!type || depth > LAYOUT_DEPTH_MAX || ++*visits > VISITS_MAX)
		return false;
	if (is_same(btf, outer, inner, 0, visits))
		return true;
	if (btf_is_array(type))
		return starts_with(btf, btf_array(type)->type, inner, depth + 1, visits);
	for (u32 i = 0; btf_is_composite(type) && i < btf_vlen(type); i++) {
		if (!btf_member_bit_offset(type, i) &&
		    starts_with(btf, btf_members(type)[i].type, inner, depth + 1, visits))
			return true;
	}
	return false;
}

static bool holds(const struct btf *btf, u32 outer, u32 inner)
{
	return starts_with(btf, outer, inner, 0, &(int){ 0 });
}

enum fit {
	FIT_NONE,
	FIT_BY_TAIL,
	FIT_EXACT
};

/* If a struct's last member is an array, a record may end anywhere in that array. */
static enum fit how_it_fits(const struct btf *btf, u32 id, s64 size)
{
	const struct btf_type *type = btf_type__resolve(btf, &id), *last;
	u32 index;

	if (size == type->size)
		return FIT_EXACT;
	if (!btf_is_struct(type) || !btf_vlen(type))
		return FIT_NONE;
	index = btf_vlen(type) - 1;
	id = btf_members(type)[index].type;
	last = btf_type__resolve(btf, &id);
	if (!last || !btf_is_array(last))
		return FIT_NONE;
	if (size == SIZE_VARIES || (size >= btf_member_bit_offset(type, index) / 8 &&
				    (size < type->size || !btf_array(last)->nelems)))
		return FIT_BY_TAIL;
	return FIT_NONE;
}

void candidate__add_name(const struct btf *btf, u32 id, struct buf *out)
{
	const struct btf_type *declared = btf__type_by_id(btf, id);
	const struct btf_type *type = btf_type__resolve(btf, &id);
	const char *kind = btf_is_union(type) ? "union" : "struct";

	while (btf_is_mod(declared))
		declared = btf__type_by_id(btf, declared->type);
	if (*btf_type__name(btf, type))
		buf__printf(out, "%s %s", kind, btf_type__name(btf, type));
	else if (btf_is_typedef(declared))
		buf__printf(out, "%s", btf_type__name(btf, declared));
	else
		buf__printf(out, "a %s without a name", kind);
}

static int blame_both(const struct btf *btf, u32 a, u32 b, struct error *err)
{
	struct buf names = {};

	if (a)
		candidate__add_name(btf, a, &names);
	else
		buf__printf(&names, "a variable that is no struct");
	buf__printf(&names, " or ");
	candidate__add_name(btf, b, &names);
	error__set(err, ENOTUNIQ, "a record can be %s", buf__text(&names));
	buf__exit(&names);
	return error__code(err);
}

/*
 * Returns whether @other makes the choice of @best ambiguous. If one struct is the start of the
 * other, the record's size can decide between them.
 */
static bool is_rival(const struct btf *btf, const struct candidate *other, s64 size, u32 best)
{
	enum fit fit;

	if (other->kind == CANDIDATE_OPAQUE)
		return size <= other->room;
	fit = how_it_fits(btf, other->id, size);
	if ((!fit && other->kind != CANDIDATE_POINTED_AT) || is_same_type(btf, other->id, best))
		return false;
	if (other->kind == CANDIDATE_UNPLACED)
		return fit == FIT_EXACT;
	return (fit && how_it_fits(btf, best, size) != FIT_EXACT) ||
	       !(holds(btf, best, other->id) || holds(btf, other->id, best));
}

int candidates__choose(const candidates_t *candidates, const struct btf *btf, s64 size, u32 *id,
		       struct error *err)
{
	enum fit best_fit = FIT_NONE;
	u32 best = 0;

	vec__for_each(candidate, candidates) {
		const enum fit fit = candidate->kind <= CANDIDATE_POINTED_AT ?
					     how_it_fits(btf, candidate->id, size) :
					     FIT_NONE;

		if (fit > best_fit ||
		    (fit && fit == best_fit && !holds(btf, best, candidate->id))) {
			best_fit = fit;
			best = candidate->id;
		}
	}
	if (!best)
		return error__set(err, ENOENT, "a record is no struct that the object describes");
	vec__for_each(candidate, candidates) {
		if (is_rival(btf, candidate, size, best))
			return blame_both(btf, candidate->id, best, err);
	}
	if (*id && !is_same_type(btf, *id, best))
		return blame_both(btf, *id, best, err);
	*id = *id ?: best;
	return 0;
}
