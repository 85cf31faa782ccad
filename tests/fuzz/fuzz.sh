# shellcheck shell=bash
# Runs each libFuzzer target from seeds made here: a fixed, short pass, or for $FUZZ_SECONDS.
#
#   make fuzzers && FUZZ_SECONDS=1200 TIME_LIMIT=1300 KEEP=1 tests/run tests/fuzz/fuzz.sh
#
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# fuzz TARGET RUNS [FLAG]...: from the files in "seeds". A finding is saved in the test's folder.
fuzz() {
	local length=(-seed=1 "-runs=$2")
	[[ -z ${FUZZ_SECONDS:-} ]] || length=("-max_total_time=$FUZZ_SECONDS")
	"$BUILD/fuzz/tests/fuzz/$1" "${length[@]}" -timeout=20 -malloc_limit_mb=512 -close_fd_mask=3 \
		"${@:3}" seeds 2>log || fail "$(tail -n 50 log)"
	expect_match '^Done [0-9]+ runs' log
}

# Makes a seed of each line on stdin, with its escapes.
seed_lines() {
	local line number=0
	mkdir seeds
	while IFS= read -r line; do
		printf %b "$line" >"seeds/$number"
		number=$((number + 1))
	done
}

test_events() {
	seed_lines <<-'SEEDS'
		cpu-clock:u,L1-dcache-load-misses,r1a8:ppp
		cpu/event=0x3c,umask=1,name='a,b',period=10/k
		mem:0x1000/8:rw:u,sched:sched_*
		my dir,1/a.o/map:table.value[0,3...5]=1,call-graph=dwarf,stack-size=64,nr=3/,b.c
		bpf-output/no-inherit,name=evt/,x.obj/map:out.event[all]=evt,freq=max,max-stack=4/
	SEEDS
	fuzz events 100000
}

test_sections() {
	seed_lines <<-'SEEDS'
		exec=/bin/sh;inlines=no;force=1;perf_bpf_probe:x=f@a.c:12 a=b->c.d[3]:s16@user $retval %di
		module=xfs;r=xfs_*%return $params $vars n:string
		a=file.c:10\nb=0x1234
		!sched:sched_switch
		kretprobe/f+0x10\nvfs_read
		uprobe//lib/libc.so.6:malloc@GLIBC_2.2.5+4\nlibc.so.6:free
		usdt/libc.so.6:libc:setjmp
		tp/syscalls/sys_enter_read
		ksyscall/openat
		kprobe.multi/vfs_*
		perf_event\ncycles:u
	SEEDS
	fuzz sections 100000
}

test_legacy_maps() {
	local debug
	mkdir seeds
	for debug in -g -g0; do
		uapi_object "seeds/$debug.o" "$debug" <<-'SOURCE'
			struct def { unsigned int type, key_size, value_size, max_entries; };
			struct def SEC("maps") one = { 2, 4, 8, 1 };
			static struct def SEC("maps") two = { 1, 4, 4, 9 };
			SEC("a=f") int f(void *ctx) {
				int key = 0;
				return bpf_map_lookup_elem(&one, &key) && bpf_map_lookup_elem(&two, &key);
			}
		SOURCE
	done
	fuzz legacy-maps 20000
}

test_btf_format() {
	mkdir seeds
	uapi_object types.o <<-'SOURCE'
		enum colour { RED = -1, GREEN };
		struct inner { short a[3]; union { long l; char s[8]; }; };
		struct event {
			bool flag; int bits : 3; enum colour colour; void *pointer; __u8 bytes[5];
			const volatile struct inner nested[2]; float real; __u32 len; char tail[];
		} *unused;
	SOURCE
	objcopy -I elf64-little --dump-section .BTF=seeds/types types.o
	fuzz btf-format 20000
}

test_perf_data() {
	local flags words events=faults/period=20/
	((EUID != 0)) || events+=,sched:sched_process_exec,sched:sched_process_exit
	mkdir seeds
	for flags in -g -z '-d -k mono' '--call-graph dwarf,64'; do
		read -ra words <<<"$flags"
		record -N "${words[@]}" -o "seeds/file$flags" -e "$events" "$CALLS" -c 1 1
		perf-bpf record -q -N "${words[@]}" -o - -e "$events" true >"seeds/pipe$flags"
	done
	perf record -q -N -B --no-bpf-event -o seeds/group -e '{faults,cpu-clock}:Su' true
	# It leaks a token when it gives up on a format.
	echo leak:libtraceevent >suppressions
	LSAN_OPTIONS=suppressions=$PWD/suppressions fuzz perf-data 3000 -max_len=65536
}

# word FILE OFFSET: the u64 there.
word() {
	od -An -tu8 -j "$2" -N 8 "$1" | tr -d ' '
}

test_annexes() {
	local slot at end size
	needs uprobes zstd
	mkdir seeds
	uapi_object maps.o <<-SOURCE
		struct site { __u32 pid; int stack_id; char name[4]; };
		__u64 calls;
		struct { __uint(type, BPF_MAP_TYPE_PERCPU_HASH); __uint(max_entries, 4); __type(key, struct site); __type(value, __u64); } sites SEC(".maps");
		struct { __uint(type, BPF_MAP_TYPE_STACK_TRACE); __uint(max_entries, 4); __uint(key_size, 4); __uint(value_size, 32); } stacks SEC(".maps");
		SEC("exec=$WORKLOADS/jit;inner=inner") int count(void *ctx) {
			struct site site = { bpf_get_current_pid_tgid(), bpf_get_stackid(ctx, &stacks, BPF_F_USER_STACK) };
			return !bpf_map_update_elem(&sites, &site, &calls, 0) + calls++;
		}
	SOURCE
	record -N -k monotonic --call-graph dwarf,512 -e maps.o "$WORKLOADS/jit" reuse
	perf-bpf pack -q -i perf.data -o base.data
	for slot in 640 656; do
		at=$(word base.data $slot)
		for ((end = at + $(word base.data $((slot + 8))); at < end; at += 16 + size)); do
			size=$(word base.data $((at + 8)))
			{
				dd if=base.data bs=1 skip="$at" count=1 status=none
				dd if=base.data bs=1 skip=$((at + 16)) count="$size" status=none | zstd -d
			} >"seeds/$(word base.data "$at")"
		done
	done
	expect_equal kinds "$(cd seeds && echo *)" '1 2 3 4'
	echo leak:libtraceevent >suppressions
	LSAN_OPTIONS=suppressions=$PWD/suppressions fuzz annexes 400 -max_len=16384
}
