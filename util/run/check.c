// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/check.h"

#include <unistd.h>

#include "util/run/listing.h"
#include "util/run/plan.h"

int check__run(const struct record_opts *opts, struct error *err)
{
	struct plan plan;
	/* The workload is never started, so any pid can stand for it. */
	int ret = plan__build(&plan, opts, opts->workload ? getpid() : 0, err);

	vec__for_each(object, &plan.objects) {
		struct error unwritten;

		if (object->file.object && listing__print(object, &unwritten) && !ret) {
			*err = unwritten;
			ret = error__code(err);
		}
		/* plan__build() has already put the first failure in @err. */
		for (size_t i = 1; i < object->failures.nr; i++) {
			error__print(err);
			*err = object->failures.items[i];
		}
	}
	evlist__for_each(evsel, &plan.evlist) {
		if (!ret && evsel->kind == EVSEL_TRACE && !evsel->source)
			ret = listing__print_tracepoint(evsel->tev, err);
	}
	plan__exit(&plan);
	return ret;
}
