# shellcheck shell=bash
# A packed recording reads the same with no binaries, cache or privileges.

# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"
# shellcheck source=tests/reading-lib.sh
. "$TOP/tests/reading-lib.sh"

readonly SECRET=s3cr3t-on-the-stack

# ./shop makes 300 system calls through an inlined function, with a secret on its stack.
build_shop() {
	needs root perf
	cat >shop.c <<-SOURCE
		#include <string.h>
		#include <sys/resource.h>
		static inline __attribute__((always_inline)) int ask(int n) { return getpriority(0, 0) + n; }
		__attribute__((noinline)) int serve(int n) { char key[64]; strcpy(key, "$SECRET"); asm("" : : "r"(key) : "memory"); return ask(n) * 2; }
		int main(void) { for (int i = 0; i < 300; i++) serve(i); }
	SOURCE
	cc -O2 -g -o shop shop.c
}

# readings FILE [COMMAND]...: what each kind of reader prints for it, run by COMMAND.
readings() {
	local file=$1 reading words
	shift
	for reading in script 'script -F comm,ip,sym,symoff,dso,srcline' 'script --json' 'script --no-inline' \
		'script --max-stack 2' 'report -n' 'report -s srcline --no-children' 'report --folded' ${MORE:+"$MORE"}; do
		read -ra words <<<"$reading"
		"$@" "$BUILD/perf-bpf" "${words[@]}" -i - <"$file" 2>&1 | sed "s/standard input/FILE/"
	done
}

# expect_same_when_packed FILE [GONE]...: those are removed, and so is the cache.
expect_same_when_packed() {
	readings "$1" >before
	expect_status 0 perf-bpf pack -i "$1" -o packed.data
	rm -rf "$HOME/.debug" "${@:2}"
	readings packed.data >after
	diff before after >differences || fail "$(head -n 20 differences)"
}

test_dwarf_stacks_become_callchains() {
	local reader
	needs strace newest-perf
	build_shop
	record -m 2048 --call-graph dwarf -e "$GETPRIORITY" -e sched:sched_process_exit ./shop
	grep -aq "$SECRET" perf.data
	perf-bpf export --format pprof -i perf.data -o before.pprof
	expect_same_when_packed perf.data shop
	perf-bpf export --format pprof -i packed.data -o after.pprof
	cmp before.pprof after.pprof
	expect_match ';main;serve;ask;.* 300$' after
	expect_match '^ +shop.c:3 \(inlined\)$' after
	expect_match ' do_exit\+0x' after
	(($(wc -c <packed.data) * 10 < $(wc -c <perf.data)))
	stock script -i packed.data -D >dump
	expect_match 'chain: nr' dump
	expect_no_match 'ustack|user regs|s3cr3t' dump
	for reader in "${PERF:-perf}" "$NEWEST_PERF"; do
		PERF=$reader expect_samples "$GETPRIORITY" 300 packed.data
	done

	ASAN_OPTIONS=detect_leaks=0 strace -f -o calls -e trace=%file perf-bpf report -i packed.data -s srcline >out
	sed -n '/open.*"packed.data"/,$p' calls | tail -n +2 >later
	expect_no_match 'kallsyms|\.debug|/usr/lib/debug|shop|libc\.so' later

	mv packed.data once.data
	expect_same_when_packed once.data
}

test_a_cut_stack_stays_marked() {
	build_shop
	record --call-graph dwarf,64 -e "$GETPRIORITY" ./shop
	expect_same_when_packed perf.data shop
	expect_match '^shop;\[truncated\];.* 300$' after
}

