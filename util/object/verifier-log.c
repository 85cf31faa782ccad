// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/verifier-log.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "util/base/text.h"
#include "util/object/line-info.h"

#define REASON_LINES 3

/*
 * Linux 7.3 prints a report after the reason. The report starts with this heading. Each of its
 * sections has a title, such as "Suggestion:", and indented text.
 */
#define REPORT_HEADING "Verification failed: "

struct line {
	const char *text;
	int len;
};

struct findings {
	struct line source;
	struct line reasons[REASON_LINES]; /* the last messages after the last instruction */
	int nr_reasons;
	struct line heading; /* the report's heading, if there is a report */
};

static bool starts_with_any(const char *text, const char *const *starts)
{
	while (*starts && !text__after(text, *starts))
		starts++;
	return *starts;
}

static void take_line(struct findings *found, struct line line)
{
	static const char *const asides[] = { "processed ",
					      "verification time ",
					      "stack depth ",
					      "cur state:",
					      "old state:",
					      "func#",
					      "mark_precise:",
					      "last_idx ",
					      "regs=",
					      "parent ",
					      "Validating ",
					      " ",
					      "\n",
					      NULL };
	static const char *const steps[] = { "from ",		"caller:",	 "callee:",
					     "returning from ", "to caller at ", NULL };

	if (found->heading.text && line.len && line.text[line.len - 1] == ':')
		return;
	if (text__after(line.text, REPORT_HEADING)) {
		found->heading = (struct line){ line.text + strlen(REPORT_HEADING),
						line.len - strlen(REPORT_HEADING) };
	} else if (text__after(line.text, "; ")) {
		if (memmem(line.text, line.len, LINE_INFO_MARK, strlen(LINE_INFO_MARK)))
			found->source = (struct line){ line.text + 2, line.len - 2 };
	} else if (isdigit((unsigned char)*line.text) || starts_with_any(line.text, steps)) {
		found->nr_reasons = 0;
	} else if (!starts_with_any(line.text, asides)) {
		if (found->nr_reasons == REASON_LINES)
			memmove(found->reasons, found->reasons + 1,
				--found->nr_reasons * sizeof(line));
		found->reasons[found->nr_reasons++] = line;
	}
}

static void add_source(struct line source, const char *program, struct error *err)
{
	const char *mark = memmem(source.text, source.len, LINE_INFO_MARK, strlen(LINE_INFO_MARK));
	const char *code, *end = source.text + source.len;
	int place;

	if (!mark)
		return;
	place = mark - source.text;
	code = mark + strlen(LINE_INFO_MARK);
	/* Newer kernels add " @ FILE:LINE" themselves. */
	if (end - code >= place + 3 && text__after(end - place - 3, " @ ") &&
	    memcmp(end - place, source.text, place) == 0)
		end -= place + 3;
	error__detail(err, "  %.*s: in the program %s", place, source.text, program);
	if (end > code)
		error__detail(err, "    %.*s", (int)(end - code), code);
}

int verifier_log__explain(const char *log, size_t len, const char *program, int code,
			  struct error *err)
{
	struct findings found = {};
	struct buf reason = {};

	for (const char *at = log, *end; at < log + len; at = end + 1) {
		end = memchr(at, '\n', log + len - at) ?: log + len;
		take_line(&found, (struct line){ at, end - at });
	}
	if (!found.nr_reasons && found.heading.text)
		found.reasons[found.nr_reasons++] = found.heading;
	for (int i = 0; i < found.nr_reasons; i++)
		buf__printf(&reason, "%s%.*s", i ? "; " : "", found.reasons[i].len,
			    found.reasons[i].text);
	error__set(err, code, "the verifier rejects the program: %s",
		   reason.len ? reason.data : strerror(code));
	buf__exit(&reason);
	if (found.source.text)
		add_source(found.source, program, err);
	else
		error__detail(err,
			      "  in the program %s, at no known line (clang's -g records lines)",
			      program);
	return error__hint(err, "-v shows the verifier's whole log");
}
