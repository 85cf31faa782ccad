// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/machine-mmap.h"

#include <stdio.h>
#include <sys/mman.h>

#include "util/base/text.h"
#include "util/sym/modules.h"

struct mmap_record {
	s32 pid;
	s32 tid;
	struct map map;
	struct build_id build_id;
	u64 inode;
	bool executable;
	bool huge;
	const char *path;
};

/* "/lib/modules/.../snd-hda.ko.xz" is "[snd_hda]", which is how kallsyms spells it. */
static const char *intern_module_name(struct machine *machine, const char *path)
{
	char name[MODULE_NAME_SIZE], bracketed[MODULE_NAME_SIZE + 2];

	module__name(name, path + (path[0] == '['));
	snprintf(bracketed, sizeof(bracketed), "[%.*s]", (int)strcspn(name, "]"), name);
	return hash_map__intern(&machine->names, bracketed);
}

/* @tag, a build ID or an address, and @inode tell apart two things of one name. */
static struct dso *findnew_dso(struct machine *machine, enum dso_kind kind, const char *path,
			       const struct build_id *tag, u64 inode)
{
	struct buf key = {};
	struct dso *dso = NULL;
	bool added = false;

	buf__add_u32(&key, kind);
	buf__add(&key, tag, sizeof(*tag));
	buf__add_u64(&key, inode);
	buf__add(&key, path, strlen(path));
	if (!key.failed)
		dso = hash_map__findnew(&machine->dsos, key.data, key.len, sizeof(*dso), &added);
	buf__exit(&key);
	if (!added)
		return dso;
	dso->kind = kind;
	dso->index = machine->dsos.nr;
	dso->conf = &machine->conf;
	dso->build_id = *tag;
	dso->path = (const char *)hash_map__key(dso) + sizeof(u32) + sizeof(*tag) + sizeof(inode);
	dso->inode = inode;
	dso->short_name = kind == DSO_MODULE ? intern_module_name(machine, path) :
					       hash_map__intern(&machine->names, basename(path));
	return dso->short_name ? dso : NULL;
}

/* A module or a BPF program. Loaded again elsewhere, it is another dso. */
static struct dso *findnew_kernel_part(struct machine *machine, enum dso_kind kind,
				       const char *name, u64 base)
{
	struct build_id tag;
	struct dso *dso;

	build_id__init(&tag, &base, sizeof(base));
	dso = findnew_dso(machine, kind, name, &tag, 0);
	if (dso)
		dso->base = base;
	return dso;
}

int machine__add_kernel(struct machine *machine)
{
	machine->kernel.text.dso =
		findnew_dso(machine, DSO_KERNEL, KERNEL_DSO_NAME, &(struct build_id){}, 0);
	return machine->kernel.text.dso ? 0 : -ENOMEM;
}

int machine__process_build_id(struct machine *machine, u16 misc, struct cursor *cur)
{
	u8 cpumode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	const u8 *bytes;
	const char *path;
	struct build_id *id;

	cursor__u32(cur); /* the pid, which tells a guest's files from the host's */
	bytes = cursor__take(cur, round_up(BUILD_ID_MAX, sizeof(u64)));
	path = cursor__cstring(cur);
	if (cur->failed)
		return 0;
	if (cpumode == PERF_RECORD_MISC_GUEST_KERNEL || cpumode == PERF_RECORD_MISC_GUEST_USER)
		return 0;
	/* perf names the kernel after the vmlinux that it has found, if any. */
	if (cpumode == PERF_RECORD_MISC_KERNEL &&
	    (strcmp(path, KERNEL_DSO_NAME) == 0 || strstr(basename(path), "vmlinux")))
		id = &machine->kernel.text.dso->build_id;
	else
		id = hash_map__findnew(&machine->build_ids, path, strlen(path), sizeof(*id), NULL);
	if (!id)
		return -ENOMEM;
	build_id__init(id, bytes,
		       misc & PERF_RECORD_MISC_BUILD_ID_SIZE ? bytes[BUILD_ID_MAX] : BUILD_ID_MAX);
	return 0;
}

static int insert_map(struct machine *machine, struct maps *maps, struct map map)
{
	maps->version = ++machine->last_version;
	return maps__insert(maps, map);
}

