// SPDX-License-Identifier: GPL-2.0-only
#include "util/attach/attachment.h"

#include <bpf/libbpf.h>
#include <pthread.h>

#include "util/base/file.h"
#include "util/object/library-log.h"
#include "util/sys/privilege.h"

#define DETACH_THREADS 32
/* The kernel-internal ENOTSUPP, which leaks out of bpf(). */
#define KERNEL_ENOTSUPP 524

static void *detach(void *arg)
{
	struct attachment *attachment = arg;

	bpf_link__destroy(attachment->link);
	attachment->link = NULL;
	file__close(&attachment->fd);
	return NULL;
}

int attachments__add(attachments_t *attachments, struct attachment attachment, struct error *err)
{
	if (!vec__append(attachments, attachment))
		return 0;
	detach(&attachment);
	return error__nomem(err);
}

int attachments__add_link(attachments_t *attachments, const struct source *source,
			  struct bpf_link *link, const char *needed_config, struct error *err)
{
	if (link)
		return attachments__add(attachments, (struct attachment){ .fd = -1, .link = link },
					err);
	if (needed_config && (errno == EOPNOTSUPP || errno == KERNEL_ENOTSUPP))
		return error__set(err, EOPNOTSUPP,
				  "this kernel cannot attach %s programs (%s is off)",
				  source->program->spec.prefix, needed_config);
	library_log__explain(err, errno);
	return privilege__explain(err, PRIVILEGE_BPF);
}

/* Each detach waits for an RCU grace period. Threads that detach in parallel share one. */
void attachments__detach_urgent(attachments_t *attachments)
{
	pthread_t threads[DETACH_THREADS];
	size_t nr = 0;

	vec__for_each(attachment, attachments) {
		if (!attachment->urgent)
			continue;
		if (pthread_create(&threads[nr], NULL, detach, attachment))
			detach(attachment);
		else if (++nr == DETACH_THREADS)
			while (nr)
				pthread_join(threads[--nr], NULL);
	}
	while (nr)
		pthread_join(threads[--nr], NULL);
}

void attachments__exit(attachments_t *attachments)
{
	vec__for_each(attachment, attachments)
		detach(attachment);
	vec__exit(attachments);
}
