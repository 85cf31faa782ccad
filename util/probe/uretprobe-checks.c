// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/uretprobe-checks.h"

#include <string.h>

#include "util/base/log.h"
#include "util/base/text.h"

#define NOT_CALLED "it is not entered by a call, so a return probe would overwrite other data"

/* @names are listed without their leading underscores. A name that ends in * is a prefix. */
struct hazard {
	const char *why;
	const char *names[10];
	bool mild; /* most calls survive, so probing it by name gives only a warning */
};

static const struct hazard known[] = {
	{ NOT_CALLED, .names = { "restore_rt", "start_context", "startcontext", "dl_start_user",
				 "dl_runtime_resolve*", "dl_runtime_profile*" } },
	{ "it returns twice, which a return probe does not survive",
	  .names = { "setjmp", "sigsetjmp", "getcontext", "savectx" } },
	{ "it returns on another stack, which a return probe does not survive",
	  .names = { "swapcontext", "jump_fcontext", "ontop_fcontext", "bthread_jump_fcontext",
		     "coroutine_transfer", "morestack" } },
	{ "it uses its return address, which a return probe replaces",
	  .names = { "x86.get_pc_thunk.*", "i686.get_pc_thunk.*", "mcount", "fentry__",
		     "Builtins_*" } },
	{ "it unwinds the stack, which it cannot do past a return probe",
	  .names = { "cxa_throw", "cxa_rethrow", "Unwind_RaiseException", "Unwind_Resume",
		     "Unwind_Resume_or_Rethrow", "Unwind_ForcedUnwind" } },
	{ "it finds its caller by its return address, so under a return probe RTLD_NEXT fails and a library's RUNPATH is not searched",
	  .names = { "dlopen", "dlmopen", "dlsym", "dlvsym" }, .mild = true },
};

/* Functions that switch stacks, for coroutines and fibers. */
static const char *const stack_switches[] = {
	"swapcontext",		 "setcontext",	       "makecontext", "jump_fcontext",
	"bthread_jump_fcontext", "coroutine_transfer", "co_switch",   "coctx_swap",
};

static bool is_named(const char *name, const char *pattern)
{
	size_t len;

	if (*name != *pattern)
		return false;
	len = strcspn(pattern, "*");
	return strncmp(name, pattern, len + !pattern[len]) == 0;
}

static const struct hazard *hazard_of(const char *name)
{
	name += strspn(name, "_");
	for (const struct hazard *hazard = known; hazard < known + ARRAY_SIZE(known); hazard++) {
		for (const char *const *pattern = hazard->names; *pattern; pattern++) {
			if (is_named(name, *pattern))
				return hazard;
		}
	}
	return NULL;
}

int return_hazards__init(struct return_hazards *hazards, const struct user_image *binary, bool glob)
{
	*hazards = (struct return_hazards){ .glob = glob };
	vec__for_each(function, &binary->image.functions) {
		const struct hazard *hazard = hazard_of(function->name), **slot;

		if (!hazard)
			continue;
		slot = hash_map__findnew(&hazards->by_address, &function->addr,
					 sizeof(function->addr), sizeof(*slot), NULL);
		if (!slot)
			return -ENOMEM;
		*slot = hazard;
	}
	return 0;
}

static const struct hazard *hazard_at(const struct return_hazards *hazards, u64 addr)
{
	const struct hazard **slot = hash_map__find(&hazards->by_address, &addr, sizeof(addr));

	return slot ? *slot : NULL;
}

const char *return_hazards__why(const struct return_hazards *hazards, struct machine_code *code,
				const struct place *place)
{
	const struct hazard *hazard = hazard_at(hazards, place->addr);
	const struct elf_file *file = code->file;

	if (hazard)
		return hazard->mild && !hazards->glob ? NULL : hazard->why;
	/* Some linkers set e_entry in every library, where it is just the first function. */
	if (place->addr == file->ehdr.e_entry &&
	    (elf_file__is_program(file) ||
	     text__ends_with(place->function.name ?: "_start", "_start")))
		return NOT_CALLED;
	return machine_code__is_not_called(code, place->addr) ? NOT_CALLED : NULL;
}

/*
 * Returns the name of a stack-switching function that @binary uses, or NULL. The C library's own
 * definitions of swapcontext() and the like do not count: they do not show that a program calls
 * them.
 */
static const char *find_stack_switch(const struct user_image *binary)
{
	for (size_t i = 0; i < ARRAY_SIZE(stack_switches); i++) {
		const char *name = stack_switches[i];
		GElf_Sym sym;

		if (elf_file__find_symbol(&binary->file, SHT_DYNSYM, name, &sym) ?
			    sym.st_shndx == SHN_UNDEF || !text__ends_with(name, "context") :
			    elf_file__find_symbol(&binary->file, SHT_SYMTAB, name, &sym))
			return name;
	}
	return NULL;
}

static bool may_throw(const struct user_image *binary, const places_t *places)
{
	vec__for_each(place, places) {
		if (text__after(place->function.name ?: "", "_Z"))
			return true;
	}
	return user_image__has_exceptions(binary);
}

bool return_hazards__in_file(const struct user_image *binary, const places_t *places)
{
	return user_image__is_go(binary) || may_throw(binary, places) || find_stack_switch(binary);
}

void return_hazards__warn(const struct return_hazards *hazards, const struct user_image *binary,
			  const struct perf_probe_point *point, const places_t *places)
{
	const char *name = point->function ?: perf_probe_point__name(point);
	const char *switcher = find_stack_switch(binary);

	vec__for_each(place, places) {
		const struct hazard *hazard = hazard_at(hazards, place->addr);

		if (hazard)
			pr_warning("%s: %s", name, hazard->why);
	}
	if (may_throw(binary, places))
		pr_warning(
			"an exception that passes through %s will abort the program, because of the return probe",
			name);
	if (switcher)
		pr_warning(
			"%s switches stacks with %s; if it does so within %s, the return probe will kill it or send it astray",
			binary->image.title, switcher, name);
}

void return_hazards__exit(struct return_hazards *hazards)
{
	hash_map__exit(&hazards->by_address);
}
