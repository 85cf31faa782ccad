# shellcheck shell=bash
# Hits that only a whole machine, or only some kernels, can lose.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

before_a_cpu_comes_and_goes_under_a_command() {
	object a.o "$TRACEPOINT" 1
}
# shellcheck disable=SC2016
guest_a_cpu_comes_and_goes_under_a_command() {
	local online=/sys/devices/system/cpu/cpu2/online
	trap 'echo 1 >/sys/devices/system/cpu/cpu2/online' EXIT
	record -e a.o sh -c '"$0" 7; echo 0 >"$1"; echo 1 >"$1"' "$CALLS" "$online"
	expect_match 'CPU 2 went offline during the run, and what programs sent' err
	echo 0 >"$online"
	record -e a.o "$CALLS" 7
	expect_no_match warning err
	record -e a.o sh -c 'echo 1 >"$1"; taskset -c 2 "$0" 7; echo 0 >"$1"' "$CALLS" "$online"
	expect_match 'CPU 2 came online during the run' err
}

# The kernel runs no kprobe's program while user space changes a map. Only newer ones count that.
before_skipped_hits() {
	object a.o 'update=htab_map_update_elem' 1
	cc -x c - -o updates <<-'EOF'
		#include <linux/bpf.h>
		#include <sys/syscall.h>
		#include <unistd.h>
		int main(void) {
			union bpf_attr map = { .map_type = BPF_MAP_TYPE_HASH, .key_size = 4, .value_size = 4, .max_entries = 1 };
			int fd = syscall(SYS_bpf, BPF_MAP_CREATE, &map, sizeof(map)), key = 0;
			union bpf_attr update = { .map_fd = fd, .key = (long)&key, .value = (long)&key };
			for (int i = 0; i < 100; i++)
				if (syscall(SYS_bpf, BPF_MAP_UPDATE_ELEM, &update, sizeof(update)))
					return 1;
		}
	EOF
}
guest_skipped_hits() {
	# Before Linux 5.11, all the maps of a user count against this limit, and so ours do too.
	ulimit -l unlimited
	record -e a.o ./updates
	expect_match ' 100 missed machine-wide|update: 100 hits are unexplained' err
}
