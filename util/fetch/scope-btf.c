// SPDX-License-Identifier: GPL-2.0-only
/* Finds a kernel function's parameters in BTF, or in the format of a syscall's tracepoint. */
#include <bpf/btf.h>
#include <string.h>

#include "util/base/text.h"
#include "util/fetch/abi.h"
#include "util/fetch/variables.h"
#include "util/sys/tracing.h"

static const struct btf_type *find_prototype(const struct btf *btf, const char *symbol)
{
	s32 id = btf__find_by_name_kind(btf, symbol, BTF_KIND_FUNC);
	char *base;
	size_t len;

	func_symbol__piece(symbol, &len);
	base = id < 0 && symbol[len] ? strndup(symbol, len) : NULL;
	if (base)
		id = btf__find_by_name_kind(btf, base, BTF_KIND_FUNC);
	free(base);
	return id > 0 ? btf__type_by_id(btf, btf__type_by_id(btf, id)->type) : NULL;
}

int scope__from_btf(struct scope *scope, const struct btf *btf, const struct place *place,
		    struct error *err)
{
	const struct btf_type *prototype = find_prototype(btf, place->function.name);

	return prototype ? scope__from_prototype(scope, btf, prototype, place, err) : 0;
}

int scope__from_prototype(struct scope *scope, const struct btf *btf,
			  const struct btf_type *prototype, const struct place *place,
			  struct error *err)
{
	struct call_layout layout;

	scope->function = place->function.name;
	scope->result = ctype__of_btf(btf, prototype->type);
	layout = call_layout__start(scope->result);
	for (int i = 0; i < btf_vlen(prototype); i++) {
		const struct btf_param *declared = &btf_params(prototype)[i];
		struct variable param = { .name = btf__name_by_offset(btf, declared->name_off),
					  .type = ctype__of_btf(btf, declared->type) };

		call_layout__next(&layout, &param);
		if (*param.name && vec__append(&scope->variables, param))
			return error__nomem(err);
	}
	return 0;
}

/*
 * Adds the next syscall argument. @declaration is like "const char * filename". The value is read
 * from the pt_regs that the wrapper's only argument points at.
 */
static int add_syscall_param(struct scope *scope, const struct btf *btf, char *declaration)
{
	char *space = strrchr(declaration, ' ');
	size_t index = scope->variables.nr;
	struct variable param = { .in_memory = true, .param = true };

	if (!space || index == ABI_SYSCALL_ARGS)
		return 0;
	*space = '\0';
	param.name = arena__strdup(&scope->names, space + 1);
	param.type = btf ? ctype__of_btf_name(btf, declaration) : (struct ctype){};
	param.at = (struct probe_fetch){
		FETCH_REGISTER, host_abi.args[0],
		.addend = host_abi.registers[host_abi.syscall_args[index]].offset
	};
	return param.name ? vec__append(&scope->variables, param) : -ENOMEM;
}

int scope__unwrap_syscall(struct scope *scope, const struct btf *btf, const struct place *place,
			  struct error *err)
{
	const char *name = text__after(place->function.name, host_abi.syscall_prefix);
	char *event, *rest;
	struct buf format = {};
	int ret = 0;

	name = name ? text__after(name, "sys_") : NULL;
	if (!name)
		return 0;
	event = text__printf("sys_enter_%s", name);
	if (event)
		tracing__read_event_file(&format, "syscalls", event, "format");
	rest = strstr(buf__text(&format), " __syscall_nr;");
	if (rest) {
		scope->function = place->function.name;
		scope->variables.nr = 0;
		scope->result = btf ? ctype__of_btf_name(btf, "long") : (struct ctype){};
	}
	while (!ret && rest && (rest = strstr(rest, "\tfield:"))) {
		rest += strlen("\tfield:");
		ret = add_syscall_param(scope, btf, strsep(&rest, ";"));
	}
	buf__exit(&format);
	free(event);
	return ret || !event ? error__nomem(err) : 0;
}
