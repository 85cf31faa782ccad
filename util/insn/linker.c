// SPDX-License-Identifier: GPL-2.0-only
#include "util/insn/linker.h"

#include <bpf/btf.h>
#include <string.h>

#include "util/base/embed.h"
#include "util/base/text.h"
#include "util/object/elf-image.h"
#include "util/object/static-funcs.h"

#define LD_IMM64 (BPF_LD | BPF_IMM | BPF_DW)

EMBED_BPF(gate_object, "insn/gate");
EMBED_BPF(span_object, "insn/span");

struct linker {
	const struct link_request *request;
	struct linked_program *out;
	struct elf_image gate_functions, span_functions;
	size_t program_start, program_end;
	size_t *starts; /* instruction index of each redirect's function; 0 until it is added */
};

static bool is_helper_call(const struct bpf_insn *insn)
{
	return insn->code == (BPF_JMP | BPF_CALL) && !insn->src_reg;
}

bool insns__call_helper(const struct bpf_insn *insns, size_t nr, int number)
{
	for (size_t i = 0; i < nr; i++) {
		if (is_helper_call(&insns[i]) && insns[i].imm == number)
			return true;
	}
	return false;
}

/* If the two-instruction 64-bit load at @insn is a placeholder, fills in its setting. */
static void apply_setting(struct bpf_insn *insn, const struct gate_settings *settings)
{
	u64 value;

	if (insn[1].imm != LINK_NUMBER && insn[1].imm != LINK_MAP)
		return;
	memcpy(&value, (const char *)settings + insn[0].imm * sizeof(value), sizeof(value));
	if (insn[1].imm == LINK_MAP && value)
		insn[0].src_reg = BPF_PSEUDO_MAP_FD;
	insn[0].imm = value;
	insn[1].imm = value >> 32;
}

/* Appends the function in @section, and returns the index of its first instruction. */
static size_t add_function(struct linker *linker, const char *section)
{
	const struct elf_image *functions =
		text__after(section, "span/") ? &linker->span_functions : &linker->gate_functions;
	const size_t index = elf_image__find(functions, section);
	struct assembly *code = &linker->out->code;
	const size_t start = code->insns.nr;

	assembly__add(code, (const void *)elf_image__data(functions, index),
		      functions->sections.items[index].sh_size / sizeof(struct bpf_insn));
	for (size_t i = start; i + 1 < code->insns.nr; i++) {
		if (code->insns.items[i].code == LD_IMM64)
			apply_setting(&code->insns.items[i++], linker->request->settings);
	}
	return start;
}

/* Returns the index of the function that the call at @at is redirected to, or 0 if it is not. */
static size_t find_callee(struct linker *linker, size_t at)
{
	const struct link_request *request = linker->request;
	const bool in_program = at >= linker->program_start && at < linker->program_end;
	const int number = linker->out->code.insns.items[at].imm;

	/*
	 * Wrappers call the real helpers, and the user's program may not call our pseudo helpers.
	 */
	if (in_program == (number >= LINK_PROGRAM))
		return 0;
	if (number == LINK_PROGRAM)
		return linker->program_start;
	for (size_t i = 0; i < request->nr_redirects; i++) {
		const struct redirect *to = &request->redirects[i];

		if (to->number != number)
			continue;
		if (!linker->starts[i] && to->section) {
			linker->starts[i] = add_function(linker, to->section);
		} else if (!linker->starts[i]) {
			linker->starts[i] = linker->out->code.insns.nr;
			assembly__add(&linker->out->code, to->code->insns.items,
				      to->code->insns.nr);
		}
		return linker->starts[i];
	}
	return 0;
}

static void link_code(struct linker *linker)
{
	const struct link_request *request = linker->request;
	struct assembly *code = &linker->out->code;

	if (request->entry)
		add_function(linker, request->entry);
	linker->program_start = code->insns.nr;
	assembly__add(code, bpf_program__insns(request->prog),
		      bpf_program__insn_cnt(request->prog));
	linker->program_end = code->insns.nr;
	for (size_t at = 0; at < code->insns.nr; at++) {
		size_t callee =
			is_helper_call(&code->insns.items[at]) ? find_callee(linker, at) : 0;

		if (callee) {
			code->insns.items[at].src_reg = BPF_PSEUDO_CALL;
			code->insns.items[at].imm = callee - at - 1;
		}
	}
}

static int by_insn(const void *a, const void *b)
{
	return COMPARE(*(const u32 *)a, *(const u32 *)b);
}

static int describe_function(struct linked_program *out, u32 start, u32 type, bool with_line)
{
	if (with_line && vec__append(&out->lines, (struct bpf_line_info){ .insn_off = start }))
		return -ENOMEM;
	return vec__append(&out->funcs, ((struct bpf_func_info){ start, type }));
}

