// SPDX-License-Identifier: GPL-2.0-only
#include "util/names/preload.h"

#include <sys/stat.h>

#include "util/base/text.h"
#include "util/sym/debug-file.h"

/* The symbols of a smaller file load in about a millisecond. */
#define LARGE_FROM ((off_t)(4 * MiB))

void preload__add(struct preload *preload, const char *root, const char *path,
		  const struct build_id *id)
{
	char *whole = preload->nr < PRELOAD_MAX ? text__printf("%s%s", root, path) : NULL;
	struct stat st;

	if (whole && path[0] == '/' && id->size && !stat(whole, &st) && st.st_size >= LARGE_FROM)
		preload->files[preload->nr++] =
			(struct preloaded){ whole, *id, st.st_size,
					    .lock = PTHREAD_MUTEX_INITIALIZER };
	else
		free(whole);
}

static int load(const struct elf_file *file, const struct elf_file *debug,
		struct binary_symbols *symbols)
{
	int ret = symtab__add_binary(&symbols->symtab, file, debug);

	symtab__sort(&symbols->symtab);
	symbols->is_python = elf_file__is_python(file);
	return ret;
}

static bool is_same_file(const struct preloaded *listed, const struct elf_file *file)
{
	struct stat st;

	return build_id__matches(&listed->build_id, &file->build_id) && !fstat(file->fd, &st) &&
	       st.st_size == listed->size;
}

static int load_all(void *arg, struct error *err __maybe_unused)
{
	struct preload *preload = arg;

	for (struct preloaded *listed = preload->files; listed < preload->files + preload->nr;
	     listed++) {
		const struct elf_file no_debug = { .fd = -1 };
		struct elf_file file;

		pthread_mutex_lock(&listed->lock);
		if (!listed->claimed &&
		    debug_file__open_matching(&file, &listed->build_id, "%s", listed->path)) {
			listed->loaded = is_same_file(listed, &file) &&
					 !load(&file, &no_debug, &listed->symbols);
			elf_file__close(&file);
		}
		pthread_mutex_unlock(&listed->lock);
	}
	return 0;
}

void preload__start(struct preload *preload)
{
	if (preload->nr && !preload->started)
		job_thread__start(&preload->thread, load_all, preload);
	preload->started = true;
}

/* Waits if the thread is loading @listed, and keeps it from starting otherwise. */
static void claim(struct preloaded *listed)
{
	pthread_mutex_lock(&listed->lock);
	listed->claimed = true;
	pthread_mutex_unlock(&listed->lock);
}

int preload__take(struct preload *preload, const struct elf_file *file,
		  const struct elf_file *debug, struct binary_symbols *symbols)
{
	preload__start(preload);
	for (struct preloaded *listed = preload->files; listed < preload->files + preload->nr;
	     listed++) {
		if (!is_same_file(listed, file))
			continue;
		claim(listed);
		if (listed->loaded && !debug->elf) {
			*symbols = listed->symbols;
			listed->symbols = (struct binary_symbols){};
			listed->loaded = false;
			return 0;
		}
	}
	return load(file, debug, symbols);
}

void preload__exit(struct preload *preload)
{
	/* From the end, so that the thread does not start the next file while we wait for one. */
	for (size_t i = preload->nr; i--;)
		claim(&preload->files[i]);
	job_thread__exit(&preload->thread);
	for (size_t i = 0; i < preload->nr; i++) {
		symtab__exit(&preload->files[i].symbols.symtab);
		free(preload->files[i].path);
	}
}
