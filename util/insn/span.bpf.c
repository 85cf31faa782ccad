// SPDX-License-Identifier: GPL-2.0-only
/* The functions that a span's two gates call instead of sending a sample. See loader/span.h. */
#include "util/insn/linked.bpf.h"

/* The uretprobe trampoline, which replaces a call's return address, is at the start of a page. */
#define PAGE_OFFSET_MASK 4095

#if defined(__TARGET_ARCH_arm64)
#define GOROUTINE(ctx) (((const struct user_pt_regs *)(ctx))->regs[28])
#else
#define GOROUTINE(ctx) ((ctx)->r14)
#endif

static int (*const fill_record)(void *ctx, struct open_span *span) = (void *)LINK_FETCH;

/*
 * A call is identified by its stack pointer, so recursion and longjmp() cannot mismatch a start and
 * an end. A goroutine's stack moves when it grows, so the distance from the stack's top is used
 * there instead.
 */
static __always_inline void make_key(struct pt_regs *ctx, struct span_key *key)
{
	const __u64 ids = bpf_get_current_pid_tgid();
	struct {
		__u64 low, high; /* the first members of Go's struct g */
	} stack = {};

	*key = (struct span_key){ .task = bpf_get_current_task(), .id = ids };
	if (SETTING(span.by_frame))
		key->frame = PT_REGS_SP(ctx) - SETTING(span.sp_skew);
	if (!SETTING(span.goroutines))
		return;
	bpf_probe_read_user(&stack, sizeof(stack), (void *)GOROUTINE(ctx));
	/* C code in a Go program has no goroutine. */
	if (PT_REGS_SP(ctx) < stack.low || PT_REGS_SP(ctx) >= stack.high)
		return;
	key->task = GOROUTINE(ctx);
	key->id = ids >> 32;
	if (SETTING(span.by_frame))
		key->frame = stack.high - PT_REGS_SP(ctx);
}

/*
 * Returns true if the function with an open span in this frame may have tail-called this one.
 * Otherwise that span has ended without our seeing it.
 */
static __always_inline int may_be_tail_call(struct pt_regs *ctx)
{
	__u64 caller = 0;

	if (SETTING(in_kernel))
		return 1;
#if defined(__TARGET_ARCH_arm64)
	caller = PT_REGS_RET(ctx);
#else
	bpf_probe_read_user(&caller, sizeof(caller), (void *)PT_REGS_SP(ctx));
#endif
	return !(caller & PAGE_OFFSET_MASK);
}

/*
 * Advances @key->link past the functions that tail-called this one, and deletes stale later links.
 */
static __always_inline void find_place_in_chain(struct pt_regs *ctx, struct span_key *key)
{
	struct span_key later;

#pragma unroll
	for (int i = 1; i < SPAN_CHAIN_MAX; i++) {
		const struct open_span *span = bpf_map_lookup_elem(MAP(span.open), key);

		if (!span)
			return;
		if (span->ip == PT_REGS_IP(ctx) || !may_be_tail_call(ctx))
			break;
		key->link = i;
	}
	later = *key;
#pragma unroll
	for (int i = 1; i < SPAN_CHAIN_MAX; i++) {
		later.link++;
		if (bpf_map_delete_elem(MAP(span.open), &later))
			break;
	}
}

static __always_inline void copy_string(struct open_span *span, __u64 index, __u64 field)
{
	__u64 at = *(volatile __u32 *)&span->size;
	long size;

	asm volatile("" : "+r"(at));
	if (at > SETTING(span.record_size) + index * GATE_STRING_SIZE)
		return;
	size = read_string(span->record + at, GATE_STRING_SIZE + 1, span->string_addresses[index]);
	if (size > GATE_STRING_SIZE) {
		size = GATE_STRING_SIZE;
		__builtin_memcpy(span->record + at + GATE_STRING_SIZE - sizeof("..."), "...",
				 sizeof("..."));
		span->cut = 1;
	} else if (size <= 0) {
		size = 1;
		span->cut |= span->string_addresses[index];
	}
	*(__u32 *)(span->record + field) = size << 16 | at;
	span->size = at + size;
}

// clang-format off
#define COPY_STRING(index) \
	if (SETTING(span.nr_strings) > (index)) \
		copy_string(span, index, SETTING(span.string_offsets[index]))
// clang-format on

