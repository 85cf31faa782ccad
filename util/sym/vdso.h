/* SPDX-License-Identifier: GPL-2.0-only */
/* This process's vDSO, which is that of every 64-bit process on this kernel. */
#ifndef UTIL_SYM_VDSO_H
#define UTIL_SYM_VDSO_H

#include "util/base/buf.h"
#include "util/sym/build-id.h"

/* All zeroes is none. */
struct vdso {
	struct buf image;
	struct build_id id;
};

/* False if there is none. Call vdso__exit() whatever the result. */
bool vdso__read(struct vdso *vdso);
void vdso__exit(struct vdso *vdso);

#endif
