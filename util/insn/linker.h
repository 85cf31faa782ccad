/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Links a user's program, after libbpf has relocated it, with functions from gate.bpf.c and
 * span.bpf.c. libbpf's own linker does not suit: it needs files and BTF, and would give one program
 * for all the tracepoints that a glob matches.
 */
#ifndef UTIL_INSN_LINKER_H
#define UTIL_INSN_LINKER_H

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "util/base/error.h"
#include "util/insn/assembler.h"
#include "util/insn/gate-abi.h"

/*
 * Redirects calls of the helper @number to the function in @section, or to @code if that is NULL.
 */
struct redirect {
	int number;
	const char *section;
	const struct assembly *code;
};

struct link_request {
	const struct bpf_program *prog;
	const struct bpf_prog_load_opts *opts; /* holds the program's func_info and line_info */
	const struct btf *btf;		       /* the BTF that those refer to, or NULL */
	/* Section of the function that calls the program. NULL keeps the program as the entry. */
	const char *entry;
	const struct redirect *redirects;
	size_t nr_redirects;
	const struct gate_settings *settings;
};

/* A zeroed struct linked_program is valid and empty. */
struct linked_program {
	struct assembly code;
	VEC(struct bpf_func_info) funcs;
	VEC(struct bpf_line_info) lines;
	struct btf *own_btf; /* generated BTF, if the program has none */
	struct bpf_prog_load_opts opts;
};

/*
 * Links the program in @request. Load @linked->code with @linked->opts. Call linked_program__exit()
 * even if this fails.
 */
int linked_program__init(struct linked_program *linked, const struct link_request *request,
			 struct error *err);
void linked_program__exit(struct linked_program *linked);

/* Returns true if any of the @nr instructions at @insns calls the helper @number. */
bool insns__call_helper(const struct bpf_insn *insns, size_t nr, int number);

#endif
