// SPDX-License-Identifier: GPL-2.0-only
#include "util/bpf/prologue.h"

#include "util/probe/abi.h"

/* Calls leave these alone. */
#define REG_CTX BPF_REG_6
#define REG_ERR BPF_REG_7
#define REG_IP	BPF_REG_8
/* The value being fetched, which is also where the helpers take an address. */
#define REG_VALUE BPF_REG_3

/* On the stack, which the program is free to reuse. */
#define SLOT_READ   (-8)
#define SLOT_ARG(i) (-16 - 8 * (int)(i))

struct emitter {
	insns_t *insns;
	const struct probe_ops *ops;
	bool failed, too_long;
};

struct site_ref {
	const struct probe_trace_event *tev;
	const struct probe_trace_point *site;
	bool done;
};

typedef VEC(struct site_ref) site_refs_t;
typedef VEC(size_t) jumps_t;

/* Returns its index. */
static size_t emit(struct emitter *out, u8 code, u8 dst, u8 src, s16 off, s32 imm)
{
	out->failed |=
		vec__append(out->insns, ((struct bpf_insn){ code, dst, src, off, imm })) != 0;
	return out->insns->nr - 1;
}

static void alu(struct emitter *out, u8 op, u8 dst, s32 imm)
{
	emit(out, BPF_ALU64 | op | BPF_K, dst, 0, 0, imm);
}

static void alu_reg(struct emitter *out, u8 op, u8 dst, u8 src)
{
	emit(out, BPF_ALU64 | op | BPF_X, dst, src, 0, 0);
}

static void set_wide(struct emitter *out, u8 dst, u64 value)
{
	emit(out, BPF_LD | BPF_DW, dst, 0, 0, (s32)value);
	emit(out, 0, 0, 0, 0, (s32)(value >> 32));
}

static void load(struct emitter *out, u8 dst, u8 base, s16 offset)
{
	emit(out, BPF_LDX | BPF_MEM | BPF_DW, dst, base, offset, 0);
}

static void load_register(struct emitter *out, u8 dst, u8 number)
{
	load(out, dst, REG_CTX, host_abi.registers[number].offset);
}

/* Makes the jump at @from lead to the next instruction. */
static void land(struct emitter *out, size_t from)
{
	size_t distance = out->insns->nr - from - 1;

	out->too_long |= distance > INT16_MAX;
	if (!out->failed)
		out->insns->items[from].off = distance;
}

static void jump(struct emitter *out, jumps_t *jumps, u8 code, u8 dst, u8 src, s32 imm)
{
	size_t from = emit(out, code, dst, src, 0, imm);

	out->failed |= vec__append(jumps, from) != 0;
}

static void land_all(struct emitter *out, jumps_t *jumps)
{
	vec__for_each(from, jumps)
		land(out, *from);
	vec__exit(jumps);
}

static void add_to_value(struct emitter *out, s64 amount)
{
	if (amount != (s32)amount) {
		set_wide(out, BPF_REG_1, amount);
		alu_reg(out, BPF_ADD, REG_VALUE, BPF_REG_1);
	} else if (amount) {
		alu(out, BPF_ADD, REG_VALUE, amount);
	}
}

/*
 * Replaces the value with the @size bytes that it points at, or with 0 and an error in r0. In the
 * kernel the address tells whose memory it is, as it does for the event's own field.
 */
static void read_memory(struct emitter *out, u8 size)
{
	emit(out, BPF_ST | BPF_MEM | BPF_DW, BPF_REG_10, 0, SLOT_READ, 0);
	alu_reg(out, BPF_MOV, BPF_REG_1, BPF_REG_10);
	alu(out, BPF_ADD, BPF_REG_1, SLOT_READ);
	alu(out, BPF_MOV, BPF_REG_2, size);
	if (!out->ops->user_memory) {
		emit(out, BPF_JMP | BPF_JSGE | BPF_K, REG_VALUE, 0, 2, 0);
		emit(out, BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_probe_read_kernel);
		emit(out, BPF_JMP | BPF_JA, 0, 0, 1, 0);
	}
	emit(out, BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_probe_read_user);
	load(out, REG_VALUE, BPF_REG_10, SLOT_READ);
}

static void fetch_value(struct emitter *out, const struct probe_fetch *fetch,
			const struct probe_trace_arg *arg)
{
	int bits = fetch->bit_size ?: 8 * arg->size;

	if (fetch->base == FETCH_MISSING) {
		alu(out, BPF_MOV, REG_VALUE, 0);
		alu(out, BPF_MOV, REG_ERR, -ENODATA);
		return;
	}
	if (fetch->base == FETCH_CONSTANT)
		set_wide(out, REG_VALUE, fetch->value);
	else
		load_register(out, REG_VALUE,
			      fetch->base == FETCH_REGISTER ? fetch->value : host_abi.ip);
	if (fetch->base == FETCH_ADDRESS)
		add_to_value(out, fetch->value);
	for (u32 i = 0; i < fetch->nr_loads; i++) {
		add_to_value(out, fetch->loads[i]);
		read_memory(out, i + 1 < fetch->nr_loads ? sizeof(void *) : arg->size);
		alu_reg(out, BPF_OR, REG_ERR, BPF_REG_0);
	}
	add_to_value(out, fetch->addend);
	if (bits < 64) {
		alu(out, BPF_LSH, REG_VALUE, 64 - bits - fetch->bit_offset);
		alu(out, arg->is_signed ? BPF_ARSH : BPF_RSH, REG_VALUE, 64 - bits);
	}
}

