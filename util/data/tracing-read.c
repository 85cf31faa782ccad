// SPDX-License-Identifier: GPL-2.0-only
/* The layout is that of trace.dat.v6(5), up to the printk formats. */
#include "util/data/tracing-read.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <event-parse.h>

#define TRACING_MAGIC "\x17\x08\x44tracing"

#define TRIAL_SECONDS 10

static void read_formats(struct tep_handle *tep, struct cursor *cur, const char *system)
{
	for (u32 left = cursor__u32(cur); left && !cur->failed; left--) {
		u64 size = cursor__u64(cur);
		const char *text = cursor__take(cur, size);

		if (text)
			tep_parse_event(tep, text, size, system);
	}
}

/*
 * Reads the strings that tracepoints record by address, from lines of 0xADDRESS : "TEXT".
 * tep_parse_printk_formats() is not used, because it reads past the end of a malformed line.
 */
static void read_printk_formats(struct tep_handle *tep, struct cursor *cur)
{
	u32 size = cursor__u32(cur);
	const char *bytes = cursor__take(cur, size);
	char *text = bytes ? strndup(bytes, size) : NULL, *rest = text, *line;

	while ((line = strsep(&rest, "\n"))) {
		const char *quoted = strchr(line, '"');

		if (quoted && strlen(quoted) >= strlen("\"\\n\""))
			tep_register_print_string(tep, quoted, strtoull(line, NULL, 16));
	}
	free(text);
}

static void read_all(struct tep_handle *tep, struct cursor *cur)
{
	const char *magic = cursor__take(cur, strlen(TRACING_MAGIC));

	if (!magic || memcmp(magic, TRACING_MAGIC, strlen(TRACING_MAGIC)) != 0) {
		cur->failed = true;
		return;
	}
	cursor__cstring(cur); /* the version */
	cursor__take(cur, 1); /* the byte order, which is the file's */
	tep_set_long_size(tep, cursor__number(cur, 1) == 4 ? 4 : 8);
	tep_set_page_size(tep, cursor__u32(cur));
	/* Skip header_page and header_event. They describe ftrace's ring buffer, not perf's. */
	for (int i = 0; i < 2; i++) {
		cursor__cstring(cur);
		cursor__take(cur, cursor__u64(cur));
	}
	read_formats(tep, cur, "ftrace");
	for (u32 left = cursor__u32(cur); left && !cur->failed; left--)
		read_formats(tep, cur, cursor__cstring(cur));
	cursor__take(cur, cursor__u32(cur)); /* kallsyms */
	read_printk_formats(tep, cur);
}

static void end_trial(int signo __maybe_unused)
{
	_exit(EXIT_FAILURE);
}

/* libtraceevent's parser crashes on some damaged formats, so try it in a child process first. */
static bool survives_parsing(struct tep_handle *tep, struct cursor cur)
{
	static const int fatal[] = { SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGALRM };
	pid_t child = fork();
	int status = 0;

	if (child == 0) {
		for (size_t i = 0; i < ARRAY_SIZE(fatal); i++)
			signal(fatal[i], end_trial);
		close(STDERR_FILENO);
		alarm(TRIAL_SECONDS);
		read_all(tep, &cur);
		tep_free(tep);
		_exit(EXIT_SUCCESS);
	}
	if (child > 0)
		TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
	return status == 0;
}

void tracing_data__read(struct data_events *events, struct cursor *cur)
{
	tep_set_loglevel(TEP_LOG_NONE);
	events->tep = tep_alloc();
	if (!events->tep || !survives_parsing(events->tep, *cur)) {
		cur->failed = true;
		return;
	}
	tep_set_flag(events->tep, TEP_NSEC_OUTPUT);
	read_all(events->tep, cur);
	vec__for_each(pos, &events->list) {
		if ((*pos)->attr.type == PERF_TYPE_TRACEPOINT)
			(*pos)->format = tep_find_event(events->tep, (*pos)->attr.config);
	}
}
