// SPDX-License-Identifier: GPL-2.0-only
#include "builtin/table-options.h"

#include "util/base/text.h"

int table_options__take(int id, const char *value, struct table_opts *opts, struct error *err)
{
	switch (id) {
	case OPT_SORT:
		opts->sort = value;
		return 0;
	case OPT_TOP:
		if (text__to_u64(value, &opts->top) && opts->top)
			return 0;
		return error__set(err, EINVAL, "\"%s\" is not a positive whole number", value);
	case OPT_HIST:
		if (!*value)
			return error__set(err, EINVAL, "the name is empty");
		return terms__parse(&opts->hists, value, strlen(value), err);
	default:
		opts->json = true;
		return 0;
	}
}
