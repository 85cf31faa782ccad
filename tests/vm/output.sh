# shellcheck shell=bash
# Programs' output and maps where that takes kprobes, fentry, -a or a CPU that is offline.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

readonly ON_SEEK='SEC("seek=null_lseek")' OFFSET='PT_REGS_PARM2((struct pt_regs *)ctx)'

before_a_kprobe_among_other_tasks() {
	notes notes.o "$ON_SEEK" "$OFFSET"
}
guest_a_kprobe_among_other_tasks() {
	start_bystander
	record -g -e notes.o --weight notes=index "$CALLS" -t 2 -c 3 -k 2 100
}
check_a_kprobe_among_other_tasks() {
	expect_clean_reading
	expect_equal "the last call of each" "$(payloads bpf_output:notes | grep -cx index=99)" 5
	expect_samples bpf_output:notes 500
	expect_equal "frames of both events" "$(grep -c ' null_lseek+0x' script.txt)" 1000
}

before_fentry_alone() {
	program alone.o <<-'EOF'
		PERF_BPF_DECLARE_TARGET();
		EVENTS(notes); RINGBUF(ring, 1 << 16);
		struct note { long index; };
		PERF_BPF_PAYLOAD(notes, struct note);
		PERF_BPF_PAYLOAD(ring, struct note);
		u64 calls;
		SEC("fentry/null_lseek") int BPF_PROG(send, void *file, long offset) {
			struct note note = { offset };
			SEND(notes, note);
			if (perf_bpf_is_target()) {
				bpf_ringbuf_output(&ring, &note, sizeof(note), 0);
				__sync_fetch_and_add(&calls, 1);
			}
			return 0;
		}
	EOF
}
# While a task is preempted inside an fentry program, the kernel skips that program on its CPU.
# So the bystander has a CPU of its own, and the workload's tasks do not preempt each other.
guest_fentry_alone() {
	taskset -pc 0 $$ >/dev/null
	start_bystander
	record --maps --printk -e alone.o taskset -c 1,2 chrt --fifo 1 "$CALLS" -t 2 -k 2 100
	expect_match '^  calls  500$' out
}
check_fentry_alone() {
	expect_clean_reading
	expect_samples bpf_output:notes 500
	expect_samples bpf_output:ring 500
}

before_uprobes_and_sampled_faults_in_children() {
	program both.o <<-'EOF'
		u64 hits;
		ON_HIT int tally(void *ctx) { __sync_fetch_and_add(&hits, 1); return HIT % 7UL == 0; }
		SEC("perf_event") int pick(struct bpf_perf_event_data *ctx) { return ctx->addr >> 32 == 5; }
	EOF
}
guest_uprobes_and_sampled_faults_in_children() {
	counted -e both.o --attach pick=faults/period=1/ sh -c "$CALLS -t 1 -k 2 70; $WORKLOADS/faults 40 2"
	expect_match '^ +40  perf_bpf_probe:hit$' out
	expect_match '^ +120  faults/period=1/$' out
	expect_match '^  hits  280$' out
}

before_each_online_cpu() {
	compile_bpf naps.o "-I$TOP/include" <"$TOP/Documentation/examples/each-cpu.bpf.c"
}
guest_each_online_cpu() {
	local switch=/sys/devices/system/cpu/cpu1/online
	echo 0 >"$switch"
	perf-bpf record -e naps.o sh -c 'taskset -c 0 sleep 0.01; taskset -c 2 sleep 0.01' 2>err || true
	echo 1 >"$switch"
}
check_each_online_cpu() {
	expect_equal records "$(payloads bpf_output:naps | xargs)" "on_cpu=0 name=sleep on_cpu=2 name=sleep"
}

