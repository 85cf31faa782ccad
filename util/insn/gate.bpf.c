// SPDX-License-Identifier: GPL-2.0-only
/* The BPF functions that are linked around a user's program. See gate.h. */
#include "util/insn/linked.bpf.h"
#include "util/object/usdt-read.bpf.h"
#include "util/scope/task-keys.h"

static int (*const run_program)(void *ctx) = (void *)LINK_PROGRAM;
static int (*const is_in_scope)(void *ctx) = (void *)LINK_IN_SCOPE;
static int (*const send_sample)(void *ctx) = (void *)LINK_SEND;
static int (*const check_args)(void *ctx, __u64 *addresses) = (void *)LINK_FETCH;

static __always_inline void count(__u64 *counter)
{
	if (SETTING(preemptible))
		__sync_fetch_and_add(counter, 1);
	else
		++*counter;
}

static __always_inline int current_is_in_scope(void)
{
	int found = perf_bpf__find_task(MAP(program.scope_config), MAP(program.scope_tasks));

	return SETTING(program.original_only) ? found == 1 + SCOPE_ORIGINAL : found;
}

SEC("linked/in_scope")
int in_scope(void *ctx)
{
	const __u8 *origin;
	__u64 key = 0;

	if (!SETTING(program.scoped) || current_is_in_scope())
		return 1;
	if (!SETTING(task_field))
		return 0;
	bpf_probe_read_kernel(&key, sizeof(__u32), ctx + SETTING(task_field));
	key |= SCOPE_KEY_GLOBAL_TID;
	origin = bpf_map_lookup_elem(MAP(program.scope_tasks), &key);
	return origin && (!SETTING(program.original_only) || *origin == SCOPE_ORIGINAL);
}

static __always_inline void count_site(void *ctx)
{
	const __u32 index = bpf_get_attach_cookie(ctx);
	__u64 *hits = bpf_map_lookup_elem(MAP(site_counts), &index);

	if (hits)
		__sync_fetch_and_add(hits, 1);
}

SEC("linked/gate")
int gate(void *ctx)
{
	struct gate_counts *counts = only_value(MAP(counts));

	if (!counts)
		return SETTING(result);
	if (SETTING(target_only) && !is_in_scope(ctx)) {
		count(&counts->foreign);
		return SETTING(result);
	}
	/*
	 * A tail call returns here, but the verifier does not know that. If the program's other
	 * paths all return 0, the verifier would remove the rest as dead code. counts->zero
	 * prevents that.
	 */
	if (!(run_program(ctx) | (int)counts->zero)) {
		count(&counts->dropped);
		return SETTING(result);
	}
	if (SETTING(action) == GATE_RETURNS) {
		count(&counts->kept);
		if ((SETTING(nr_strings) || SETTING(checks_args)) &&
		    (!SETTING(in_kernel) || is_in_scope(ctx)) && send_sample(ctx))
			count(&counts->oversize);
		return 1;
	}
	if (!SETTING(target_only) && !is_in_scope(ctx)) {
		count(&counts->foreign);
		return SETTING(result);
	}
	count(&counts->kept);
	if (SETTING(nr_sites))
		count_site(ctx);
	if (SETTING(action) >= GATE_SENDS &&
	    (!SETTING(period) || !(counts->kept % SETTING(period))))
		send_sample(ctx);
	return SETTING(result);
}

/* Tracepoint programs never nest on a CPU, so they can share the per-CPU scratch record. */
SEC("linked/send_record")
int send_record(void *ctx)
{
	struct gate_record *record = only_value(MAP(scratch));
	__u64 size = SETTING(record_size);
	__u32 loc = 0;

	if (!record)
		return 0;
	if (SETTING(last_loc)) {
		bpf_probe_read_kernel(&loc, sizeof(loc), ctx + SETTING(last_loc));
		size = SETTING(last_loc_base) + (loc & 0xffff) + (loc >> 16);
	}
	size -= sizeof(record->header);
	asm volatile("" : "+r"(size));
	if (size > GATE_RECORD_MAX)
		size = GATE_RECORD_MAX;
	bpf_probe_read_kernel(record->fields, size, ctx + sizeof(record->header));
	return send(ctx, MAP(samples), record->comm, sizeof(record->header) + size);
}

SEC("linked/send_words")
int send_words(void *ctx)
{
	struct {
		char comm[GATE_COMM_SIZE];
		struct gate_header header;
		__u64 words[GATE_WORDS_MAX];
	} record = {};
	__u64 size = SETTING(words) * sizeof(__u64);

	if (SETTING(func_ip)) {
		record.words[0] = bpf_get_func_ip(ctx);
		size = sizeof(__u64);
	} else {
		bpf_probe_read_kernel(record.words, size, ctx);
	}
	return send(ctx, MAP(samples), record.comm, sizeof(record.header) + size);
}