static size_t nr_passed(const struct site_ref *ref)
{
	return min_t(size_t, ref->tev->args.nr, PROLOGUE_ARGS);
}

static void fetch_args(struct emitter *out, const struct site_ref *ref)
{
	for (size_t i = 0; i < nr_passed(ref); i++) {
		fetch_value(out, &ref->site->fetches[i], &ref->tev->args.items[i]);
		emit(out, BPF_STX | BPF_MEM | BPF_DW, BPF_REG_10, REG_VALUE, SLOT_ARG(i), 0);
	}
}

static bool same_layout(const struct site_ref *a, const struct site_ref *b)
{
	for (size_t i = 0; a->tev == b->tev && i < nr_passed(a); i++) {
		if (!probe_fetch__equal(&a->site->fetches[i], &b->site->fetches[i]))
			return false;
	}
	return a->tev == b->tev;
}

static void jump_if_ip(struct emitter *out, jumps_t *jumps, u64 ip)
{
	set_wide(out, BPF_REG_1, ip);
	jump(out, jumps, BPF_JMP | BPF_JEQ | BPF_X, REG_IP, BPF_REG_1, 0);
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
	elsewhere = emit(out, BPF_JMP | BPF_JNE | BPF_K, REG_IP, 0, 0, site->ip);
	load_register(out, REG_VALUE, host_abi.ip);
	add_to_value(out, site->mark_offset);
	read_memory(out, sizeof(site->mark));
	jump(out, jumps, BPF_JMP32 | BPF_JEQ | BPF_K, REG_VALUE, 0, site->mark);
	land(out, elsewhere);
}

/* Each layout gets a block, which starts with a test for each of its sites. */
static void fetch_by_site(struct emitter *out, site_refs_t *refs)
{
	jumps_t to_end = {};

	load_register(out, REG_IP, host_abi.ip);
	if (out->ops->user_memory)
		alu(out, BPF_AND, REG_IP, UPROBE_PAGE_SIZE - 1);
	vec__for_each(first, refs) {
		jumps_t to_block = {};
		size_t past;

		if (first->done)
			continue;
		vec__for_each(ref, refs) {
			if (same_layout(first, ref)) {
				jump_if_at(out, &to_block, ref->site);
				ref->done = true;
			}
		}
		past = emit(out, BPF_JMP | BPF_JA, 0, 0, 0, 0);
		land_all(out, &to_block);
		fetch_args(out, first);
		jump(out, &to_end, BPF_JMP | BPF_JA, 0, 0, 0);
		land(out, past);
	}
	alu(out, BPF_MOV, REG_ERR, -ENOENT);
	land_all(out, &to_end);
}

static void generate(struct emitter *out, site_refs_t *refs)
{
	bool uniform = true;

	vec__for_each(ref, refs)
		uniform &= same_layout(refs->items, ref);
	alu_reg(out, BPF_MOV, REG_CTX, BPF_REG_1);
	alu(out, BPF_MOV, REG_ERR, 0);
	for (int i = 0; i < PROLOGUE_ARGS; i++)
		emit(out, BPF_STX | BPF_MEM | BPF_DW, BPF_REG_10, REG_ERR, SLOT_ARG(i), 0);
	if (uniform)
		fetch_args(out, refs->items);
	else
		fetch_by_site(out, refs);
	alu_reg(out, BPF_MOV, BPF_REG_1, REG_CTX);
	alu_reg(out, BPF_MOV, BPF_REG_2, REG_ERR);
	for (int i = 0; i < PROLOGUE_ARGS; i++)
		load(out, BPF_REG_3 + i, BPF_REG_10, SLOT_ARG(i));
}

int prologue__generate(insns_t *insns, const tevs_t *tevs, struct error *err)
{
	struct emitter out = { .insns = insns };
	site_refs_t refs = {};

	vec__for_each(tev, tevs) {
		out.ops = (*tev)->ops;
		vec__for_each(site, &(*tev)->sites)
			out.failed |=
				vec__append(&refs,
					    ((struct site_ref){ .tev = *tev, .site = site })) != 0;
	}
	if (refs.nr)
		generate(&out, &refs);
	vec__exit(&refs);
	if (out.too_long) {
		error__set(
			err, E2BIG,
			"its sites keep the arguments in too many different ways for one program");
		return error__hint(err, "narrow the probe point, or ask for fewer arguments");
	}
	return out.failed ? error__nomem(err) : 0;
}
