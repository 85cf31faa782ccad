/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps programs in their places for a session, and takes them away. */
#ifndef UTIL_ATTACH_ATTACHMENT_H
#define UTIL_ATTACH_ATTACHMENT_H

#include "util/attach/source.h"

/* Takes over the fd or the link of @attachment, and closes it on failure. */
int attachments__add(attachments_t *attachments, struct attachment attachment, struct error *err);
/* The same for the result of one of libbpf's calls to attach @source, which may be NULL. */
int attachments__add_link(attachments_t *attachments, const struct source *source,
			  struct bpf_link *link, const char *needed_config, struct error *err);
void attachments__detach_urgent(attachments_t *attachments);
void attachments__exit(attachments_t *attachments);

#endif
