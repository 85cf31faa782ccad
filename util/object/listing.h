/* SPDX-License-Identifier: GPL-2.0-only */
/* What check prints of an object: its programs, their sites and arguments, its maps and globals. */
#ifndef UTIL_OBJECT_LISTING_H
#define UTIL_OBJECT_LISTING_H

#include "util/object/bpf-file.h"

/* @verified says that the verifier has seen each program that is not left out. */
int listing__print(const struct bpf_file *file, bool verified, struct error *err);

#endif
