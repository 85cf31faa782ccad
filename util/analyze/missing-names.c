// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/missing-names.h"

#include <stdio.h>

#include "util/base/log.h"
#include "util/base/text.h"

#define FILES_SHOWN 8
/*
 * Nearly every stack has a frame in some stripped library. Such a file gets a warning only if at
 * least this percentage of the samples was taken in its nameless code.
 */
#define NOTABLE_PERCENT 10

enum hint {
	HINT_BINARY,
	HINT_DEBUG_FILE,
	HINT_JVM,
	HINT_NODE,
	HINT_JIT,
	HINT_PYTHON,
	NR_HINTS
};

static const char *const hints[NR_HINTS] = {
	[HINT_BINARY] =
		"run 'perf bpf pack' where it was recorded, or give --symfs or DEBUGINFOD_URLS",
	[HINT_DEBUG_FILE] = "install the debug package, or set DEBUGINFOD_URLS",
	[HINT_JVM] =
		"run java with -XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions "
		"-XX:+DumpPerfMapAtExit, or 'jcmd PID Compiler.perfmap' before the recording ends",
	[HINT_NODE] = "run node with --perf-basic-prof --interpreted-frames-native-stack",
	[HINT_JIT] = "have the JIT write /tmp/perf-PID.map or a jitdump",
	[HINT_PYTHON] = "Python 3.12 and later name their functions if run with -X perf or "
			"PYTHONPERFSUPPORT=1",
};

bool missing_names__concern(const struct stack *stack)
{
	bool lacks_name = stack->own->function->lacks_name;

	for (u32 i = 0; i < stack->depth; i++)
		lacks_name |= stack->frames[i]->function->lacks_name;
	return lacks_name;
}

void missing_names__add(struct missing_names *missing, const struct stack *stack, u64 samples)
{
	bool in_python = false, innermost = true;

	missing->samples += samples;
	if (!missing_names__concern(stack))
		return;
	missing->stacks++;
	for (u32 i = 0; i <= stack->depth; i++) {
		const struct function *function = (i ? stack->frames[i - 1] : stack->own)->function;
		struct dso *dso = function->dso;

		if (dso && !function->name && dso->last_counted != missing->stacks) {
			dso->last_counted = missing->stacks;
			dso->nameless_samples += samples;
			dso->nameless_leaves += innermost ? samples : 0;
		}
		in_python |= dso && dso->is_python;
		innermost &= function->level != '.';
	}
	missing->python_samples += in_python ? samples : 0;
}

static bool is_notable(const struct missing_names *missing, u64 samples)
{
	return samples && samples * 100 >= missing->samples * NOTABLE_PERCENT;
}

static bool is_worth_telling(const struct missing_names *missing, const struct dso *dso)
{
	/* Skip files mapped only as data: a bad frame pointer can yield any address. */
	if (dso->kind == DSO_FILE && !dso->is_code)
		return false;
	if (dso->lack == DSO_LACKS_FILE)
		return dso->nameless_samples;
	return dso->lack == DSO_LACKS_SYMBOLS && is_notable(missing, dso->nameless_leaves);
}

/* What a process has mapped. */
struct runtimes {
	bool jvm, node, python, jit;
};

static void note_runtime(const struct map *map, void *arg)
{
	const char *name = map->dso->short_name;
	struct runtimes *found = arg;

	found->jvm |= !found->node && text__after(name, "libjvm.so");
	found->node |= text__after(name, "libnode.so") || strcmp(name, "node") == 0 ||
		       strcmp(name, "nodejs") == 0;
	found->python |= map->dso->is_python;
	found->jit |= map->dso->kind == DSO_JIT;
}

static struct runtimes find_runtimes(const struct machine *machine, s32 pid)
{
	const struct thread *thread = machine__find_thread(machine, pid);
	struct runtimes found = {};

	if (thread && thread->maps)
		maps__for_each(thread->maps, note_runtime, &found);
	return found;
}

static enum hint hint_for_jit(const struct machine *machine, s32 pid)
{
	const struct runtimes found = find_runtimes(machine, pid);

	return found.jvm ? HINT_JVM : found.node ? HINT_NODE : HINT_JIT;
}

/* Warns of @dso. Returns the hints that apply, as a mask of enum hint bits. */
static u32 warn_of(const struct missing_names *missing, const struct machine *machine,
		   const struct dso *dso)
{
	const bool absent = dso->lack == DSO_LACKS_FILE;
	char hex[BUILD_ID_HEX_SIZE], id[BUILD_ID_HEX_SIZE + 16] = "", start[96];

	snprintf(start, sizeof(start), "%.1f%% of the samples have frames without names",
		 100.0 * dso->nameless_samples / missing->samples);
	if (dso->kind == DSO_JIT) {
		pr_warning("%s: process %d %s", start, dso->pid,
			   absent ? "has JIT code, and no perf map or jitdump" :
				    "has JIT code that its perf map or jitdump leaves out");
		return 1 << hint_for_jit(machine, dso->pid);
	}
	/* A module's build_id field holds its load address instead. */
	if (dso->build_id.size && dso->kind != DSO_MODULE)
		snprintf(id, sizeof(id), " (build ID %s)", build_id__hex(&dso->build_id, hex));
	pr_warning("%s: %s%s %s", start, dso->path, id,
		   absent ? "is missing" : "is stripped, and its debug file is missing");
	return dso__in_kernel(dso) ? 0 : 1 << (absent ? HINT_BINARY : HINT_DEBUG_FILE);
}

/* Python's perf trampolines are usually the only JIT code in a Python process. */
static bool has_python_trampolines(const struct machine *machine)
{
	hash_map__for_each(struct dso, dso, &machine->dsos.all) {
		const struct runtimes found = dso->kind == DSO_JIT ?
						      find_runtimes(machine, dso->pid) :
						      (struct runtimes){};

		if (found.python && found.jit)
			return true;
	}
	return false;
}

static int by_samples(const void *left, const void *right)
{
	const struct dso *a = *(const struct dso *const *)left,
			 *b = *(const struct dso *const *)right;

	return COMPARE(b->nameless_samples, a->nameless_samples) ?: COMPARE(a->index, b->index);
}

void missing_names__warn(const struct missing_names *missing, const struct machine *machine)
{
	VEC(const struct dso *) lacking = {};
	u32 wanted = 0;

	hash_map__for_each(struct dso, dso, &machine->dsos.all) {
		if (is_worth_telling(missing, dso))
			vec__append(&lacking, dso);
	}
	vec__sort(&lacking, by_samples);
	for (size_t i = 0; i < min(lacking.nr, (size_t)FILES_SHOWN); i++)
		wanted |= warn_of(missing, machine, lacking.items[i]);
	if (lacking.nr > FILES_SHOWN)
		pr_warning("%zu more files leave frames without names, each in fewer samples",
			   lacking.nr - FILES_SHOWN);
	vec__exit(&lacking);
	if (is_notable(missing, missing->python_samples) && !has_python_trampolines(machine))
		wanted |= 1 << HINT_PYTHON;
	for (int hint = 0; hint < NR_HINTS; hint++) {
		if (wanted & 1 << hint)
			pr_hint("%s", hints[hint]);
	}
}
