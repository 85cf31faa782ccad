// SPDX-License-Identifier: GPL-2.0-only
#include "builtin/event-options.h"

#include "util/base/log.h"

int event_options__take(int id, const char *value, struct record_opts *opts, struct error *err)
{
	switch (id) {
	case OPT_FILTER:
		return event_specs__add_filter(&opts->events, value, err);
	case OPT_SLOWER_THAN:
		return event_specs__set_min_duration(&opts->events, value, err);
	case OPT_UNTIL:
		return event_specs__set_until(&opts->events, value, err);
	case OPT_SET:
		return event_specs__add_edit(&opts->events, EDIT_SET, value, err);
	case OPT_ATTACH:
		return event_specs__add_edit(&opts->events, EDIT_ATTACH, value, err);
	case OPT_SKIP:
		return event_specs__add_edit(&opts->events, EDIT_SKIP, value, err);
	case OPT_MAP_SIZE:
		return event_specs__add_edit(&opts->events, EDIT_MAP_SIZE, value, err);
	case OPT_TARGET_ONLY:
		return event_specs__set_target_only(&opts->events, err);
	case OPT_SKIP_MISSING:
		opts->skip_missing = true;
		return 0;
	case OPT_CLANG_PATH:
		opts->compile.clang_path = value;
		return *value ? 0 : error__set(err, EINVAL, "the path is empty");
	case OPT_VMLINUX:
		opts->vmlinux = value;
		return *value ? 0 : error__set(err, EINVAL, "the path is empty");
	case OPT_CLANG_OPT:
		return vec__append(&opts->compile.options, value) ? error__nomem(err) : 0;
	case 'p':
		return target_opts__add_ids(&opts->target.pids, value, err);
	case 'q':
		log__set_level(LOG_ERROR);
		return 0;
	case 'v':
		log__more_verbose();
		return 0;
	default:
		return event_specs__parse(&opts->events, value, err);
	}
}
