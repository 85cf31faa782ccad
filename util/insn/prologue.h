/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Generates BPF code that fetches a probe's arguments.
 *
 * The prologue goes in front of a program whose section name has ARGs. It fetches the first three,
 * and then falls through into the program as if that had been called with (ctx, err, a, b, c).
 */
#ifndef UTIL_INSN_PROLOGUE_H
#define UTIL_INSN_PROLOGUE_H

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "util/insn/assembler.h"
#include "util/probe/probe-event.h"

#define PROLOGUE_ARGS 3

/*
 * Prepends the prologue to @prog. Call it from libbpf's load hook, with the hook's @opts. @tevs are
 * all the events of @prog: one prologue handles all of their sites.
 */
int prologue__prepend(struct bpf_program *prog, const struct bpf_prog_load_opts *opts,
		      const tevs_t *tevs, struct error *err);

/* Returns whether an argument of @tev, other than a :string, is read from memory. */
bool prologue__reads_memory(const struct probe_trace_event *tev);
/*
 * Assembles into @code a function that takes (ctx, u64 addresses[GATE_STRINGS_MAX]). It returns
 * non-zero if the kernel will fail to read such an argument. The kernel does not report that, and
 * may leave the bytes of an earlier record in the field. With @finds_strings, the function also
 * stores the address of each :string. Call assembly__exit() even if this fails.
 */
int prologue__arg_checker(struct assembly *code, const struct probe_trace_event *tev,
			  bool finds_strings, struct error *err);

/*
 * Like prologue__arg_checker(), but the function takes (ctx, struct open_span *). It fills in the
 * span's record and the addresses of its strings.
 */
int prologue__span_filler(struct assembly *code, const struct probe_trace_event *tev,
			  struct error *err);

#endif
