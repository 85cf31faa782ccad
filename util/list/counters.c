// SPDX-License-Identifier: GPL-2.0-only
/* Lists the hardware, software, cache and PMU events that this machine has. */
#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>

#include "util/base/file.h"
#include "util/list/catalog.h"
#include "util/spec/event-names.h"
#include "util/sys/perf-event.h"
#include "util/sys/pmu.h"

/*
 * Tries to open the event. Without permission that tells nothing, so software events are then
 * assumed to exist.
 */
static bool exists(const char *name)
{
	struct perf_event_attr attr = perf_event__dummy_attr();
	u64 config;
	int fd, ret;

	if (!event_name__lookup(name, &attr.type, &config))
		return false;
	attr.config = config;
	ret = fd = perf_event__open(&attr, 0, -1);
	file__close(&fd);
	return ret >= 0 || (attr.type == PERF_TYPE_SOFTWARE && (ret == -EACCES || ret == -EPERM));
}

static void offer(struct catalog *catalog, enum catalog_kind kind, const char *name,
		  const char *glob)
{
	if (fnmatch(glob, name, 0) == 0 && exists(name))
		catalog__add(catalog, kind, "%s", name);
}

static void add_generic(struct catalog *catalog, enum catalog_kind kind, u32 type, const char *glob)
{
	const char *spellings;
	char name[64];

	for (u64 config = 0; (spellings = event_name__spellings(type, config)); config++) {
		snprintf(name, sizeof(name), "%.*s", (int)strcspn(spellings, " "), spellings);
		offer(catalog, kind, name, glob);
	}
}

static void add_caches(struct catalog *catalog, const char *glob)
{
	static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB",
					      "iTLB",	   "branch",	"node" };
	static const char *const counts[] = { "loads",	      "load-misses", "stores",
					      "store-misses", "prefetches",  "prefetch-misses" };
	char name[64];

	for (size_t i = 0; i < ARRAY_SIZE(caches); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(counts); j++) {
			snprintf(name, sizeof(name), "%s-%s", caches[i], counts[j]);
			offer(catalog, CATALOG_CACHE, name, glob);
		}
	}
}

static void add_pmu_events(struct catalog *catalog, const char *wanted)
{
	glob_t found = {};
	char name[2 * NAME_MAX + sizeof("//")];

	catalog->failed |= glob(PMU_DIR "/*/events/*", 0, NULL, &found) == GLOB_NOSPACE;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *pmu = found.gl_pathv[i] + strlen(PMU_DIR "/"), *event = basename(pmu);

		snprintf(name, sizeof(name), "%.*s/%s/", (int)strcspn(pmu, "/"), pmu, event);
		/*
		 * Skip files such as NAME.scale and NAME.unit, which only describe the event NAME.
		 */
		if (!strchr(event, '.') &&
		    (!fnmatch(wanted, name, 0) || !fnmatch(wanted, event, 0)))
			catalog__add(catalog, CATALOG_PMU, "%s", name);
	}
	globfree(&found);
}

void catalog__add_counters(struct catalog *catalog, enum catalog_kind kind, const char *glob)
{
	if (kind == CATALOG_PMU)
		add_pmu_events(catalog, glob);
	else if (kind == CATALOG_CACHE)
		add_caches(catalog, glob);
	else
		add_generic(catalog, kind,
			    kind == CATALOG_HARDWARE ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
			    glob);
}