before_all_cpus_but_not_our_own_calls() {
	program libc.o <<-'EOF'
		PERF_BPF_DECLARE_TARGET();
		struct key { char comm[16]; };
		MAP(calls, PERCPU_HASH, struct key, u64, 64);
		static int tally(void) {
			struct key key = {};
			u64 zero = 0, *count;
			if (!perf_bpf_is_target())
				return 0;
			bpf_get_current_comm(key.comm, sizeof(key.comm));
			bpf_map_update_elem(&calls, &key, &zero, BPF_NOEXIST);
			count = bpf_map_lookup_elem(&calls, &key);
			if (count)
				__sync_fetch_and_add(count, 1);
			return 0;
		}
		#define ON(name) SEC("uprobe/libc.so.6:" #name) int on_##name(void *ctx) { return tally(); }
		ON(poll) ON(write) ON(lseek)
	EOF
}
guest_all_cpus_but_not_our_own_calls() {
	local both=(sh -c 'taskset -c 0 "$0" 70; taskset -c 2 "$0" 7' "$CALLS")
	counted -a -I 100 -e libc.o "${both[@]}"
	expect_match '^  calls +77$' out
	expect_no_match '^  perf-bpf' out
	counted -C 2 -e libc.o "${both[@]}"
	expect_match '^  calls +7$' out
}

before_off_cpu_example() {
	compile_bpf off-cpu.o "-I$TOP/include" <"$TOP/Documentation/examples/off-cpu.bpf.c"
}
guest_off_cpu_example() {
	counted --json -e off-cpu.o -e timer:hrtimer_start \
		--filter "function == 0x$(awk '$3 == "hrtimer_wakeup" { print $1; exit }' /proc/kallsyms)" \
		"$WORKLOADS/waits" sleep 3 200
}
check_off_cpu_example() {
	# A sleep that is woken early starts its timer again, so the timers are the exact number.
	# shellcheck disable=SC2016
	expect_json '.[] | (.events[] | select(.name == "timer:hrtimer_start").count) as $timers | [.maps.off_cpu[] |
		select(any(.key.kernel_stack[]; startswith("do_nanosleep+"))).value |
		[.times - $timers, .times >= 3, .us >= 500000]]' '[[0,true,true]]'
}

# The helper that reads user memory calls the function that the program is on.
before_skipped_runs_are_reported() {
	program again.o <<-'EOF'
		PERF_BPF_DECLARE_TARGET();
		RINGBUF(ring, 1 << 20);
		static int send(void) {
			int number = 0;
			if (!perf_bpf_is_target())
				return 0;
			bpf_probe_read_user(&number, sizeof(number), 0);
			bpf_ringbuf_output(&ring, &number, sizeof(number), 0);
			return 0;
		}
		SEC("fentry/null_lseek") int outer(void *ctx) { return send(); }
		SEC("fentry/copy_from_user_nofault") int inner(void *ctx) { return send(); }
	EOF
}
guest_skipped_runs_are_reported() {
	# A kernel that skips no such run, as before Linux 5.12, would overflow its stack.
	if ! grep -qa recursion_misses /sys/kernel/btf/vmlinux; then
		counted -e again.o --skip inner "$CALLS" 10
		expect_match '^ +10  bpf_output:ring$' out
		expect_no_match warning err
		return
	fi
	counted -e again.o "$CALLS" 10
	expect_match '^ +20  bpf_output:ring$' out
	expect_match 'warning: perf_bpf_probe:inner: the kernel ran nothing on 10 hits' err
}

# The kernel's default clock for samples differs between CPUs where the TSC is unstable, as here.
before_short_lived_children_on_other_cpus() {
	notes notes.o "$ON_SEEK" "$OFFSET"
}
guest_short_lived_children_on_other_cpus() {
	record -e notes.o "$CALLS" -k 1000 2
}
check_short_lived_children_on_other_cpus() {
	stock evlist -v >evlist.txt
	expect_match 'use_clockid: 1.*clockid: 1' evlist.txt
	expect_samples perf_bpf_probe:seek 2002
	expect_samples bpf_output:notes 2002
}
