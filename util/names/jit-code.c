// SPDX-License-Identifier: GPL-2.0-only
#include "util/names/jit-code.h"

#include <limits.h>
#include <stdio.h>

#include "util/annex/symbols.h"
#include "util/base/file.h"
#include "util/base/log.h"

struct adding {
	struct jit_code *code;
	struct symtab *symtab;
};

static int add_symbol(const struct jit_symbol *symbol, void *arg)
{
	const struct adding *adding = arg;

	return vec__append(&adding->code->times, symbol->time) ?:
		       symtab__add(adding->symtab, (struct symbol){ .start = symbol->start,
								    .size = symbol->size,
								    .name = symbol->name });
}

/* Reads the new entries of @file from @fd, and closes @fd. Does nothing if @fd is negative. */
static int read_more(struct jit_file *file, int fd, struct adding *adding)
{
	int ret = fd < 0 ? 0 : jit_file__read(file, fd, add_symbol, adding);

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

static int read_files(struct adding *adding, const struct symbol_conf *conf, const char *path,
		      pid_t pid)
{
	struct jit_code *code = adding->code;
	/* If a live process has exited, only the files that it left in our own root remain. */
	int fd = conf->live ? open_live_map(pid) : -ENOENT;

	if (read_more(&code->map, fd < 0 && fd != -EPERM ? open_recorded(code, conf, path) : fd,
		      adding))
		return -ENOMEM;
	if (!code->dump_path)
		return 0;
	code->dump.is_dump = true;
	fd = conf->live ? open_live_dump(pid, code->dump_path) : -ENOENT;
	return read_more(&code->dump, fd < 0 ? open_recorded(code, conf, code->dump_path) : fd,
			 adding);
}

static int compare_orders(const void *a, const void *b)
{
	return COMPARE(*(const u32 *)a, *(const u32 *)b);
}

/* @symtab must be sorted. The symbol that was added first is skipped, since it replaces nothing. */
static int list_reuses(struct jit_code *code, const struct symtab *symtab)
{
	const struct symbol *all = symtab->symbols.items;

	for (size_t i = 0; i < symtab->symbols.nr; i++) {
		const bool shares = (i && all[i].start - all[i - 1].start < all[i - 1].reach) ||
				    (i + 1 < symtab->symbols.nr &&
				     all[i + 1].start - all[i].start < all[i].size);

		if (shares && all[i].order && code->times.items[all[i].order] &&
		    vec__append(&code->reuses, all[i].order))
			return -ENOMEM;
	}
	vec__sort(&code->reuses, compare_orders);
	return 0;
}

int jit_code__update(struct jit_code *code, struct symtab *symtab, const struct symbol_conf *conf,
		     const char *path, pid_t pid)
{
	const size_t before = symtab->symbols.nr;
	struct adding adding = { code, symtab };
	int ret;

	if (code->settled)
		return 0;
	ret = stored_symbols__for_each(conf->stored, path, 0, add_symbol, &adding);
	/* A recording in a file is complete, but one from a pipe may still be in progress. */
	code->settled = ret || conf->recorded || conf->packed;
	if (!ret && !conf->packed)
		ret = read_files(&adding, conf, path, pid);
	symtab->newest_wins = true;
	if (symtab->symbols.nr != before)
		symtab__sort(symtab);
	if (ret >= 0 && conf->monotonic && conf->recorded) {
		ret = list_reuses(code, symtab);
		jit_code__advance(code, symtab, 0);
	}
	return min(ret, 0);
}

u64 jit_code__next_change(const struct jit_code *code)
{
	return code->next_reuse < code->reuses.nr ?
		       code->times.items[code->reuses.items[code->next_reuse]] :
		       UINT64_MAX;
}

void jit_code__advance(struct jit_code *code, struct symtab *symtab, u64 time)
{
	while (code->next_reuse < code->reuses.nr && jit_code__next_change(code) <= time)
		code->next_reuse++;
	symtab->nr_current =
		code->next_reuse < code->reuses.nr ? code->reuses.items[code->next_reuse] : 0;
}

void jit_code__exit(struct jit_code *code)
{
	jit_file__exit(&code->map);
	jit_file__exit(&code->dump);
	vec__exit(&code->times);
	vec__exit(&code->reuses);
}
