// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/token.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <tracefs.h>
#include <unistd.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/probe/probe-event.h"
#include "util/sys/privilege.h"
#include "util/sys/tracing.h"

static struct flock lock_of(u64 value, short type)
{
	return (struct flock){ .l_type = type, .l_whence = SEEK_SET, .l_start = value, .l_len = 1 };
}

static bool is_unlocked(int fd, const char *token)
{
	struct flock lock = lock_of(strtoull(token, NULL, 16), F_WRLCK);

	return fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type == F_UNLCK;
}

/* Returns the token that follows TOKEN_GROUP_PREFIX in @name, or NULL. */
static const char *find_token(const char *name)
{
	const char *token = text__after(name, TOKEN_GROUP_PREFIX);

	return token && strspn(token, "0123456789abcdef") == TOKEN_DIGITS ? token : NULL;
}

/* @name is GROUP/EVENT. In a probe of ours, both parts end with the token. */
static bool belongs_to_dead_run(int fd, const char *name)
{
	const char *token = find_token(name);

	return token && token[TOKEN_DIGITS] == '/' &&
	       strncmp(name + strlen(name) - TOKEN_DIGITS, token, TOKEN_DIGITS) == 0 &&
	       is_unlocked(fd, token);
}

static int sweep_instance(const char *name, void *arg)
{
	const struct probe_token *own = arg;
	const char *token = find_token(name);
	struct tracefs_instance *instance;

	if (!token || token[TOKEN_DIGITS] || !is_unlocked(own->fd, token))
		return 0;
	instance = tracefs_instance_alloc(NULL, name);
	if (instance && !tracefs_instance_destroy(instance))
		pr_verbose("removed instances/%s, which a killed run left behind", name);
	tracefs_instance_free(instance);
	return 0;
}

static void sweep(const char *events_file, const struct probe_token *own)
{
	struct buf list = {};

	tracing__read(&list, events_file);
	for (char *rest = list.data; rest;) {
		char line[160] = "-:", *name = line + 2;

		/* Each line starts with "p:" or "r[MAXACTIVE]:", followed by GROUP/EVENT. */
		if (sscanf(strsep(&rest, "\n"), "%*[^:]:%150s", name) == 1 &&
		    belongs_to_dead_run(own->fd, name) && !tracing__append(events_file, line))
			pr_verbose("removed %s, which a killed run left behind", name);
	}
	buf__exit(&list);
}

int probe_token__claim(struct probe_token *token, struct error *err)
{
	struct flock lock;
	u64 value;

	if (getrandom(&value, sizeof(value), 0) < 0)
		return error__sys(err, errno, "cannot get a random number");
	value >>= 64 - 4 * TOKEN_DIGITS;
	snprintf(token->text, sizeof(token->text), "%0*" PRIx64, TOKEN_DIGITS, value);

	token->fd = tracing__open("README", O_RDONLY);
	if (token->fd < 0) {
		error__sys(err, -token->fd, "cannot open README in tracefs");
		return privilege__explain(err, PRIVILEGE_TRACEFS);
	}
	token->held = true;
	lock = lock_of(value, F_RDLCK);
	if (fcntl(token->fd, F_OFD_SETLK, &lock))
		return error__sys(err, errno, "cannot lock README in tracefs");
	sweep(kprobe_ops.events_file, token);
	sweep(uprobe_ops.events_file, token);
	tracefs_instances_walk(sweep_instance, token);
	return 0;
}

void probe_token__release(struct probe_token *token)
{
	if (token->held)
		close(token->fd);
	token->held = false;
}
