/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * All that a filter needs, in one include: the kernel's types, the BPF helpers and libbpf's macros.
 * The licence is the program's own to declare:
 *
 *	#include <perf-bpf.h>
 *
 *	SEC("exec=libc.so.6;big=malloc")
 *	int big(struct pt_regs *ctx)
 *	{
 *		return PT_REGS_PARM1(ctx) > 4096;
 *	}
 *
 *	char LICENSE[] SEC("license") = "GPL";
 */
#ifndef PERF_BPF_H
#define PERF_BPF_H

/*
 * perf-bpf makes vmlinux.h from the running kernel. Without one, or after a <linux/...> header,
 * with which it would clash, there are only the types that the kernel shows to user space.
 */
#if __has_include(<vmlinux.h>) && !defined(_LINUX_TYPES_H)
#include <vmlinux.h>
#elif !defined(__VMLINUX_H__)
#include <linux/bpf.h>
#include <linux/bpf_perf_event.h>
#include <linux/ptrace.h>
#include <stdbool.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s8 s8;
typedef __s16 s16;
typedef __s32 s32;
typedef __s64 s64;
#endif

#include <bpf/bpf_helpers.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_endian.h>
#include <bpf/bpf_tracing.h>

/*
 * USDT markers. perf-bpf supplies these functions when it loads the object. For another loader,
 * include <bpf/usdt.bpf.h> too, which defines them and adds its maps.
 */
#ifndef __USDT_BPF_H__
struct pt_regs;

/* Fetches the argument @number, counted from 0. On failure it gives 0, and a negative errno. */
int bpf_usdt_arg(struct pt_regs *ctx, __u64 number, long *result);
int bpf_usdt_arg_cnt(struct pt_regs *ctx);

/* The variable outlives the body, so no record shares its place and hides its type from DWARF. */
#define PERF_BPF__USDT(n)                             \
	({                                            \
		bpf_usdt_arg(ctx, n, &perf_bpf__arg); \
		(void *)perf_bpf__arg;                \
	})
#define PERF_BPF__USDT_0  ctx
#define PERF_BPF__USDT_1  PERF_BPF__USDT_0, PERF_BPF__USDT(0)
#define PERF_BPF__USDT_2  PERF_BPF__USDT_1, PERF_BPF__USDT(1)
#define PERF_BPF__USDT_3  PERF_BPF__USDT_2, PERF_BPF__USDT(2)
#define PERF_BPF__USDT_4  PERF_BPF__USDT_3, PERF_BPF__USDT(3)
#define PERF_BPF__USDT_5  PERF_BPF__USDT_4, PERF_BPF__USDT(4)
#define PERF_BPF__USDT_6  PERF_BPF__USDT_5, PERF_BPF__USDT(5)
#define PERF_BPF__USDT_7  PERF_BPF__USDT_6, PERF_BPF__USDT(6)
#define PERF_BPF__USDT_8  PERF_BPF__USDT_7, PERF_BPF__USDT(7)
#define PERF_BPF__USDT_9  PERF_BPF__USDT_8, PERF_BPF__USDT(8)
#define PERF_BPF__USDT_10 PERF_BPF__USDT_9, PERF_BPF__USDT(9)
#define PERF_BPF__USDT_11 PERF_BPF__USDT_10, PERF_BPF__USDT(10)
#define PERF_BPF__USDT_12 PERF_BPF__USDT_11, PERF_BPF__USDT(11)

/* As BPF_KPROBE: SEC("usdt/FILE:PROVIDER:NAME") int BPF_USDT(name, int first, char *second) */
// clang-format off
#define BPF_USDT(name, args...)                                                              \
	name(struct pt_regs *ctx);                                                           \
	static __always_inline typeof(name(0)) perf_bpf__usdt_##name(struct pt_regs *ctx, ##args); \
	typeof(name(0)) name(struct pt_regs *ctx)                                            \
	{                                                                                    \
		long perf_bpf__arg __attribute__((unused));                                  \
		_Pragma("GCC diagnostic push")                                               \
		_Pragma("GCC diagnostic ignored \"-Wint-conversion\"")                       \
		return perf_bpf__usdt_##name(___bpf_apply(PERF_BPF__USDT_, ___bpf_narg(args))); \
		_Pragma("GCC diagnostic pop")                                                \
	}                                                                                    \
	static __always_inline typeof(name(0)) perf_bpf__usdt_##name(struct pt_regs *ctx, ##args)
// clang-format on
#endif

/*
 * Output. Each of these stands at file scope, and ends with a semicolon.
 */

#define PERF_BPF__MARK(kind, map) *perf_bpf__##kind##__##map

/* Names the struct that is sent to a perf event array or a ring buffer. */
#define PERF_BPF_PAYLOAD(map, type) const type PERF_BPF__MARK(payload, map)

/*
 * On an array of char, or on any array that ends such a struct: the member that says how many
 * elements it has.
 */
#define PERF_BPF_COUNTED_BY(member) __attribute__((btf_decl_tag("perf_bpf:counted_by=" #member)))

