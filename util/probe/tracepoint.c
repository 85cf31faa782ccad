// SPDX-License-Identifier: GPL-2.0-only
/* Tracepoints, and any other events that already exist in tracefs. */
#include "util/probe/probe-set.h"
#include "util/sys/tracing.h"

struct search {
	struct probe_set *set;
	tevs_t *tevs;
};

static int add_match(const char *sys, const char *event, void *arg, struct error *err)
{
	const struct search *search = arg;

	return probe_set__new_tracepoint(search->set, sys, event, search->tevs) ? 0 :
										  error__nomem(err);
}

static int tracepoint__find(struct probe_set *set, const struct section_spec *spec, tevs_t *tevs,
			    struct error *err)
{
	struct search search = { set, tevs };

	return tracing__for_each_event(spec->name, add_match, &search, err);
}

const struct probe_ops tracepoint_ops = {
	.name = "tracepoint",
	.find = tracepoint__find,
	.shared = true,
};
