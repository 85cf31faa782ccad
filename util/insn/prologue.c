// SPDX-License-Identifier: GPL-2.0-only
#include "util/insn/prologue.h"

#include "util/fetch/abi.h"
#include "util/insn/gate-abi.h"

/* Callee-saved registers. */
#define REG_CTX BPF_REG_6
#define REG_ERR BPF_REG_7
#define REG_IP	BPF_REG_8
#define REG_OUT BPF_REG_9
/* The value being fetched. It is in r3, where the probe_read helpers take their source address. */
#define REG_VALUE BPF_REG_3

/* Stack slots, which the program is free to reuse afterwards. */
#define SLOT_READ   (-8)
#define SLOT_ARG(i) (-16 - 8 * (int)(i))

/* Which arguments are fetched, and where they go. */
enum purpose {
	FOR_PROGRAM, /* the first three, into the program's argument registers */
	FOR_STRINGS, /* the addresses of the strings, into an array; the others are only tried */
	FOR_TRIAL,   /* none is stored: those in memory are only tried */
	FOR_SPAN,    /* all of them, into a struct open_span */
};

struct emitter {
	struct assembly *code;
	const struct probe_ops *ops;
	enum purpose purpose;
};

struct site_ref {
	const struct probe_trace_event *tev;
	const struct probe_trace_point *site;
	bool done;
};

typedef VEC(struct site_ref) site_refs_t;
typedef VEC(size_t) jumps_t;

#define emit(out, ...) assemble((out)->code, __VA_ARGS__)

static void load_register(struct emitter *out, u8 dst, u8 number)
{
	emit(out, BPF_LDX_MEM(BPF_DW, dst, REG_CTX, host_abi.registers[number].offset));
}

static void add_jump(struct emitter *out, jumps_t *jumps, struct bpf_insn jump)
{
	size_t from = emit(out, jump);

	out->code->failed |= vec__append(jumps, from) != 0;
}

static void land_all(struct emitter *out, jumps_t *jumps)
{
	vec__for_each(from, jumps)
		assembly__land(out->code, *from);
	vec__exit(jumps);
}

static void add_to_value(struct emitter *out, s64 amount)
{
	if (amount != (s32)amount) {
		emit(out, BPF_LD_IMM64(BPF_REG_1, amount));
		emit(out, BPF_ALU64_REG(BPF_ADD, REG_VALUE, BPF_REG_1));
	} else if (amount) {
		emit(out, BPF_ALU64_IMM(BPF_ADD, REG_VALUE, amount));
	}
}

/* In a kernel probe the address's sign selects kernel or user memory, as for the event's field. */
static void call_reader(struct emitter *out)
{
	if (!out->ops->user_memory)
		emit(out, BPF_JMP_IMM(BPF_JSGE, REG_VALUE, 0, 2),
		     BPF_EMIT_CALL(BPF_FUNC_probe_read_kernel), BPF_JMP_A(1));
	emit(out, BPF_EMIT_CALL(BPF_FUNC_probe_read_user));
}

/*
 * Replaces REG_VALUE with the @size bytes that it points at. On failure it is 0, and r0 is the
 * error.
 */
static void read_memory(struct emitter *out, u8 size)
{
	emit(out, BPF_ST_MEM(BPF_DW, BPF_REG_10, SLOT_READ, 0),
	     BPF_STACK_ADDRESS(BPF_REG_1, SLOT_READ), BPF_MOV64_IMM(BPF_REG_2, size));
	call_reader(out);
	emit(out, BPF_LDX_MEM(BPF_DW, REG_VALUE, BPF_REG_10, SLOT_READ));
}

/* Returns whether the kernel, and not our code, fetches the values that are recorded. */
static bool only_tries(const struct emitter *out)
{
	return out->purpose == FOR_STRINGS || out->purpose == FOR_TRIAL;
}

/*
 * Does one load of @arg, and notes a failure in REG_ERR. Unlike BPF code, the kernel's fetch for a
 * uprobe can wait for a page, so there only a null pointer is sure to fail it.
 */
