# shellcheck shell=bash
# --call-graph unwind, and what keeps the stacks of every mode right.
# shellcheck source=tests/stacks-lib.sh
. "$TOP/tests/stacks-lib.sh"

readonly PLAIN='leaf inner outer main libc _start'

test_unwind_every_way_to_a_function() {
	needs root perf
	record_every_way
	expect_every_way
	expect_clean_reading
}

test_unwind_every_kind_of_event() {
	needs uprobes clang perf
	c_source kinds.c <<-END
		struct note { int number; };
		struct { __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY); __type(key, u32); __type(value, u32); } notes SEC(".maps");
		PERF_BPF_PAYLOAD(notes, struct note);
		SEC("exec=$BARE;leaf=leaf") int at_probe(void *ctx) { return 1; }
		SEC("exec=$BARE;inner=inner") int sends(void *ctx)
		{
			struct note note = { 7 };

			bpf_perf_event_output(ctx, &notes, BPF_F_CURRENT_CPU, &note, sizeof(note));
			return 0;
		}
		SEC("$IN_LEAF") int gated(void *ctx) { return 1; }
		SEC("exec=$BARE;frameless=frameless") int without_cfi(void *ctx) { return 1; }
	END
	record --call-graph unwind -e kinds.c "$BARE" plain
	expect_stacks "${PLAIN#leaf }" "$PLAIN" "libc $PLAIN"
	stock script -G >fields.txt
	expect_match 'notes: number=7' fields.txt
	record --call-graph unwind -e "uprobe/$BARE:frameless" "$BARE" jump
	expect_stacks 'frameless by_jump main libc _start'

	record --call-graph unwind --off-cpu -e dummy "$BARE" sleep
	user_stacks stock script >stacks.txt
	expect_match '^libc main libc _start$' stacks.txt

	expect_status 0 perf-bpf trace --call-graph unwind -e "$IN_LEAF" "$BARE" plain
	expect_match ' _start' out
}

# glibc has no CFI around the system call in clone().
test_unwind_from_code_without_cfi_or_frame() {
	needs root perf
	record --call-graph unwind -e 'syscalls:sys_enter_clone*' "$BARE" thread
	expect_stacks 'libc main libc _start'
}

# gold puts .eh_frame before .eh_frame_hdr, and the others put it after.
test_unwind_whatever_the_linker() {
	needs uprobes perf ld.gold ld.lld mold
	local linker
	for linker in gold lld mold; do
		gcc -D_GNU_SOURCE -O2 -fomit-frame-pointer -fno-ipa-icf -pthread -fuse-ld="$linker" \
			-o "$linker" "$TOP/tests/workloads/stacks.c"
		record --call-graph unwind -e "uprobe/./$linker:leaf" "./$linker" plain
		expect_stacks "$PLAIN"
	done
}

test_unwind_writes_an_ordinary_recording() {
	needs root perf
	record -g -d -e "$IN_LEAF" "$BARE" big=4000
	stock evlist -v | sed 's/ id = {[^}]*}//' >by-frame-pointers.txt
	record --call-graph unwind -d -e "$IN_LEAF" "$BARE" big=4000
	stock evlist -v | sed 's/ id = {[^}]*}//' | diff - by-frame-pointers.txt
	expect_stacks 'libc leaf big main libc _start'
	expect_no_match SSSSSSSS perf.data
	record --call-graph dwarf -e "$IN_LEAF" "$BARE" big=4000
	expect_match SSSSSSSS perf.data

	record -e "$IN_LEAF/call-graph=unwind,max-stack=3/" "$BARE" plain
	expect_no_match ' cut ' err
	expect_equal frames "$(stock script -F ip | grep -c .)" 3
}

# library FILE FRAME_SIZE: the same code at the same offsets, with other rules.
library() {
	echo "void call_back(void (*f)(void)) { volatile char b[$2]; b[0] = 0; f(); b[1] = 0; }" |
		cc -x c - -O2 -shared -fPIC -fomit-frame-pointer -o "$1" "${@:3}"
}

is_stopped() {
	[[ $(cut -d ' ' -f 3 "/proc/$1/stat") == T ]]
}

# record_unheard ARG...: lets $target, which stops itself, run to its end before anything is drained.
record_unheard() {
	eventually 60 is_stopped "$target"
	start_record "$@" -p "$target"
	kill -STOP "$(worker_pid)"
	eventually 60 is_stopped "$(worker_pid)"
	kill -CONT "$target"
	wait "$target"
	kill -CONT "$(worker_pid)"
	expect_exit "$recorder" 0
}

# The recorder sees nothing until the process has replaced its libraries, made an exec and ended.
test_unwind_by_the_code_of_the_moment() {
	needs root perf
	library one.so 200
	library two.so 400 -Wl,--build-id=none
	"$BARE" stop library=./one.so library=./two.so library=./one.so "exec=$FRAMED" plain &
	target=$!
	record_unheard --call-graph unwind -e "$IN_LEAF"
	local called='libc leaf call_back by_library main libc _start'
	expect_stacks "$called" "$called" "$called" "libc $PLAIN"
}

