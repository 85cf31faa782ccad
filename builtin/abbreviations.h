/* SPDX-License-Identifier: GPL-2.0-only */
/* An abbreviation that a release took for one option means that option in every later release. */
#ifndef BUILTIN_ABBREVIATIONS_H
#define BUILTIN_ABBREVIATIONS_H

#include "util/base/types.h"

/* Whether the word --NAME[=VALUE] was short for the option @name of @command in some release. */
bool abbreviations__meant(const char *command, const char *word, const char *name);

#endif
