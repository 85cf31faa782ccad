/* SPDX-License-Identifier: GPL-2.0-only */
/* Chooses the struct type of an output's records, and the field that is their weight. */
#ifndef UTIL_EVENT_OUTPUT_TYPE_H
#define UTIL_EVENT_OUTPUT_TYPE_H

#include "util/event/evlist.h"
#include "util/object/bpf-file.h"

/* The --payload and --weight options. MAP is the name of an output's map or of its event. */
struct output_opts {
	terms_t payloads; /* MAP=STRUCT or MAP=auto */
	terms_t weights;  /* MAP=FIELD */
	bool all_auto;
};

/* Parses @text, the value of one --payload option, into @opts. */
int output_opts__add_payload(struct output_opts *opts, const char *text, struct error *err);
/* Fails if the options name an output that @evlist does not have. */
int output_opts__check(const struct output_opts *opts, const struct evlist *evlist,
		       struct error *err);

/*
 * Chooses the record type and the weight field of @evsel. The type comes from the first of these:
 *
 *   - --payload MAP=STRUCT
 *   - the object's PERF_BPF_PAYLOAD() mark
 *   - the object's only unused struct pointer, if this is its only output (@only_one)
 *   - with --payload auto, the struct that its programs are inferred to send
 */
int output_type__choose(struct evsel *evsel, const struct bpf_file *file,
			const struct output_opts *opts, bool only_one, struct error *err);
/* Tells the user that @evsel is recorded as raw bytes, and how to give it a type. */
void output_type__explain_bytes(const struct evsel *evsel, const struct bpf_file *file,
				const struct output_opts *opts);

#endif
