// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/frames.h"

#include <string.h>

#include "util/base/text.h"
#include "util/sym/demangle.h"
#include "util/unwind/cuts.h"

/* Interns @text, and frees the original. */
static const char *intern_owned(struct frames *frames, char *text)
{
	const char *kept = hash_map__intern(&frames->strings, text);

	free(text);
	return kept;
}

static const char *plain_name(struct frames *frames, const char *symbol)
{
	char *plain = demangle(symbol, false);

	return plain ? intern_owned(frames, plain) : symbol;
}

/* For an inlined function, @wanted.name must be interned. For any other, it is the mangled name. */
static const struct function *findnew_function(struct frames *frames, struct function wanted)
{
	u64 key[] = { (uintptr_t)wanted.dso, wanted.start, (uintptr_t)wanted.name, wanted.level };
	const struct function **original;
	struct function *function;
	bool added;

	function =
		hash_map__findnew(&frames->functions, key, sizeof(key), sizeof(*function), &added);
	if (!added)
		return function;
	*function = wanted;
	function->original = function;
	if (!wanted.name)
		return function;
	if (!wanted.inlined) {
		function->name = plain_name(frames, wanted.name);
		return function->name ? function : NULL;
	}
	original = hash_map__findnew(&frames->originals, &wanted.name, sizeof(wanted.name),
				     sizeof(*original), NULL);
	if (!original)
		return NULL;
	function->original = *original = *original ?: function;
	return function;
}

/* Leaves @frame->function NULL if there is no symbol. */
static int resolve(struct frames *frames, struct frame *frame, struct dso *dso, char level)
{
	struct dso_symbol symbol;

	if (dso__find_symbol(dso, frame->mapped, &symbol))
		return -ENOMEM;
	if (!symbol.name)
		return 0;
	frame->offset = symbol.offset;
	frame->function = findnew_function(frames, (struct function){ .name = symbol.name,
								      .dso = dso,
								      .start = symbol.start,
								      .level = level });
	return frame->function ? 0 : -ENOMEM;
}

static struct frame *findnew_nameless(struct frames *frames, struct dso *dso, u64 mapped, u64 shown,
				      char level)
{
	u64 key[] = { (uintptr_t)dso, mapped, shown, level };
	struct frame *frame =
		hash_map__findnew(&frames->frames, key, sizeof(key), sizeof(*frame), NULL);

	if (frame && !frame->function) {
		frame->mapped = mapped;
		frame->function = findnew_function(
			frames, (struct function){ .dso = dso, .start = shown, .level = level });
	}
	return frame && frame->function ? frame : NULL;
}

struct frame *frames__cut(struct frames *frames)
{
	struct frame *frame = hash_map__findnew(&frames->frames, CUT_NAME, strlen(CUT_NAME),
						sizeof(*frame), NULL);

	if (frame && !frame->function)
		frame->function = findnew_function(
			frames, (struct function){ .name = CUT_NAME, .level = '.' });
	return frame && frame->function ? frame : NULL;
}

struct frame *frames__resolve(struct frames *frames, const struct maps *maps, u8 cpumode, u64 ip,
			      bool own)
{
	const struct map *map = NULL;
	struct frame *frame;
	char level = 'H';
	u64 key[2];
	bool added;

	if (cpumode == PERF_RECORD_MISC_USER) {
		level = '.';
		map = maps__find(maps, ip);
	} else if (cpumode == PERF_RECORD_MISC_KERNEL) {
		level = 'k';
		if (kernel__find_map(&frames->machine->kernel, ip, &map))
			return NULL;
	}
	if (!map)
		return findnew_nameless(frames, NULL, ip, ip, level);

	key[0] = (uintptr_t)map->dso;
	key[1] = map__offset(map, ip);
	/* If a JIT has reused an address, each name that it has had gets its own frame. */
	if (map->dso->jit.reuses.nr) {
		struct dso_symbol symbol;

		if (dso__find_symbol(map->dso, key[1], &symbol))
			return NULL;
		key[0] = (uintptr_t)symbol.name ?: key[0];
	}
	frame = hash_map__findnew(&frames->frames, key, sizeof(key), sizeof(*frame), &added);
	if (!frame)
		return NULL;
	frame->mapped = key[1];
	if (added && resolve(frames, frame, map->dso, level))
		return NULL;
	return frame->function ?
		       frame :
		       findnew_nameless(frames, map->dso, key[1], own ? key[1] : ip, level);
}

int frame__source(const struct frame *frame, struct source_frame found[SOURCE_MAX_FRAMES])
{
	struct dso *dso = frame->function->dso;

	return dso ? dso__source_frames(dso, frame->mapped, found) : 0;
}

static const char *describe_line(struct frames *frames, const struct frame *frame,
				 const struct source_frame *source)
{
	const struct function *function = frame->function;

	if (source && source->file)
		return intern_owned(frames,
				    text__printf("%s:%d", basename(source->file), source->line));
	if (function->name)
		return intern_owned(frames,
				    text__printf("%s+%" PRIu64, function->name, frame->offset));
	if (function->dso)
		return intern_owned(frames, text__printf("%s[%" PRIx64 "]",
							 function->dso->short_name, frame->mapped));
	return hash_map__intern(&frames->strings, "??:0");
}

const char *frames__srcline(struct frames *frames, struct frame *frame)
{
	struct source_frame found[SOURCE_MAX_FRAMES];
	int nr;

	if (frame->srcline)
		return frame->srcline;
	nr = frame__source(frame, found);
	if (nr >= 0)
		frame->srcline = describe_line(frames, frame, nr ? found : NULL);
	return frame->srcline;
}

int frames__expand(struct frames *frames, struct frame *frame)
{
	struct source_frame found[SOURCE_MAX_FRAMES];
	int nr;

	if (frame->expanded || !frame->function->name)
		return 0;
	frame->expanded = true;
	nr = frame__source(frame, found);
	if (nr < 2)
		return min(nr, 0);
	frame->inlined = arena__alloc(&frames->arena, nr * sizeof(*frame));
	if (!frame->inlined)
		return -ENOMEM;
	for (int i = 0; i < nr; i++) {
		struct function function = *frame->function;
		struct frame *part = &frame->inlined[i];

		*part = (struct frame){ .function = frame->function,
					.mapped = frame->mapped,
					.offset = frame->offset };
		part->srcline = describe_line(frames, frame, &found[i]);
		if (found[i].function) {
			function.inlined = true;
			function.name = hash_map__intern(&frames->strings,
							 plain_name(frames, found[i].function));
			part->function = function.name ? findnew_function(frames, function) : NULL;
		}
		if (!part->srcline || !part->function)
			return -ENOMEM;
	}
	frame->nr_inlined = nr;
	return 0;
}

void frames__exit(struct frames *frames)
{
	hash_map__exit(&frames->frames);
	hash_map__exit(&frames->functions);
	hash_map__exit(&frames->originals);
	hash_map__exit(&frames->strings);
	arena__exit(&frames->arena);
}
