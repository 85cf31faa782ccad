// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/annexes.h"

#include <bpf/libbpf.h>

#include "util/annex/object.h"
#include "util/object/bpf-file.h"
#include "util/tables/stored-maps.h"

static struct cursor all_of(const struct buf *buf)
{
	return cursor__new(buf->data, buf->len);
}

void annexes__add_early(struct buf *annexes, const struct run_objects *objects)
{
	vec__for_each(each, &objects->files) {
		const struct bpf_file *file = *each;
		struct buf values = {};

		vec__for_each(set, &file->spec->edits[EDIT_SET]) {
			buf__printf(&values, "%s=", set->key);
			buf__add_string(&values, set->value ?: "");
		}
		stored_object__add(&(struct stored_object){ file->path, all_of(&values),
							    all_of(&file->original),
							    all_of(&file->source) },
				   annexes);
		annexes->failed |= values.failed || file->original.failed || file->source.failed;
		buf__exit(&values);
	}
}

void annexes__add_late(struct buf *annexes, const struct run_objects *objects,
		       const struct jit_files *jit, const struct binaries *binaries,
		       const struct kernel_maps *kernel)
{
	VEC(struct object_maps) all = {};
	bool has_stacks = false;

	vec__for_each(each, &objects->files) {
		const struct bpf_file *file = *each;
		const struct object_maps maps = { file->path, bpf_object__btf(file->object),
						  file->maps };

		annexes->failed |= vec__append(&all, maps);
		vec__for_each(map, &file->maps)
			has_stacks |= map->type == BPF_MAP_TYPE_STACK_TRACE;
	}
	stored_maps__add(all.items, all.nr, annexes);
	vec__exit(&all);
	/*
	 * A stack trace map can hold stacks of unsampled processes, so keep their JIT symbols too.
	 */
	jit_files__store(jit, binaries, has_stacks, annexes);
	buf__add(annexes, kernel->late_symbols.data, kernel->late_symbols.len);
}
