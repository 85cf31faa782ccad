// SPDX-License-Identifier: GPL-2.0-only
#include "util/stacks/code-files.h"

#include <search.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "util/analyze/mmap-record.h"
#include "util/base/file.h"
#include "util/sink/binaries.h"
#include "util/sym/debug-file.h"
#include "util/sym/vdso.h"

/* Idle files stay open a while, so that a program that runs repeatedly is read only once. */
#define IDLE_SWEEPS_MAX 10

static void open_fd(struct code_file *code, int fd)
{
	struct stat st;

	if (fd >= 0 && !fstat(fd, &st) &&
	    debug_file__open_matching(&code->file, &code->key.id, "/proc/self/fd/%d", fd))
		code->modified = st.st_mtim;
	file__close(&fd);
}

static void open_vdso(struct code_file *code)
{
	int fd = memfd_create("vdso", MFD_CLOEXEC);
	struct vdso vdso;

	if (!vdso__read(&vdso) || file__write_all(fd, vdso.image.data, vdso.image.len))
		file__close(&fd);
	vdso__exit(&vdso);
	open_fd(code, fd);
}

void code_files__init(struct code_files *files, const struct unwind_arch *arch,
		      const struct probe_set *probes)
{
	*files = (struct code_files){ .arch = arch,
				      .probes = probes,
				      .anonymous.only_rule = &cfi_missing,
				      .uprobes_page.only_rule = &cfi_uprobes_page };
	open_vdso(&files->vdso);
}

static void close_code(struct code_file *code)
{
	cfi_table__exit(&code->table);
	dwarf_end(code->dwarf);
	hash_map__exit(&code->probed);
	if (code->debug.elf)
		elf_file__close(&code->debug);
	if (code->file.elf)
		elf_file__close(&code->file);
}

static int compare_keys(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct code_key));
}

/* A file that was overwritten in place keeps its inode but has different code. */
static bool is_outdated(const struct code_file *code)
{
	struct stat st;

	return code->file.elf && !code->key.id.size && !fstat(code->file.fd, &st) &&
	       (st.st_mtim.tv_sec != code->modified.tv_sec ||
		st.st_mtim.tv_nsec != code->modified.tv_nsec);
}

/* Hides @code from new mappings. Existing mappings keep using it. */
static void unlist(struct code_files *files, struct code_file *code)
{
	struct code_file **node = tfind(code, &files->by_key, compare_keys);

	if (node && *node == code)
		tdelete(code, &files->by_key, compare_keys);
}

static struct code_file *findnew_file(struct code_files *files, const struct code_key *key)
{
	struct code_file **node = tfind(key, &files->by_key, compare_keys), *code;

	if (node && !is_outdated(*node))
		return *node;
	if (node)
		unlist(files, *node);
	code = calloc(1, sizeof(*code));
	if (!code || vec__append(&files->all, code)) {
		free(code);
		return NULL;
	}
	memcpy(&code->key, key, sizeof(*key));
	return tsearch(code, &files->by_key, compare_keys) ? code : NULL;
}

struct code_file *code_files__findnew(struct code_files *files, const struct perf_record_mmap2 *map)
{
	struct cursor cur = cursor__new(&map->header + 1, map->header.size - sizeof(map->header));
	struct mmap_record record;
	struct code_file *code;
	struct code_key key;

	mmap_record__parse(&record, &map->header, &cur);
	if (strcmp(map->filename, VDSO_NAME) == 0 && map->start > UINT32_MAX)
		return &files->vdso;
	if (strcmp(map->filename, UPROBES_NAME) == 0)
		return &files->uprobes_page;
	if (record.anonymous || map->filename[0] != '/')
		return &files->anonymous;
	memset(&key, 0, sizeof(key));
	key.id = record.build_id;
	if (!key.id.size) {
		key.device = makedev(map->maj, map->min);
		key.inode = map->ino;
	}
	code = findnew_file(files, &key);
	if (!code)
		return NULL;
	code->in_use = true;
	if (!code->file.elf)
		open_fd(code, binary__open_mapped(map, &key.id));
	if (!code->file.elf && key.id.size)
		debug_file__open_cached(&code->file, &key.id, "elf");
	return code;
}