/* If a program has func_info, the kernel requires a record for every function. */
static int extend_func_info(struct linker *linker)
{
	const struct link_request *request = linker->request;
	const struct bpf_prog_load_opts *opts = request->opts;
	const u32 ours = static_funcs__find(request->btf, GATE_FUNC_NAME);
	struct linked_program *out = linker->out;
	int ret = vec__reserve(&out->funcs, opts->func_info_cnt) ?:
			  vec__reserve(&out->lines, opts->line_info_cnt);

	for (u32 i = 0; !ret && i < opts->func_info_cnt; i++) {
		struct bpf_func_info *func = &out->funcs.items[out->funcs.nr++];

		memcpy(func, (const char *)opts->func_info + (size_t)i * opts->func_info_rec_size,
		       sizeof(*func));
		func->insn_off += linker->program_start;
	}
	for (u32 i = 0; !ret && i < opts->line_info_cnt; i++) {
		struct bpf_line_info *line = &out->lines.items[out->lines.nr++];

		memcpy(line, (const char *)opts->line_info + (size_t)i * opts->line_info_rec_size,
		       sizeof(*line));
		line->insn_off += linker->program_start;
	}
	/*
	 * The entry function gets the program's BTF type, by which the kernel checks the context.
	 */
	if (!ret && request->entry) {
		const u32 type = out->funcs.items[0].type_id;

		out->funcs.items[0].type_id =
			static_funcs__find(request->btf, bpf_program__name(request->prog)) ?: ours;
		ret = describe_function(out, 0, type, opts->line_info_cnt);
	}
	for (size_t i = 0; !ret && i < request->nr_redirects; i++) {
		if (linker->starts[i])
			ret = describe_function(out, linker->starts[i], ours, opts->line_info_cnt);
	}
	return ret;
}

static bool is_described(const struct linked_program *out, u32 start)
{
	vec__for_each(func, &out->funcs) {
		if (func->insn_off == start)
			return true;
	}
	return false;
}

/*
 * Generates BTF and func_info. Without them, the kernel allows tail calls only in the main
 * function.
 */
static int invent_func_info(struct linked_program *out, const char *name)
{
	int type, ret;

	out->own_btf = btf__new_empty();
	type = out->own_btf ? static_funcs__add_one(out->own_btf, name) : -ENOMEM;
	ret = type < 0 ? type : btf__load_into_kernel(out->own_btf);
	ret = ret ?: describe_function(out, 0, type, false);
	for (size_t at = 0; !ret && at < out->code.insns.nr; at++) {
		const struct bpf_insn *insn = &out->code.insns.items[at];

		if (insn->code == (BPF_JMP | BPF_CALL) && insn->src_reg == BPF_PSEUDO_CALL &&
		    !is_described(out, at + 1 + insn->imm))
			ret = describe_function(out, at + 1 + insn->imm, type, false);
	}
	if (!ret)
		out->opts.prog_btf_fd = btf__fd(out->own_btf);
	return ret;
}

static int describe(struct linker *linker)
{
	struct linked_program *out = linker->out;
	struct bpf_prog_load_opts *opts = &out->opts;
	int ret = 0;

	if (opts->func_info_cnt)
		ret = extend_func_info(linker);
	else if (insns__call_helper(out->code.insns.items, out->code.insns.nr, BPF_FUNC_tail_call))
		ret = invent_func_info(out, bpf_program__name(linker->request->prog));
	vec__sort(&out->funcs, by_insn);
	vec__sort(&out->lines, by_insn);
	opts->func_info = out->funcs.items;
	opts->func_info_cnt = out->funcs.nr;
	opts->func_info_rec_size = sizeof(*out->funcs.items);
	opts->line_info = out->lines.items;
	opts->line_info_cnt = out->lines.nr;
	opts->line_info_rec_size = sizeof(*out->lines.items);
	return ret;
}

int linked_program__init(struct linked_program *linked, const struct link_request *request,
			 struct error *err)
{
	struct buf gate = { .data = (char *)gate_object, .len = gate_object_end - gate_object };
	struct buf span = { .data = (char *)span_object, .len = span_object_end - span_object };
	size_t starts[request->nr_redirects + 1];
	struct linker linker = { request, linked, .starts = memset(starts, 0, sizeof(starts)) };
	int ret;

	/* The libbpf in use may be older than our headers, and have a shorter struct. */
	*linked = (struct linked_program){};
	memcpy(&linked->opts, request->opts, min(request->opts->sz, sizeof(linked->opts)));
	linked->opts.sz = min(request->opts->sz, sizeof(linked->opts));
	ret = elf_image__open(&linker.gate_functions, &gate, err);
	if (!ret && request->settings->span.role)
		ret = elf_image__open(&linker.span_functions, &span, err);
	if (!ret) {
		link_code(&linker);
		ret = linked->code.failed ? -ENOMEM : describe(&linker);
		if (ret)
			error__sys(err, -ret, "cannot link it with its gate");
	}
	elf_image__close(&linker.gate_functions);
	elf_image__close(&linker.span_functions);
	return ret;
}

void linked_program__exit(struct linked_program *linked)
{
	assembly__exit(&linked->code);
	vec__exit(&linked->funcs);
	vec__exit(&linked->lines);
	btf__free(linked->own_btf);
	linked->own_btf = NULL;
}