# Its program is in a mount namespace of its own, and is deleted.
test_unwind_a_deleted_program_in_a_container() {
	needs root perf
	mkdir inside
	# shellcheck disable=SC2016
	unshare -m sh -c 'mount -t tmpfs none inside && cp "$1" inside/hidden && exec inside/hidden stop plain' sh "$BARE" &
	target=$!
	eventually 60 is_stopped "$target"
	rm "/proc/$target/cwd/inside/hidden"
	start_record --call-graph unwind -e "$IN_LEAF" -p "$target"
	kill -CONT "$target"
	expect_exit "$recorder" 0
	expect_no_match ' cut ' err
	expect_equal stack "$(user_stacks perf-bpf script)" "libc $PLAIN"
}

test_direct_caller_at_an_entry() {
	needs uprobes clang perf
	entries_object entries.o
	record_entries entries.o
	expect_direct_callers
	local UP_TO_MAIN=1
	record -g -e "uprobe/libc.so.6:getpriority,uprobe.multi/$FRAMED:frameless" "$FRAMED" jump
	expect_stacks 'libc leaf inner by_jump main' 'frameless by_jump main'
	stock evlist -v >attrs.txt
	expect_no_match 'STACK_USER|REGS_USER' attrs.txt
}

# The call of die() is the last instruction of guilty(), and innocent() comes right after it.
test_direct_caller_of_a_function_that_never_returns() {
	needs uprobes perf
	[[ $MACHINE == x86_64 ]] || skip "only x86-64 has the caller from the recorder"
	cc -fno-omit-frame-pointer -x c - -o dies <<-'END'
		__attribute__((noreturn)) void die(void) { __builtin_exit(0); }
		void guilty(void) { die(); }
		void innocent(void) {}
		int main(void) { guilty(); }
	END
	record -g -e uprobe/./dies:die ./dies
	expect_equal frames "$(stock script -F ip,sym | awk 'NF { print $2 }' | head -2 | xargs)" 'die guilty'
}

# Stripped, it has no CFI. Its probes lie behind the check of the stack's size.
test_direct_caller_in_a_stripped_go_program() {
	needs uprobes go
	local mode
	cat >calls.go <<-'END'
		package main
		//go:noinline
		func leaf() { println() }
		//go:noinline
		func middle() { leaf(); println() }
		func main() { middle() }
	END
	GOCACHE=$BUILD/go-cache go build -ldflags='-s -w' -o calls calls.go
	for mode in fp unwind; do
		record -m 2M --call-graph $mode -e uprobe/./calls:main.leaf ./calls
		expect_status 0 perf-bpf report --folded
		expect_match '^calls;runtime.goexit;runtime.main;main.main;main.middle;main.leaf 1$' out
	done
}

expect_repair() {
	record_returns "$@"
	expect_returns
}

test_stacks_below_return_probes() {
	needs uprobes clang perf
	returns_object "$FRAMED" framed.o
	returns_object "$BARE" bare.o
	expect_repair "$FRAMED" framed.o fp
	expect_repair "$BARE" bare.o unwind
	expect_repair "$BARE" bare.o dwarf
	record --call-graph unwind -e "uretprobe.multi/$BARE:*er,$IN_LEAF" "$BARE" plain
	expect_stacks "libc $PLAIN" "${PLAIN#leaf }" "${PLAIN#leaf inner }"
}

# The last call that the recorder hears of came from outer(), and has the same place on the stack.
test_lost_calls_cut_a_stack_and_do_not_falsify_it() {
	needs uprobes clang perf
	local ways
	read -ra ways <<<"$(repeat 1000 plain)"
	object last.o "exec=$BARE;inner=inner%return" 0 \
		"exec=$BARE;leaf=leaf" '({ static int hits; ++hits > 1000; })'
	# Each CPU has a ring of its own.
	taskset -c "$(cut -d ' ' -f 39 /proc/self/stat)" "$BARE" stop "${ways[@]}" other &
	target=$!
	record_unheard -m 64K --call-graph unwind,4096 -e last.o
	expect_match 'is cut at a return probe' err
	expect_stacks 'leaf inner [truncated]'
}

test_stacks_of_timed_calls_and_inside_them() {
	needs uprobes perf
	local UP_TO_MAIN=1 run
	for run in "fp $FRAMED" "unwind $BARE" "dwarf $BARE"; do
		record --call-graph "${run%% *}" -e "uprobe/${run#* }:inner" --slower-than 0 \
			-e "uprobe/${run#* }:outer" --slower-than 0 -e "uprobe/${run#* }:leaf" "${run#* }" plain
		expect_stacks 'leaf inner outer main' 'inner outer main' 'outer main'
	done
}

