/* SPDX-License-Identifier: GPL-2.0-only */
/* Holds the fds and links that keep programs attached during a session, and detaches them. */
#ifndef UTIL_ATTACH_ATTACHMENT_H
#define UTIL_ATTACH_ATTACHMENT_H

#include "util/attach/source.h"

/* Adds @attachment to the list, which then owns its fd or link. Closes it on failure. */
int attachments__add(attachments_t *attachments, struct attachment attachment, struct error *err);
/*
 * Adds @link, which a libbpf call returned for @source. If @link is NULL, sets @err from errno.
 * @needed_config names the kernel option to blame for EOPNOTSUPP, or is NULL.
 */
int attachments__add_link(attachments_t *attachments, const struct source *source,
			  struct bpf_link *link, const char *needed_config, struct error *err);
/* Detaches the attachments that are marked urgent, in parallel. */
void attachments__detach_urgent(attachments_t *attachments);
void attachments__exit(attachments_t *attachments);

#endif
