// SPDX-License-Identifier: GPL-2.0-only
#include "util/tables/stack-names.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "util/sym/debug-file.h"
#include "util/sym/demangle.h"
#include "util/sym/kallsyms.h"
#include "util/sys/procfs.h"

/* Reused pids can make a ring of parents. */
#define ANCESTORS_MAX 64

/* What tells one build of a file from another: its build ID, or else its inode. */
struct file_key {
	u64 inode;
	struct build_id id;
	char path[PATH_MAX];
};

struct code_file {
	u32 pid; /* of the latest to map it, under whose root it is looked for first */
	bool tried, open;
	struct elf_file elf;
	struct symtab symtab;
};

struct code_map {
	u64 start, end, offset;
	struct code_file *file;
};

struct process {
	u32 parent;
	VEC(struct code_map) maps; /* the oldest first */
};

static struct process *findnew_process(struct stack_names *names, u32 pid)
{
	return hash_map__findnew(&names->processes, &pid, sizeof(pid), sizeof(struct process),
				 NULL);
}

static void add_map(struct stack_names *names, u32 pid, const struct proc_map *map,
		    const struct build_id *id)
{
	struct process *process = findnew_process(names, pid);
	struct code_file *file;
	struct file_key key;

	if (!process || !(map->prot & PROT_EXEC) || *map->path != '/')
		return;
	memset(&key, 0, offsetof(struct file_key, path));
	key.inode = map->inode;
	key.id = *id;
	snprintf(key.path, sizeof(key.path), "%s", map->path);
	file = hash_map__findnew(&names->files, &key,
				 offsetof(struct file_key, path) + strlen(key.path), sizeof(*file),
				 NULL);
	if (!file)
		return;
	file->pid = pid;
	vec__append(&process->maps, ((struct code_map){ map->start, map->end, map->offset, file }));
}

struct listing {
	struct stack_names *names;
	pid_t pid;
};

static int add_listed_map(const struct proc_map *map, void *arg)
{
	const struct listing *listing = arg;

	add_map(listing->names, listing->pid, map, &(struct build_id){});
	return 0;
}

void stack_names__add_process(struct stack_names *names, pid_t pid)
{
	struct listing listing = { names, pid };
	pids_t tids = {};

	if (hash_map__find(&names->processes, &pid, sizeof(pid)))
		return;
	/* The first thread shows no maps once it has exited. */
	procfs__threads(pid, &tids);
	vec__for_each(tid, &tids) {
		if (procfs__for_each_map(*tid, add_listed_map, &listing) > 0)
			break;
	}
	vec__exit(&tids);
}

static void note_map(struct stack_names *names, const struct perf_record_mmap2 *record)
{
	struct proc_map map = { .start = record->start,
				.end = record->start + record->len,
				.offset = record->pgoff,
				.prot = record->prot,
				.path = record->filename };
	struct build_id id = {};

	if (record->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
		build_id__init(&id, record->build_id, record->build_id_size);
	else
		map.inode = record->ino;
	add_map(names, record->pid, &map, &id);
}

void stack_names__note(struct stack_names *names, const struct perf_event_header *record)
{
	const struct perf_record_fork *fork = (const void *)record;
	struct process *child;

	if (record->type == PERF_RECORD_MMAP2)
		note_map(names, (const void *)record);
	if (record->type == PERF_RECORD_FORK && fork->pid != fork->ppid &&
	    (child = findnew_process(names, fork->pid)))
		child->parent = fork->ppid;
}

static const struct code_map *find_own_map(const struct process *process, u64 ip)
{
	for (size_t i = process->maps.nr; i--;) {
		const struct code_map *map = &process->maps.items[i];

		if (ip >= map->start && ip < map->end)
			return map;
	}
	return NULL;
}

static const struct code_map *find_agreed_map(const struct stack_names *names, u64 ip)
{
	const struct code_map *found = NULL;

	hash_map__for_each(struct process, process, &names->processes) {
		const struct code_map *map = find_own_map(process, ip);

		if (map && found &&
		    (map->file != found->file ||
		     map->start - map->offset != found->start - found->offset))
			return NULL;
		found = found ?: map;
	}
	return found;
}

static const struct code_map *find_map(const struct stack_names *names, u32 pid, u64 ip)
{
	const struct code_map *map = NULL;

	if (!pid)
		return find_agreed_map(names, ip);
	for (int i = 0; !map && i < ANCESTORS_MAX; i++) {
		const struct process *process =
			hash_map__find(&names->processes, &pid, sizeof(pid));

		if (!process)
			break;
		map = find_own_map(process, ip);
		pid = process->parent;
	}
	return map;
}

static bool open_under(struct code_file *file, const char *root)
{
	const struct file_key *key = hash_map__key(file);
	struct stat st;

	if (!debug_file__open_matching(&file->elf, &key->id, "%s%s", root, key->path))
		return false;
	if (key->id.size || (!fstat(file->elf.fd, &st) && st.st_ino == key->inode)) {
		symtab__add_binary(&file->symtab, &file->elf, key->path, root);
		symtab__sort(&file->symtab);
		return true;
	}
	elf_file__close(&file->elf);
	return false;
}

/* Turns *@addr from an offset in the file into the address that its symbols use. */
static const struct symbol *find_in_file(struct code_file *file, u64 *addr)
{
	char root[32];

	if (!file->tried) {
		snprintf(root, sizeof(root), "/proc/%u/root", file->pid);
		file->open = open_under(file, root) || open_under(file, "");
		file->tried = true;
	}
	if (!file->open || !elf_file__code_address(&file->elf, *addr, addr))
		return NULL;
	return symtab__find(&file->symtab, *addr);
}

static int add_kallsym(const struct kallsym *sym, void *symtab)
{
	if (!sym->addr || !kallsym__is_function(sym))
		return 0;
	return symtab__add(symtab,
			   (struct symbol){ .start = sym->addr,
					    .name = sym->name,
					    .reach = MiB,
					    .binding = sym->type == 'T' ? STB_GLOBAL : STB_LOCAL });
}

static const struct symbol *find_in_kernel(struct stack_names *names, u64 ip)
{
	if (!names->kernel_loaded) {
		kallsyms__for_each(PROC_KALLSYMS, add_kallsym, &names->kernel);
		symtab__sort(&names->kernel);
		names->kernel_loaded = true;
	}
	return symtab__find(&names->kernel, ip);
}

void stack_names__add_frame(struct stack_names *names, u32 pid, u64 ip, struct buf *out)
{
	const struct symbol *symbol = NULL;
	const struct code_map *map;
	u64 addr = ip;
	char *plain;

	if ((s64)ip < 0) {
		symbol = find_in_kernel(names, ip);
	} else if ((map = find_map(names, pid, ip))) {
		addr = ip - map->start + map->offset;
		symbol = find_in_file(map->file, &addr);
	}
	if (!symbol) {
		buf__printf(out, "%#" PRIx64, ip);
		return;
	}
	plain = demangle(symbol->name, false);
	buf__printf(out, "%s+0x%" PRIx64, plain ?: symbol->name, addr - symbol->start);
	free(plain);
}

void stack_names__exit(struct stack_names *names)
{
	hash_map__for_each(struct process, process, &names->processes)
		vec__exit(&process->maps);
	hash_map__for_each(struct code_file, file, &names->files) {
		if (file->open)
			elf_file__close(&file->elf);
		symtab__exit(&file->symtab);
	}
	hash_map__exit(&names->processes);
	hash_map__exit(&names->files);
	symtab__exit(&names->kernel);
}
