// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/dry-run.h"

#include "util/record/session.h"

int dry_run(const struct record_opts *opts, struct error *err)
{
	struct session session;
	int ret = session__open(&session, opts, 0, err);

	session__exit(&session);
	return ret;
}
