// SPDX-License-Identifier: GPL-2.0-only
/*
 * Resolves IFUNCs. An IFUNC's own code is a resolver that runs once, to pick an implementation. Its
 * choice can only be learned by running it, and loading the target's library to do so would run
 * that library's code as root. So an IFUNC is resolved only if this process has already loaded a
 * library with the same build ID.
 */
#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "util/base/buf.h"
#include "util/image/user-image.h"
#include "util/sym/debug-file.h"

#define LISTED_MAX 24

struct own_copy {
	const struct build_id *id;
	const char *path;
	u64 base;
};

static int note_if_same(struct dl_phdr_info *info, size_t size __maybe_unused, void *arg)
{
	struct own_copy *copy = arg;
	struct elf_file file;

	if (!debug_file__open_matching(&file, copy->id, "%s", info->dlpi_name))
		return 0;
	elf_file__close(&file);
	copy->path = info->dlpi_name;
	copy->base = info->dlpi_addr;
	return 1;
}

/*
 * Fails with a hint that lists the implementations of @ifunc. By convention their names contain the
 * IFUNC's name, as __strlen_avx2 does.
 */
static int list_implementations(struct image *image, const struct func_symbol *ifunc,
				struct error *err)
{
	struct buf list = {};
	int listed = 0;

	if (image__add_extra_functions(image, err))
		return error__code(err);
	vec__for_each(function, &image->functions) {
		if (!function->ifunc && function->addr != ifunc->addr &&
		    strstr(function->name, ifunc->name) && listed++ < LISTED_MAX)
			buf__add_item(&list, function->name);
	}
	error__set(err, EINVAL,
		   "%s is an IFUNC, and which code it picks cannot be told without running %s",
		   ifunc->name, image->title);
	error__hint(err, "probe its implementations%s%s",
		    listed ? ", such as " : "; no symbol names them", buf__text(&list));
	buf__exit(&list);
	return error__code(err);
}

int user_image__resolve_ifunc(struct image *image, struct func_symbol *function, struct error *err)
{
	const struct user_image *binary = container_of(image, struct user_image, image);
	struct own_copy copy = { .id = &binary->file.build_id };
	void *library = NULL, *code = NULL;
	u64 offset;

	if (copy.id->size && dl_iterate_phdr(note_if_same, &copy))
		library = dlopen(copy.path, RTLD_LAZY | RTLD_NOLOAD);
	if (library) {
		code = function->version ? dlvsym(library, function->name, function->version) :
					   dlsym(library, function->name);
		dlclose(library);
	}
	if (!code)
		return list_implementations(image, function, err);
	if (!elf_file__code_offset(&binary->file, (uintptr_t)code - copy.base, &offset))
		return error__set(
			err, EINVAL,
			"%s is an IFUNC that picks code outside %s, such as the vDSO's, which cannot be probed",
			function->name, image->title);
	function->addr = (uintptr_t)code - copy.base;
	function->size = 0;
	return 0;
}
