// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/modules.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "util/base/file.h"
#include "util/base/text.h"

void module__name(char name[MODULE_NAME_SIZE], const char *text)
{
	const char *base = basename(text);

	snprintf(name, MODULE_NAME_SIZE, "%.*s", (int)strcspn(base, "."), base);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
}

bool module__build_id(const char *name, struct build_id *id)
{
	char path[MODULE_NAME_SIZE + 48];

	snprintf(path, sizeof(path), "/sys/module/%s/notes/.note.gnu.build-id", name);
	return build_id__from_notes_file(id, path);
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct kernel_module *)a)->name,
		      ((const struct kernel_module *)b)->name);
}

static int by_address(const void *a, const void *b)
{
	const struct kernel_module *x = a, *y = b;

	return COMPARE(x->start, y->start);
}

/* Each line of modules.dep starts with a module's file and a colon. */
static void find_files(modules_t *modules)
{
	struct kernel_module key, *module;
	struct buf deps = {};
	struct utsname host;

	uname(&host);
	file__read(&deps, "/lib/modules/%s/modules.dep", host.release);
	vec__sort(modules, by_name);
	for (char *rest = deps.data; rest;) {
		char *line = strsep(&rest, "\n"), *file = strsep(&line, ":");

		module__name(key.name, file);
		module = bsearch(&key, modules->items, modules->nr, sizeof(key), by_name);
		if (module && !module->path)
			module->path = *file == '/' ? strdup(file) :
						      text__printf("/lib/modules/%s/%s",
								   host.release, file);
	}
	buf__exit(&deps);
}

int modules__read(modules_t *modules)
{
	struct buf text = {};
	int ret = file__read(&text, "/proc/modules");

	for (char *rest = text.data; !ret && rest;) {
		struct kernel_module module = {};

		if (sscanf(strsep(&rest, "\n"), "%63s %" SCNu64 " %*s %*s %*s %" SCNx64,
			   module.name, &module.size, &module.start) == 3)
			ret = vec__append(modules, module);
	}
	buf__exit(&text);
	if (ret || !modules->nr)
		return ret == -ENOENT ? 0 : ret;

	find_files(modules);
	/* Since Linux 6.4, a module's size includes data that is not contiguous with its code. */
	vec__sort(modules, by_address);
	for (size_t i = 0; i + 1 < modules->nr; i++) {
		struct kernel_module *module = &modules->items[i];

		module->size = min(module->size, module[1].start - module->start);
	}
	return 0;
}

void modules__exit(modules_t *modules)
{
	vec__for_each(module, modules)
		free(module->path);
	vec__exit(modules);
}
