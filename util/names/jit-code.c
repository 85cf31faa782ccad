// SPDX-License-Identifier: GPL-2.0-only
#include "util/names/jit-code.h"

#include <limits.h>
#include <stdio.h>

#include "util/annex/symbols.h"
#include "util/base/file.h"
#include "util/base/log.h"

static int add_symbol(const struct jit_symbol *symbol, void *symtab)
{
	return symtab__add(symtab, (struct symbol){ .start = symbol->start,
						    .size = symbol->size,
						    .name = symbol->name });
}

/* Closes @fd. */
static int read_more(struct jit_file *file, int fd, struct symtab *symtab)
{
	int ret = fd < 0 ? 0 : jit_file__read(file, fd, add_symbol, symtab);

	file__close(&fd);
	return ret;
}

static int open_recorded(struct jit_code *code, const struct symbol_conf *conf, const char *path)
{
	char whole[PATH_MAX];
	struct stat st;
	int fd;

	snprintf(whole, sizeof(whole), "%s%s", conf->symfs, path);
	fd = file__open_regular(whole);
	if (fd >= 0 && !conf->force && !fstat(fd, &st) && !file__has_trusted_owner(&st)) {
		pr_warning("%s belongs to neither you nor root; -f reads it anyway", whole);
		code->settled = true;
		file__close(&fd);
	}
	return fd;
}

static int open_live_map(pid_t pid)
{
	struct jit_process process = { .own_pid = pid };
	int tmp = jit_process__open_tmp(pid), fd;

	if (tmp < 0)
		return tmp;
	jit_process__read(&process, pid);
	fd = jit_process__open_map(&process, tmp);
	file__close(&tmp);
	return fd < 0 ? -EPERM : fd;
}

static int open_live_dump(pid_t pid, const char *path)
{
	char whole[PATH_MAX];

	snprintf(whole, sizeof(whole), "/proc/%d/root%s", pid, path);
	return file__open_regular(whole);
}

static int read_files(struct jit_code *code, struct symtab *symtab, const struct symbol_conf *conf,
		      const char *path, pid_t pid)
{
	/* Of a live process that has gone, only what it left in our own folders can be had. */
	int fd = conf->live ? open_live_map(pid) : -ENOENT;

	if (read_more(&code->map, fd < 0 && fd != -EPERM ? open_recorded(code, conf, path) : fd,
		      symtab))
		return -ENOMEM;
	if (!code->dump_path)
		return 0;
	code->dump.is_dump = true;
	fd = conf->live ? open_live_dump(pid, code->dump_path) : -ENOENT;
	return read_more(&code->dump, fd < 0 ? open_recorded(code, conf, code->dump_path) : fd,
			 symtab);
}

int jit_code__update(struct jit_code *code, struct symtab *symtab, const struct symbol_conf *conf,
		     const char *path, pid_t pid)
{
	const size_t before = symtab->symbols.nr;
	int ret = 0;

	if (code->settled)
		return 0;
	/* A recording in a file is over. One from a pipe may be going on. */
	code->settled = conf->recorded;
	if (!before && stored_symbols__take(conf->stored, path, 0, symtab))
		code->settled = true;
	else
		ret = read_files(code, symtab, conf, path, pid);
	symtab->newest_wins = true;
	if (symtab->symbols.nr != before)
		symtab__sort(symtab);
	return ret;
}

void jit_code__exit(struct jit_code *code)
{
	jit_file__exit(&code->map);
	jit_file__exit(&code->dump);
}
