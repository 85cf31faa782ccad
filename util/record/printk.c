// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/printk.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/sys/privilege.h"
#include "util/sys/tracing.h"

#define ENABLE_FILE "events/bpf_trace/bpf_trace_printk/enable"
/* The kernel gives a page at most for each. Then it is the rings' turn again. */
#define READ_SIZE	(4 * KiB)
#define READS_PER_SHARE 64

static int set(const struct printk *printk, const char *file, const char *value)
{
	char path[128];

	snprintf(path, sizeof(path), "%s/%s", printk->instance, file);
	return tracing__append(path, value);
}

int printk__open(struct printk *printk, struct probe_token *token, struct error *err)
{
	char instance[sizeof(printk->instance)], path[128];
	int ret;

	if (tracing__check(err) || (!token->held && probe_token__claim(token, err)))
		return error__code(err);
	snprintf(instance, sizeof(instance), TOKEN_INSTANCES "/" TOKEN_GROUP_PREFIX "%s",
		 token->text);
	ret = tracing__mkdir(instance);
	if (!ret) {
		memcpy(printk->instance, instance, sizeof(instance));
		snprintf(path, sizeof(path), "%s/trace_pipe", instance);
		printk->fd = tracing__open(path, O_RDONLY | O_NONBLOCK);
		ret = min(printk->fd, 0) ?: set(printk, ENABLE_FILE, "1");
	}
	if (!ret)
		return 0;
	error__sys(err, -ret, "--printk: cannot set up %s in tracefs", instance);
	return privilege__explain(err, PRIVILEGE_TRACEFS);
}

static void print_whole_lines(struct buf *pending)
{
	char *line = pending->data, *end;

	for (; (end = strchr(line, '\n')); line = end + 1) {
		*end = '\0';
		/* A format that ends in a newline gets a second one. */
		if (*line)
			log__line(LOG_ERROR, "", "%s", line);
	}
	memmove(pending->data, line, strlen(line) + 1);
	buf__truncate(pending, strlen(pending->data));
}

bool printk__drain(struct printk *printk)
{
	char text[READ_SIZE];

	for (int reads = 0; *printk->instance && reads < READS_PER_SHARE; reads++) {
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
	return *printk->instance;
}

void printk__finish(struct printk *printk)
{
	if (*printk->instance && !set(printk, "tracing_on", "0"))
		while (printk__drain(printk))
			;
}

void printk__exit(struct printk *printk)
{
	if (!*printk->instance)
		return;
	file__close(&printk->fd);
	tracing__rmdir(printk->instance);
	buf__exit(&printk->pending);
	*printk = (struct printk){};
}
