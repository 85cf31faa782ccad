// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/record-opts.h"

bool record_opts__overwrites(const struct record_opts *opts)
{
	bool any = opts->sampling.overwrite;

	vec__for_each(spec, &opts->events) {
		struct sampling own = {};
		struct error ignored; /* bad terms are reported when the evsel is created */

		vec__for_each(term, &spec->terms)
			sampling__apply_term(&own, term, &ignored);
		any |= own.overwrite;
	}
	return any;
}

void record_opts__exit(struct record_opts *opts)
{
	event_specs__exit(&opts->events);
	compile_opts__exit(&opts->compile);
	terms__exit(&opts->outputs.payloads);
	terms__exit(&opts->outputs.weights);
	terms__exit(&opts->tables.hists);
	vec__exit(&opts->target.pids);
	vec__exit(&opts->target.tids);
}
