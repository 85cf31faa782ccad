// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/printk.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <tracefs.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/sys/privilege.h"
#include "util/sys/tracing.h"

/* A read of trace_pipe returns at most a page. Reads are limited so as not to starve the rings. */
#define READ_SIZE	(4 * KiB)
#define READS_PER_SHARE 64

int printk__open(struct printk *printk, struct probe_token *token, struct error *err)
{
	char name[64];

	if (tracing__check(err) || (!token->held && probe_token__claim(token, err)))
		return error__code(err);
	snprintf(name, sizeof(name), TOKEN_GROUP_PREFIX "%s", token->text);
	printk->instance = tracefs_instance_create(name);
	printk->fd = printk->instance ?
			     tracefs_instance_file_open(printk->instance, "trace_pipe",
							O_RDONLY | O_NONBLOCK | O_CLOEXEC) :
			     -1;
	if (printk->fd >= 0 &&
	    !tracefs_event_enable(printk->instance, "bpf_trace", "bpf_trace_printk"))
		return 0;
	error__sys(err, errno, "--printk: cannot set up instances/%s in tracefs", name);
	return privilege__explain(err, PRIVILEGE_TRACEFS);
}

static void print_whole_lines(struct buf *pending)
{
	char *line = pending->data, *end;

	for (; (end = strchr(line, '\n')); line = end + 1) {
		*end = '\0';
		/* Skip empty lines: the kernel adds a newline even if the format ends in one. */
		if (*line)
			log__line(LOG_ERROR, "", "%s", line);
	}
	memmove(pending->data, line, strlen(line) + 1);
	buf__truncate(pending, strlen(pending->data));
}

bool printk__drain(struct printk *printk)
{
	char text[READ_SIZE];

	for (int reads = 0; printk->instance && reads < READS_PER_SHARE; reads++) {
		ssize_t len = read(printk->fd, text, sizeof(text));

		if (len <= 0)
			return false;
		/* %c can print a NUL. */
		for (char *nul; (nul = memchr(text, '\0', len));)
			*nul = ' ';
		buf__add(&printk->pending, text, len);
		if (printk->pending.failed)
			return false;
		print_whole_lines(&printk->pending);
	}
	return printk->instance;
}

void printk__finish(struct printk *printk)
{
	if (printk->instance && !tracefs_trace_off(printk->instance))
		while (printk__drain(printk))
			;
}

void printk__exit(struct printk *printk)
{
	if (!printk->instance)
		return;
	file__close(&printk->fd);
	tracefs_instance_destroy(printk->instance);
	tracefs_instance_free(printk->instance);
	buf__exit(&printk->pending);
	*printk = (struct printk){};
}
