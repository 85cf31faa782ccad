/* SPDX-License-Identifier: GPL-2.0-only */
/* The closing lines of a recording. */
#ifndef UTIL_RECORD_SUMMARY_H
#define UTIL_RECORD_SUMMARY_H

#include "util/record/session.h"

/* A line for each event, warnings of all that is missing, and a line for the file. */
void summary__print(struct session *session, const struct writer *writer);

#endif
