// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/emit.h"

#include <string.h>

#define ID_FIELDS (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

/* Any record that is built here, with room for the fields that end it. */
union built {
	struct perf_event_header header;
	struct perf_record_mmap2 map;
	struct perf_record_comm comm;
	struct perf_record_fork fork;
	struct perf_record_ksymbol symbol;
	struct perf_record_lost_samples lost;
	char bytes[sizeof(struct perf_record_mmap2) + 8 * sizeof(u64)];
};

size_t emit__id_size(const struct evsel *evsel)
{
	return __builtin_popcountll(evsel->core.attr.sample_type & ID_FIELDS) * sizeof(u64);
}

void emit__record(struct emitter *emitter, const struct perf_event_header *record)
{
	emitter->full |= writer__room(emitter->writer, record->size) < record->size;
	if (!emitter->full)
		writer__add(emitter->writer, record, record->size);
}

/* Pads the @len bytes of @record, and ends it with @sample_id or with zeroes. */
static void finish(struct emitter *emitter, union built *record, size_t len, const void *sample_id)
{
	size_t padded = round_up(len, sizeof(u64));

	memset(record->bytes + len, 0, padded - len + emitter->id_size);
	if (sample_id)
		memcpy(record->bytes + padded, sample_id, emitter->id_size);
	record->header.size = padded + emitter->id_size;
	emit__record(emitter, &record->header);
}

/* Copies as much of @text as fits, and returns where its NUL ends in @record. */
static size_t put_text(const union built *record, char *field, size_t size, const char *text)
{
	char *end = mempcpy(field, text, strnlen(text, size - 1));

	*end = '\0';
	return end + 1 - record->bytes;
}

void emit__comm(struct emitter *emitter, pid_t pid, pid_t tid, const char *comm)
{
	union built record;

	record.comm = (struct perf_record_comm){ .header.type = PERF_RECORD_COMM,
						 .pid = pid,
						 .tid = tid };
	finish(emitter, &record,
	       put_text(&record, record.comm.comm, sizeof(record.comm.comm), comm), NULL);
}

void emit__fork(struct emitter *emitter, pid_t pid, pid_t tid, pid_t parent)
{
	union built record;

	record.fork = (struct perf_record_fork){
		/* This flag keeps readers from giving the task its parent's maps. */
		.header = { .type = PERF_RECORD_FORK, .misc = PERF_RECORD_MISC_FORK_EXEC },
		.pid = pid,
		.tid = tid,
		.ppid = parent,
		.ptid = parent,
	};
	finish(emitter, &record, sizeof(record.fork), NULL);
}

void emit__bpf_symbol(struct emitter *emitter, u64 start, u32 size, const char *name)
{
	union built record;

	record.symbol = (struct perf_record_ksymbol){
		.header.type = PERF_RECORD_KSYMBOL,
		.addr = start,
		.len = size,
		.ksym_type = PERF_RECORD_KSYMBOL_TYPE_BPF,
	};
	finish(emitter, &record,
	       put_text(&record, record.symbol.name, sizeof(record.symbol.name), name), NULL);
}

void emit__map(struct emitter *emitter, const struct perf_record_mmap2 *map, const char *name,
	       const struct build_id *id, const void *sample_id)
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
	finish(emitter, &record,
	       put_text(&record, record.map.filename, sizeof(record.map.filename), name),
	       sample_id);
}

void emit__task_map(struct emitter *emitter, const struct perf_record_mmap2 *map,
		    const void *sample_id)
{
	const struct binary *binary = binaries__note_map(emitter->binaries, map);

	emit__map(emitter, map, binary ? binary->name : map->filename, binary ? &binary->id : NULL,
		  sample_id);
}

void emit__lost_samples(struct emitter *emitter, const struct evsel *evsel, u64 id)
{
	union built record = { .lost = { .header.type = PERF_RECORD_LOST_SAMPLES,
					 .lost = evsel->totals.lost } };

	record.header.size = sizeof(record.lost) + emit__id_size(evsel);
	if (evsel->core.attr.sample_type & PERF_SAMPLE_IDENTIFIER)
		memcpy(record.bytes + record.header.size - sizeof(id), &id, sizeof(id));
	writer__add(emitter->writer, &record, record.header.size);
}
