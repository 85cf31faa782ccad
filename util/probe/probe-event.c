// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/probe-event.h"

#include <stdio.h>
#include <string.h>

#include "util/sys/privilege.h"
#include "util/sys/tracefs.h"

const struct probe_ops *probe_ops__of(const struct section_spec *spec)
{
	static const struct probe_ops *const kinds[] = {
		[SECTION_KPROBE] = &kprobe_ops,
		[SECTION_UPROBE] = &uprobe_ops,
		[SECTION_TRACEPOINT] = &tracepoint_ops,
	};

	return kinds[spec->kind];
}

int probe_trace_event__add_site(struct probe_trace_event *tev, const char *where, u64 offset,
				struct error *err)
{
	struct probe_trace_point *added;

	vec__for_each(site, &tev->sites) {
		if (site->offset == offset && strcmp(site->where, where) == 0)
			return 0;
	}
	added = vec__push(&tev->sites);
	if (!added)
		return error__nomem(err);
	*added = (struct probe_trace_point){ .where = strdup(where),
					     .offset = offset,
					     .label = strdup(where) };
	return added->where && added->label ? 0 : error__nomem(err);
}

int probe_trace_event__describe(struct probe_trace_event *tev, struct error *err)
{
	struct buf text = {};
	int ret = tracefs__read_event_file(&text, tev->tracefs_group, tev->tracefs_event, "format");
	/* The first line has the name, and the second the ID. */
	const char *rest = strchrnul(buf__text(&text), '\n');

	if (!ret && sscanf(rest, " ID: %" SCNu64, &tev->id) != 1)
		ret = -EINVAL;
	buf__printf(&tev->format, "name: %s%s", tev->event, rest);
	buf__exit(&text);
	if (!ret)
		return tev->format.failed ? error__nomem(err) : 0;
	error__sys(err, -ret, "cannot read the format of %s:%s", tev->group, tev->event);
	return privilege__explain(err, PRIVILEGE_TRACEFS);
}

void probe_trace_event__delete(struct probe_trace_event *tev)
{
	if (!tev)
		return;
	vec__for_each(site, &tev->sites) {
		free(site->where);
		free(site->label);
		free(site->fetches);
	}
	vec__exit(&tev->args);
	vec__exit(&tev->sites);
	buf__exit(&tev->format);
	free(tev->group);
	free(tev->event);
	free(tev->tracefs_group);
	free(tev->tracefs_event);
	free(tev);
}