static void load_from_value(struct emitter *out, const struct probe_trace_arg *arg, u8 size,
			    jumps_t *to_end)
{
	/* A string that cannot be read is reported as such. */
	const bool noted = !arg->string || out->purpose == FOR_PROGRAM;
	const bool kernel_waits = only_tries(out) && out->ops->user_memory;

	if (noted && kernel_waits)
		emit(out, BPF_JMP_IMM(BPF_JGE, REG_VALUE, UPROBE_PAGE_SIZE, 1),
		     BPF_MOV64_IMM(REG_ERR, -EFAULT));
	read_memory(out, size);
	if (noted && kernel_waits)
		add_jump(out, to_end, BPF_JMP_IMM(BPF_JNE, BPF_REG_0, 0, 0));
	else if (noted)
		emit(out, BPF_ALU64_REG(BPF_OR, REG_ERR, BPF_REG_0));
}

static void fetch_value(struct emitter *out, const struct probe_fetch *fetch,
			const struct probe_trace_arg *arg)
{
	int bits = fetch->bit_size ?: 8 * arg->size;
	jumps_t to_end = {};

	if (fetch->base == FETCH_MISSING) {
		emit(out, BPF_MOV64_IMM(REG_VALUE, 0));
		if (out->purpose == FOR_PROGRAM)
			emit(out, BPF_MOV64_IMM(REG_ERR, -ENODATA));
		return;
	}
	if (fetch->base == FETCH_CONSTANT)
		emit(out, BPF_LD_IMM64(REG_VALUE, fetch->value));
	else
		load_register(out, REG_VALUE,
			      fetch->base == FETCH_REGISTER ? fetch->value : host_abi.ip);
	if (fetch->base == FETCH_ADDRESS)
		add_to_value(out, fetch->value);
	for (u32 i = 0; i < fetch->nr_loads; i++) {
		add_to_value(out, fetch->loads[i]);
		load_from_value(out, arg, i + 1 < fetch->nr_loads ? sizeof(void *) : arg->size,
				&to_end);
	}
	land_all(out, &to_end);
	add_to_value(out, fetch->addend);
	if (bits < 64) {
		emit(out, BPF_ALU64_IMM(BPF_LSH, REG_VALUE, 64 - bits - fetch->bit_offset));
		emit(out, BPF_ALU64_IMM(arg->is_signed ? BPF_ARSH : BPF_RSH, REG_VALUE, 64 - bits));
	}
}

static bool is_fetched(const struct emitter *out, const struct site_ref *ref, size_t index)
{
	if (out->purpose == FOR_PROGRAM)
		return index < PROLOGUE_ARGS;
	return out->purpose != FOR_TRIAL || !ref->tev->args.items[index].string;
}

static void store_field(struct emitter *out, u8 size, u32 offset)
{
	static const u8 widths[] = { [1] = BPF_B, [2] = BPF_H, [4] = BPF_W, [8] = BPF_DW };

	emit(out, BPF_STX_MEM(widths[size], REG_OUT, REG_VALUE,
			      offsetof(struct open_span, record) + offset));
}

/* Copies r2 bytes from the address in SLOT_READ to @offset in the span's record. */
static void read_block(struct emitter *out, u32 offset)
{
	emit(out, BPF_LDX_MEM(BPF_DW, REG_VALUE, BPF_REG_10, SLOT_READ),
	     BPF_MOV64_REG(BPF_REG_1, REG_OUT),
	     BPF_ALU64_IMM(BPF_ADD, BPF_REG_1, offsetof(struct open_span, record) + offset));
	call_reader(out);
}

/*
 * A fixed-size block may run past its string into an unreadable page. Then read to the page's end.
 */
