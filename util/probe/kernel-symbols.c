// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/kernel-symbols.h"

#include "util/sym/kallsyms.h"

static u32 add_string(struct kernel_symbols *symbols, const char *text)
{
	u32 offset = symbols->strings.len;

	buf__add_string(&symbols->strings, text);
	return offset;
}

static int add_function(const struct kallsym *sym, void *arg)
{
	struct kernel_symbols *symbols = arg;
	struct kernel_symbol function = { .addr = sym->addr };

	if (!kallsym__is_function(sym))
		return 0;
	function.name = add_string(symbols, sym->name);
	function.module = sym->module ? add_string(symbols, sym->module) : 0;
	return symbols->strings.failed ? -ENOMEM : vec__append(&symbols->functions, function);
}

int kernel_symbols__load(struct kernel_symbols *symbols, struct error *err)
{
	int ret;

	if (symbols->functions.nr)
		return 0;
	add_string(symbols, "");
	ret = kallsyms__for_each(PROC_KALLSYMS, add_function, symbols);
	return ret ? error__sys(err, -ret, "cannot read " PROC_KALLSYMS) : 0;
}

void kernel_symbols__exit(struct kernel_symbols *symbols)
{
	vec__exit(&symbols->functions);
	buf__exit(&symbols->strings);
}
