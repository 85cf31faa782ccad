/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Extends libbpf's header of the same name. See bpf_helpers.h in this folder. */
#ifndef PERF_BPF_CURRENT_TRACING_H
#define PERF_BPF_CURRENT_TRACING_H

#include <bpf/bpf_helpers.h>

#include_next <bpf/bpf_tracing.h>

#ifndef BPF_UPROBE
#define BPF_UPROBE(name, args...) BPF_KPROBE(name, ##args)
#endif
#ifndef BPF_URETPROBE
#define BPF_URETPROBE(name, args...) BPF_KRETPROBE(name, ##args)
#endif

/* libbpf 1.1 supports only five arguments. x86-64 passes six in registers, and arm64 eight. */
#ifndef ___bpf_kprobe_args6

#ifdef bpf_target_arm64
#define PERF_BPF__PARM6 regs[5]
#define PERF_BPF__PARM7 regs[6]
#define PERF_BPF__PARM8 regs[7]
#else
#define PERF_BPF__PARM6 r9
#endif

#ifndef PT_REGS_PARM6
#define PT_REGS_PARM6(x) (__PT_REGS_CAST(x)->PERF_BPF__PARM6)
#endif
#ifndef PT_REGS_PARM6_CORE
#define PT_REGS_PARM6_CORE(x) BPF_CORE_READ(__PT_REGS_CAST(x), PERF_BPF__PARM6)
#endif
#ifndef PT_REGS_PARM7
#define PT_REGS_PARM7(x) (__PT_REGS_CAST(x)->PERF_BPF__PARM7)
#endif
#ifndef PT_REGS_PARM7_CORE
#define PT_REGS_PARM7_CORE(x) BPF_CORE_READ(__PT_REGS_CAST(x), PERF_BPF__PARM7)
#endif
#ifndef PT_REGS_PARM8
#define PT_REGS_PARM8(x) (__PT_REGS_CAST(x)->PERF_BPF__PARM8)
#endif
#ifndef PT_REGS_PARM8_CORE
#define PT_REGS_PARM8_CORE(x) BPF_CORE_READ(__PT_REGS_CAST(x), PERF_BPF__PARM8)
#endif
#ifndef PT_REGS_PARM6_SYSCALL
#define PT_REGS_PARM6_SYSCALL(x) PT_REGS_PARM6(x)
#endif
#ifndef PT_REGS_PARM6_CORE_SYSCALL
#define PT_REGS_PARM6_CORE_SYSCALL(x) PT_REGS_PARM6_CORE(x)
#endif

/* BPF_KPROBE() and BPF_KSYSCALL() select one of these by their number of arguments. */
#define ___bpf_kprobe_args6(x, args...) ___bpf_kprobe_args5(args), (void *)PT_REGS_PARM6(ctx)
#define ___bpf_kprobe_args7(x, args...) ___bpf_kprobe_args6(args), (void *)PT_REGS_PARM7(ctx)
#define ___bpf_kprobe_args8(x, args...) ___bpf_kprobe_args7(args), (void *)PT_REGS_PARM8(ctx)
#define ___bpf_syscall_args6(x, args...) \
	___bpf_syscall_args5(args), (void *)PT_REGS_PARM6_SYSCALL(regs)
#define ___bpf_syswrap_args6(x, args...) \
	___bpf_syswrap_args5(args), (void *)PT_REGS_PARM6_CORE_SYSCALL(regs)

#endif

#endif
