/* SPDX-License-Identifier: GPL-2.0-only */
/* Copies this process's vDSO. Every 64-bit process on this kernel has the same one. */
#ifndef UTIL_SYM_VDSO_H
#define UTIL_SYM_VDSO_H

#include "util/base/buf.h"
#include "util/sym/build-id.h"

/* A zeroed struct vdso is empty. */
struct vdso {
	struct buf image;
	struct build_id id;
};

/* Fills @vdso. Returns false if there is no vDSO. Call vdso__exit() in either case. */
bool vdso__read(struct vdso *vdso);
void vdso__exit(struct vdso *vdso);

#endif