SEC("span/start")
int span_start(struct pt_regs *ctx)
{
	struct span_counts *counts = only_value(MAP(span.counts));
	const void *blank = only_value(MAP(span.blank));
	struct open_span *span;
	struct span_key key;

	if (!counts || !blank)
		return 0;
	__sync_fetch_and_add(&counts->started, 1);
	make_key(ctx, &key);
	if (SETTING(span.chained))
		find_place_in_chain(ctx, &key);
	/* No other task uses this key, so the value can be filled in place. */
	bpf_map_update_elem(MAP(span.open), &key, blank, BPF_ANY);
	span = bpf_map_lookup_elem(MAP(span.open), &key);
	if (!span)
		return 0;
	span->ip = PT_REGS_IP(ctx);
	span->event = SETTING(span.event);
	if (SETTING(span.samples)) {
		span->size = SETTING(span.record_size);
		span->unreadable = fill_record(ctx, span);
		COPY_STRING(0);
		COPY_STRING(1);
		COPY_STRING(2);
		COPY_STRING(3);
		COPY_STRING(4);
		COPY_STRING(5);
		COPY_STRING(6);
		COPY_STRING(7);
	}
	span->start = bpf_ktime_get_ns();
	return 0;
}

/* Finds the open span for @key. In a chain of tail calls, the last function returns first. */
static __always_inline struct open_span *find_start(struct span_key *key)
{
	struct open_span *span = bpf_map_lookup_elem(MAP(span.open), key);

#pragma unroll
	for (int i = 1; i < SPAN_CHAIN_MAX; i++) {
		struct open_span *next;

		if (!span || !SETTING(span.chained))
			break;
		key->link = i;
		next = bpf_map_lookup_elem(MAP(span.open), key);
		if (!next) {
			key->link = i - 1;
			break;
		}
		span = next;
	}
	return span && span->event == SETTING(span.event) ? span : NULL;
}

static __always_inline void fill_result(struct pt_regs *ctx, char *field)
{
	const __u8 form = *field, unused = (64 - (form & ~SPAN_RESULT_SIGNED)) & 63;
	__u64 value = form ? PT_REGS_RC(ctx) << unused : 0;

	value = form & SPAN_RESULT_SIGNED ? (__u64)((__s64)value >> unused) : value >> unused;
	bpf_probe_read_kernel(field, SETTING(span.result_size), &value);
}

static __always_inline void send_span(struct pt_regs *ctx, struct open_span *span, __u64 duration)
{
	__u64 size = span->size;

	if (SETTING(span.result_offset))
		fill_result(ctx, span->record + SETTING(span.result_offset));
	*(__u64 *)(span->record + SETTING(span.duration_offset)) = duration;
	asm volatile("" : "+r"(size));
	if (size <= SETTING(span.record_size) + SETTING(span.nr_strings) * GATE_STRING_SIZE)
		send(ctx, MAP(span.samples), span->comm, size);
}

SEC("span/end")
int span_end(struct pt_regs *ctx)
{
	const __u64 now = bpf_ktime_get_ns();
	struct span_counts *counts = only_value(MAP(span.counts));
	struct open_span *span;
	struct span_key key;
	__u64 duration;

	if (!counts)
		return 0;
	make_key(ctx, &key);
	span = find_start(&key);
	if (!span) {
		__sync_fetch_and_add(&counts->unstarted, 1);
		return 0;
	}
	/* A coarse clock may not have advanced, and a sample's weight must not be 0. */
	duration = now - span->start ?: 1;
	if (duration < SETTING(span.min_duration)) {
		__sync_fetch_and_add(&counts->fast, 1);
	} else if (SETTING(span.samples)) {
		__sync_fetch_and_add(&counts->slow, 1);
		if (span->cut)
			__sync_fetch_and_add(&counts->cut, 1);
		if (span->unreadable)
			__sync_fetch_and_add(&counts->unreadable, 1);
		send_span(ctx, span, duration);
	} else {
		__u64 slot = perf_bpf_log2(duration);

		asm volatile("" : "+r"(slot));
		__sync_fetch_and_add(&counts->slow, 1);
		__sync_fetch_and_add(&counts->durations[slot & (SPAN_SLOTS - 1)], 1);
	}
	bpf_map_delete_elem(MAP(span.open), &key);
	return 0;
}
