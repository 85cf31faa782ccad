// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/debuginfod.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/base/interrupt.h"
#include "util/base/log.h"
#include "util/base/progress.h"

#define LIBRARY "libdebuginfod.so.1"

struct client;

/* The functions that we use from libdebuginfod. See debuginfod_find_debuginfo(3). */
struct library {
	struct client *(*begin)(void);
	void (*end)(struct client *client);
	int (*find)(struct client *client, const u8 *id, int size, char **path);
	void (*set_progressfn)(struct client *client, int (*fn)(struct client *, long, long));
	void (*set_user_data)(struct client *client, void *data);
	const char *(*get_url)(struct client *client); /* NULL until a server has answered */
};

struct download {
	const char *what, *title;
	struct library library;
	bool announced;
	struct progress progress;
};

static const struct {
	const char *function, *what;
} kinds[] = {
	[DEBUGINFOD_DEBUG_FILE] = { "debuginfod_find_debuginfo", "the debug file of " },
	[DEBUGINFOD_BINARY] = { "debuginfod_find_executable", "" },
};

bool debuginfod__has_servers(void)
{
	const char *urls = getenv("DEBUGINFOD_URLS");

	return urls && urls[strspn(urls, " ")];
}

static void *find_function(const char *name)
{
	void *handle = dlopen(LIBRARY, RTLD_LAZY | RTLD_NODELETE);
	void *function = handle ? dlsym(handle, name) : NULL;

	if (handle)
		dlclose(handle);
	return function;
}

static bool load(struct library *library, enum debuginfod_kind kind)
{
	return (library->begin = find_function("debuginfod_begin")) &&
	       (library->end = find_function("debuginfod_end")) &&
	       (library->find = find_function(kinds[kind].function)) &&
	       (library->set_progressfn = find_function("debuginfod_set_progressfn")) &&
	       (library->set_user_data = find_function("debuginfod_set_user_data")) &&
	       (library->get_url = find_function("debuginfod_get_url"));
}

static void announce(struct download *download, struct client *client)
{
	if (download->announced || !download->library.get_url(client))
		return;
	pr_notice("downloading %s%s", download->what, download->title);
	download->announced = true;
}

/*
 * libdebuginfod also calls this while it cleans its cache. A non-zero return value cancels the
 * download.
 */
static int on_progress(struct client *client, long done, long total)
{
	void *(*get_user_data)(struct client *) = find_function("debuginfod_get_user_data");
	struct download *download = get_user_data ? get_user_data(client) : NULL;

	if (download && done > 0)
		announce(download, client);
	if (download && download->announced) {
		download->progress.total = max(total, 0L);
		progress__update(&download->progress, done);
	}
	return interrupt__requested();
}

char *debuginfod__fetch(enum debuginfod_kind kind, const struct build_id *id, const char *title)
{
	struct download download = { .what = kinds[kind].what, .title = title };
	const struct library *library = &download.library;
	struct client *client;
	char *path = NULL;
	int fd;

	if (!id->size || !debuginfod__has_servers())
		return NULL;
	if (!load(&download.library, kind)) {
		pr_warning("cannot download %s%s: " LIBRARY " is not installed", download.what,
			   title);
		return NULL;
	}
	client = library->begin();
	if (!client)
		return NULL;
	library->set_user_data(client, &download);
	library->set_progressfn(client, on_progress);
	progress__start(&download.progress, 0);
	download.progress.verb = "Downloading";
	fd = library->find(client, id->data, id->size, &path);
	progress__end(&download.progress);
	/* A small file may arrive before any progress is reported. */
	if (fd >= 0)
		announce(&download, client);
	library->end(client);
	if (fd >= 0) {
		close(fd);
		return path;
	}
	if (fd != -ENOENT && !interrupt__requested())
		pr_warning("cannot download %s%s: %s", download.what, title, strerror(-fd));
	return NULL;
}
