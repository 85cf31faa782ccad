/* SPDX-License-Identifier: GPL-2.0-only */
/* The [llvm] keys of perfconfig, from the files that perf reads. */
#ifndef UTIL_CLANG_LLVM_CONFIG_H
#define UTIL_CLANG_LLVM_CONFIG_H

#include "util/base/error.h"

struct llvm_config {
	char *clang_path; /* or NULL */
	char *clang_opt;  /* or NULL */
	bool dump_obj;
};

/* @config starts as all zeroes. Call llvm_config__exit() whatever the result. */
int llvm_config__read(struct llvm_config *config, struct error *err);
void llvm_config__exit(struct llvm_config *config);

#endif
