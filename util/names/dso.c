// SPDX-License-Identifier: GPL-2.0-only
#include "util/names/dso.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/names/preload.h"
#include "util/sym/debug-file.h"
#include "util/sym/dwarf-file.h"
#include "util/sym/vdso.h"

#define ROOT_SIZE 32

static bool open_own_vdso(const struct dso *dso, struct elf_file *file)
{
	int fd = memfd_create("vdso", MFD_CLOEXEC);
	struct vdso vdso;
	bool found = vdso__read(&vdso) && fd >= 0 &&
		     (dso->build_id.size || dso->conf->release != RELEASE_OTHER) &&
		     !file__write_all(fd, vdso.image.data, vdso.image.len) &&
		     debug_file__open_matching(file, &dso->build_id, "/proc/self/fd/%d", fd);

	vdso__exit(&vdso);
	file__close(&fd);
	return found;
}

/* Whether @file has the recorded inode, if one is known. Closes @file if not. */
static bool has_inode(const struct dso *dso, struct elf_file *file)
{
	struct stat st;

	if (!dso->inode || (!fstat(file->fd, &st) && st.st_ino == dso->inode))
		return true;
	elf_file__close(file);
	return false;
}

static bool open_under(const struct dso *dso, const char *root, struct elf_file *file)
{
	return debug_file__open_matching(file, &dso->build_id, "%s%s", root, dso->path) &&
	       has_inode(dso, file);
}

/* Returns the root to search first: the task's own on a live machine, otherwise the symfs. */
static const char *task_root(const struct dso *dso, char root[ROOT_SIZE])
{
	snprintf(root, ROOT_SIZE, "/proc/%d/root", dso->pid);
	return dso->pid && !access(root, F_OK) ? root : dso->conf->symfs;
}

/* A deleted file can be opened through /proc/PID/map_files for as long as it is mapped. */
static bool open_deleted(const struct dso *dso, struct elf_file *file)
{
	return dso->pid && dso->map_end &&
	       debug_file__open_matching(file, &dso->build_id,
					 "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, dso->pid,
					 dso->map_start, dso->map_end) &&
	       has_inode(dso, file);
}

static bool open_binary(const struct dso *dso, struct elf_file *file)
{
	const struct build_id *id = &dso->build_id;
	char root[ROOT_SIZE];

	if (dso->lack == DSO_LACKS_FILE || dso->conf->packed)
		return false;
	switch (dso->kind) {
	case DSO_FILE:
		return (dso->pid && open_under(dso, task_root(dso, root), file)) ||
		       open_under(dso, dso->conf->symfs, file) || open_deleted(dso, file) ||
		       debug_file__open_cached(file, id, "elf") ||
		       (!dso->conf->live && !dso->conf->eh_frame_only &&
			debug_file__download(file, DEBUGINFOD_BINARY, id, dso->path));
	case DSO_VDSO:
		return debug_file__open_cached(file, id, "vdso") || open_own_vdso(dso, file);
	default:
		return false;
	}
}

static bool open_debug_file(struct dso *dso, const struct elf_file *file, struct elf_file *debug)
{
	char root[ROOT_SIZE];
	const struct debug_search search = { task_root(dso, root), dso->path,
					     !dso->conf->live && dso->kind == DSO_FILE };

	*debug = (struct elf_file){ .fd = -1 };
	dso->no_debug_file = dso->no_debug_file || !debug_file__open(debug, file, &search);
	return !dso->no_debug_file;
}

static void explain_missing_binary(const struct dso *dso)
{
	char hex[BUILD_ID_HEX_SIZE];
	struct elf_file other;

	if (dso->kind != DSO_FILE || dso->conf->live ||
	    !debug_file__open_matching(&other, &(struct build_id){}, "%s%s", dso->conf->symfs,
				       dso->path))
		return;
	elf_file__close(&other);
	pr_warning(
		"%s%s is not the file that was recorded (build ID %s), so its symbols are left out",
		dso->conf->symfs, dso->path, build_id__hex(&dso->build_id, hex));
}

/* Without a build ID, only the modification time can show that the file has changed. */
static void warn_if_newer(const struct dso *dso, const struct elf_file *file)
{
	const struct symbol_conf *conf = dso->conf;
	struct stat st;

	if (dso->kind == DSO_FILE && !dso->build_id.size && !*conf->symfs && conf->recorded &&
	    !fstat(file->fd, &st) && st.st_mtime > conf->recorded)
		pr_warning(
			"%s has changed since the recording, which has no build ID for it: its names may be wrong",
			dso->path);
}

static int read_segments(struct dso *dso, const struct elf_file *file)
{
	GElf_Phdr phdr;

	for (int i = 0; gelf_getphdr(file->elf, i, &phdr); i++) {
		struct segment segment = { phdr.p_offset, phdr.p_filesz, phdr.p_vaddr };

		if (phdr.p_type == PT_LOAD && vec__append(&dso->segments, segment))
			return -ENOMEM;
	}
	return 0;
}

static int load_binary(struct dso *dso)
{
	struct binary_symbols symbols = {};
	struct elf_file file, debug = { .fd = -1 };
	int ret;

	if (!open_binary(dso, &file)) {
		explain_missing_binary(dso);
		if (dso->kind == DSO_FILE || dso->kind == DSO_VDSO)
			dso->lack = DSO_LACKS_FILE;
		return 0;
	}
	warn_if_newer(dso, &file);
	if (dso->kind == DSO_FILE && elf_file__is_stripped(&file) &&
	    !open_debug_file(dso, &file, &debug))
		dso->lack = DSO_LACKS_SYMBOLS;
	ret = read_segments(dso, &file) ?:
					  preload__take(dso->conf->preload, &file, &debug, &symbols);
	dso->symtab = symbols.symtab;
	dso->is_python = symbols.is_python;
	elf_file__close(&debug);
	elf_file__close(&file);
	return ret;
}

