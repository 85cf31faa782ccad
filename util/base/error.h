/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An error is a value that gathers context on its way up to builtin/, which prints it once.
 *
 * A function that can fail takes a struct error as its last parameter, and returns 0 or a negative
 * errno. Each macro below evaluates to that negative errno, so that a failure is one statement:
 * return error__set(err, ...). The struct holds no pointers: it needs no freeing, and it can be
 * sent to another process.
 */
#ifndef UTIL_BASE_ERROR_H
#define UTIL_BASE_ERROR_H

#include "util/base/types.h"

struct error {
	int code; /* a positive errno, or 0 */
	char message[2048];
	char detail[2048]; /* lines shown below the message, such as a line of source */
	char hint[1024];
};

void error__format(struct error *err, int code, bool with_strerror, const char *fmt, ...)
	__printf(4, 5);
void error__format_prefix(struct error *err, const char *fmt, ...) __printf(2, 3);
void error__format_hint(struct error *err, const char *fmt, ...) __printf(2, 3);
void error__format_detail(struct error *err, const char *fmt, ...) __printf(2, 3);

/*
 * Returns the negative errno of @err. The result is provably never 0, so that the compiler and the
 * static analyzer can follow error paths.
 */
static inline int error__code(const struct error *err)
{
	int code = -err->code;

	return code < 0 ? code : -EINVAL;
}

/* Starts a new error, with the positive errno @code and a formatted message. */
#define error__set(err, code, ...) (error__format(err, code, false, __VA_ARGS__), error__code(err))
/* Like error__set(), and appends ": " and strerror(@code) to the message. */
#define error__sys(err, code, ...) (error__format(err, code, true, __VA_ARGS__), error__code(err))
#define error__nomem(err)	   error__set(err, ENOMEM, "out of memory")
/* Puts context and ": " in front of the message. */
#define error__prefix(err, ...) (error__format_prefix(err, __VA_ARGS__), error__code(err))
/* Sets the hint, which tells the user what to do about the error. */
#define error__hint(err, ...) (error__format_hint(err, __VA_ARGS__), error__code(err))
/* Adds one line of detail. */
#define error__detail(err, ...) (error__format_detail(err, __VA_ARGS__), error__code(err))

void error__print(const struct error *err);

#endif
