// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/build-id-cache.h"

#include <string.h>

#include "util/base/clock.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/data/feature-write.h"
#include "util/sym/build-id-store.h"
#include "util/sym/kallsyms.h"

void build_id_cache__list(const struct binaries *binaries, struct buf *section)
{
	const struct build_id *vdso = &binaries->vdso.id;
	struct build_id id;

	if (build_id__of_running_kernel(&id))
		feature__add_build_id(section, KERNEL_DSO_NAME, PERF_RECORD_MISC_KERNEL, id.data,
				      id.size);
	if (vdso->size)
		feature__add_build_id(section, VDSO_NAME, PERF_RECORD_MISC_USER, vdso->data,
				      vdso->size);
	vec__for_each(slot, &binaries->all) {
		const struct binary *binary = *slot;

		if (binary->id.size)
			feature__add_build_id(section, binary->name,
					      binary->kernel ? PERF_RECORD_MISC_KERNEL :
							       PERF_RECORD_MISC_USER,
					      binary->id.data, binary->id.size);
	}
}

static time_t boot_time(void)
{
	return time(NULL) - (time_t)(clock__now(CLOCK_BOOTTIME) / NSEC_PER_SEC);
}

/* Caches kallsyms once per boot: its addresses change only that often, and reading it is slow. */
static int store_kallsyms(int store, struct error *err)
{
	struct build_id id;
	const struct cache_entry entry = { KERNEL_DSO_NAME, &id, "kallsyms" };
	struct buf text = {};
	int ret;

	if (!build_id__of_running_kernel(&id) || build_id_store__has(store, &entry, boot_time()))
		return 0;
	ret = file__read(&text, PROC_KALLSYMS);
	ret = ret ? error__sys(err, -ret, "cannot read " PROC_KALLSYMS) :
		    build_id_store__add_bytes(store, &entry, text.data, text.len, err);
	buf__exit(&text);
	return ret;
}

static int store_vdso(int store, const struct vdso *vdso, struct error *err)
{
	const struct cache_entry entry = { VDSO_NAME, &vdso->id, "vdso" };

	if (!vdso->id.size || build_id_store__has(store, &entry, 0))
		return 0;
	return build_id_store__add_bytes(store, &entry, vdso->image.data, vdso->image.len, err);
}

static int store_binary(int store, struct binary *binary, struct error *err)
{
	char *path = strndup(binary->name, binary->path_len);
	const struct cache_entry entry = { path, &binary->id, "elf" };
	int ret = 0;

	if (!path)
		return error__nomem(err);
	if (path[0] == '/' && !build_id_store__has(store, &entry, 0)) {
		if (binary->fd < 0)
			binary->fd = file__open_regular(path);
		/* Check the build ID again, since a file can be overwritten in place. */
		if (binary->fd >= 0 && binary__file_has_id(binary->fd, &binary->id))
			ret = build_id_store__add_file(store, &entry, binary->fd, err);
		else
			pr_warning(
				"%s was replaced or removed during the run, so its functions will have no names",
				path);
	}
	if (!ret && binary->debug_fd >= 0)
		ret = build_id_store__add_file(store,
					       &(struct cache_entry){ path, &binary->id, "debug" },
					       binary->debug_fd, err);
	file__close(&binary->debug_fd);
	free(path);
	return ret;
}

void build_id_cache__store(struct binaries *binaries, bool with_kallsyms)
{
	struct error err;
	int ret;

	if (binaries->store < 0)
		return;
	ret = store_vdso(binaries->store, &binaries->vdso, &err);
	if (!ret && with_kallsyms)
		ret = store_kallsyms(binaries->store, &err);
	vec__for_each(binary, &binaries->all) {
		if (!ret && (*binary)->needed)
			ret = store_binary(binaries->store, *binary, &err);
	}
	if (ret)
		pr_warning("the build-ID cache is incomplete: %s", err.message);
}
