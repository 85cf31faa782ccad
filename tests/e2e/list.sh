# shellcheck shell=bash disable=SC2016
# perf bpf list, and the completion that it feeds.
# shellcheck source=tests/points-lib.sh
. "$TOP/tests/points-lib.sh"

# expect_list ARG... <<<LINES
expect_list() {
	expect_status 0 perf-bpf list "$@"
	expect_equal "list $*" "$(cat out err)" "$(cat)"
}

build_shapes() {
	gcc -O2 "$@" -xc -o shapes - <<-'EOF'
		struct point { int x, y; };
		#define KEPT __attribute__((noipa))
		KEPT long area(const struct point *corner, unsigned short sides) { return corner->x * sides; }
		KEPT void scale(double by, char **names) { *names += (int)by; }
		KEPT void none(void) {}
		__attribute__((noinline)) static int cloned(int used, int same) { none(); return used * same; }
		void odd(void) __asm__("\"odd+1\"");
		KEPT void odd(void) {}
		int main(int argc, char **argv) { odd(); return cloned(argc, 3) - cloned(argc + !*argv, 3); }
	EOF
}

test_functions_have_their_parameters() {
	build_shapes -g
	expect_list uprobe/./shapes:area 'uretprobe:./shapes:non?' 'u:./shapes:sca*' <<-EOF
		uprobe/./shapes:area  (const struct point *corner, short unsigned int sides) -> long int
		uprobe/./shapes:scale  (double by /* no value */, char **names)
		uretprobe/./shapes:none  ()
	EOF
	expect_list --json uprobe/./shapes:scale <<-EOF
		{"event":"uprobe/./shapes:scale","kind":"function","fields":[{"name":"by","type":"double","readable":false},{"name":"names","type":"char **"}],"returns":"void"}
	EOF
	nm shapes | grep -q ' cloned\.constprop'
	expect_list 'uprobe/./shapes:clon*' 'uprobe/./shapes:odd*' --raw-dump <<-'EOF'
		uprobe/./shapes:cloned
		uprobe/./shapes:odd\+1
	EOF
	build_shapes
	expect_list uprobe/./shapes:area <<<uprobe/./shapes:area
	expect_error 'shapes has no function aera$' perf-bpf list uprobe/./shapes:aera
	expect_match '^hint: the nearest name is area' err
}

test_overloads_are_told_apart() {
	needs g++
	g++ -O1 -g -o names "$POINTS/names.cc"
	expect_list 'uprobe/./names:shop::cart::add' --raw-dump <<-EOF
		uprobe/./names:shop::cart::add(char const*, long)
		uprobe/./names:shop::cart::add(int)
	EOF
}

test_each_listed_name_can_be_probed() {
	local name events=()
	needs uprobes g++
	g++ -O1 -g -o names "$POINTS/names.cc"
	build_shapes
	perf-bpf list --raw-dump 'uprobe/./names:shop::*' 'uprobe/./shapes:odd*' >names.txt
	expect_equal names "$(wc -l <names.txt)" 7
	while IFS= read -r name; do
		events+=(-e "$name")
	done <names.txt
	expect_status 0 perf-bpf check "${events[@]}"
	expect_equal 'different sites' "$(grep '^    site' out | sort -u | wc -l)" 7
}

test_markers_have_their_arguments() {
	gcc -O2 -o markers "$POINTS/markers.c"
	expect_list 'usdt/./markers:shop:*n*e' usdt/./markers:widths usdt/./markers:twice <<-EOF
		usdt/./markers:shop:none  ()
		usdt/./markers:shop:twice  (s64 arg1)
		usdt/./markers:shop:widths  (s8 arg1, u16 arg2, s32 arg3, s64 arg4, s32 arg5)
	EOF
	expect_equal markers "$(perf-bpf list usdt/./markers | wc -l)" 7
	expect_error 'markers has no USDT shop:widhts$' perf-bpf list usdt/./markers:shop:widhts
	expect_match '^hint: the nearest name is shop:widths$' err
	expect_error 'markers has no USDT store:none$' perf-bpf list usdt/./markers:store:none
	expect_match '^hint: the nearest name is shop:none' err
	expect_error 'markers has no USDT shop:checkout$' perf-bpf list usdt/./markers:shop:checkout
	expect_match '^hint: it has shop:globals shop:guarded .* shop:widths$' err
}

