/* SPDX-License-Identifier: GPL-2.0-only */
/* Records that name the code of the BPF programs that were loaded before the tracker was enabled.
 */
#ifndef UTIL_RECORD_SYNTH_BPF_H
#define UTIL_RECORD_SYNTH_BPF_H

#include "util/record/emit.h"

/* Those that this user may not look at are left out. */
void synth__bpf_programs(struct emitter *emitter);

#endif