/*
 * Types for what is sent, and for the keys and values of maps, that say how to show it. Addresses
 * and big-endian numbers are stored as they are on the wire.
 */
typedef __u64 perf_bpf_symbol; /* an address in user space or in the kernel, by its name */
typedef __s32 perf_bpf_errno;  /* ENOENT for 2, and -ENOENT for -2 */
typedef __s64 perf_bpf_result; /* -ENOENT for -2, but 2 for 2 */
typedef __u16 perf_bpf_be16;
typedef __u32 perf_bpf_be32;
typedef __u64 perf_bpf_be64;
typedef __u32 perf_bpf_ipv4;
typedef __u8 perf_bpf_ipv6[16];

/*
 * How stat shows a map. In a histogram, the key or its last member is a slot: perf_bpf_log2() of a
 * value, or the value divided by @step.
 */
#define PERF_BPF_HIST_LOG2(map)		char PERF_BPF__MARK(log2, map)
#define PERF_BPF_HIST_LINEAR(map, step) char(PERF_BPF__MARK(linear, map))[step]
/* For a map or a global that is the programs' own business: it is neither shown nor cleared. */
#define PERF_BPF_HIDE(name) char PERF_BPF__MARK(hide, name)

/* On a member that holds a result of bpf_get_stackid(): the map that was given to that. */
#define PERF_BPF_STACK_IN(map) __attribute__((btf_decl_tag("perf_bpf:stack_in=" #map)))

/* Slot 0 is for 0 and 1, and slot N for 2^N to 2^(N+1) - 1. */
static __always_inline __u32 perf_bpf_log2(__u64 value)
{
	__u32 slot = 0;

#pragma unroll
	for (__u32 bits = 32; bits; bits /= 2) {
		if (value >> bits) {
			value >>= bits;
			slot += bits;
		}
	}
	return slot;
}

/*
 * The target. Programs in the kernel run for every task. After PERF_BPF_DECLARE_TARGET(); at file
 * scope, perf_bpf_is_target() says whether the current task is one that the run is about. Under
 * another loader, it always is.
 */

#ifndef PERF_BPF_TASKS_MAX
#define PERF_BPF_TASKS_MAX 32768 /* of the target's that are alive at once */
#endif

enum perf_bpf__mode {
	PERF_BPF__EVERYBODY,
	PERF_BPF__TASKS,
	PERF_BPF__CPUS,
	PERF_BPF__CGROUPS, /* on those CPUs */
};

struct perf_bpf__target {
	enum perf_bpf__mode mode;
	__u32 overflows;
	__u64 ns_dev, ns_ino;
};

/* The current task's tid as perf-bpf knows it, or 0 if that is in another PID namespace. */
static __always_inline __u32 perf_bpf__tid(const struct perf_bpf__target *target)
{
	struct bpf_pidns_info ids = {};

	if (!target->ns_ino)
		return bpf_get_current_pid_tgid();
	bpf_get_ns_current_pid_tgid(target->ns_dev, target->ns_ino, &ids, sizeof(ids));
	return ids.pid;
}

/*
 * A key of @tasks is the address of a task, a tid, a CPU with bit 32 set, or a cgroup's ID with bit
 * 62 set. Returns 0 if the current task is not the target's, and else 1 more than the key's value.
 */
static __always_inline int perf_bpf__find_task(void *config, void *tasks)
{
	__u32 zero = 0;
	const struct perf_bpf__target *target = bpf_map_lookup_elem(config, &zero);
	const __u8 *value;
	__u64 key;

	if (!target || target->mode == PERF_BPF__EVERYBODY)
		return 1;
	if (target->mode == PERF_BPF__CGROUPS) {
		key = 1ULL << 62 | bpf_get_current_cgroup_id();
		if (!bpf_map_lookup_elem(tasks, &key))
			return 0;
	}
	key = target->mode == PERF_BPF__TASKS ? bpf_get_current_task() :
						1ULL << 32 | bpf_get_smp_processor_id();
	value = bpf_map_lookup_elem(tasks, &key);
	if (!value && target->mode == PERF_BPF__TASKS) {
		key = perf_bpf__tid(target);
		value = bpf_map_lookup_elem(tasks, &key);
	}
	return value ? 1 + *value : 0;
}

#define PERF_BPF_DECLARE_TARGET()                        \
	struct {                                         \
		__uint(type, BPF_MAP_TYPE_ARRAY);        \
		__uint(max_entries, 1);                  \
		__type(key, __u32);                      \
		__type(value, struct perf_bpf__target);  \
	} perf_bpf_target SEC(".maps");                  \
	struct {                                         \
		__uint(type, BPF_MAP_TYPE_HASH);         \
		__uint(max_entries, PERF_BPF_TASKS_MAX); \
		__type(key, __u64);                      \
		__type(value, __u8);                     \
	} perf_bpf_tasks SEC(".maps")

#define perf_bpf_is_target() (perf_bpf__find_task(&perf_bpf_target, &perf_bpf_tasks) != 0)

#endif