test_a_running_process() {
	local pid
	gcc -O1 -g -xc -o waiter - <<-'EOF'
		#include <sys/sdt.h>
		#include <unistd.h>
		int wait_here(int fd) { DTRACE_PROBE1(waiter, wait_starts, fd); return pause(); }
		int main(void) { close(1); return wait_here(0); }
	EOF
	read -r pid < <(./waiter & echo $!; exec >&-; wait)
	# shellcheck disable=SC2064
	trap "kill $pid" EXIT
	eventually 20 test ! -e "/proc/$pid/fd/1"
	expect_list -p "$pid" wait_here wait_starts <<-EOF
		usdt/$PWD/waiter:waiter:wait_starts  (s32 arg1)
		uprobe/$PWD/waiter:wait_here  (int fd) -> int
	EOF
	expect_status 0 perf-bpf list --raw-dump -p "$pid" 'uprobe/libc.*:pause'
	expect_match '^uprobe/.*/libc\.so\.6:pause$' out
	expect_error "nothing matches 'wait_there'" perf-bpf list -p "$pid" wait_there
	expect_error 'there is no process 2147483647' perf-bpf list -p 2147483647
	expect_error "'1,2' is not the ID of one process" perf-bpf list -p 1,2
}

test_tracepoints_and_counters() {
	local counter
	needs root
	expect_list tp/syscalls/sys_enter_close 'syscalls:sys_enter_clos?' cpu-clock <<-EOF
		cpu-clock  [Software event]
		syscalls:sys_enter_close  (int __syscall_nr, unsigned int fd)
	EOF
	expect_status 0 perf-bpf list 'tracepoint:sched:*' tp_btf/sched_switch
	expect_match '^sched:sched_process_exec  \(char filename\[\], pid_t pid, pid_t old_pid\)$' out
	expect_match '^tp_btf/sched_switch  \(bool preempt, struct task_struct \*prev, .*\)$' out
	expect_equal 'events of sched' "$(grep ^sched: out | cut -d ' ' -f 1)" \
		"$(find "$TRACEFS/events/sched" -mindepth 1 -type d -printf 'sched:%f\n' | LC_ALL=C sort)"
	for counter in $(perf-bpf list --raw-dump sw); do
		perf-bpf check "$counter"
	done
	[[ $counter == task-clock ]]
	expect_error "nothing matches 'sched:nothing'" perf-bpf list sched:nothing
}

test_check_shows_the_fields_of_a_tracepoint() {
	needs root
	expect_status 0 perf-bpf check syscalls:sys_enter_close
	expect_equal listing "$(cat out)" "$(printf '%s\n' syscalls:sys_enter_close \
		'    field     __syscall_nr: int' '    field     fd: unsigned int')"
}

# completions WORD...: as bash has split them, at colons too.
completions() {
	local last=${*: -1}
	# An interactive shell goes on after a command that finds nothing.
	trap - ERR && set +e
	COMP_WORDS=(perf-bpf "$@") COMP_CWORD=$#
	_perf_bpf perf-bpf "${last#[:\']}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

test_completion() {
	needs root g++
	# shellcheck source=scripts/completion.bash
	. "$TOP/scripts/completion.bash"
	gcc -O2 -o markers "$POINTS/markers.c"
	g++ -o names "$POINTS/names.cc"
	touch upper.c
	expect_equal starts "$(completions record -e up)" 'uprobe/ upper.c'
	expect_equal counters "$(completions stat -e task-c)" task-clock
	expect_equal systems "$(completions stat -e raw_sy)" raw_syscalls:
	expect_equal tracepoints "$(completions record -e raw_syscalls :)" 'sys_enter sys_exit'
	expect_equal files "$(completions list usdt/./mar)" usdt/./markers:
	expect_equal markers "$(completions record -e usdt/./markers : shop : g)" 'globals guarded'
	expect_equal functions "$(completions check uprobe/./markers : twi)" 'twice_a twice_b'
	expect_equal escaped "$(completions list uprobe/./names : shop :: ref)" 'refuse\(long\)'
	expect_equal quoted "$(completions list "'uprobe/./names:shop::ref")" 'uprobe/./names:shop::refuse(long)'
}
