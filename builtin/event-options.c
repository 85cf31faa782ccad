// SPDX-License-Identifier: GPL-2.0-only
#include "builtin/event-options.h"

int event_options__take(int id, const char *value, event_specs_t *events,
			struct compile_opts *compile, struct error *err)
{
	switch (id) {
	case OPT_FILTER:
		return event_specs__add_filter(events, value, err);
	case OPT_SET:
		return event_specs__add_edit(events, EDIT_SET, value, err);
	case OPT_ATTACH:
		return event_specs__add_edit(events, EDIT_ATTACH, value, err);
	case OPT_SKIP:
		return event_specs__add_edit(events, EDIT_SKIP, value, err);
	case OPT_CLANG_PATH:
		compile->clang_path = value;
		return *value ? 0 : error__set(err, EINVAL, "the path is empty");
	case OPT_VMLINUX:
		compile->vmlinux = value;
		return *value ? 0 : error__set(err, EINVAL, "the path is empty");
	case OPT_CLANG_OPT:
		return vec__append(&compile->options, value) ? error__nomem(err) : 0;
	default:
		return event_specs__parse(events, value, err);
	}
}
