/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Joins a user's program, once libbpf has relocated it, with functions of gate.bpf.c. libbpf's own
 * linker would want files, BTF and one program for all of a glob's tracepoints.
 */
#ifndef UTIL_INSN_LINKER_H
#define UTIL_INSN_LINKER_H

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "util/base/error.h"
#include "util/insn/assembler.h"
#include "util/insn/gate-abi.h"

/* Calls of the helper @number go to the function in @section instead, or else to @code. */
struct redirect {
	int number;
	const char *section;
	const struct assembly *code;
};

struct link_request {
	const struct bpf_program *prog;
	const struct bpf_prog_load_opts *opts; /* with the program's func_info and line_info */
	const struct btf *btf;		       /* which those refer to, or NULL */
	const char *entry; /* the section that calls the program, or NULL if that stays first */
	const struct redirect *redirects;
	size_t nr_redirects;
	const struct gate_settings *settings;
};

/* All zeroes is an empty one. */
struct linked_program {
	struct assembly code;
	VEC(struct bpf_func_info) funcs;
	VEC(struct bpf_line_info) lines;
	struct btf *own_btf; /* for a program that has none */
	struct bpf_prog_load_opts opts;
};

/* Call linked_program__exit() whatever the result. linked->opts is for loading linked->code. */
int linked_program__init(struct linked_program *linked, const struct link_request *request,
			 struct error *err);
void linked_program__exit(struct linked_program *linked);

bool insns__call_helper(const struct bpf_insn *insns, size_t nr, int number);

#endif
