// SPDX-License-Identifier: GPL-2.0-only
#include "util/sys/privilege.h"

#include <linux/capability.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/base/file.h"

static bool has_capability(int cap)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[_LINUX_CAPABILITY_U32S_3] = {};

	syscall(SYS_capget, &header, data);
	return data[cap / 32].effective & (1U << (cap % 32));
}

/* The kernel accepts CAP_SYS_ADMIN in place of CAP_BPF and CAP_PERFMON. */
static bool has_tracing_capability(int cap)
{
	return has_capability(cap) || has_capability(CAP_SYS_ADMIN);
}

bool privilege__can_load_bpf(void)
{
	return has_tracing_capability(CAP_BPF) && has_tracing_capability(CAP_PERFMON);
}

bool privilege__locked_down(void)
{
	struct buf modes = {};
	bool locked = !file__read(&modes, "/sys/kernel/security/lockdown") &&
		      strstr(buf__text(&modes), "[confidentiality]");

	buf__exit(&modes);
	return locked;
}

static long long setting(const char *path)
{
	long long value = 0;

	file__read_number(&value, path);
	return value;
}

int privilege__explain(struct error *err, enum privilege wanted)
{
	if (err->code != EPERM && err->code != EACCES)
		return error__code(err);
	if (wanted == PRIVILEGE_KERNEL_ADDRESSES)
		return error__hint(
			err,
			"kernel.kptr_restrict is %lld; addresses need CAP_SYSLOG and a value below 2",
			setting("/proc/sys/kernel/kptr_restrict"));
	if (privilege__locked_down())
		return error__hint(
			err,
			"the kernel is in lockdown (confidentiality), which forbids this even to root");
	if (wanted == PRIVILEGE_TRACEFS && geteuid() != 0)
		return error__hint(
			err, "run as root, or give this user read and write access to tracefs");
	if (wanted == PRIVILEGE_BPF && !privilege__can_load_bpf())
		return error__hint(err,
				   "run as root: tracing programs need CAP_BPF and CAP_PERFMON");
	if (wanted == PRIVILEGE_PERF_EVENT && !has_tracing_capability(CAP_PERFMON))
		return error__hint(
			err, "run as root or with CAP_PERFMON; kernel.perf_event_paranoid is %lld",
			setting("/proc/sys/kernel/perf_event_paranoid"));
	return error__hint(
		err,
		"the privileges are there, so a container, seccomp or a security module may forbid it");
}
