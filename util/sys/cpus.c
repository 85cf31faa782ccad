// SPDX-License-Identifier: GPL-2.0-only
#include "util/sys/cpus.h"

#include <bpf/libbpf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"

/* libperf allocates memory for a whole range before it checks the numbers. */
#define CPU_NUMBER_MAX 8191

static struct perf_cpu_map *parse_list(const char *list)
{
	struct perf_cpu_map *cpus = NULL;
	struct buf clean = {};
	bool ok = true;

	for (const char *p = list + strspn(list, " \r\n"); *p && ok; p += strspn(p, " \r\n")) {
		char *end;
		unsigned long cpu;

		if (strchr(",-", *p)) {
			ok = clean.len && !strchr(",-", clean.data[clean.len - 1]);
			buf__add(&clean, p++, 1);
			continue;
		}
		cpu = strtoul(p, &end, 10);
		ok = end != p && cpu <= CPU_NUMBER_MAX &&
		     (!clean.len || strchr(",-", clean.data[clean.len - 1]));
		buf__printf(&clean, "%lu", cpu);
		p = end;
	}
	if (ok && clean.len && !clean.failed && clean.data[clean.len - 1] != '-')
		cpus = perf_cpu_map__new(clean.data);
	buf__exit(&clean);
	return cpus;
}

static int keep_online(struct perf_cpu_map **cpus, const struct perf_cpu_map *online,
		       const char *list, struct error *err)
{
	struct perf_cpu_map *wanted = parse_list(list);
	struct buf kept = {};
	struct perf_cpu cpu;
	int idx, ret = 0;

	if (!wanted)
		return error__set(err, EINVAL, "\"%s\" is not a list of CPUs such as 0,2-3", list);
	perf_cpu_map__for_each_cpu(cpu, idx, wanted) {
		if (perf_cpu_map__has(online, cpu))
			buf__printf(&kept, "%d,", cpu.cpu);
	}
	*cpus = kept.len ? parse_list(kept.data) : NULL;
	if (!*cpus)
		ret = error__set(err, ENODEV, "no CPU of \"%s\" is online", list);
	else if (perf_cpu_map__nr(*cpus) < perf_cpu_map__nr(wanted))
		pr_warning("only %d of the CPUs %s are online", perf_cpu_map__nr(*cpus), list);
	buf__exit(&kept);
	perf_cpu_map__put(wanted);
	return ret;
}

int cpus__online(struct perf_cpu_map **cpus, const char *list, struct error *err)
{
	static const char path[] = "/sys/devices/system/cpu/online";
	struct perf_cpu_map *online;
	struct buf text = {};
	int ret = file__read(&text, "%s", path);

	/* Avoid perf_cpu_map__new(NULL), which guesses 0 to N-1 if it cannot read the file. */
	online = ret ? NULL : parse_list(buf__text(&text));
	buf__exit(&text);
	if (!online)
		return error__sys(err, ret ? -ret : EINVAL, "cannot read %s", path);
	if (!list) {
		*cpus = online;
		return 0;
	}
	ret = keep_online(cpus, online, list, err);
	perf_cpu_map__put(online);
	return ret;
}

/*
 * Returns the inode of the CPU's topology directory, or 0 if it is offline. The kernel recreates
 * the directory each time the CPU comes online, and sysfs does not reuse inode numbers.
 */
static u64 incarnation(int cpu)
{
	char path[64];
	struct stat st;

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/topology", cpu);
	return stat(path, &st) ? 0 : st.st_ino;
}

/* /proc/softirqs has a column for every possible CPU. Its counts stop while the CPU is offline. */
static u64 count_softirqs(const char *table, int cpu)
{
	u64 sum = 0;

	for (char *at = (char *)table; (at = strchr(at, ':'));) {
		u64 count = 0;

		at++;
		for (int column = 0; column <= cpu; column++)
			count = strtoull(at, &at, 10);
		sum += count;
	}
	return sum;
}

int cpus__read_histories(cpu_histories_t *histories)
{
	const int nr = libbpf_num_possible_cpus();
	struct buf softirqs = {};
	int ret = 0;

	for (int cpu = 0; !ret && cpu < nr; cpu++) {
		const u64 online = incarnation(cpu);

		if (!online && !softirqs.len)
			file__read(&softirqs, "/proc/softirqs");
		ret = vec__append(histories, online ?: ~count_softirqs(buf__text(&softirqs), cpu));
	}
	buf__exit(&softirqs);
	return ret;
}
