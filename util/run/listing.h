/* SPDX-License-Identifier: GPL-2.0-only */
/* What check prints of an object: its programs, their sites and arguments, its maps and globals. */
#ifndef UTIL_RUN_LISTING_H
#define UTIL_RUN_LISTING_H

#include "util/attach/bpf-loader.h"

int listing__print(const struct probed_object *object, struct error *err);

#endif
