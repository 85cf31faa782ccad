// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/dsos.h"

#include <stdio.h>

#include "util/sym/modules.h"

/* Turns "/lib/modules/.../snd-hda.ko.xz" into "[snd_hda]", which is how kallsyms spells it. */
static const char *intern_module_name(struct dsos *dsos, const char *path)
{
	char name[MODULE_NAME_SIZE], bracketed[MODULE_NAME_SIZE + 2];

	module__name(name, path + (path[0] == '['));
	snprintf(bracketed, sizeof(bracketed), "[%.*s]", (int)strcspn(name, "]"), name);
	return hash_map__intern(&dsos->names, bracketed);
}

/* @tag is a build ID or a load address. With @inode, it distinguishes dsos of the same path. */
static struct dso *findnew_dso(struct dsos *dsos, enum dso_kind kind, const char *path,
			       const struct build_id *tag, u64 inode)
{
	struct buf *key = &dsos->key;
	struct dso *dso = NULL;
	bool added = false;

	buf__truncate(key, 0);
	buf__add_u32(key, kind);
	buf__add(key, tag, sizeof(*tag));
	buf__add_u64(key, inode);
	buf__add(key, path, strlen(path));
	if (!key->failed)
		dso = hash_map__findnew(&dsos->all, key->data, key->len, sizeof(*dso), &added);
	if (!added)
		return dso;
	dso->kind = kind;
	dso->index = dsos->all.nr;
	dso->conf = dsos->conf;
	dso->build_id = *tag;
	dso->path = (const char *)hash_map__key(dso) + sizeof(u32) + sizeof(*tag) + sizeof(inode);
	dso->inode = inode;
	dso->short_name = kind == DSO_MODULE ? intern_module_name(dsos, path) :
					       hash_map__intern(&dsos->names, basename(path));
	return dso->short_name ? dso : NULL;
}

/* For a module or a BPF program. If it is loaded again at another address, it is a new dso. */
static struct dso *findnew_kernel_part(struct dsos *dsos, enum dso_kind kind, const char *name,
				       u64 base)
{
	struct build_id tag;
	struct dso *dso;

	build_id__init(&tag, &base, sizeof(base));
	dso = findnew_dso(dsos, kind, name, &tag, 0);
	if (dso)
		dso->base = base;
	return dso;
}

struct dso *dsos__findnew_kernel(struct dsos *dsos)
{
	return findnew_dso(dsos, DSO_KERNEL, KERNEL_DSO_NAME, &(struct build_id){}, 0);
}

struct dso *dsos__findnew_module(struct dsos *dsos, const char *path, u64 base)
{
	struct dso *dso = findnew_kernel_part(dsos, DSO_MODULE, path, base);

	/* perf shows a module's path only if the recording has its build ID. */
	if (dso && !hash_map__find(&dsos->build_ids, path, strlen(path)))
		dso->path = dso->short_name;
	return dso;
}

struct dso *dsos__findnew_ksymbol(struct dsos *dsos, struct symbol symbol, u64 base)
{
	struct dso *dso = findnew_kernel_part(dsos, DSO_KSYMBOL, symbol.name, base);

	if (!dso || (!dso->loaded && symtab__add(&dso->symtab, symbol)))
		return NULL;
	dso->loaded = true;
	return dso;
}

struct dso *dsos__findnew_jit(struct dsos *dsos, s32 pid)
{
	char path[32];
	struct dso *dso;

	snprintf(path, sizeof(path), JIT_MAP_PATH, pid);
	dso = findnew_dso(dsos, DSO_JIT, path, &(struct build_id){}, 0);
	if (dso)
		dso->pid = pid;
	return dso;
}

struct dso *dsos__findnew_mapped(struct dsos *dsos, struct mmap_record *record)
{
	const struct build_id *id = &record->build_id;
	const char *path = record->path;
	enum dso_kind kind = DSO_FILE;
	struct dso *dso;
	bool live_file;

	if (!id->size)
		id = hash_map__find(&dsos->build_ids, path, strlen(path)) ?: id;
	/* A memfd may hold a whole binary, which then has a build ID. */
	if (record->anonymous && !id->size) {
		record->map.pgoff = record->map.start;
		if (record->executable)
			return dsos__findnew_jit(dsos, record->pid);
		kind = DSO_ANON;
	} else if (strcmp(path, VDSO_NAME) == 0) {
		record->map.pgoff = 0;
		/*
		 * The recorded build ID is that of the 64-bit vDSO. A 32-bit process has a
		 * different vDSO.
		 */
		kind = record->map.start > UINT32_MAX ? DSO_VDSO : DSO_ANON;
	} else if (path[0] != '/') {
		kind = DSO_ANON;
	}
	live_file = dsos->conf->live && kind == DSO_FILE;
	dso = findnew_dso(dsos, kind, path, id, live_file ? record->inode : 0);
	if (dso)
		dso->is_code |= record->executable;
	if (dso && live_file) {
		dso->pid = record->pid;
		dso->map_start = record->map.start;
		dso->map_end = record->map.end;
	}
	return dso;
}

struct build_id *dsos__findnew_build_id(struct dsos *dsos, const char *path)
{
	return hash_map__findnew(&dsos->build_ids, path, strlen(path), sizeof(struct build_id),
				 NULL);
}

void dsos__exit(struct dsos *dsos)
{
	hash_map__for_each(struct dso, dso, &dsos->all)
		dso__exit(dso);
	hash_map__exit(&dsos->all);
	hash_map__exit(&dsos->names);
	hash_map__exit(&dsos->build_ids);
	buf__exit(&dsos->key);
}
