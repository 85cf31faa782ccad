/* SPDX-License-Identifier: GPL-2.0-only */
/* Which struct an output's records are, and which of its fields is their weight. */
#ifndef UTIL_RECORD_OUTPUT_TYPE_H
#define UTIL_RECORD_OUTPUT_TYPE_H

#include "util/record/outputs.h"
#include "util/record/record-opts.h"

/* By --payload, or the object's mark, or if it is the object's @only_one by an unused pointer. */
int output_type__choose(struct bpf_output *output, const struct bpf_file *file,
			const struct record_opts *opts, bool only_one, struct error *err);
/* Says how to name the type of one that has none. */
void output_type__explain_bytes(const struct bpf_output *output);

#endif
