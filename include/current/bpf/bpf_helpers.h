/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * When perf-bpf compiles a source file, the headers in this folder come before libbpf's on the
 * include path. Each includes libbpf's header of the same name. It then adds what a current libbpf
 * provides and the libbpf that perf-bpf was built with may lack.
 */
#ifndef PERF_BPF_CURRENT_HELPERS_H
#define PERF_BPF_CURRENT_HELPERS_H

#include_next <bpf/bpf_helpers.h>

/* Source written for an older libbpf may later define any of these macros itself. */
#pragma clang diagnostic ignored "-Wmacro-redefined"

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

/*
 * A libbpf without __ulong reads only 32 bits from a map definition, so a larger value is an error.
 */
#ifndef __ulong
#define __ulong(name, value) __uint(name, (unsigned long long)(value) >> 32 ? -1 : (long)(value))
#endif

#ifndef bpf_ksym_exists
#define bpf_ksym_exists(symbol)                                                             \
	({                                                                                  \
		_Static_assert(!__builtin_constant_p(!(symbol)), #symbol " is not __weak"); \
		!!(symbol);                                                                 \
	})
#endif

/* BTF tags that the kernel reads. libbpf has dropped __kptr_ref, but older sources use it. */
#ifndef __kptr_ref
#define __kptr_ref __attribute__((btf_type_tag("kptr_ref")))
#endif
#ifndef __kptr_untrusted
#define __kptr_untrusted __attribute__((btf_type_tag("kptr_untrusted")))
#endif
#ifndef __percpu_kptr
#define __percpu_kptr __attribute__((btf_type_tag("percpu_kptr")))
#endif
#ifndef __uptr
#define __uptr __attribute__((btf_type_tag("uptr")))
#endif
#ifndef __arg_ctx
#define __arg_ctx __attribute__((btf_decl_tag("arg:ctx")))
#endif
#ifndef __arg_nonnull
#define __arg_nonnull __attribute__((btf_decl_tag("arg:nonnull")))
#endif
#ifndef __arg_nullable
#define __arg_nullable __attribute__((btf_decl_tag("arg:nullable")))
#endif
#ifndef __arg_trusted
#define __arg_trusted __attribute__((btf_decl_tag("arg:trusted")))
#endif
#ifndef __arg_untrusted
#define __arg_untrusted __attribute__((btf_decl_tag("arg:untrusted")))
#endif
#ifndef __arg_arena
#define __arg_arena __attribute__((btf_decl_tag("arg:arena")))
#endif

/* This attribute only permits an optimization, so it can be empty. */
#ifndef __bpf_fastcall
#define __bpf_fastcall
#endif

#ifndef bpf_stream_printk
#define bpf_stream_printk(stream, format, args...)                             \
	({                                                                     \
		static const char perf_bpf__format[] = format;                 \
		_Pragma("clang diagnostic push");                              \
		_Pragma("clang diagnostic ignored \"-Wint-conversion\"");      \
		unsigned long long perf_bpf__values[] = { args };              \
		_Pragma("clang diagnostic pop");                               \
		bpf_stream_vprintk(stream, perf_bpf__format, perf_bpf__values, \
				   sizeof(perf_bpf__values));                  \
	})
#endif

/* Loop macros for the kernel's open-coded iterators, which need Linux 6.4. */

struct bpf_iter_num;

extern int bpf_iter_num_new(struct bpf_iter_num *iter, int first, int end) __ksym __weak;
extern int *bpf_iter_num_next(struct bpf_iter_num *iter) __ksym __weak;
extern void bpf_iter_num_destroy(struct bpf_iter_num *iter) __ksym __weak;

/*
 * The first clause of a for loop. It declares an iterator that is destroyed however the loop ends.
 * Older clang emits no BTF for a kfunc that only a cleanup attribute names, so @destroy is also
 * referenced directly.
 */
#define PERF_BPF__ITERATOR(type, create, destroy, args...)                        \
	struct type perf_bpf__iter __attribute__((aligned(8), cleanup(destroy))), \
		*perf_bpf__at = ((void)destroy, create(&perf_bpf__iter, ##args), &perf_bpf__iter)
#define PERF_BPF__NUMBERS(first, end) \
	PERF_BPF__ITERATOR(bpf_iter_num, bpf_iter_num_new, bpf_iter_num_destroy, first, end)

#ifndef bpf_for_each
#define bpf_for_each(kind, item, args...)                                                          \
	for (PERF_BPF__ITERATOR(bpf_iter_##kind, bpf_iter_##kind##_new, bpf_iter_##kind##_destroy, \
				##args);                                                           \
	     ((item) = bpf_iter_##kind##_next(perf_bpf__at));)
#endif

#ifndef bpf_repeat
#define bpf_repeat(times) for (PERF_BPF__NUMBERS(0, times); bpf_iter_num_next(perf_bpf__at);)
#endif

/* The comparisons with @first and @end tell the verifier the range of @i. */
#ifndef bpf_for
#define bpf_for(i, first, end)                                                                \
	for (PERF_BPF__NUMBERS(first, end); ({                                                \
		     const int *perf_bpf__number = bpf_iter_num_next(perf_bpf__at);           \
		     perf_bpf__number && ((i) = *perf_bpf__number) >= (first) && (i) < (end); \
	     });)
#endif

#endif