static int map_in_kernel(struct machine *machine, struct mmap_record *record)
{
	const char *anchor_name = text__after(record->path, KERNEL_DSO_NAME);
	struct kernel *kernel = &machine->kernel;
	struct map *map = &record->map;

	if (anchor_name) {
		kernel->text.start = kernel->text.pgoff = map->start;
		/* Under kptr_restrict the recorder knew neither end. */
		kernel->text.end = map->end > map->start ? map->end : UINT64_MAX;
		kernel->maps.version = ++machine->last_version;
		kernel->anchor = map->pgoff;
		kernel->anchor_name = arena__strdup(&machine->arena, anchor_name);
		if (record->build_id.size)
			kernel->text.dso->build_id = record->build_id;
		return kernel->anchor_name ? 0 : -ENOMEM;
	}
	if (record->path[0] != '/' && record->path[0] != '[')
		return 0;
	map->pgoff = 0;
	map->dso = findnew_kernel_part(machine, DSO_MODULE, record->path, map->start);
	if (!map->dso)
		return -ENOMEM;
	/* perf shows a module's path only if the recording has its build ID. */
	if (!hash_map__find(&machine->build_ids, record->path, strlen(record->path)))
		map->dso->path = map->dso->short_name;
	return insert_map(machine, &kernel->maps, *map);
}

static bool is_anonymous(const struct mmap_record *record)
{
	static const char *const prefixes[] = {
		"//anon", "/dev/zero", "/anon_hugepage", "[anon:", "[stack", "[heap]", "/SYSV",
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (text__after(record->path, prefixes[i]))
			return true;
	}
	return record->huge;
}

static int map_in_process(struct machine *machine, struct mmap_record *record)
{
	struct thread *thread = machine__findnew_thread(machine, record->pid, record->tid);
	const struct build_id *id = &record->build_id;
	const char *path = record->path;
	enum dso_kind kind = DSO_FILE;
	char jit_map[32];
	bool live_file;

	if (!thread)
		return -ENOMEM;
	if (is_anonymous(record)) {
		kind = record->executable ? DSO_JIT : DSO_ANON;
		record->map.pgoff = record->map.start;
		snprintf(jit_map, sizeof(jit_map), "/tmp/perf-%d.map", record->pid);
		path = record->executable ? jit_map : path;
	} else if (strcmp(path, VDSO_NAME) == 0) {
		record->map.pgoff = 0;
		/* A 32-bit process has another vDSO than the one whose build ID is recorded. */
		kind = record->map.start > UINT32_MAX ? DSO_VDSO : DSO_ANON;
	} else if (path[0] != '/') {
		kind = DSO_ANON;
	}
	if (!id->size)
		id = hash_map__find(&machine->build_ids, path, strlen(path)) ?: id;
	live_file = machine->conf.live && kind == DSO_FILE;
	record->map.dso = findnew_dso(machine, kind, path, id, live_file ? record->inode : 0);
	if (record->map.dso && live_file)
		record->map.dso->pid = record->pid;
	return record->map.dso ? insert_map(machine, thread->maps, record->map) : -ENOMEM;
}

int machine__process_mmap(struct machine *machine, const struct perf_event_header *header,
			  struct cursor *cur)
{
	struct mmap_record record = { .executable = !(header->misc & PERF_RECORD_MISC_MMAP_DATA) };

	record.pid = cursor__u32(cur);
	record.tid = cursor__u32(cur);
	record.map.start = cursor__u64(cur);
	if (__builtin_add_overflow(record.map.start, cursor__u64(cur), &record.map.end))
		record.map.end = UINT64_MAX;
	record.map.pgoff = cursor__u64(cur);
	if (header->type == PERF_RECORD_MMAP2) {
		const u8 *id = cursor__take(cur, sizeof(u32) + BUILD_ID_MAX);

		if (id && (header->misc & PERF_RECORD_MISC_MMAP_BUILD_ID))
			build_id__init(&record.build_id, id + sizeof(u32), id[0]);
		else if (id) /* after the device's two numbers */
			memcpy(&record.inode, id + 2 * sizeof(u32), sizeof(record.inode));
		record.executable = cursor__u32(cur) & PROT_EXEC;
		record.huge = cursor__u32(cur) & MAP_HUGETLB;
	}
	record.path = cursor__cstring(cur);
	if (cur->failed)
		return 0;
	switch (header->misc & PERF_RECORD_MISC_CPUMODE_MASK) {
	case PERF_RECORD_MISC_GUEST_KERNEL:
		return 0;
	case PERF_RECORD_MISC_KERNEL:
		return map_in_kernel(machine, &record);
	default:
		return map_in_process(machine, &record);
	}
}

int machine__process_ksymbol(struct machine *machine, struct cursor *cur)
{
	u64 start = cursor__u64(cur);
	struct symbol symbol = { .size = cursor__u32(cur) };
	struct map map = { .start = start, .end = start + symbol.size };
	u16 flags;

	cursor__number(cur, sizeof(u16)); /* its type */
	flags = cursor__number(cur, sizeof(flags));
	symbol.name = cursor__cstring(cur);
	if (cur->failed)
		return 0;
	if (!(flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER)) {
		map.dso = findnew_kernel_part(machine, DSO_KSYMBOL, symbol.name, start);
		if (!map.dso || (!map.dso->loaded && symtab__add(&map.dso->symtab, symbol)))
			return -ENOMEM;
		map.dso->loaded = true;
	}
	return insert_map(machine, &machine->kernel.maps, map);
}