static void store_block(struct emitter *out, u32 size, u32 offset)
{
	jumps_t to_end = {};
	size_t whole;

	emit(out, BPF_STX_MEM(BPF_DW, BPF_REG_10, REG_VALUE, SLOT_READ));
	/* An empty string may have any address. Rust uses 1. */
	add_jump(out, &to_end, BPF_JMP_IMM(BPF_JLT, REG_VALUE, UPROBE_PAGE_SIZE, 0));
	emit(out, BPF_MOV64_IMM(BPF_REG_2, size));
	read_block(out, offset);
	add_jump(out, &to_end, BPF_JMP_IMM(BPF_JEQ, BPF_REG_0, 0, 0));
	emit(out, BPF_LDX_MEM(BPF_DW, BPF_REG_2, BPF_REG_10, SLOT_READ),
	     BPF_ALU64_IMM(BPF_XOR, BPF_REG_2, -1),
	     BPF_ALU64_IMM(BPF_AND, BPF_REG_2, UPROBE_PAGE_SIZE - 1),
	     BPF_ALU64_IMM(BPF_ADD, BPF_REG_2, 1));
	whole = emit(out, BPF_JMP_IMM(BPF_JGT, BPF_REG_2, size, 0));
	read_block(out, offset);
	add_jump(out, &to_end, BPF_JMP_IMM(BPF_JEQ, BPF_REG_0, 0, 0));
	assembly__land(out->code, whole);
	emit(out, BPF_ST_MEM(BPF_DW, REG_OUT, offsetof(struct open_span, cut), 1));
	land_all(out, &to_end);
}

/* Returns the index of the hidden field that has the length of the counted string @index. */
static size_t find_length(const struct probe_trace_event *tev, size_t index)
{
	size_t later = 0;

	for (size_t i = index + 1; i < tev->args.nr; i++)
		later += tev->args.items[i].form == FORM_COUNTED;
	return tev->args.nr - 1 - later;
}

/* Tries the first and last byte of block @index, whose address is in REG_VALUE. */
static void try_block(struct emitter *out, const struct site_ref *ref, size_t index)
{
	const struct probe_trace_arg *arg = &ref->tev->args.items[index];
	jumps_t to_end = {};

	emit(out, BPF_STX_MEM(BPF_DW, BPF_REG_10, REG_VALUE, SLOT_ARG(0)));
	if (arg->form == FORM_COUNTED) {
		const size_t length = find_length(ref->tev, index);

		fetch_value(out, &ref->site->fetches[length], &ref->tev->args.items[length]);
		add_jump(out, &to_end, BPF_JMP_IMM(BPF_JSLE, REG_VALUE, 0, 0));
		emit(out, BPF_JMP_IMM(BPF_JLE, REG_VALUE, arg->block_size, 1));
	}
	emit(out, BPF_MOV64_IMM(REG_VALUE, arg->block_size),
	     BPF_LDX_MEM(BPF_DW, BPF_REG_1, BPF_REG_10, SLOT_ARG(0)),
	     BPF_ALU64_REG(BPF_ADD, REG_VALUE, BPF_REG_1), BPF_ALU64_IMM(BPF_ADD, REG_VALUE, -1));
	load_from_value(out, arg, 1, &to_end);
	emit(out, BPF_LDX_MEM(BPF_DW, REG_VALUE, BPF_REG_10, SLOT_ARG(0)));
	load_from_value(out, arg, 1, &to_end);
	land_all(out, &to_end);
}

static void fetch_args(struct emitter *out, const struct site_ref *ref)
{
	const size_t addresses =
		out->purpose == FOR_SPAN ? offsetof(struct open_span, string_addresses) : 0;

	for (size_t i = 0, slot = 0, end = SPAN_ARGS_OFFSET; i < ref->tev->args.nr; i++) {
		struct probe_trace_arg arg = ref->tev->args.items[i];
		const size_t offset = end;

		end += probe_trace_arg__room(&arg);
		if (!is_fetched(out, ref, i))
			continue;
		/* Do not sign-extend a bit field in a record: the event's format gives its sign. */
		arg.is_signed &= out->purpose == FOR_PROGRAM;
		fetch_value(out, &ref->site->fetches[i], &arg);
		if (out->purpose == FOR_PROGRAM)
			emit(out, BPF_STX_MEM(BPF_DW, BPF_REG_10, REG_VALUE, SLOT_ARG(slot++)));
		else if (arg.string)
			emit(out, BPF_STX_MEM(BPF_DW, REG_OUT, REG_VALUE,
					      addresses + sizeof(u64) * slot++));
		else if (arg.block_size && only_tries(out))
			try_block(out, ref, i);
		else if (arg.block_size)
			store_block(out, arg.block_size, offset);
		else if (!only_tries(out))
			store_field(out, arg.size, offset);
	}
}

