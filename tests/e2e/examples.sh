# shellcheck shell=bash
# The programs in Documentation/examples, with the commands of its README. fork.bpf.c needs kprobes,
# and is in tests/vm/kprobes.sh.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

readonly EXAMPLES=$TOP/Documentation/examples
readonly WAITS=$WORKLOADS/waits

test_slow_calls() {
	needs uprobes slow
	record -g -e "$EXAMPLES/slow-calls.bpf.c" --set min_us=200000 --weight slow=us "$WAITS" read 2 400
	expect_samples bpf_output:slow 2
	stock script -G -F trace:event,period,trace >calls
	expect_equal "calls that weigh their duration" \
		"$(awk '"us=" $1 == $3 && $1 >= 200000 && $4 == "result=8"' calls | wc -l)" 2
	stock report --stdio --no-children -g none -s sym >report.txt
	expect_match '100.00% +\[\.\] by_read' report.txt
}

test_each_cpu() {
	local cpus
	needs uprobes slow
	cpus=$(lscpu --online --parse=cpu | grep -v '#' | while read -r cpu; do
		! taskset -c "$cpu" true 2>/dev/null || echo "$cpu"
	done)
	# shellcheck disable=SC2016,SC2086
	record -e "$EXAMPLES/each-cpu.bpf.c" sh -c 'for cpu; do taskset -c $cpu sleep 0.001; done' - $cpus
	# shellcheck disable=SC2086
	expect_equal records "$(payloads bpf_output:naps)" "$(printf 'on_cpu=%s name=sleep\n' $cpus)"
	expect_equal CPUs "$(stock script -F cpu | awk '{ print substr($1, 2) + 0 }')" "$cpus"
}

test_call_cost() {
	local touch=$WORKLOADS/faults:touch
	needs uprobes jq slow
	counted --json -e "$EXAMPLES/call-cost.bpf.c/map:spent.event=faults,map:done.event=minor-faults/" \
		--attach "enter=$touch" --attach "leave=$touch" "$WORKLOADS/faults" 4000
	expect_json '.[].globals.cost | [.calls + .skipped, .spent_a_call, .done_per_100_spent]' '[1000,4,100]'
	# The first call also faults on the page where the kernel steps over the probe.
	expect_json '.[].globals.cost | .spent - 4 * .calls | . == 0 or . == 1' true
}

test_fault_addresses() {
	needs root slow
	cp "$WORKLOADS/faults" other
	record -d -c 1 -e "$EXAMPLES/fault-addresses.bpf.c" --attach pick=page-faults:u --set name=faults \
		--set lowest=0x500000000 --set highest=0x5ffffffff sh -c "./other 80; $WORKLOADS/faults 40"
	expect_equal addresses "$(stock script -F comm,addr | xargs)" \
		"$(for page in {0..39}; do printf 'faults %x\n' $((0x500000000 + page * $(getconf PAGESIZE))); done | xargs)"
}

test_event_loop() {
	local attach=()
	needs uprobes jq slow
	{ "$WAITS" glib 1 0 && "$WAITS" dbus 1 0; } || skip "needs GLib, and a D-Bus that exports its poll wrapper"
	cp "$WAITS" busy
	cp "$WAITS" idle
	for _ in with-dbus with-poll; do
		counted --json -I 5000 --clear -e "$EXAMPLES/event-loop.bpf.c" "${attach[@]}" \
			sh -c './idle dbus 5 60; ./busy glib 10 1 20'
		expect_json '[.[].maps.loops[] | [.key.comm, .value.waits]]' '[["busy",10],["idle",5]]'
		expect_json '.[].maps.loops | [.[0].value.running_us >= 180000, .[1].value.waiting_us >= 300000]' '[true,true]'
		expect_json '[.[].maps.turn_us[].buckets[].count] | add' 13
		attach=(--attach dbus_in=libc.so.6:poll --attach dbus_out=libc.so.6:poll)
	done
}

test_off_cpu() {
	needs root jq slow
	start_bystander
	# A task that is preempted as soon as it wakes leaves the CPU twice from one schedule() call.
	# A real-time task is not, where the system grants that priority.
	chrt --fifo --pid 1 "$BASHPID" || true
	counted --json -e "$EXAMPLES/off-cpu.bpf.c" "$WAITS" sleep 3 100
	expect_no_match 'whole machine' err
	expect_json '[.[].maps.off_cpu[].key.comm] | unique' '["waits"]'
	expect_json '.[].maps.off_cpu[0] | [.value.times, .value.us >= 250000]' '[3,true]'
	expect_json '.[].maps.off_cpu[0].key | [any(.kernel_stack[]; test("^(do|hrtimer)_nanosleep\\+")),
		any(.user_stack[]; startswith("main+"))]' '[true,true]'
}

test_leaks() {
	needs uprobes jq slow
	gcc -O0 -fno-builtin -x c -o leaky - <<-'SOURCE'
		#include <stdlib.h>
		void *zeroed(void) { return calloc(3, 100); }
		void *fresh(void) { return realloc(NULL, 50); }
		void *grown(void *block) { return realloc(block, 1 << 20); }
		int main(void) {
			for (int i = 0; i < 7; i++) {
				zeroed();
				fresh();
				grown(malloc(10));
				free(malloc(20));
				malloc(1UL << 62);
			}
		}
	SOURCE
	counted --json -e "$EXAMPLES/leaks.bpf.c" ./leaky
	expect_json '[.[].maps.not_freed[] | select(.value.blocks > 0) | (.key.user_stack[0] | sub("\\+.*"; "")), .value[]]' \
		'["grown",7340032,7,"zeroed",2100,7,"fresh",350,7]'
}