test_every_part_of_a_series_names_a_cut() {
	needs root perf
	local ways parts
	read -ra ways <<<"$(repeat 2000 big=9000)"
	record --call-graph unwind,1024 --switch-output=64K -e "$IN_LEAF" "$BARE" "${ways[@]}"
	parts=(perf.data.2*)
	((${#parts[@]} > 2))
	expect_equal 'stacks of the second part' "$(user_stacks stock script -i "${parts[1]}" | sort -u)" \
		'libc leaf big [truncated]'
}

# The outer run's return probe is none that the inner run knows of.
test_another_tools_return_probe_cuts_with_a_word() {
	needs uprobes perf
	cp "$BARE" own
	record -o outer.data -e uretprobe/./own:inner perf-bpf record --call-graph unwind -e "$IN_LEAF" ./own plain
	expect_match '1 of 1 stack \(100.00%\) is cut at a return probe' err
	expect_stacks 'libc leaf inner [truncated]'
}

test_a_cut_stack_says_so() {
	needs root perf
	local said='1 of 4 stacks \(25.00%\) is cut at the end of the copy' ways=(plain plain big=40000 plain)
	record --call-graph unwind -e "$IN_LEAF" "$BARE" "${ways[@]}"
	expect_match "$said" err
	expect_match '^hint: .*--call-graph unwind,BYTES' err
	expect_stacks "libc $PLAIN" "libc $PLAIN" 'libc leaf big [truncated]' "libc $PLAIN"
	expect_match "$said" reader.err
	expect_clean_reading

	record --call-graph dwarf -e "$IN_LEAF" "$BARE" "${ways[@]}"
	expect_match "$said" err
	expect_status 0 perf-bpf report --folded
	expect_match '^stacks-bare;\[truncated\];big;leaf;.* 1$' out
	expect_match "$said" err

	record --call-graph unwind,65528 -e "$IN_LEAF" "$BARE" big=40000
	expect_stacks 'libc leaf big main libc _start'
}

test_a_stack_that_is_too_deep_says_so() {
	needs uprobes perf
	local said="1 of 2 stacks \\(50.00%\\) is cut at the kernel's limit" UP_TO_MAIN=1
	record -g -e "uprobe/$FRAMED:leaf" "$FRAMED" plain depth=200
	expect_match "$said" err
	user_stacks stock script --max-stack 200 >stacks.txt
	expect_match '^leaf( recurse){126,127} \[truncated\]$' stacks.txt
	stock record -q -g --no-bpf-event -e "$IN_LEAF" "$FRAMED" plain depth=200
	expect_status 0 perf-bpf report --folded
	expect_match "$said" err
	expect_match '^stacks;\[truncated\];recurse;' out

	record --call-graph unwind -e "uprobe/$BARE:leaf" "$BARE" depth=122 depth=1100
	expect_match "1 of 2 stacks .* at the unwinder's limit" err
	expect_stacks "leaf $(repeat 122 recurse) main" "leaf $(repeat 1023 recurse) [truncated]"
	expect_match "1 of 2 stacks" reader.err
	expect_equal 'causes' "$(grep -c 'cut at' reader.err)" 1
}

test_frame_pointers_that_lead_nowhere_get_a_hint() {
	needs root perf
	local said='% of the stacks end after one or two user frames' ways
	# A process starts with a frame pointer of 0, and no code here makes a frame.
	echo 'int getpriority(int, int), left = 100; void _exit(int);
		void _start(void) { while (left--) getpriority(0, 0); _exit(0); }' |
		cc -x c - -O1 -fomit-frame-pointer -nostartfiles -Wl,-z,now -o shallow
	record -g -e "$IN_LEAF" ./shallow
	expect_match "100$said" err
	expect_match '^hint: --call-graph unwind' err
	expect_status 0 perf-bpf report --folded
	expect_match "100$said" err
	read -ra ways <<<"$(repeat 100 plain)"
	record -g -e "$IN_LEAF" "$FRAMED" "${ways[@]}"
	expect_no_match "$said" err
}

test_lbr_call_stacks() {
	needs uprobes perf
	perf-bpf record -q -g -o - -e "uprobe/$FRAMED:leaf" "$FRAMED" plain other depth=40 |
		"$WORKLOADS/as-lbr" >perf.data
	expect_equal "perf's stacks" "$(user_stacks stock script | sed 's/ main .*/ main/')" \
		"leaf inner outer main"$'\n'"leaf inner other main"$'\n'"leaf $(repeat 32 recurse)"
	expect_status 0 perf-bpf report --folded
	expect_match ';main;outer;inner;leaf 1$' out
	expect_match ';main;other;inner;leaf 1$' out
	expect_match '^stacks;\[truncated\](;recurse){32};leaf 1$' out
	expect_match "1 of 3 stacks .* cut at the depth of the CPU's last branch records" err
}

# Page faults are the same in every run, and come in ld.so, in PLTs and on the stack too.
test_unwind_a_compiler() {
	needs root perf g++
	record --call-graph unwind -e page-faults:u -c 5 g++ -O1 -c "$TOP/tests/workloads/templates.cc"
	stock script -F comm,ip,sym --max-stack 2000 |
		awk '/^[^\t]/ { all++ } $2 == "[truncated]" { cut++ } $2 == "main" { main++ } END { print all, cut + 0, main }' >counts.txt
	local all cut main
	read -r all cut main <counts.txt
	((all > 500 && cut * 50 < all && main * 10 > all * 8)) || fail "$all stacks, $cut cut, $main with main"
}
