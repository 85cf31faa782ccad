/* SPDX-License-Identifier: GPL-2.0-only */
/* Which struct an output's records are, and which of its fields is their weight. */
#ifndef UTIL_EVENT_OUTPUT_TYPE_H
#define UTIL_EVENT_OUTPUT_TYPE_H

#include "util/event/evlist.h"
#include "util/object/bpf-file.h"

/* The terms name an output by its map or by its event. */
struct output_opts {
	terms_t payloads; /* MAP=STRUCT or MAP=auto */
	terms_t weights;  /* MAP=FIELD */
	bool all_auto;
};

/* Takes the value of one --payload. */
int output_opts__add_payload(struct output_opts *opts, const char *text, struct error *err);
/* Fails if the options name an output that @evlist does not have. */
int output_opts__check(const struct output_opts *opts, const struct evlist *evlist,
		       struct error *err);

/* By --payload, or the object's mark, or if it is the object's @only_one by an unused pointer.
 * Failing those, "auto" takes the struct that its programs are seen to send. */
int output_type__choose(struct evsel *evsel, const struct bpf_file *file,
			const struct output_opts *opts, bool only_one, struct error *err);
/* Says how to name the type of an output that has none. */
void output_type__explain_bytes(const struct evsel *evsel, const struct bpf_file *file,
				const struct output_opts *opts);

#endif
