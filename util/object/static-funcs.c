// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/static-funcs.h"

#include <string.h>

#include "util/btf/btf-type.h"
#include "util/object/elf-image.h"

int static_funcs__add_one(struct btf *btf, const char *name)
{
	int type = btf__add_int(btf, "int", sizeof(int), BTF_INT_SIGNED);

	if (type > 0)
		type = btf__add_func_proto(btf, type);
	return type < 0 ? type : btf__add_func(btf, name, BTF_FUNC_STATIC, type);
}

static int add_twins(struct btf *btf)
{
	const u32 nr = btf__type_cnt(btf);
	int ret = static_funcs__add_one(btf, GATE_FUNC_NAME);
	const int proto = ret < 0 ? 0 : (int)btf__type_by_id(btf, ret)->type;

	for (u32 id = 1; ret >= 0 && id < nr; id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		char *name;

		if (!btf_is_func(type) || btf_vlen(type) != BTF_FUNC_GLOBAL ||
		    !*btf_type__name(btf, type))
			continue;
		/* Copy the name, since adding a type may reallocate the string table. */
		name = strdup(btf_type__name(btf, type));
		ret = name ? btf__add_func(btf, name, BTF_FUNC_STATIC, proto) : -ENOMEM;
		free(name);
	}
	return min(ret, 0);
}

int static_funcs__add(struct buf *image, struct error *err)
{
	struct elf_image elf;
	struct btf *btf = NULL;
	int ret = elf_image__open(&elf, image, err);

	if (!ret && elf_image__find(&elf, ".BTF")) {
		btf = elf_image__btf(&elf, err);
		if (!btf)
			ret = error__code(err);
		else if ((ret = add_twins(btf)))
			error__sys(err, -ret, "cannot extend its BTF");
		else
			ret = elf_image__set_btf(&elf, btf, err) ?: elf_image__commit(&elf, err);
	}
	btf__free(btf);
	elf_image__close(&elf);
	return ret;
}

u32 static_funcs__find(const struct btf *btf, const char *name)
{
	for (u32 id = btf__type_cnt(btf) - 1; id; id--) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (btf_is_func(type) && btf_vlen(type) == BTF_FUNC_STATIC &&
		    strcmp(btf_type__name(btf, type), name) == 0)
			return id;
	}
	return 0;
}
