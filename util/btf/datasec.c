// SPDX-License-Identifier: GPL-2.0-only
#include "util/btf/datasec.h"

#include "util/base/buf.h"

static bool leaves(const datasec_moves_t *moves, u32 section, u32 var)
{
	vec__for_each(move, moves) {
		if (move->from == section && move->var.type == var)
			return true;
	}
	return false;
}

static void add_section(struct buf *types, const struct btf_type *section, u32 id,
			const datasec_moves_t *moves)
{
	struct btf_type head = *section;
	struct buf vars = {};
	u32 nr;

	for (u32 i = 0; i < btf_vlen(section); i++) {
		const struct btf_var_secinfo *var = btf_var_secinfos(section) + i;

		if (!leaves(moves, id, var->type))
			buf__add(&vars, var, sizeof(*var));
	}
	vec__for_each(move, moves) {
		if (move->to == id)
			buf__add(&vars, &move->var, sizeof(move->var));
		if (move->to == id || move->from == id)
			head.size = 0;
	}
	nr = vars.len / sizeof(struct btf_var_secinfo);
	head.info = BTF_KIND_DATASEC << 24 | nr;
	/* The ELF file may lack the emptied section. Type IDs must stay, so use an empty struct. */
	if (!nr)
		head = (struct btf_type){ .info = BTF_KIND_STRUCT << 24 };
	buf__add(types, &head, sizeof(head));
	buf__add(types, vars.data, vars.len);
	types->failed |= vars.failed || nr > UINT16_MAX;
	buf__exit(&vars);
}

struct btf *datasec__move_vars(const struct btf *btf, const datasec_moves_t *moves)
{
	const u32 count = btf__type_cnt(btf);
	struct btf_header header;
	struct btf *moved = NULL;
	struct buf raw = {};
	const char *old;
	u32 size;

	old = btf__raw_data(btf, &size);
	if (!old)
		return NULL;
	memcpy(&header, old, sizeof(header));
	buf__add(&raw, old, header.hdr_len);
	for (u32 id = 1; id < count; id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		const char *end = id + 1 < count ?
					  (const char *)btf__type_by_id(btf, id + 1) :
					  (const char *)btf__type_by_id(btf, 1) + header.type_len;

		if (btf_is_datasec(type))
			add_section(&raw, type, id, moves);
		else
			buf__add(&raw, type, end - (const char *)type);
	}
	size = raw.len - header.hdr_len;
	buf__add(&raw, old + header.hdr_len + header.str_off, header.str_len);
	if (!raw.failed) {
		header.type_off = 0;
		header.type_len = header.str_off = size;
		memcpy(raw.data, &header, sizeof(header));
		moved = btf__new(raw.data, raw.len);
	}
	buf__exit(&raw);
	return moved;
}
