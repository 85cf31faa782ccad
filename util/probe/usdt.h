/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds a USDT marker ahead of libbpf, which attaches to it, in the files that exec= would find. */
#ifndef UTIL_PROBE_USDT_H
#define UTIL_PROBE_USDT_H

#include "util/image/exec-path.h"
#include "util/spec/section.h"

/* @task is that of exec_path__find(). A miss lists the file's markers. */
int usdt__find(struct exec_path *found, const struct section_spec *spec, pid_t task,
	       struct error *err);

#endif
