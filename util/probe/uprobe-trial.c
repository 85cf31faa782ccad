// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/uprobe-trial.h"

#include <sys/mman.h>

#include "util/sys/arch.h"
#include "util/sys/perf-event.h"
#include "util/sys/pmu.h"

/* The kernel-internal ENOTSUPP, which perf_event_open() leaks to user space. */
#define KERNEL_ENOTSUPP 524

enum trial_result uprobe_trial__run(const struct user_image *binary, u64 addr)
{
	struct perf_event_attr attr = { .uprobe_path = (uintptr_t)binary->where.path,
					.disabled = 1 };
	const size_t page = getpagesize();
	struct error unused;
	u64 offset;
	void *map;
	int fd;

	/* The kernel would decode a 32-bit program's code as if it were this process's own. */
	if (binary->file.ehdr.e_machine != host_arch.elf_machine ||
	    pmu__type("uprobe", &attr.type, &unused) ||
	    !elf_file__code_offset(&binary->file, addr, &offset))
		return TRIAL_UNKNOWN;
	map = mmap(NULL, page, PROT_READ | PROT_EXEC, MAP_PRIVATE, binary->file.fd,
		   offset - offset % page);
	if (map == MAP_FAILED)
		return TRIAL_UNKNOWN;
	attr.probe_offset = offset;
	fd = perf_event__open(&attr, 0, -1);
	munmap(map, page);
	if (fd >= 0) {
		close(fd);
		return TRIAL_ACCEPTED;
	}
	return fd == -KERNEL_ENOTSUPP || fd == -ENOEXEC ? TRIAL_REFUSED : TRIAL_UNKNOWN;
}
