// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/vmlinux-h.h"

#include <bpf/btf.h>
#include <string.h>

#include "util/sys/arch.h"

/* The header tests the same macros as bpftool's, since libbpf and users' sources rely on them. */
#define IF_RELOCATED(line) "#ifndef BPF_NO_PRESERVE_ACCESS_INDEX\n" line "\n#endif\n"
#define TYPES_START	   "#ifndef __VMLINUX_H__\n#define __VMLINUX_H__\n"
#define RELOCATED_START \
	IF_RELOCATED(   \
		"#pragma clang attribute push (__attribute__((preserve_access_index)), apply_to = record)")
#define TYPES_END IF_RELOCATED("#pragma clang attribute pop") "#endif\n"

#define KFUNCS_START \
	"#ifndef __VMLINUX_H__\n#include_next <vmlinux.h>\n#ifndef BPF_NO_KFUNC_PROTOTYPES\n"
#define KFUNCS_END "#endif\n#endif\n"

static __printf(2, 0) void print_to(void *file, const char *fmt, va_list args)
{
	vfprintf(file, fmt, args);
}

int vmlinux_h__print_types(const struct btf *btf, FILE *out)
{
	struct btf_dump *dump = btf_dump__new(btf, print_to, out, NULL);
	int ret = dump ? 0 : -errno;
	const int regs = btf__find_by_name_kind(btf, host_arch.user_regs_struct, BTF_KIND_STRUCT);

	fputs(TYPES_START, out);
	/*
	 * The registers need no CO-RE relocation. A program that reads only its arguments then has
	 * none, and libbpf does not parse the kernel's BTF, which takes longer than all else at
	 * start.
	 */
	if (dump && regs > 0)
		ret = btf_dump__dump_type(dump, regs);
	fputs(RELOCATED_START, out);
	for (u32 id = 1; dump && !ret && id < btf__type_cnt(btf); id++)
		ret = btf_dump__dump_type(dump, id);
	fputs(TYPES_END, out);
	btf_dump__free(dump);
	return ret;
}

/* Returns the function that @tag marks as a kfunc, or NULL. */
static const struct btf_type *tagged_kfunc(const struct btf *btf, const struct btf_type *tag)
{
	const struct btf_type *function;

	if (!btf_is_decl_tag(tag) ||
	    strcmp(btf__name_by_offset(btf, tag->name_off), "bpf_kfunc") != 0)
		return NULL;
	function = btf__type_by_id(btf, tag->type);
	return function && btf_is_func(function) ? function : NULL;
}

int vmlinux_h__print_kfuncs(const struct btf *btf, FILE *out)
{
	struct btf_dump *dump = btf_dump__new(btf, print_to, out, NULL);
	int ret = dump ? 0 : -errno;

	fputs(KFUNCS_START, out);
	for (u32 id = 1; dump && !ret && id < btf__type_cnt(btf); id++) {
		const struct btf_type *kfunc = tagged_kfunc(btf, btf__type_by_id(btf, id));
		LIBBPF_OPTS(btf_dump_emit_type_decl_opts, opts);

		if (!kfunc)
			continue;
		opts.field_name = btf__name_by_offset(btf, kfunc->name_off);
		fputs("extern ", out);
		ret = btf_dump__emit_type_decl(dump, kfunc->type, &opts);
		fputs(" __attribute__((weak, section(\".ksyms\")));\n", out);
	}
	fputs(KFUNCS_END, out);
	btf_dump__free(dump);
	return ret;
}