/* Sends the record that the marker's uprobe would make if tracefs could fetch all its arguments. */
SEC("linked/send_marker")
int send_marker(struct pt_regs *ctx)
{
	const struct usdt_site_value *site = usdt__find_site(ctx, MAP(marker_sites));
	struct {
		char comm[GATE_COMM_SIZE];
		struct gate_header header;
		__u64 ip;
		__u8 fields[USDT_SITE_ARGS * sizeof(long)];
	} record = { .ip = PT_REGS_IP(ctx) };
	__u64 sizes = SETTING(marker_fields), at = 0;

	for (__u64 number = 0; sizes && number < USDT_SITE_ARGS; number++, sizes >>= 4) {
		long value;

		usdt__read_arg(ctx, site, number, &value);
		if (SETTING(marker_bit_fields) >> number & 1)
			value &= 0xff;
		/*
		 * The fields are packed, and only a helper may make unaligned writes to the stack.
		 */
		bpf_probe_read_kernel(record.fields + at, sizeof(value), &value);
		at += sizes & 0xf;
	}
	return send(ctx, MAP(samples), record.comm, sizeof(record.header) + sizeof(record.ip) + at);
}

/* The running totals are kept in @slot, so that the verifier does not track each path to them. */
static __always_inline void copy_string(struct strings_slot *slot, __u64 index, __u64 address)
{
	__u64 at = *(volatile __u32 *)&slot->used;
	enum string_state state = STRING_WHOLE;
	long size;

	asm volatile("" : "+r"(at));
	if (at > STRINGS_TEXT_MAX - GATE_STRING_SIZE)
		return;
	size = read_string(slot->copy.text + at, GATE_STRING_SIZE + 1, address);
	if (size > GATE_STRING_SIZE) {
		state = STRING_LONG;
	} else if (size <= 0) {
		state = STRING_PARTIAL;
		size = read_string(slot->copy.text + at, 1 + (~address & (GATE_STRING_SIZE - 1)),
				   address);
	}
	if (size < 0)
		size = 0;
	if (state != STRING_WHOLE && size > GATE_STRING_START)
		size = GATE_STRING_START;
	slot->copy.sizes[index] = size;
	slot->copy.states[index] = state;
	slot->used = at + size;
	slot->needed += state == STRING_WHOLE ? size : GATE_STRING_SIZE;
	/* For a long string in user memory, the kernel asks for one more byte. */
	if (state == STRING_LONG)
		slot->claimed += GATE_STRING_SIZE + ((__s64)address >= 0);
	else if (state == STRING_WHOLE)
		slot->claimed += size;
}

/* Only tasks on this CPU use these slots, so a counter is enough of a lock. */
static __always_inline struct strings_slot *take_slot(void)
{
	const __u32 first = bpf_get_smp_processor_id() * GATE_STRING_SLOTS;

	for (__u32 i = 0; i < GATE_STRING_SLOTS; i++) {
		const __u32 key = first + i;
		struct strings_slot *slot = bpf_map_lookup_elem(MAP(strings_scratch), &key);

		if (!slot)
			break;
		__sync_fetch_and_add(&slot->users, 1);
		if (*(volatile __u32 *)&slot->users == 1)
			return slot;
		__sync_fetch_and_add(&slot->users, -1);
	}
	return NULL;
}

static __always_inline void count_unreadable(void *ctx, __u64 *addresses)
{
	struct gate_counts *counts = check_args(ctx, addresses) ? only_value(MAP(counts)) : NULL;

	if (counts)
		count(&counts->unreadable);
}

/* Takes the place of send_strings() if there are no strings to copy. */
SEC("linked/only_check_args")
int only_check_args(void *ctx)
{
	count_unreadable(ctx, NULL);
	return 0;
}

/*
 * Sends a copy of the strings, unless they are sure to be complete in the kernel's sample. Returns
 * true if they are so long that the kernel will take no sample.
 */
SEC("linked/send_strings")
int send_strings(void *ctx)
{
	__u32 *unsent = only_value(MAP(strings_unsent));
	__u64 addresses[GATE_STRINGS_MAX] = {}, size;
	struct strings_slot *slot;
	int oversize;

	if (!unsent)
		return 0;
	count_unreadable(ctx, addresses);
	slot = take_slot();
	if (!slot) {
		__sync_fetch_and_add(unsent, 1);
		return 0;
	}
	slot->used = slot->needed = slot->claimed = 0;
#pragma unroll
	for (__u64 i = 0; i < GATE_STRINGS_MAX; i++) {
		if (i < SETTING(nr_strings))
			copy_string(slot, i, addresses[i]);
	}
	slot->copy.event = SETTING(strings_event);
	slot->copy.unsent = *unsent;
	size = *(volatile __u32 *)&slot->used;
	asm volatile("" : "+r"(size));
	if (slot->needed >= SETTING(strings_room) && size <= STRINGS_TEXT_MAX &&
	    bpf_perf_event_output(ctx, MAP(samples), BPF_F_CURRENT_CPU, &slot->copy,
				  sizeof(slot->copy) + size))
		__sync_fetch_and_add(unsent, 1);
	oversize = SETTING(in_kernel) && slot->claimed > SETTING(strings_limit);
	__sync_fetch_and_add(&slot->users, -1);
	return oversize;
}

