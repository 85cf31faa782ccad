// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/record-opts.h"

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
