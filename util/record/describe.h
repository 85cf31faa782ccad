/* SPDX-License-Identifier: GPL-2.0-only */
/* What a recording's header says of its events, its machine and its command line. */
#ifndef UTIL_RECORD_DESCRIBE_H
#define UTIL_RECORD_DESCRIBE_H

#include "util/record/session.h"

/* Begins @writer's file with all of it. */
int describe__session(struct session *session, struct writer *writer, struct error *err);

#endif
