// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/own-code.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/sys/procfs.h"

/*
 * Remaps @map only if its bytes match the file. They may differ because the file was replaced, or
 * because a debugger has set a breakpoint.
 */
static int share_map(const struct proc_map *map, void *arg __maybe_unused)
{
	// NOLINTNEXTLINE(performance-no-int-to-ptr)
	void *start = (void *)map->start, *copy = MAP_FAILED;
	const size_t len = map->end - map->start;
	int fd;

	if (map->prot != (PROT_READ | PROT_EXEC) || map->shared || !map->inode ||
	    !strstr(basename(map->path), ".so"))
		return 0;
	fd = file__open_regular(map->path);
	if (fd >= 0 && (u64)lseek(fd, 0, SEEK_END) + getpagesize() > map->offset + len)
		copy = mmap(NULL, len, map->prot, MAP_SHARED, fd, map->offset);
	file__close(&fd);
	if (copy != MAP_FAILED && memcmp(copy, start, len) == 0 &&
	    mremap(copy, len, len, MREMAP_MAYMOVE | MREMAP_FIXED, start) != MAP_FAILED)
		return 0;
	if (copy != MAP_FAILED)
		munmap(copy, len);
	pr_verbose("uprobes in %s will count our own calls too", map->path);
	return 0;
}

void own_code__hide_from_uprobes(void)
{
	procfs__for_each_map(getpid(), share_map, NULL);
}