int dso__update_jit(struct dso *dso)
{
	int ret = jit_code__update(&dso->jit, &dso->symtab, dso->conf, dso->path, dso->pid);

	dso->lack = dso->symtab.symbols.nr ? DSO_LACKS_SYMBOLS : DSO_LACKS_FILE;
	return ret;
}

int dso__load(struct dso *dso)
{
	if (dso->loaded)
		return 0;
	dso->loaded = true;
	if (dso->kind == DSO_JIT || dso->conf->eh_frame_only)
		return 0;
	if (!dso->conf->packed)
		return load_binary(dso);
	dso->packed = packed_names__find(dso->conf->packed, dso__packed_id(dso));
	dso->lack = dso->packed ? dso->packed->lack : DSO_LACKS_NOTHING;
	dso->is_python = dso->packed && dso->packed->is_python;
	return 0;
}

int dso__find_symbol(struct dso *dso, u64 mapped, struct dso_symbol *found)
{
	struct symbol *symbol = NULL;
	const struct packed_place *place;
	u64 addr;

	*found = (struct dso_symbol){};
	/* A running JIT may have named new code, or replaced old code. */
	if (dso->kind == DSO_JIT ? dso__update_jit(dso) : dso__load(dso))
		return -ENOMEM;
	if (dso->conf->notes_uses &&
	    !hash_map__findnew(&dso->uses, &mapped, sizeof(mapped), 0, NULL))
		return -ENOMEM;
	place = packed_dso__find(dso->packed, mapped);
	if (place)
		*found = (struct dso_symbol){ place->symbol, place->start, place->offset, NULL };
	else if (dso__link_address(dso, mapped, &addr))
		symbol = symtab__find(&dso->symtab, addr);
	if (symbol)
		*found = (struct dso_symbol){ symbol->name, symbol->start, addr - symbol->start,
					      &symbol->priv };
	return 0;
}

int dso__source_frames(struct dso *dso, u64 mapped, struct source_frame frames[SOURCE_MAX_FRAMES])
{
	const struct packed_place *place = packed_dso__find(dso->packed, mapped);
	struct source *source = dso__source(dso);
	u64 addr;

	if (place) {
		memcpy(frames, place->frames, place->nr_frames * sizeof(*frames));
		return place->nr_frames;
	}
	if (!source || !dso__link_address(dso, mapped, &addr))
		return 0;
	return source__frames(source, addr, frames);
}

bool dso__link_address(const struct dso *dso, u64 mapped, u64 *addr)
{
	if (dso->kind != DSO_FILE && dso->kind != DSO_VDSO) {
		*addr = mapped + dso->bias;
		return true;
	}
	vec__for_each(segment, &dso->segments) {
		if (mapped - segment->offset < segment->size) {
			*addr = mapped - segment->offset + segment->addr;
			return true;
		}
	}
	return false;
}

/*
 * Closes the fd once libdw has read what it needs. A system-wide recording can have more files than
 * RLIMIT_NOFILE allows.
 */
static void give_back_fd(struct elf_file *file)
{
	elf_cntl(file->elf, ELF_C_FDDONE);
	file__close(&file->fd);
}

bool dso__open(struct dso *dso, struct elf_file *file)
{
	/* Load first, so that a missing file is searched for and reported only once. */
	return !dso__load(dso) && open_binary(dso, file);
}

static bool take_dwarf(struct dso *dso, struct elf_file *file)
{
	dso->source.title = dso->path;
	dso->source.dwarf = dwarf_file__open(file->elf, dso->path);
	if (!dso->source.dwarf)
		return false;
	give_back_fd(file);
	dso->dwarf_file = *file;
	return true;
}

struct source *dso__source(struct dso *dso)
{
	struct elf_file file, debug;
	GElf_Shdr shdr;

	if (!dso->dwarf_loaded && open_binary(dso, &file)) {
		if (!elf_file__section_by_name(&file, ".debug_info", &shdr) &&
		    open_debug_file(dso, &file, &debug) && !take_dwarf(dso, &debug))
			elf_file__close(&debug);
		if (dso->source.dwarf || !take_dwarf(dso, &file))
			elf_file__close(&file);
	}
	dso->dwarf_loaded = true;
	return dso->source.dwarf ? &dso->source : NULL;
}

static bool has_debug_frame(const struct elf_file *file)
{
	GElf_Shdr shdr;

	return elf_file__section_by_name(file, ".debug_frame", &shdr) ||
	       elf_file__section_by_name(file, ".zdebug_frame", &shdr);
}

bool dso__has_debug_frame(struct dso *dso)
{
	struct elf_file file, debug = { .fd = -1 };
	bool found;

	if (!open_binary(dso, &file))
		return false;
	found = has_debug_frame(&file) ||
		(!elf_file__section_by_name(&file, ".debug_info", &(GElf_Shdr){}) &&
		 open_debug_file(dso, &file, &debug) && has_debug_frame(&debug));
	elf_file__close(&debug);
	elf_file__close(&file);
	return found;
}

void dso__exit(struct dso *dso)
{
	symtab__exit(&dso->symtab);
	jit_code__exit(&dso->jit);
	hash_map__exit(&dso->uses);
	vec__exit(&dso->segments);
	source__exit(&dso->source);
	dwarf_end(dso->source.dwarf);
	elf_end(dso->dwarf_file.elf);
}
