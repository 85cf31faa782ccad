/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the [llvm] section of perfconfig, from the same files that perf reads. */
#ifndef UTIL_CLANG_LLVM_CONFIG_H
#define UTIL_CLANG_LLVM_CONFIG_H

#include "util/base/error.h"

struct llvm_config {
	char *clang_path; /* llvm.clang-path, or NULL */
	char *clang_opt;  /* llvm.clang-opt, or NULL */
	bool dump_obj;
};

/* Fills @config, which must be zeroed. Call llvm_config__exit() even if this fails. */
int llvm_config__read(struct llvm_config *config, struct error *err);
void llvm_config__exit(struct llvm_config *config);

#endif
