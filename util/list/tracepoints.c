// SPDX-License-Identifier: GPL-2.0-only
/* Lists the events in tracefs, with their fields. */
#include "util/event/trace-format.h"
#include "util/list/catalog.h"
#include "util/sys/tracing.h"

static int add_event(const char *sys, const char *event, void *arg, struct error *err)
{
	struct catalog *catalog = arg;
	struct catalog_entry *entry =
		catalog__add(catalog, CATALOG_TRACEPOINT, "%s:%s", sys, event);
	struct trace_format format;

	/* The event may be another tool's probe, and may have been removed since. */
	if (!entry || catalog->names_only ||
	    tracing__read_event_file(&catalog->scratch, sys, event, "format"))
		return 0;
	entry->described = !trace_format__parse(&format, buf__text(&catalog->scratch), err);
	for (const struct tep_format_field *field = entry->described ? format.event->format.fields :
								       NULL;
	     field; field = field->next)
		catalog__add_field(
			catalog, entry,
			(struct catalog_field){ .name = field->name,
						.type = trace_format__field_type(field) });
	trace_format__exit(&format);
	return 0;
}

int catalog__add_tracepoints(struct catalog *catalog, const char *glob, struct error *err)
{
	int ret = tracing__check(err);

	if (ret)
		return ret;
	ret = tracing__for_each_event(glob, add_event, catalog, err);
	return ret == -ENOENT ? 0 : ret;
}
