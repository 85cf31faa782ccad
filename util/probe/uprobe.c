// SPDX-License-Identifier: GPL-2.0-only
/* Probes on functions of programs and libraries. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/probe/probe-set.h"
#include "util/sym/elf-file.h"
#include "util/sys/privilege.h"
#include "util/sys/tracefs.h"

struct search {
	const struct elf_file *file;
	const char *path;
	const struct perf_probe_point *point;
	struct probe_trace_event *tev;
	struct error *err;
};

static int add_if_named(const struct elf_symbol *symbol, void *arg)
{
	const struct search *search = arg;
	const struct perf_probe_point *point = search->point;
	const char *rest = text__after(symbol->name, point->function);
	const GElf_Sym *sym = &symbol->sym;
	int type = GELF_ST_TYPE(sym->st_info);
	u64 offset;

	/* .symtab spells the default version NAME@@VERSION. */
	if (!rest || (*rest && !text__after(rest, "@@")) || symbol->old_version)
		return 0;
	if (type == STT_GNU_IFUNC) {
		error__set(search->err, EINVAL,
			   "%s is an IFUNC, which only picks the code that runs", point->function);
		return error__hint(search->err, "probe the implementation that it picks");
	}
	if (type != STT_FUNC)
		return 0;
	if (point->offset && point->offset >= sym->st_size)
		return error__set(search->err, ERANGE, "%s is only %" PRIu64 " bytes long",
				  point->function, sym->st_size);
	if (!elf_file__code_offset(search->file, sym->st_value + point->offset, &offset))
		return error__set(search->err, ENOEXEC, "%s does not hold the code of %s",
				  search->path, point->function);
	return probe_trace_event__add_site(search->tev, search->path, offset, search->err);
}

static int search_file(struct search *search)
{
	const struct elf_file *file = search->file;
	GElf_Shdr shdr;

	if (file->ehdr.e_type != ET_EXEC && file->ehdr.e_type != ET_DYN)
		return error__set(search->err, ENOEXEC, "%s is neither a program nor a library",
				  search->path);
	if (elf_file__for_each_symbol(file, SHT_SYMTAB, add_if_named, search) ||
	    elf_file__for_each_symbol(file, SHT_DYNSYM, add_if_named, search))
		return error__code(search->err);
	if (search->tev->sites.nr)
		return 0;
	error__set(search->err, ENOENT, "%s has no function %s", search->path,
		   search->point->function);
	if (!elf_file__section_by_type(file, SHT_SYMTAB, &shdr))
		return error__hint(search->err, "it is stripped; 'nm -D' lists the functions left");
	return error__hint(search->err,
			   "'nm' lists its functions; one that was inlined has no symbol");
}

static int uprobe__find(struct probe_set *set, const struct section_spec *spec, tevs_t *tevs,
			struct error *err)
{
	struct elf_file file;
	struct search search = { .file = &file, .point = &spec->point, .err = err };
	char *path;
	int ret;

	if (!tracefs__has(uprobe_ops.events_file))
		return error__set(err, EOPNOTSUPP,
				  "this kernel has no uprobes (CONFIG_UPROBE_EVENTS is off)");
	search.tev = probe_set__new_probe(set, spec, tevs);
	if (!search.tev)
		return error__nomem(err);
	/* The kernel cannot tell, and a breakpoint in the middle of one changes its meaning. */
	if (spec->point.offset)
		pr_warning(
			"%s+%" PRIu64
			" must be the start of an instruction, or the probe will corrupt the program",
			spec->point.function, spec->point.offset);
	search.path = path = realpath(spec->exec, NULL);
	if (!path)
		return error__sys(err, errno, "cannot open %s", spec->exec);
	ret = elf_file__open(&file, path, err) ?: search_file(&search);
	elf_file__close(&file);
	free(path);
	return ret;
}

/* tracefs splits a line at white space, and cuts it at a #. */
static bool tracefs_can_read(const char *path)
{
	for (const unsigned char *p = (const unsigned char *)path; *p; p++) {
		if (*p <= ' ' || *p == '#' || *p >= 0x7f)
			return false;
	}
	return strlen(path) < KiB;
}

static int uprobe__create_site(const struct probe_trace_event *tev,
			       const struct probe_trace_point *site, const char *name,
			       struct error *err)
{
	int fd = file__open_regular(site->where), ret;
	char alias[32], *line;

	if (fd < 0)
		return error__sys(err, -fd, "cannot open %s", site->where);
	snprintf(alias, sizeof(alias), "/proc/self/fd/%d", fd);
	line = text__printf("%c:%s %s:%#" PRIx64, tev->retprobe ? 'r' : 'p', name,
			    tracefs_can_read(site->where) ? site->where : alias, site->offset);
	ret = line ? tracefs__append(uprobe_ops.events_file, line) : -ENOMEM;
	free(line);
	close(fd);
	if (!ret)
		return 0;
	error__sys(err, -ret, "cannot create a uprobe in %s", site->where);
	return privilege__explain(err, PRIVILEGE_TRACEFS);
}

const struct probe_ops uprobe_ops = {
	.name = "uprobe",
	.find = uprobe__find,
	.per_process = true,
	.events_file = "uprobe_events",
	.profile_file = "uprobe_profile",
	.create_site = uprobe__create_site,
};
