// SPDX-License-Identifier: GPL-2.0-only
#include "util/image/kernel-btf.h"

#include <bpf/btf.h>
#include <dirent.h>
#include <string.h>

const struct btf *kernel_btf__of(struct kernel_btf *all, const char *module)
{
	struct btf *base = module ? (struct btf *)kernel_btf__of(all, NULL) : NULL, **slot;
	bool added;

	if (module && !base)
		return NULL;
	slot = hash_map__findnew(&all->by_module, module ?: "", strlen(module ?: ""), sizeof(*slot),
				 &added);
	if (slot && added)
		*slot = module ? btf__load_module_btf(module, base) : btf__load_vmlinux_btf();
	return slot ? *slot : NULL;
}

static const struct btf_type *find_in(const struct btf *btf, const char *name)
{
	int id = btf ? btf__find_by_name_kind(btf, name, BTF_KIND_FUNC) : 0;

	return id > 0 ? btf__type_by_id(btf, btf__type_by_id(btf, id)->type) : NULL;
}

const struct btf_type *kernel_btf__find_function(struct kernel_btf *all, const char *name,
						 const struct btf **btf)
{
	const struct btf_type *proto = find_in(*btf = kernel_btf__of(all, NULL), name);
	DIR *modules = proto ? NULL : opendir("/sys/kernel/btf");

	for (const struct dirent *entry; modules && !proto && (entry = readdir(modules));) {
		if (*entry->d_name != '.' && strcmp(entry->d_name, "vmlinux") != 0)
			proto = find_in(*btf = kernel_btf__of(all, entry->d_name), name);
	}
	if (modules)
		closedir(modules);
	return proto;
}

void kernel_btf__exit(struct kernel_btf *all)
{
	hash_map__for_each(struct btf *, btf, &all->by_module)
		btf__free(*btf);
	hash_map__exit(&all->by_module);
}
