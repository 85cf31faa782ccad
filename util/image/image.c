// SPDX-License-Identifier: GPL-2.0-only
#include "util/image/image.h"

#include <string.h>

#include "util/base/text.h"
#include "util/image/debuginfo.h"
#include "util/spec/words.h"

struct debuginfo *image__debuginfo(struct image *image)
{
	if (!image->debuginfo_tried)
		image->debuginfo = image->ops->open_debuginfo(image);
	image->debuginfo_tried = true;
	return image->debuginfo;
}

struct debuginfo *image__need_debuginfo(struct image *image, const char *what, struct error *err)
{
	if (!image->debuginfo && !image->debuginfo_needed && image->ops->downloads_late)
		image->debuginfo_tried = false;
	image->debuginfo_needed = true;
	if (image__debuginfo(image))
		return image->debuginfo;
	error__set(err, ENODATA, "%s needs DWARF, and none was found for %s", what, image->title);
	error__hint(err, "%s", image->ops->debuginfo_hint);
	return NULL;
}

int image__add_extra_functions(struct image *image, struct error *err)
{
	if (image->extras_added || !image->ops->add_extra_functions)
		return 0;
	image->extras_added = true;
	return image->ops->add_extra_functions(image, err);
}

const struct func_symbol *image__function_at(const struct image *image, u64 addr)
{
	const struct func_symbol *best = NULL;

	vec__for_each(function, &image->functions) {
		if (function->addr && function->addr <= addr &&
		    (!function->size || addr - function->addr < function->size) &&
		    (!best || function->addr > best->addr))
			best = function;
	}
	return best;
}

u64 image__function_size(const struct image *image, const struct func_symbol *function)
{
	u64 size = UINT32_MAX;

	if (function->size)
		return function->size;
	vec__for_each(other, &image->functions) {
		if (other->addr > function->addr)
			size = min(size, other->addr - function->addr);
	}
	return size;
}

void image__exit(struct image *image)
{
	debuginfo__delete(image->debuginfo);
	vec__exit(&image->functions);
	arena__exit(&image->arena);
}

enum function_piece func_symbol__piece(const char *name, size_t *base_len)
{
	static const struct {
		const char *suffix;
		enum function_piece piece;
	} suffixes[] = {
		{ ".llvm", FUNCTION_WHOLE },	    { ".lto_priv", FUNCTION_WHOLE },
		{ ".__uniq", FUNCTION_WHOLE },	    { ".localalias", FUNCTION_WHOLE },
		{ ".isra", FUNCTION_CLONE },	    { ".constprop", FUNCTION_CLONE },
		{ ".specialized", FUNCTION_CLONE }, { ".part", FUNCTION_PART },
		{ ".cold", FUNCTION_COLD },
	};
	const char *first = strchrnul(name, '.');
	const size_t digits = *first ? strspn(first + 1, DIGITS) : 0;
	enum function_piece piece = FUNCTION_WHOLE;

	/* LTO appends .N to static functions that share a name. Go's main.init.0 must not match. */
	*base_len = first > name && digits && strchr(".", first[1 + digits]) ?
			    (size_t)(first - name) :
			    strlen(name);
	for (const char *dot = name; (dot = strchr(dot, '.')); dot++) {
		for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
			const char *rest = text__after(dot, suffixes[i].suffix);

			if (!rest || (*rest && *rest != '.'))
				continue;
			*base_len = min(*base_len, (size_t)(dot - name));
			piece = max(piece, suffixes[i].piece);
		}
	}
	return piece;
}
