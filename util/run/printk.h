/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Implements --printk, which shows the output of bpf_printk(). The lines are read from a private
 * tracefs instance. The top-level trace buffer, which other tools may be using, is neither read nor
 * cleared.
 */
#ifndef UTIL_RUN_PRINTK_H
#define UTIL_RUN_PRINTK_H

#include "util/base/buf.h"
#include "util/probe/token.h"

/* A zeroed struct printk is valid, and prints nothing. */
struct printk {
	struct tracefs_instance *instance;
	int fd;
	struct buf pending; /* an incomplete line, waiting for its newline */
};

/*
 * Creates the tracefs instance, which is named after @token. Claims @token if it is not yet held.
 * The caller must hold @token until printk__exit().
 */
int printk__open(struct printk *printk, struct probe_token *token, struct error *err);
/* Prints a limited batch of the waiting lines on stderr. Returns true if more may be waiting. */
bool printk__drain(struct printk *printk);
/* Turns tracing off in the instance, and prints the remaining lines. */
void printk__finish(struct printk *printk);
void printk__exit(struct printk *printk);

#endif
