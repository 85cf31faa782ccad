// SPDX-License-Identifier: GPL-2.0-only
#include "util/image/kernel-image.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/image/debuginfo.h"
#include "util/sym/debug-file.h"
#include "util/sym/kallsyms.h"
#include "util/sym/modules.h"

/* This symbol is at a fixed distance from all kernel code, so it gives the KASLR offset. */
#define ANCHOR "_stext"

struct kernel_image {
	struct image image;
	const char *module; /* "" for the kernel */
	char title[MODULE_NAME_SIZE + 16];
	struct elf_file debug;
	u64 anchor; /* run-time address of ANCHOR */
};

static bool try_dwarf(struct kernel_image *self, const struct build_id *id, const char *path)
{
	return id->size && path && debug_file__open_matching(&self->debug, id, "%s", path);
}

static struct debuginfo *open_vmlinux(struct image *image)
{
	static const struct {
		const char *before, *after; /* the path before and after the kernel release */
	} places[] = { { "/usr/lib/debug/boot/vmlinux-", "" },
		       { "/usr/lib/debug/lib/modules/", "/vmlinux" },
		       { "/lib/modules/", "/build/vmlinux" },
		       { "/boot/vmlinux-", "" } };
	struct kernel_image *self = container_of(image, struct kernel_image, image);
	struct build_id id = {};
	struct utsname host;
	u64 linked;

	uname(&host);
	if (!self->debug.elf && build_id__of_running_kernel(&id) &&
	    !debug_file__open_by_build_id(&self->debug, &id, "")) {
		for (size_t i = 0; !self->debug.elf && i < ARRAY_SIZE(places); i++)
			debug_file__open_matching(&self->debug, &id, "%s%s%s", places[i].before,
						  host.release, places[i].after);
	}
	if (!self->debug.elf && image->debuginfo_needed)
		debug_file__download(&self->debug, DEBUGINFOD_DEBUG_FILE, &id, image->title);
	if (!self->debug.elf || !self->anchor ||
	    !elf_file__symbol_value(&self->debug, ANCHOR, &linked))
		return NULL;
	pr_verbose("reading the kernel's DWARF");
	return debuginfo__new(self->debug.elf, NULL, self->anchor - linked, image->title);
}

static struct debuginfo *open_module(struct image *image)
{
	struct kernel_image *self = container_of(image, struct kernel_image, image);
	struct debuginfo *info = NULL;
	modules_t modules = {};
	struct build_id id = {};

	modules__read(&modules);
	module__build_id(self->module, &id);
	vec__for_each(module, &modules) {
		char *debug_path;

		if (strcmp(module->name, self->module) != 0 || !module->start)
			continue;
		debug_path = module->path ? text__printf("/usr/lib/debug%s", module->path) : NULL;
		if (self->debug.elf || debug_file__open_by_build_id(&self->debug, &id, "") ||
		    try_dwarf(self, &id, debug_path) ||
		    (image->debuginfo_needed &&
		     debug_file__download(&self->debug, DEBUGINFOD_DEBUG_FILE, &id,
					  image->title)) ||
		    try_dwarf(self, &id, module->path))
			info = debuginfo__new_module(self->debug.fd, module->name, module->start,
						     module->size);
		if (!info)
			elf_file__close(&self->debug);
		free(debug_path);
	}
	modules__exit(&modules);
	return info;
}

static const struct image_ops vmlinux_ops = {
	.open_debuginfo = open_vmlinux,
	.downloads_late = true,
	.debuginfo_hint = "install the kernel's debug package, or give --vmlinux",
};

static const struct image_ops module_ops = {
	.open_debuginfo = open_module,
	.downloads_late = true,
	.debuginfo_hint =
		"install the kernel's debug package, or give a .ko file with DWARF as module=",
};

static struct kernel_image *findnew(struct running_kernel *kernel, const char *module)
{
	bool added;
	struct kernel_image *self =
		hash_map__findnew(&kernel->images, module, strlen(module), sizeof(*self), &added);

	if (self && added) {
		self->module = hash_map__key(self);
		snprintf(self->title, sizeof(self->title), "%s%s",
			 *module ? "the module " : "this kernel", module);
		self->image = (struct image){ .ops = *module ? &module_ops : &vmlinux_ops,
					      .title = self->title };
		self->debug.fd = -1;
	}
	return self;
}

static int add_function(const struct kallsym *sym, void *arg)
{
	struct running_kernel *kernel = arg;
	struct kernel_image *whole = kernel->images.first, *module = NULL;
	struct func_symbol function = { .addr = sym->addr };

	if (!sym->module && strcmp(sym->name, ANCHOR) == 0)
		whole->anchor = sym->addr;
	/* __pfx_ and __cfi_ symbols mark the padding in front of a function. */
	if (!kallsym__is_function(sym) || text__after(sym->name, "__pfx_") ||
	    text__after(sym->name, "__cfi_"))
		return 0;
	function.name = arena__strdup(&whole->image.arena, sym->name);
	if (sym->module) {
		module = findnew(kernel, sym->module);
		function.module = module ? module->module : NULL;
	}
	if (!function.name ||
	    (sym->module && (!module || vec__append(&module->image.functions, function))))
		return -ENOMEM;
	return vec__append(&whole->image.functions, function);
}

/*
 * Uses @path as the debug file, if its build ID matches. DWARF from another build would put probes
 * on the wrong code.
 */
static int take_file(struct kernel_image *self, const char *path, struct error *err)
{
	struct build_id id = {};

	if (self->debug.elf)
		return 0;
	if (elf_file__open(&self->debug, path, err))
		return error__code(err);
	if (*self->module)
		module__build_id(self->module, &id);
	else
		build_id__of_running_kernel(&id);
	self->image.debuginfo_tried = false;
	if (!id.size || build_id__equal(&id, &self->debug.build_id))
		return 0;
	elf_file__close(&self->debug);
	return error__set(err, ENOEXEC, "%s is not the build of %s that is running", path,
			  *self->module ? self->title : "the kernel");
}

static int read_symbols(struct running_kernel *kernel, struct error *err)
{
	int ret = findnew(kernel, "") ? kallsyms__for_each(PROC_KALLSYMS, add_function, kernel) :
					-ENOMEM;

	return ret ? error__sys(err, -ret, "cannot read " PROC_KALLSYMS) : 0;
}

struct image *running_kernel__image(struct running_kernel *kernel, const char *module,
				    const char *vmlinux, struct error *err)
{
	char name[MODULE_NAME_SIZE];
	struct kernel_image *self;

	if ((!kernel->images.nr && read_symbols(kernel, err)) ||
	    (vmlinux && take_file(kernel->images.first, vmlinux, err)))
		return NULL;
	module__name(name, module ?: "");
	self = hash_map__find(&kernel->images, name, strlen(name));
	if (!self) {
		error__set(err, ENOENT, "the module %s is not loaded", name);
		error__hint(err, "load it, or leave out module= if it is built into the kernel");
		return NULL;
	}
	if (module && strchr(module, '/') && text__ends_with(module, ".ko") &&
	    take_file(self, module, err))
		return NULL;
	return &self->image;
}

void running_kernel__exit(struct running_kernel *kernel)
{
	hash_map__for_each(struct kernel_image, self, &kernel->images) {
		image__exit(&self->image);
		elf_file__close(&self->debug);
	}
	hash_map__exit(&kernel->images);
	kernel_btf__exit(&kernel->btf);
}
