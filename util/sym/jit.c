// SPDX-License-Identifier: GPL-2.0-only
/* The formats are in jit-interface.txt and jitdump-specification.txt of perf's documentation. */
#include "util/sym/jit.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/file.h"
#include "util/base/text.h"

#define JITDUMP_MAGIC	       0x4a695444
#define JITDUMP_ARCH_TIMESTAMP 1
#define JIT_CODE_LOAD	       0
#define JIT_CODE_MOVE	       1

/* Longer names are truncated. */
#define NAME_SIZE (4 * KiB)
/* Seconds of tolerance, since file times and process start times are both coarse. */
#define DATE_SLACK 2

struct dump_header {
	u32 magic, version, size, machine, pad, pid;
	u64 time, flags;
};

struct dump_record {
	u32 type, size;
	u64 time;
	u32 pid, tid;
	u64 vma;
	union {
		struct {
			u64 start, size, number;
			char name[NAME_SIZE];
		} load;
		struct {
			u64 from, start, size, number;
		} move;
	};
};

/* Each line is START SIZE NAME, with the numbers in hex. */
static int take_line(char *line, jit_symbol_fn fn, void *arg)
{
	struct jit_symbol symbol = {};
	char *rest;

	line[strcspn(line, "\r\n")] = '\0';
	symbol.start = strtoull(line, &rest, 16);
	symbol.size = strtoull(rest, &rest, 16);
	symbol.name = rest + strspn(rest, " \t");
	return symbol.size && *symbol.name ? fn(&symbol, arg) : 0;
}

static int read_map(struct jit_file *file, FILE *stream, jit_symbol_fn fn, void *arg)
{
	char *line = NULL;
	size_t size = 0;
	ssize_t len;
	int ret = 0;

	while (!ret && (len = getline(&line, &size, stream)) > 0) {
		/* A line without a newline may be half written, so it is read again next time. */
		if (line[len - 1] == '\n') {
			file->offset += len;
			file->tail_size = min((size_t)len, sizeof(file->tail));
			memcpy(file->tail, line + len - file->tail_size, file->tail_size);
		}
		ret = take_line(line, fn, arg);
	}
	free(line);
	return ret;
}

static int take_record(struct jit_file *file, const struct dump_record *record, jit_symbol_fn fn,
		       void *arg)
{
	const bool moved = record->type == JIT_CODE_MOVE;
	const u64 number = moved ? record->move.number : record->load.number;
	struct jit_symbol symbol = { record->time, moved ? record->move.start : record->load.start,
				     moved ? record->move.size : record->load.size,
				     record->load.name };
	const char **name =
		hash_map__findnew(&file->names, &number, sizeof(number), sizeof(*name), NULL);

	if (!name || (!moved && !(*name = arena__strdup(&file->names.arena, symbol.name))))
		return -ENOMEM;
	symbol.name = *name;
	return symbol.size && symbol.name && *symbol.name ? fn(&symbol, arg) : 0;
}

static int read_dump(struct jit_file *file, FILE *stream, u64 size, jit_symbol_fn fn, void *arg)
{
	const size_t prefix = offsetof(struct dump_record, pid);
	struct dump_header header;
	struct dump_record record;
	int ret = 0;

	if (pread(fileno(stream), &header, sizeof(header), 0) != sizeof(header) ||
	    header.magic != JITDUMP_MAGIC)
		return 0;
	file->offset = max(file->offset, (u64)header.size);
	while (!ret && !fseeko(stream, file->offset, SEEK_SET) &&
	       fread(&record, prefix, 1, stream) == 1 && record.size >= prefix &&
	       file->offset + record.size <= size) {
		const size_t len = min((size_t)record.size, sizeof(record) - 1);

		file->offset += record.size;
		if (record.type > JIT_CODE_MOVE ||
		    len < offsetof(struct dump_record, load.name) + 1 ||
		    (record.type == JIT_CODE_MOVE &&
		     len < offsetof(struct dump_record, move) + sizeof(record.move)) ||
		    fread((char *)&record + prefix, len - prefix, 1, stream) != 1)
			continue;
		((char *)&record)[len] = '\0';
		if (header.flags & JITDUMP_ARCH_TIMESTAMP)
			record.time = 0;
		ret = take_record(file, &record, fn, arg);
	}
	return ret;
}

