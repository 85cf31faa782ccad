// SPDX-License-Identifier: GPL-2.0-only
#include "util/image/user-image.h"

#include <string.h>
#include <sys/stat.h>

#include "util/base/log.h"
#include "util/image/debuginfo.h"
#include "util/sym/debug-file.h"
#include "util/sym/stripped.h"

struct loading {
	struct user_image *binary;
	bool extra;
	VEC(const char *) versions; /* symbol version names, by version index */
};

static struct user_image *binary_of(struct image *image)
{
	return container_of(image, struct user_image, image);
}

static int read_versions(struct loading *loading)
{
	const struct elf_file *file = &loading->binary->file;
	GElf_Shdr shdr = {};
	Elf_Data *data = elf_getdata(elf_file__section_by_type(file, SHT_GNU_verdef, &shdr), NULL);
	GElf_Verdaux aux;
	GElf_Verdef def;

	for (size_t at = 0; at < INT_MAX && gelf_getverdef(data, at, &def); at += def.vd_next) {
		while (loading->versions.nr <= def.vd_ndx) {
			if (!vec__push(&loading->versions))
				return -ENOMEM;
		}
		if (!(def.vd_flags & VER_FLG_BASE) && gelf_getverdaux(data, at + def.vd_aux, &aux))
			loading->versions.items[def.vd_ndx] =
				elf_strptr(file->elf, shdr.sh_link, aux.vda_name);
		if (!def.vd_next)
			break;
	}
	return 0;
}

static int add_symbol(const struct elf_symbol *symbol, void *arg)
{
	const struct loading *loading = arg;
	struct image *image = &loading->binary->image;
	const char *at = strchrnul(symbol->name, '@');
	int type = GELF_ST_TYPE(symbol->sym.st_info);
	struct func_symbol function = {
		.name = symbol->name,
		.version = symbol->version < loading->versions.nr ?
				   loading->versions.items[symbol->version] :
				   NULL,
		.addr = symbol->sym.st_value,
		.size = symbol->sym.st_size,
		.old_version = symbol->old_version,
		.ifunc = type == STT_GNU_IFUNC,
		.extra = loading->extra,
	};

	if (type != STT_FUNC && type != STT_GNU_IFUNC)
		return 0;
	if (*at || loading->extra)
		function.name = arena__copy(&image->arena, symbol->name, at - symbol->name);
	/* .symtab spells the default version NAME@@VERSION, and the others NAME@VERSION. */
	if (*at) {
		function.version = arena__strdup(&image->arena, at + strspn(at, "@"));
		function.old_version = at[1] != '@';
	}
	return function.name ? vec__append(&image->functions, function) : -ENOMEM;
}

static int add_symbols(struct user_image *binary, u32 table, struct error *err)
{
	struct loading loading = { .binary = binary };
	int ret = table == SHT_DYNSYM ? read_versions(&loading) : 0;

	ret = ret ?: elf_file__for_each_symbol(&binary->file, table, add_symbol, &loading);
	vec__exit(&loading.versions);
	return ret ? error__nomem(err) : 0;
}

/* Opens the debug file on the first call. Returns whether binary->debug is open. */
static bool open_debug_file(struct user_image *binary)
{
	const char *path = binary->where.path + binary->where.root_len;
	char *root =
		binary->debug_tried ? NULL : strndup(binary->where.path, binary->where.root_len);

	if (root && debug_file__open(&binary->debug, &binary->file,
				     &(struct debug_search){ root, path, .downloads = true }))
		pr_verbose("opened the debug file of %s", binary->where.path);
	binary->debug_tried = true;
	free(root);
	return binary->debug.elf;
}

int user_image__for_each_stripped_symbol(struct user_image *binary, elf_symbol_fn fn, void *arg)
{
	if (!binary->image.stripped)
		return 0;
	open_debug_file(binary);
	return stripped__for_each_symbol(&binary->file, &binary->debug, fn, arg);
}

static int add_extra_functions(struct image *image, struct error *err)
{
	struct loading loading = { .binary = binary_of(image), .extra = true };

	return user_image__for_each_stripped_symbol(loading.binary, add_symbol, &loading) ?
		       error__nomem(err) :
		       0;
}

static struct debuginfo *open_debuginfo(struct image *image)
{
	struct user_image *binary = binary_of(image);
	struct debuginfo *info =
		debuginfo__new(binary->file.elf, binary->file.elf, 0, image->title);

	return info || !open_debug_file(binary) ?
		       info :
		       debuginfo__new(binary->debug.elf, binary->file.elf, 0, image->title);
}

static const struct image_ops binary_ops = {
	.open_debuginfo = open_debuginfo,
	.add_extra_functions = add_extra_functions,
	.resolve_ifunc = user_image__resolve_ifunc,
	.debuginfo_hint = "build it with -g, or install its debug package",
};