/* The remaining functions are wrappers. Each replaces calls to the BPF helper it is named after. */

// clang-format off
#define RETURN_IF_MAP(index) \
	if (SETTING(program.nr_maps) > (index) && map == MAP(program.maps[index])) \
		return index
#define RETURN_IF_AMONG_4(first) \
	RETURN_IF_MAP(first); RETURN_IF_MAP((first) + 1); RETURN_IF_MAP((first) + 2); RETURN_IF_MAP((first) + 3)
// clang-format on

static __always_inline __u32 index_of(void *map)
{
	RETURN_IF_AMONG_4(0);
	RETURN_IF_AMONG_4(4);
	RETURN_IF_AMONG_4(8);
	RETURN_IF_AMONG_4(12);
	return GATE_MAPS_MAX;
}

SEC("linked/perf_event_output")
long perf_event_output(void *ctx, void *map, __u64 flags, void *data, __u64 size)
{
	struct map_counts *counts;

	if (current_is_in_scope())
		return bpf_perf_event_output(ctx, map, flags, data, size);
	counts = only_value(MAP(program.map_counts));
	if (counts) {
		__u64 *foreign = &counts->foreign[index_of(map)];

		/* All CPUs share this flag, so write it only once. */
		if (!*foreign)
			*foreign = 1;
	}
	return 0;
}

static __always_inline void count_refusal(void *map)
{
	struct map_counts *counts = only_value(MAP(program.map_counts));

	if (counts)
		__sync_fetch_and_add(&counts->refused[index_of(map)], 1);
}

static __always_inline void fill_stamp(struct ringbuf_stamp *stamp)
{
	const struct perf_bpf__target *target = only_value(MAP(program.scope_config));
	struct bpf_pidns_info ids = {};

	if (!target || !target->ns_ino) {
		__u64 both = bpf_get_current_pid_tgid();

		ids = (struct bpf_pidns_info){ .pid = both, .tgid = both >> 32 };
	} else if (bpf_get_ns_current_pid_tgid(target->ns_dev, target->ns_ino, &ids, sizeof(ids))) {
		ids.pid = ids.tgid = -1;
	}
	stamp->pid = ids.tgid;
	stamp->tid = ids.pid;
	stamp->time = bpf_ktime_get_ns();
	stamp->cpu = bpf_get_smp_processor_id();
	stamp->magic = SETTING(program.stamp_magic);
}

/*
 * Tests a scalar copy of the pointer. If this function tested the pointer itself, a verifier before
 * Linux 6.4 would think that the program's own NULL check can fail while the record is still
 * reserved.
 */
SEC("linked/ringbuf_reserve")
void *ringbuf_reserve(void *map, __u64 size, __u64 flags)
{
	void *record = bpf_ringbuf_reserve(map, size, flags);
	__u64 address = 0;

	bpf_probe_read_kernel(&address, sizeof(address), &record);
	if (!address)
		count_refusal(map);
	return record;
}

/* For Linux 6.4 and later. If only the bare record fits, it is reserved without a stamp. */
SEC("linked/ringbuf_reserve_stamped")
void *ringbuf_reserve_stamped(void *map, __u64 size, __u64 flags)
{
	void *record = bpf_ringbuf_reserve(map, size + sizeof(struct ringbuf_stamp), flags);

	if (record) {
		fill_stamp(record + size);
		return record;
	}
	record = bpf_ringbuf_reserve(map, size, flags);
	if (!record)
		count_refusal(map);
	return record;
}

SEC("linked/ringbuf_output")
long ringbuf_output(void *map, void *data, __u64 size, __u64 flags)
{
	long ret = bpf_ringbuf_output(map, data, size, flags);

	if (ret)
		count_refusal(map);
	return ret;
}

/* @size need not be a constant, and only a dynptr (Linux 5.19) can reserve a variable size. */
SEC("linked/ringbuf_output_stamped")
long ringbuf_output_stamped(void *map, void *data, __u64 size, __u64 flags)
{
	struct ringbuf_stamp stamp;
	struct bpf_dynptr record;
	long ret;

	if (!bpf_ringbuf_reserve_dynptr(map, size + sizeof(stamp), 0, &record)) {
		fill_stamp(&stamp);
		bpf_dynptr_write(&record, 0, data, size, 0);
		bpf_dynptr_write(&record, size, &stamp, sizeof(stamp), 0);
		bpf_ringbuf_submit_dynptr(&record, flags);
		return 0;
	}
	bpf_ringbuf_discard_dynptr(&record, 0);
	ret = bpf_ringbuf_output(map, data, size, flags);
	if (ret)
		count_refusal(map);
	return ret;
}

SEC("linked/ringbuf_reserve_dynptr")
long ringbuf_reserve_dynptr(void *map, __u32 size, __u64 flags, struct bpf_dynptr *record)
{
	long ret = bpf_ringbuf_reserve_dynptr(map, size, flags, record);

	if (ret)
		count_refusal(map);
	return ret;
}