/* A record's first field is the address of its probe. */
static void fetch_probe_ip(struct emitter *out)
{
	load_register(out, REG_VALUE, host_abi.ip);
	add_to_value(out, out->ops->user_memory ? 0 : -host_abi.kprobe_ip_skew);
	store_field(out, sizeof(u64), sizeof(struct gate_header));
}

static bool same_layout(const struct emitter *out, const struct site_ref *a,
			const struct site_ref *b)
{
	for (size_t i = 0; a->tev == b->tev && i < a->tev->args.nr; i++) {
		if (is_fetched(out, a, i) &&
		    !probe_fetch__equal(&a->site->fetches[i], &b->site->fetches[i]))
			return false;
	}
	return a->tev == b->tev;
}

static void jump_if_ip(struct emitter *out, jumps_t *jumps, u64 ip)
{
	emit(out, BPF_LD_IMM64(BPF_REG_1, ip));
	add_jump(out, jumps, BPF_JMP_REG(BPF_JEQ, REG_IP, BPF_REG_1, 0));
}

static void jump_if_at(struct emitter *out, jumps_t *jumps, const struct probe_trace_point *site)
{
	size_t elsewhere;

	if (!site->marked) {
		jump_if_ip(out, jumps, site->ip);
		if (site->entry && host_abi.landing_pad)
			jump_if_ip(out, jumps, site->ip + host_abi.landing_pad);
		return;
	}
	elsewhere = emit(out, BPF_JMP_IMM(BPF_JNE, REG_IP, site->ip, 0));
	load_register(out, REG_VALUE, host_abi.ip);
	add_to_value(out, site->mark_offset);
	read_memory(out, sizeof(site->mark));
	add_jump(out, jumps, BPF_JMP32_IMM(BPF_JEQ, REG_VALUE, site->mark, 0));
	assembly__land(out->code, elsewhere);
}

/*
 * Emits one block for each argument layout. It starts by testing the ip against each of its sites.
 */
static void fetch_by_site(struct emitter *out, site_refs_t *refs)
{
	jumps_t to_end = {};

	load_register(out, REG_IP, host_abi.ip);
	if (out->ops->user_memory)
		emit(out, BPF_ALU64_IMM(BPF_AND, REG_IP, UPROBE_PAGE_SIZE - 1));
	vec__for_each(first, refs) {
		jumps_t to_block = {};
		size_t past;

		if (first->done)
			continue;
		vec__for_each(ref, refs) {
			if (same_layout(out, first, ref)) {
				jump_if_at(out, &to_block, ref->site);
				ref->done = true;
			}
		}
		past = emit(out, BPF_JMP_A(0));
		land_all(out, &to_block);
		fetch_args(out, first);
		add_jump(out, &to_end, BPF_JMP_A(0));
		assembly__land(out->code, past);
	}
	if (out->purpose == FOR_PROGRAM)
		emit(out, BPF_MOV64_IMM(REG_ERR, -ENOENT));
	land_all(out, &to_end);
}