static int open_binary(struct user_image *binary, struct error *err)
{
	const struct elf_file *file = &binary->file;
	struct stat st;

	binary->image = (struct image){ .ops = &binary_ops, .title = binary->where.path };
	binary->debug.fd = -1;
	if (elf_file__open(&binary->file, binary->where.path, err))
		return error__code(err);
	if (!fstat(file->fd, &st))
		binary->modified = st.st_mtim;
	pr_verbose("opened %s", binary->where.path);
	if (file->ehdr.e_type != ET_EXEC && file->ehdr.e_type != ET_DYN)
		return error__set(err, ENOEXEC, "%s is neither a program nor a library",
				  binary->where.path);
	binary->image.stripped = elf_file__is_stripped(file);
	return add_symbols(binary, SHT_DYNSYM, err) ?: add_symbols(binary, SHT_SYMTAB, err);
}

static void delete_binary(struct user_image *binary)
{
	if (!binary)
		return;
	image__exit(&binary->image);
	elf_file__close(&binary->debug);
	elf_file__close(&binary->file);
	free(binary);
}

static struct user_image *findnew_at(struct user_images *all, const struct exec_path *where,
				     struct error *err)
{
	struct user_image **slot = hash_map__findnew(&all->paths, where->path, strlen(where->path),
						     sizeof(*slot), NULL);
	struct user_image *binary;

	if (slot && *slot)
		return *slot;
	binary = slot ? calloc(1, sizeof(*binary)) : NULL;
	if (!binary) {
		error__nomem(err);
		return NULL;
	}
	binary->where = *where;
	if (open_binary(binary, err))
		delete_binary(binary);
	else
		*slot = binary;
	return *slot;
}

struct user_image *user_images__findnew(struct user_images *all, const char *name, pid_t task,
					struct error *err)
{
	struct user_image **slot =
		hash_map__findnew(&all->names, name, strlen(name), sizeof(*slot), NULL);
	struct exec_path where;

	if (!slot) {
		error__nomem(err);
		return NULL;
	}
	if (!*slot && !exec_path__find(&where, name, task, err))
		*slot = findnew_at(all, &where, err);
	return *slot;
}

static bool leads_elsewhere(const char *path, const struct stat *own)
{
	struct stat now;

	return !stat(path, &now) && (now.st_dev != own->st_dev || now.st_ino != own->st_ino);
}

static bool report_change(const struct user_image *binary)
{
	const struct exec_path *where = &binary->where;
	const char *replaced = NULL;
	struct stat own;

	if (fstat(binary->file.fd, &own))
		return false;
	if (leads_elsewhere(where->path, &own))
		replaced = where->path;
	else if (leads_elsewhere(where->link, &own))
		replaced = where->link;
	if (replaced)
		pr_warning(
			"%s was replaced during the run. A probe stays on the old file, so the hits of processes that loaded the new one are missing",
			replaced);
	else if (memcmp(&own.st_mtim, &binary->modified, sizeof(own.st_mtim)) != 0)
		pr_warning(
			"%s was written to during the run. If its code changed, the probes were in the wrong places from then on",
			where->path);
	else
		return false;
	return true;
}

bool user_images__report_changes(const struct user_images *all)
{
	bool any = false;

	hash_map__for_each(struct user_image *, binary, &all->paths)
		any |= *binary && report_change(*binary);
	return any;
}

void user_images__exit(struct user_images *all)
{
	hash_map__for_each(struct user_image *, binary, &all->paths)
		delete_binary(*binary);
	hash_map__exit(&all->paths);
	hash_map__exit(&all->names);
}

bool user_image__is_go(const struct user_image *binary)
{
	GElf_Shdr shdr;

	return elf_file__section_by_name(&binary->file, ".go.buildinfo", &shdr) ||
	       elf_file__section_by_name(&binary->file, ".note.go.buildid", &shdr) ||
	       elf_file__section_by_name(&binary->file, ".gopclntab", &shdr);
}

/* Searches all string tables, because the exception runtime may be imported or linked in. */
bool user_image__has_exceptions(const struct user_image *binary)
{
	static const char *const signs[] = { "__cxa_throw", "__gxx_personality_v0",
					     "rust_eh_personality" };
	Elf_Scn *section = NULL;
	GElf_Shdr shdr;

	while ((section = elf_nextscn(binary->file.elf, section))) {
		Elf_Data *data = gelf_getshdr(section, &shdr) && shdr.sh_type == SHT_STRTAB ?
					 elf_getdata(section, NULL) :
					 NULL;

		for (size_t i = 0; data && data->d_buf && i < ARRAY_SIZE(signs); i++) {
			if (memmem(data->d_buf, data->d_size, signs[i], strlen(signs[i])))
				return true;
		}
	}
	return false;
}
