// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/library-log.h"

#include <bpf/libbpf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/base/buf.h"
#include "util/base/log.h"
#include "util/base/text.h"

/* This is a global because libbpf's print callback has no context argument. */
static struct buf warnings;

static __printf(2, 0) int take_message(enum libbpf_print_level level, const char *fmt, va_list args)
{
	enum log_level shown = level == LIBBPF_WARN ? LOG_VERBOSE : LOG_DEBUG;
	char *text;

	if ((level != LIBBPF_WARN && !log__enabled(shown)) || vasprintf(&text, fmt, args) < 0)
		return 0;
	log__lines(shown, text);
	if (level == LIBBPF_WARN)
		buf__printf(&warnings, "%s", text__after(text, "libbpf: ") ?: text);
	free(text);
	return 0;
}

void library_log__start(void)
{
	buf__exit(&warnings);
	libbpf_set_print(take_message);
}

int library_log__explain(struct error *err, int code)
{
	const char *text = buf__text(&warnings);
	char reason[128];

	libbpf_strerror(code, reason, sizeof(reason));
	/* libbpf retries a map without BTF. Skip the message about the first attempt. */
	if (text__after(text, "Error in bpf_create_map_xattr(") && strchr(text, '\n'))
		text = strchr(text, '\n') + 1;
	if (!*text)
		return error__set(err, code, "%s", reason);
	error__set(err, code, "%.*s", (int)strcspn(text, "\n"), text);
	return error__hint(err, "-v shows all that libbpf said");
}