/* Most JITs append to their perf map, but the JVM writes all of it again each time. */
static bool was_rewritten(const struct jit_file *file, int fd, u64 size)
{
	char tail[sizeof(file->tail)];

	return size < file->offset ||
	       pread(fd, tail, file->tail_size, file->offset - file->tail_size) !=
		       file->tail_size ||
	       memcmp(tail, file->tail, file->tail_size) != 0;
}

int jit_file__read(struct jit_file *file, int fd, jit_symbol_fn fn, void *arg)
{
	struct stat st;
	FILE *stream;
	int ret = 0;

	if (fstat(fd, &st))
		return 0;
	if (was_rewritten(file, fd, st.st_size))
		file->offset = file->tail_size = 0;
	else if ((u64)st.st_size == file->size)
		return 0;
	file->size = st.st_size;
	fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	stream = fd < 0 ? NULL : fdopen(fd, "r");
	if (!stream) {
		file__close(&fd);
		return 0;
	}
	if (file->is_dump)
		ret = read_dump(file, stream, st.st_size, fn, arg);
	else if (!fseeko(stream, file->offset, SEEK_SET))
		ret = read_map(file, stream, fn, arg);
	fclose(stream);
	return ret;
}

bool jit_file__keep_last(struct jit_file *file, int fd, u64 size)
{
	char text[NAME_SIZE];
	const char *end;
	struct stat st;
	ssize_t len;

	if (fstat(fd, &st) || (u64)st.st_size <= size)
		return false;
	len = pread(fd, text, sizeof(text), st.st_size - size);
	end = len > 0 ? memchr(text, '\n', len) : NULL;
	file->offset = end ? st.st_size - size + (end + 1 - text) : (u64)st.st_size;
	return true;
}

void jit_file__exit(struct jit_file *file)
{
	hash_map__exit(&file->names);
}

bool jit__is_memory(const char *path)
{
	static const char *const prefixes[] = {
		"//anon", "/dev/zero", "/anon_hugepage", "[anon:",
		"[stack", "[heap]",    "/SYSV",		 "/memfd:",
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (text__after(path, prefixes[i]))
			return true;
	}
	return false;
}

bool jit__is_dump(const char *path)
{
	const char *name = basename(path);

	return text__after(name, "jit-") && !fnmatch("jit-[0-9]*.dump*", name, 0);
}

void jit_process__read(struct jit_process *process, pid_t pid)
{
	struct buf text = {};
	const char *at;

	if (!file__read(&text, "/proc/%d/status", pid)) {
		/*
		 * Uid: has the real UID, then the effective UID. NSpid: has the PIDs from the
		 * outermost namespace to the innermost.
		 */
		at = strstr(buf__text(&text), "\nUid:");
		if (at)
			sscanf(at, " Uid: %*u %u", &process->uid);
		at = strstr(buf__text(&text), "\nNSpid:");
		at = at ? memrchr(at, '\t', strcspn(at + 1, "\n") + 1) : NULL;
		process->own_pid = at ? strtol(at, NULL, 10) : pid;
	}
	/* The start time is field 22. Field 2, the comm, ends at the last ')'. */
	at = file__read(&text, "/proc/%d/stat", pid) ? NULL : strrchr(buf__text(&text), ')');
	for (int field = 2; at && field < 22; field++)
		at = strchr(at + 1, ' ');
	if (at)
		process->started = time(NULL) - clock__now(CLOCK_BOOTTIME) / NSEC_PER_SEC +
				   strtoull(at, NULL, 10) / sysconf(_SC_CLK_TCK);
	buf__exit(&text);
}

int jit_process__open_map(const struct jit_process *process, int tmp)
{
	char name[32];
	struct stat st;
	int place, fd = -ENOENT;

	/*
	 * Any user can put a symlink, a FIFO or a device in /tmp, so check the file through O_PATH
	 * before opening it.
	 */
	snprintf(name, sizeof(name), "perf-%d.map", process->own_pid);
	place = openat(tmp, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	if (place < 0)
		return -errno;
	if (fstat(place, &st) || !S_ISREG(st.st_mode) ||
	    (st.st_uid != process->uid && !file__has_trusted_owner(&st))) {
		fd = -EPERM;
	} else if (st.st_mtime + DATE_SLACK >= process->started) {
		snprintf(name, sizeof(name), "/proc/self/fd/%d", place);
		fd = file__open_regular(name);
	}
	close(place);
	return fd;
}

int jit_process__open_tmp(pid_t pid)
{
	char path[32];
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/root/tmp", pid);
	fd = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	return fd < 0 ? -errno : fd;
}
