/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps abbreviated long options working. If a release accepted an abbreviation, it means the same
 * option in every later release, even when a newer option starts with the same letters.
 */
#ifndef BUILTIN_ABBREVIATIONS_H
#define BUILTIN_ABBREVIATIONS_H

#include "util/base/types.h"

/*
 * Returns whether some release took @word, an argument of the form --PREFIX[=VALUE], as an
 * abbreviation of @command's long option @name.
 */
bool abbreviations__meant(const char *command, const char *word, const char *name);

#endif