test_recordings_of_perf_and_pipes() {
	build_shop
	stock_record -o dwarf.data --call-graph dwarf,1024 -e "$GETPRIORITY" ./shop
	stock_record -o group.data -d -g -e '{faults/period=3/,cpu-clock}:S' ./shop
	perf-bpf record -q -z -g -o - -e "$GETPRIORITY" -e kmem:kmalloc ./shop >pipe.data
	expect_same_when_packed dwarf.data
	expect_match ';main;serve;ask;.* 300$' after
	MORE='script -F addr,sym,ip' expect_same_when_packed group.data
	expect_same_when_packed pipe.data
	expect_match 'call_site=[a-z_]+[a-z_.0-9]*\+0x' after
	expect_status 0 perf-bpf pack -i - -o streamed.data < <(cat pipe.data)
	rm shop
	readings streamed.data | cmp - before
}

test_objects_maps_and_jit_names_come_along() {
	needs uprobes clang
	cp "$WORKLOADS/jit" jit
	uapi_object sites.o <<-'SOURCE'
		struct site { __u32 pid; int stack_id; };
		struct { __uint(type, BPF_MAP_TYPE_HASH); __uint(max_entries, 8); __type(key, struct site); __type(value, int); } sites SEC(".maps");
		struct { __uint(type, BPF_MAP_TYPE_STACK_TRACE); __uint(max_entries, 64); __uint(key_size, 4); __uint(value_size, 8); } stacks SEC(".maps");
		SEC("exec=./jit;load=put_record") int note(void *ctx) {
			struct site site = { bpf_get_current_pid_tgid(), bpf_get_stackid(ctx, &stacks, BPF_F_USER_STACK) };
			return bpf_map_update_elem(&sites, &site, &site.pid, 0) > 0;
		}
	SOURCE
	record -k monotonic -g -e sites.o -e "$GETPRIORITY" ./jit reuse
	MORE='report --maps' expect_same_when_packed perf.data jit jit-*.dump
	expect_match ';first;outer;.* 3$' after
	expect_match ';second one;outer;.* 5$' after
	expect_match '^ +put_record\+0x0$' after
	expect_status 0 perf-bpf report -i packed.data --extract objects
	cmp sites.o objects/sites.o
}

test_what_is_missing_is_said_then_and_later() {
	build_shop
	record -N --call-graph dwarf,1024 -e "$GETPRIORITY" ./shop
	mv shop elsewhere
	expect_status 0 perf-bpf pack -i perf.data -o packed.data
	expect_match '/shop \(build ID [0-9a-f]+\) is missing' err
	mv elsewhere shop
	expect_status 0 perf-bpf report -i packed.data
	expect_match '/shop \(build ID [0-9a-f]+\) is missing' err
}

test_nothing_is_written_unless_all_is() {
	build_shop
	record -g -e "$GETPRIORITY" ./shop
	expect_error '-o must name' perf-bpf pack -i perf.data
	expect_error 'must be written to a file' perf-bpf pack -i perf.data -o -
	expect_error 'cannot write absent/out' perf-bpf pack -i perf.data -o absent/out
	echo earlier >packed.data
	head -c 20000 perf.data >cut.data
	expect_status 1 perf-bpf pack -i cut.data -o packed.data
	expect_match 'cut.data: .*cut short' err
	expect_match 'packed.data was not written' err
	expect_equal 'the earlier file' "$(cat packed.data)" earlier

	cp perf.data original.data
	expect_status 0 perf-bpf pack -i perf.data -o perf.data
	cmp original.data perf.data.old
	printf X | dd of=perf.data bs=1 seek=$(($(wc -c <perf.data) - 30)) conv=notrunc status=none
	printf Y | dd of=perf.data bs=1 seek=$(($(wc -c <perf.data) - 31)) conv=notrunc status=none
	expect_status 1 perf-bpf report -i perf.data
	expect_match 'a stored table of names makes no sense' err
	expect_equal 'temporary files' "$(find . -name '.perf-bpf.*')" ''
}

test_fields_that_are_symbols() {
	needs uprobes
	cp "$WORKLOADS/jit" jit
	record -e "exec=./jit;run=run function:symbol" ./jit map
	rm "$(cat out)"
	MORE='report -s function' expect_same_when_packed perf.data jit
	expect_match 'function=first\+0x0$' after
	expect_match '"function":"second one\+0x0"' after
}
