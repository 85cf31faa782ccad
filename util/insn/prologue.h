/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The instructions in front of a program whose section has ARGs. They fetch the first three, and
 * go on into the program as if it were called as (ctx, err, a, b, c).
 */
#ifndef UTIL_INSN_PROLOGUE_H
#define UTIL_INSN_PROLOGUE_H

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "util/insn/assembler.h"
#include "util/probe/probe-event.h"

#define PROLOGUE_ARGS 3

/* For libbpf's hook. @tevs are all the events of @prog. One prologue serves all their sites. */
int prologue__prepend(struct bpf_program *prog, const struct bpf_prog_load_opts *opts,
		      const tevs_t *tevs, struct error *err);
/*
 * Makes a function of (ctx, u64 addresses[GATE_STRINGS_MAX]), which stores where each string of
 * @tev is. Call assembly__exit() whatever the result.
 */
int prologue__string_finder(struct assembly *code, const struct probe_trace_event *tev,
			    struct error *err);

/* The same for (ctx, struct open_span *), which fills in the record and where its strings are. */
int prologue__span_filler(struct assembly *code, const struct probe_trace_event *tev,
			  struct error *err);

#endif
