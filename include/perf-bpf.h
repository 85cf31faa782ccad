/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The one header that a BPF program for perf-bpf needs. It provides the kernel's types, the BPF
 * helpers and libbpf's macros. The program must still declare its own licence:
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
 *
 * Names that start with perf_bpf__ or PERF_BPF__, with two underscores, are internal.
 */
#ifndef PERF_BPF_H
#define PERF_BPF_H

/*
 * perf-bpf generates vmlinux.h from the running kernel's BTF. Only the kernel's UAPI types are
 * available if there is no vmlinux.h, or if a <linux/...> header was included first, since
 * vmlinux.h would clash with it.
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
 * USDT markers. perf-bpf links these functions in when it loads the object. To use another loader,
 * also include <bpf/usdt.bpf.h>, which defines the functions and their maps.
 */
#ifndef __USDT_BPF_H__
struct pt_regs;

/*
 * Stores the marker's argument @number, counted from 0, in *@result and returns 0. On failure,
 * stores 0 and returns a negative errno.
 */
int bpf_usdt_arg(struct pt_regs *ctx, __u64 number, long *result);
/* Returns the number of arguments that the marker has, or a negative errno. */
int bpf_usdt_arg_cnt(struct pt_regs *ctx);

/*
 * perf_bpf__arg lives for the whole program body. Otherwise a record could share its stack slot,
 * which would hide the record's type when perf-bpf infers it from DWARF.
 */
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

/*
 * Defines a program that takes the marker's arguments as parameters, in the manner of BPF_KPROBE:
 *
 *	SEC("usdt/FILE:PROVIDER:NAME")
 *	int BPF_USDT(name, int first, char *second)
 */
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
 * Output. Write PERF_BPF_PAYLOAD(), PERF_BPF_HIST_*() and PERF_BPF_HIDE() at file scope, followed
 * by a semicolon. PERF_BPF_COUNTED_BY() and PERF_BPF_STACK_IN() go after a struct member's name.
 */

#define PERF_BPF__MARK(kind, map) *perf_bpf__##kind##__##map

/*
 * Declares that programs send records of @type to @map, a perf event array or a BPF ring buffer.
 * The members of @type become the fields of the samples:
 *
 *	PERF_BPF_PAYLOAD(slow, struct call);
 */
#define PERF_BPF_PAYLOAD(map, type) const type PERF_BPF__MARK(payload, map)

/*
 * Declares that @member holds the number of valid elements in an array. Use it on any char array in
 * a payload struct, or on an array of another type that is the struct's last member:
 *
 *	u8 data[1500] PERF_BPF_COUNTED_BY(len);
 */
#define PERF_BPF_COUNTED_BY(member) __attribute__((btf_decl_tag("perf_bpf:counted_by=" #member)))

/*
 * Types that select how a value is printed. Use them in payload structs and in the keys and values
 * of maps. Store IP addresses and big-endian numbers in network byte order.
 */
typedef __u64 perf_bpf_symbol; /* a user or kernel address, printed as a symbol */
typedef __s32 perf_bpf_errno;  /* 2 is printed as ENOENT, and -2 as -ENOENT */
typedef __s64 perf_bpf_result; /* -2 is printed as -ENOENT, but 2 as 2 */
typedef __u16 perf_bpf_be16;
typedef __u32 perf_bpf_be32;
typedef __u64 perf_bpf_be64;
typedef __u32 perf_bpf_ipv4;
typedef __u8 perf_bpf_ipv6[16];

/*
 * These make "perf bpf stat" draw @map as a histogram. The map's key, or the key's last member, is
 * the slot number. For LOG2 that is perf_bpf_log2(value), and for LINEAR it is value / @step.
 */
#define PERF_BPF_HIST_LOG2(map)		char PERF_BPF__MARK(log2, map)
#define PERF_BPF_HIST_LINEAR(map, step) char(PERF_BPF__MARK(linear, map))[step]
/*
 * Marks the map or global @name as private to the programs, so it is neither printed nor cleared.
 */
#define PERF_BPF_HIDE(name) char PERF_BPF__MARK(hide, name)

/* Declares that a member holds a stack ID, which bpf_get_stackid() returned for the stack @map. */
#define PERF_BPF_STACK_IN(map) __attribute__((btf_decl_tag("perf_bpf:stack_in=" #map)))

/*
 * Returns the log2 histogram slot of @value. Slot 0 holds 0 and 1; slot N holds 2^N to 2^(N+1) - 1.
 */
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
 * The target. Programs on kernel functions and tracepoints run for every task on the machine. To
 * tell the tasks apart, write PERF_BPF_DECLARE_TARGET(); at file scope. perf_bpf_is_target() then
 * returns true if the current task belongs to the run's target, such as the command or the
 * processes of -p. Under another loader it always returns true.
 */

#ifndef PERF_BPF_TASKS_MAX
#define PERF_BPF_TASKS_MAX 32768 /* the most target tasks that can be alive at once */
#endif

enum perf_bpf__mode {
	PERF_BPF__EVERYBODY,
	PERF_BPF__TASKS,
	PERF_BPF__CPUS,
	PERF_BPF__CGROUPS, /* tasks in the listed cgroups, on the listed CPUs */
};

struct perf_bpf__target {
	enum perf_bpf__mode mode;
	__u32 overflows;
	__u64 ns_dev, ns_ino;
};

/*
 * Returns the current task's tid in perf-bpf's PID namespace, or 0 if the task is in another one.
 */
static __always_inline __u32 perf_bpf__tid(const struct perf_bpf__target *target)
{
	struct bpf_pidns_info ids = {};

	if (!target->ns_ino)
		return bpf_get_current_pid_tgid();
	bpf_get_ns_current_pid_tgid(target->ns_dev, target->ns_ino, &ids, sizeof(ids));
	return ids.pid;
}

/*
 * Looks the current task up in the map @tasks. A key is the address of a task, a tid, a CPU number
 * with bit 32 set, or a cgroup ID with bit 62 set. Returns 0 if the task does not belong to the
 * target, and otherwise the key's value plus 1.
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