void code_files__sweep(struct code_files *files)
{
	size_t kept = 0;

	vec__for_each(slot, &files->all) {
		struct code_file *code = *slot;

		code->idle_sweeps = code->in_use ? 0 : code->idle_sweeps + 1;
		code->in_use = false;
		if (code->idle_sweeps < IDLE_SWEEPS_MAX) {
			files->all.items[kept++] = code;
			continue;
		}
		unlist(files, code);
		close_code(code);
		free(code);
	}
	files->all.nr = kept;
}

void code_files__exit(struct code_files *files)
{
	vec__for_each(code, &files->all) {
		unlist(files, *code);
		close_code(*code);
		free(*code);
	}
	vec__exit(&files->all);
	close_code(&files->vdso);
}

static bool has_debug_frame(const struct elf_file *file)
{
	GElf_Shdr shdr;

	return elf_file__section_by_name(file, ".debug_frame", &shdr) ||
	       elf_file__section_by_name(file, ".zdebug_frame", &shdr);
}

/*
 * libdw decompresses all of a file's DWARF at once, while the ring buffers fill. So open it only in
 * the few files that have a .debug_frame.
 */
static Dwarf *find_dwarf(void *arg)
{
	struct code_file *code = arg;
	const struct elf_file *file = &code->file;

	if (code->dwarf_read)
		return code->dwarf;
	code->dwarf_read = true;
	if (!has_debug_frame(file) &&
	    debug_file__open_by_build_id(&code->debug, &file->build_id, ""))
		file = &code->debug;
	if (has_debug_frame(file))
		code->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
	return code->dwarf;
}

static bool is_same_file(const struct elf_file *a, const struct elf_file *b)
{
	struct stat of_a, of_b;

	if (a->build_id.size)
		return build_id__equal(&a->build_id, &b->build_id);
	return !fstat(a->fd, &of_a) && !fstat(b->fd, &of_b) && of_a.st_ino == of_b.st_ino;
}

/* In code without CFI, such as a stripped Go program, only a probed entry has a known rule. */
static bool is_probed_entry(const struct probe_set *probes, const struct code_file *code,
			    u64 offset)
{
	vec__for_each(tev, &probes->tevs) {
		vec__for_each(site, &(*tev)->sites) {
			if (site->starts_function && site->offset == offset &&
			    is_same_file(&site->binary->file, &code->file))
				return true;
		}
	}
	return false;
}

const struct cfi_rule *code_files__find_rule(const struct code_files *files, struct code_file *code,
					     u64 offset)
{
	const struct cfi_rule *rule;

	if (!code->file.elf)
		return code->only_rule ?: &cfi_missing;
	if (!code->table_read) {
		code->table_read = true;
		if (cfi_table__init(&code->table, files->arch, &code->file, find_dwarf, code))
			return NULL;
		code->table.is_python = elf_file__is_python(&code->file);
	}
	rule = cfi_table__find(&code->table, offset);
	if (rule && rule->kind == CFI_MISSING && is_probed_entry(files->probes, code, offset))
		return cfi_rule__at_entry(files->arch);
	return rule;
}

bool code_file__looks_like_entry(struct code_file *code, u64 offset)
{
	static const u8 push_rbp = 0x55, endbr64[] = { 0xf3, 0x0f, 0x1e, 0xfa };
	u8 insn[sizeof(endbr64)] = {};
	bool added, *found;

	found = hash_map__findnew(&code->probed, &offset, sizeof(offset), sizeof(*found), &added);
	if (found && added && code->file.elf &&
	    pread(code->file.fd, insn, sizeof(insn), offset) > 0)
		*found = insn[0] == push_rbp || memcmp(insn, endbr64, sizeof(insn)) == 0;
	return found && *found;
}