static void generate(struct emitter *out, site_refs_t *refs)
{
	const bool is_function = out->purpose != FOR_PROGRAM;
	bool uniform = true;

	vec__for_each(ref, refs)
		uniform &= same_layout(out, refs->items, ref);
	emit(out, BPF_MOV64_REG(REG_CTX, BPF_REG_1));
	if (is_function)
		emit(out, BPF_MOV64_REG(REG_OUT, BPF_REG_2));
	emit(out, BPF_MOV64_IMM(REG_ERR, 0));
	for (int i = 0; !is_function && i < PROLOGUE_ARGS; i++)
		emit(out, BPF_STX_MEM(BPF_DW, BPF_REG_10, REG_ERR, SLOT_ARG(i)));
	if (out->purpose == FOR_SPAN)
		fetch_probe_ip(out);
	if (uniform)
		fetch_args(out, refs->items);
	else
		fetch_by_site(out, refs);
	if (is_function) {
		emit(out, BPF_MOV64_REG(BPF_REG_0, REG_ERR), BPF_EXIT_INSN());
		return;
	}
	emit(out, BPF_MOV64_REG(BPF_REG_1, REG_CTX));
	emit(out, BPF_MOV64_REG(BPF_REG_2, REG_ERR));
	for (int i = 0; i < PROLOGUE_ARGS; i++)
		emit(out, BPF_LDX_MEM(BPF_DW, BPF_REG_3 + i, BPF_REG_10, SLOT_ARG(i)));
}

static int assemble_fetches(struct assembly *code, const tevs_t *tevs, enum purpose purpose,
			    struct error *err)
{
	struct emitter out = { .code = code, .purpose = purpose };
	site_refs_t refs = {};

	vec__for_each(tev, tevs) {
		out.ops = (*tev)->ops;
		vec__for_each(site, &(*tev)->sites)
			code->failed |=
				vec__append(&refs,
					    ((struct site_ref){ .tev = *tev, .site = site })) != 0;
	}
	if (refs.nr)
		generate(&out, &refs);
	vec__exit(&refs);
	if (code->too_long) {
		error__set(
			err, E2BIG,
			"its sites keep the arguments in too many different ways for one program");
		return error__hint(err, "narrow the probe point, or ask for fewer arguments");
	}
	return code->failed ? error__nomem(err) : 0;
}

static int assemble_for_event(struct assembly *code, const struct probe_trace_event *tev,
			      enum purpose purpose, struct error *err)
{
	struct probe_trace_event *only = (struct probe_trace_event *)tev;

	return assemble_fetches(code, &(tevs_t){ .items = &only, .nr = 1 }, purpose, err);
}

bool prologue__reads_memory(const struct probe_trace_event *tev)
{
	for (size_t i = 0; i < tev->args.nr; i++) {
		const struct probe_trace_arg *arg = &tev->args.items[i];

		vec__for_each(site, &tev->sites) {
			if (!arg->string && (arg->block_size || site->fetches[i].nr_loads))
				return true;
		}
	}
	return false;
}

int prologue__arg_checker(struct assembly *code, const struct probe_trace_event *tev,
			  bool finds_strings, struct error *err)
{
	return assemble_for_event(code, tev, finds_strings ? FOR_STRINGS : FOR_TRIAL, err);
}

int prologue__span_filler(struct assembly *code, const struct probe_trace_event *tev,
			  struct error *err)
{
	return assemble_for_event(code, tev, FOR_SPAN, err);
}

/*
 * Shifts func_info or line_info records by @by instructions. Each record starts with its
 * instruction index. The first record must stay at 0.
 */
static void shift_records(const void *records, u32 count, u32 size, u32 by)
{
	for (u32 i = 1; i < count; i++)
		*(u32 *)((char *)records + i * size) += by;
}

int prologue__prepend(struct bpf_program *prog, const struct bpf_prog_load_opts *opts,
		      const tevs_t *tevs, struct error *err)
{
	struct assembly code = {};
	int ret = assemble_fetches(&code, tevs, FOR_PROGRAM, err);

	shift_records(opts->func_info, opts->func_info_cnt, opts->func_info_rec_size,
		      code.insns.nr);
	shift_records(opts->line_info, opts->line_info_cnt, opts->line_info_rec_size,
		      code.insns.nr);
	assembly__add(&code, bpf_program__insns(prog), bpf_program__insn_cnt(prog));
	if (!ret && (code.failed || bpf_program__set_insns(prog, code.insns.items, code.insns.nr)))
		ret = error__nomem(err);
	assembly__exit(&code);
	return ret;
}
