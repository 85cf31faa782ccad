// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/synthesize.h"

#include <string.h>

#include "util/sys/perf-event.h"

/* Any synthesized record, with space for its trailing sample_id. */
union built {
	struct perf_event_header header;
	struct perf_record_mmap2 map;
	struct perf_record_comm comm;
	struct perf_record_fork fork;
	struct perf_record_ksymbol symbol;
	struct perf_record_lost lost_records;
	struct perf_record_lost_samples lost;
	char bytes[sizeof(struct perf_record_mmap2) + 8 * sizeof(u64)];
};

size_t sample_id__size(const struct perf_event_attr *attr)
{
	return __builtin_popcountll(attr->sample_type & SAMPLE_ID_FIELDS) * sizeof(u64);
}

/* Pads the @len bytes of @record, appends @sample_id or zeroes, and delivers the record. */
static void finish(const struct synthesizer *to, union built *record, size_t len,
		   const void *sample_id)
{
	size_t padded = round_up(len, sizeof(u64));

	memset(record->bytes + len, 0, padded - len + to->id_size);
	if (sample_id)
		memcpy(record->bytes + padded, sample_id, to->id_size);
	record->header.size = padded + to->id_size;
	to->deliver(to->arg, &record->header);
}

/* Copies as much of @text as fits into @field. Returns the record's length through the NUL. */
static size_t put_text(const union built *record, char *field, size_t size, const char *text)
{
	char *end = mempcpy(field, text, strnlen(text, size - 1));

	*end = '\0';
	return end + 1 - record->bytes;
}

void synthesize__comm(const struct synthesizer *to, pid_t pid, pid_t tid, const char *comm)
{
	union built record;

	record.comm = (struct perf_record_comm){ .header.type = PERF_RECORD_COMM,
						 .pid = pid,
						 .tid = tid };
	finish(to, &record, put_text(&record, record.comm.comm, sizeof(record.comm.comm), comm),
	       NULL);
}

void synthesize__fork(const struct synthesizer *to, pid_t pid, pid_t tid, pid_t parent)
{
	union built record;

	record.fork = (struct perf_record_fork){
		/* FORK_EXEC stops readers from copying the parent's mappings to the task. */
		.header = { .type = PERF_RECORD_FORK, .misc = PERF_RECORD_MISC_FORK_EXEC },
		.pid = pid,
		.tid = tid,
		.ppid = parent,
		.ptid = parent,
	};
	finish(to, &record, sizeof(record.fork), NULL);
}

void synthesize__bpf_symbol(const struct synthesizer *to, u64 start, u32 size, const char *name)
{
	union built record;

	record.symbol = (struct perf_record_ksymbol){
		.header.type = PERF_RECORD_KSYMBOL,
		.addr = start,
		.len = size,
		.ksym_type = PERF_RECORD_KSYMBOL_TYPE_BPF,
	};
	finish(to, &record, put_text(&record, record.symbol.name, sizeof(record.symbol.name), name),
	       NULL);
}

void synthesize__mmap(const struct synthesizer *to, const struct perf_record_mmap2 *map,
		      const char *name, const struct build_id *id, const void *sample_id)
{
	union built record;

	memcpy(&record, map, offsetof(struct perf_record_mmap2, filename));
	record.header.type = PERF_RECORD_MMAP2;
	if (id && id->size) {
		record.header.misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
		record.map.maj = record.map.min = 0;
		record.map.build_id_size = id->size;
		memcpy(record.map.build_id, id->data, sizeof(id->data));
	}
	finish(to, &record,
	       put_text(&record, record.map.filename, sizeof(record.map.filename), name),
	       sample_id);
}

void synthesize__lost_tracking(const struct synthesizer *to, u64 lost)
{
	union built record = { .lost_records = { .header.type = PERF_RECORD_LOST,
						 .id = LOST_TRACKING_ID,
						 .lost = lost } };

	finish(to, &record, sizeof(record.lost_records), NULL);
}

void synthesize__lost(const struct synthesizer *to, const struct perf_event_attr *attr, u64 id,
		      u64 lost, u64 time)
{
	union built record = { .lost_records = {
				       .header.type = PERF_RECORD_LOST, .id = id, .lost = lost } };

	record.header.size = sizeof(record.lost_records) + sample_id__size(attr);
	/* In the sample_id, the time follows the pid and tid. */
	memcpy(record.bytes + sizeof(record.lost_records) + sizeof(u64), &time, sizeof(time));
	if (attr->sample_type & PERF_SAMPLE_IDENTIFIER)
		memcpy(record.bytes + record.header.size - sizeof(id), &id, sizeof(id));
	to->deliver(to->arg, &record.header);
}

void synthesize__lost_samples(const struct synthesizer *to, const struct perf_event_attr *attr,
			      u64 id, u64 lost)
{
	union built record = { .lost = { .header.type = PERF_RECORD_LOST_SAMPLES, .lost = lost } };

	record.header.size = sizeof(record.lost) + sample_id__size(attr);
	if (attr->sample_type & PERF_SAMPLE_IDENTIFIER)
		memcpy(record.bytes + record.header.size - sizeof(id), &id, sizeof(id));
	to->deliver(to->arg, &record.header);
}
