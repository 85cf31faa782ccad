// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/trace-format.h"

#include <string.h>

#include "util/base/buf.h"
#include "util/base/text.h"

int trace_format__parse(struct trace_format *format, const char *text, struct error *err)
{
	const char *print = strstr(text, "\nprint fmt:") ?: strchr(text, '\0');
	struct buf fields = {};
	int ret = 0;

	/* Replace the print fmt: it is not needed here, and libtraceevent may fail to parse it. */
	buf__printf(&fields, "%.*s\nprint fmt: \"\"\n", (int)(print - text), text);
	tep_set_loglevel(TEP_LOG_NONE);
	*format = (struct trace_format){ .tep = tep_alloc() };
	if (format->tep)
		tep_set_long_size(format->tep, sizeof(long));
	if (!format->tep || fields.failed)
		ret = error__nomem(err);
	else if (tep_parse_format(format->tep, &format->event, fields.data, fields.len, "event"))
		ret = error__set(err, EINVAL, "libtraceevent cannot parse its format");
	buf__exit(&fields);
	return ret;
}

void trace_format__exit(struct trace_format *format)
{
	tep_free(format->tep);
	*format = (struct trace_format){};
}

const char *trace_format__field_type(const struct tep_format_field *field)
{
	return text__after(field->type, "__data_loc ")	      ?:
		       text__after(field->type, "__rel_loc ") ?:
								field->type;
}
