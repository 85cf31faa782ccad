/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Shows the lines of bpf_printk(). They come through a tracefs instance of the run's own, so the
 * top-level buffer, which others may be using, is neither read nor cleared.
 */
#ifndef UTIL_RUN_PRINTK_H
#define UTIL_RUN_PRINTK_H

#include "util/base/buf.h"
#include "util/probe/token.h"

/* All zeroes is one that shows nothing. */
struct printk {
	struct tracefs_instance *instance;
	int fd;
	struct buf pending; /* the start of a line */
};

/* Claims @token if that has not happened yet. It must be held until printk__exit(). */
int printk__open(struct printk *printk, struct probe_token *token, struct error *err);
/* Prints a share of what has come on stderr, and returns whether there may be more. */
bool printk__drain(struct printk *printk);
/* Takes no more lines, and prints the rest. */
void printk__finish(struct printk *printk);
void printk__exit(struct printk *printk);

#endif
