// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/frames.h"

#include <string.h>

#include "util/base/text.h"
#include "util/sym/demangle.h"
#include "util/unwind/cuts.h"

/* A function that is not short-lived, with the frame that frames__keep() returns for it. */
struct kept_function {
	struct function function;
	struct frame frame;
};

const struct memo *memo__new(struct arena *arena, const struct buf *buf, size_t start, u32 style)
{
	const size_t len = buf->len - start;
	struct memo *memo = buf->failed ? NULL : arena__alloc(arena, sizeof(*memo) + len);

	if (memo) {
		*memo = (struct memo){ style, len };
		memcpy(memo->text, buf__text(buf) + start, len);
	}
	return memo;
}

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
	struct kept_function *kept;
	struct function *function;
	bool added;

	kept = hash_map__findnew(&frames->functions, key, sizeof(key), sizeof(*kept), &added);
	if (!kept)
		return NULL;
	function = &kept->function;
	if (!added)
		return function;
	kept->frame.function = function;
	*function = wanted;
	function->original = function;
	function->lacks_name = wanted.dso && wanted.dso->is_python;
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

/* Returns the frame for @key. A new one is zeroed. */
static struct frame *findnew_frame(struct frames *frames, const void *key, size_t size)
{
	if (!frames->short_lived)
		return hash_map__findnew(&frames->frames, key, size, sizeof(struct frame), NULL);
	frames->nr_short_lived++;
	return arena__alloc(&frames->arena, sizeof(struct frame));
}

void frames__trim(struct frames *frames)
{
	if (!frames__need_trim(frames))
		return;
	frames->nr_short_lived = 0;
	memset(frames->recent, 0, sizeof(frames->recent));
	arena__clear(&frames->arena);
}

static const struct function *new_nameless(struct frames *frames, struct function wanted)
{
	struct function *function = arena__alloc(&frames->arena, sizeof(*function));

	if (function) {
		*function = wanted;
		function->lacks_name = wanted.dso;
		function->original = function;
	}
	return function;
}

/* Returns the frame of an address without a symbol, which is shown as @shown.start. */
static struct frame *findnew_nameless(struct frames *frames, struct function shown, u64 mapped)
{
	const u64 key[] = { shown.dso ? (uintptr_t)shown.dso : (u8)shown.level, mapped,
			    shown.start };
	struct frame *frame = findnew_frame(frames, key, sizeof(key));

	if (frame && !frame->function) {
		frame->mapped = mapped;
		frame->function = new_nameless(frames, shown);
	}
	return frame && frame->function ? frame : NULL;
}

/* Short-lived frames are resolved often, so there the symbol remembers its function. */
static const struct function *findnew_by_symbol(struct frames *frames, struct function wanted,
						const struct dso_symbol *symbol)
{
	const void **known = frames->short_lived ? symbol->priv : NULL;

	wanted.name = symbol->name;
	wanted.start = symbol->start;
	if (!known)
		return findnew_function(frames, wanted);
	*known = *known ?: findnew_function(frames, wanted);
	return *known;
}

/* Returns the frame at the offset @mapped of @dso. Without a symbol, it is shown as that offset. */
static struct frame *findnew_in_dso(struct frames *frames, struct dso *dso, u64 mapped, char level)
{
	struct function wanted = { .dso = dso, .start = mapped, .level = level };
	u64 key[] = { (uintptr_t)dso, mapped };
	struct dso_symbol symbol;
	struct frame *frame;

	/* If a JIT has reused an address, each name that it has had gets its own frame. */
	if (dso->jit.reuses.nr) {
		if (dso__find_symbol(dso, mapped, &symbol))
			return NULL;
		key[0] = (uintptr_t)symbol.name ?: key[0];
	}
	frame = findnew_frame(frames, key, sizeof(key));
	if (!frame || frame->function)
		return frame;
	if (dso__find_symbol(dso, mapped, &symbol))
		return NULL;
	frame->mapped = mapped;
	frame->offset = symbol.offset;
	frame->function = symbol.name ? findnew_by_symbol(frames, wanted, &symbol) :
					new_nameless(frames, wanted);
	return frame->function ? frame : NULL;
}

struct frame *frames__keep(struct frames *frames, const struct frame *frame)
{
	const struct function *function = frame->function;
	const u64 key[] = { (uintptr_t)function->dso, function->level };
	struct kept_function *kept;
	bool added;

	if (function->name)
		return &container_of(function, struct kept_function, function)->frame;
	kept = hash_map__findnew(&frames->nameless, key, sizeof(key), sizeof(*kept), &added);
	if (added) {
		*kept = (struct kept_function){ *function, { .function = &kept->function } };
		kept->function.start = 0;
		kept->function.original = &kept->function;
	}
	return kept ? &kept->frame : NULL;
}

struct frame *frames__cut(struct frames *frames)
{
	struct frame *frame = findnew_frame(frames, CUT_NAME, strlen(CUT_NAME));

	if (frame && !frame->function)
		frame->function = findnew_function(
			frames, (struct function){ .name = CUT_NAME, .level = '.' });
	return frame && frame->function ? frame : NULL;
}

struct frame *frames__resolve(struct frames *frames, const struct maps *maps, u8 cpumode, bool own,
			      struct recent_frame *recent)
{
	struct function shown = { .start = recent->ip, .level = 'H' };
	struct frame *frame = recent->frame[true];
	const struct map *map = NULL;
	const u64 ip = recent->ip;

	if (frame) {
		shown.level = frame->function->level;
	} else if (cpumode == PERF_RECORD_MISC_USER) {
		shown.level = '.';
		map = maps__find(maps, ip);
	} else if (cpumode == PERF_RECORD_MISC_KERNEL) {
		shown.level = 'k';
		if (kernel__find_map(&frames->machine->kernel, ip, &map))
			return NULL;
	}
	if (!frame)
		frame = map ? findnew_in_dso(frames, map->dso, map__offset(map, ip), shown.level) :
			      findnew_nameless(frames, shown, ip);
	recent->frame[true] = frame;
	if (!frame || frame->function->name || frame->mapped == ip)
		return recent->frame[false] = frame;
	if (own)
		return frame;
	shown.dso = frame->function->dso;
	return recent->frame[false] = findnew_nameless(frames, shown, frame->mapped);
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
	hash_map__exit(&frames->nameless);
	hash_map__exit(&frames->originals);
	hash_map__exit(&frames->strings);
	arena__exit(&frames->arena);
}
