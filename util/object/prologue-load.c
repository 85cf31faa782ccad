// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/prologue-load.h"

#include <bpf/bpf.h>

/* Each record starts with the index of its instruction, and the first must stay at 0. */
static void shift_records(const void *records, u32 count, u32 size, u32 by)
{
	for (u32 i = 1; i < count; i++)
		*(u32 *)((char *)records + i * size) += by;
}

static int prepend(struct prologue *prologue, struct bpf_program *prog,
		   struct bpf_prog_load_opts *opts)
{
	struct assembly *code = &prologue->code;
	u32 added = code->insns.nr;

	assembly__add(code, bpf_program__insns(prog), bpf_program__insn_cnt(prog));
	if (code->failed)
		return -ENOMEM;
	shift_records(opts->func_info, opts->func_info_cnt, opts->func_info_rec_size, added);
	shift_records(opts->line_info, opts->line_info_cnt, opts->line_info_rec_size, added);
	return bpf_program__set_insns(prog, code->insns.items, code->insns.nr);
}

static int prepare_load(struct bpf_program *prog, struct bpf_prog_load_opts *opts, long cookie)
{
	vec__for_each(prologue, (const prologues_t *)cookie) {
		if (prologue->prog == prog)
			return prepend(prologue, prog, opts);
	}
	return 0;
}

/*
 * libbpf has one slot for a hook on the sections that it does not know. Opening ties programs to
 * that slot, and loading calls whatever is in it then.
 */
static int hook(const prologues_t *prologues)
{
	LIBBPF_OPTS(libbpf_prog_handler_opts, opts, .cookie = (long)prologues,
		    .prog_prepare_load_fn = prepare_load);

	return libbpf_register_prog_handler(NULL, BPF_PROG_TYPE_UNSPEC, 0, &opts);
}

struct bpf_object *prologues__open_object(const struct buf *image,
					  const struct bpf_object_open_opts *opts)
{
	int id = hook(NULL);
	struct bpf_object *object =
		id < 0 ? NULL : bpf_object__open_mem(image->data, image->len, opts);

	if (id >= 0)
		libbpf_unregister_prog_handler(id);
	return object;
}

int prologues__add(prologues_t *prologues, const struct bpf_program *prog, const tevs_t *tevs,
		   struct error *err)
{
	struct prologue *prologue = vec__push(prologues);

	if (!prologue)
		return error__nomem(err);
	prologue->prog = prog;
	return prologue__generate(&prologue->code, tevs, err);
}

int prologues__load_object(prologues_t *prologues, struct bpf_object *object)
{
	int id = hook(prologues), ret = id < 0 ? id : bpf_object__load(object);

	libbpf_unregister_prog_handler(id);
	prologues__exit(prologues);
	return ret;
}

void prologues__exit(prologues_t *prologues)
{
	vec__for_each(prologue, prologues)
		assembly__exit(&prologue->code);
	vec__exit(prologues);
}
