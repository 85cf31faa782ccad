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

#endif
