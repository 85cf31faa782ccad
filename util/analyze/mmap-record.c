// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/mmap-record.h"

#include <sys/mman.h>

#include "util/sym/jit.h"

void mmap_record__parse(struct mmap_record *record, const struct perf_event_header *header,
			struct cursor *cur)
{
	*record =
		(struct mmap_record){ .executable = !(header->misc & PERF_RECORD_MISC_MMAP_DATA) };
	record->pid = cursor__u32(cur);
	record->tid = cursor__u32(cur);
	record->map.start = cursor__u64(cur);
	if (__builtin_add_overflow(record->map.start, cursor__u64(cur), &record->map.end))
		record->map.end = UINT64_MAX;
	record->map.pgoff = cursor__u64(cur);
	if (header->type == PERF_RECORD_MMAP2) {
		const u8 *id = cursor__take(cur, sizeof(u32) + BUILD_ID_MAX);

		if (id && (header->misc & PERF_RECORD_MISC_MMAP_BUILD_ID))
			build_id__init(&record->build_id, id + sizeof(u32), id[0]);
		else if (id) /* the inode follows the device's major and minor numbers */
			memcpy(&record->inode, id + 2 * sizeof(u32), sizeof(record->inode));
		record->executable = cursor__u32(cur) & PROT_EXEC;
		record->anonymous = cursor__u32(cur) & MAP_HUGETLB;
	}
	record->path = cursor__cstring(cur);
	record->anonymous |= jit__is_memory(record->path);
}
