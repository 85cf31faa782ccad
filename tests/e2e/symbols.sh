# shellcheck shell=bash
# Where the readers find names, and that names stay text.

# shellcheck source=tests/reading-lib.sh
. "$TOP/tests/reading-lib.sh"

# named_frames [OPTION]...: how many frames have one of call-tree's names.
named_frames() {
	perf-bpf script -i perf.data -F ip,sym "$@" 2>err | awk '/ step[0-7][0-7]$/ { n++ } END { print n + 0 }'
}

record_copy() {
	stock_record --buildid-all -g -e "$GETPRIORITY" -- ./program 10
}

test_a_replaced_binary_gives_the_cached_names_or_none() {
	local wanted
	cp "$WORKLOADS/call-tree" program
	record_copy
	wanted=$(named_frames)
	((wanted >= 120))
	rm program
	cp "$WORKLOADS/odd-names" program
	expect_equal 'from the cache' "$(named_frames)" "$wanted"
	expect_equal warnings "$(cat err)" ''

	rm -r "$HOME/.debug"
	perf-bpf script -i perf.data >out 2>err
	expect_match 'warning: .*/program is not the file that was recorded' err
	expect_no_match '\+0x[0-9a-f]+ \(.*/program\)' out

	mkdir -p "root$PWD"
	cp "$WORKLOADS/call-tree" "root$PWD/program"
	expect_equal 'from --symfs' "$(named_frames --symfs root)" "$wanted"
}

test_a_newer_binary_without_a_recorded_build_id_gives_a_warning() {
	cp "$WORKLOADS/call-tree" program
	stock_record --no-buildid -g -e "$GETPRIORITY" -- ./program 10
	ours script >out
	touch -d tomorrow program
	perf-bpf script -i perf.data 2>err | cmp - out
	expect_match 'warning: .*/program has changed since' err
}

test_debug_files_by_link_and_by_build_id() {
	local wanted id
	cp "$WORKLOADS/call-tree" program
	objcopy --only-keep-debug program program.dbg
	objcopy --strip-all --add-gnu-debuglink=program.dbg program
	stock_record -N --buildid-all -g -e "$GETPRIORITY" -- ./program 10
	wanted=$(named_frames)
	((wanted >= 120))

	id=$(readelf -n program | awk '/Build ID/ { print $3 }')
	mkdir -p "root/usr/lib/debug/.build-id/${id:0:2}" "root$PWD"
	mv program.dbg "root/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
	cp program "root$PWD"
	expect_equal 'by build ID' "$(named_frames --symfs root)" "$wanted"

	objcopy --only-keep-debug "$WORKLOADS/odd-names" program.dbg
	ours script -F ip,sym,dso >out
	expect_equal "with another build's debug file" "$(awk '/program\)$/ { print $2 }' out | sort -u)" '[unknown]'
}

# A second thread loads the symbols of a large file, without its debug file.
test_a_large_binary_has_the_same_names() {
	local wanted
	head -c 5M /dev/zero >padding
	objcopy --add-section .padding=padding "$WORKLOADS/call-tree" program
	stock_record -N --buildid-all -g -e "$GETPRIORITY" -- ./program 10
	wanted=$(stock script -F ip,sym | grep -c ' step[0-7][0-7]$')
	((wanted >= 120))
	expect_equal 'from the file' "$(named_frames)" "$wanted"
	objcopy --only-keep-debug program program.dbg
	objcopy --strip-all --add-gnu-debuglink=program.dbg program
	expect_equal 'from its debug file' "$(named_frames)" "$wanted"
	rm program.dbg
	expect_equal 'without either' "$(named_frames)" 0
}

# If each child had a copy of its parent's mappings, they would take 300 MB.
test_forks_share_their_parents_mappings() {
	local few many
	stock_record -o few.data -m 8M -e page-faults:u -c 1 -- "$WORKLOADS/mappings" 10000 1
	stock_record -m 8M -e page-faults:u -c 1 -- "$WORKLOADS/mappings" 10000 1000
	"$WORKLOADS/measure" figures perf-bpf script -i few.data -F ip,sym >out
	expect_equal visits "$(grep -c ' visit$' out)" 10002
	"$WORKLOADS/measure" figures perf-bpf script -F ip,sym >out
	expect_equal visits "$(grep -c ' visit$' out)" 12000
	{ read -r _ _ few && read -r _ _ many; } <figures
	((${many%.*} < ${few%.*} + 50)) || fail "the reader's peak memory grows from $few to $many MiB"
}

test_a_link_without_a_build_id_is_checked_by_its_crc() {
	cc -D_GNU_SOURCE -O1 -fno-omit-frame-pointer -pthread -Wl,--build-id=none -o program \
		"$TOP/tests/workloads/call-tree.c"
	objcopy --only-keep-debug program program.dbg
	objcopy --strip-all --add-gnu-debuglink=program.dbg program
	record_copy
	(($(named_frames) >= 120))
	echo >>program.dbg
	expect_equal 'with a changed debug file' "$(named_frames)" 0
}

test_kallsyms_from_another_boot() {
	stock_record -g -e sched:sched_process_exec -- true
	ours script >wanted
	expect_match 'execve.*\(\[kernel.kallsyms\]\)' wanted
	sed 's/^ffff/fffe/' /proc/kallsyms >moved
	ours script --kallsyms moved | cmp - wanted
	sed -E 's/^[0-9a-f]+/0000000000000000/' /proc/kallsyms >hidden
	perf-bpf script -i perf.data --kallsyms hidden >out 2>err
	expect_match 'no kernel symbols: hidden holds no addresses' err
	expect_no_match 'execve' out
	expect_error 'cannot read absent' perf-bpf script -i perf.data --kallsyms absent
}

test_vdso() {
	[[ $(uname -m) == x86_64 ]] || skip "only x86-64 has time() in its vDSO"
	cat >program.c <<-'EOF'
		#include <time.h>
		int main(void) { for (int i = 0; i < 20000000; i++) time(0); }
	EOF
	cc -O1 -o program program.c
	stock_record -N -e cpu-clock:u -F 10000 -- ./program
	ours report -q -s dso,sym >table
	expect_match '\[vdso\] +\[\.\] (__vdso_)?time$' table
}

# A stub is one jump, on which some processors never take a timer's sample. So it is probed.
test_plt() {
	needs uprobes objdump
	local stub
	cc -O1 -x c -o program - <<<$'#include <time.h>\nint main(void) { for (int i = 0; i < 20; i++) time(0); }'
	stub=$(objdump -dF program | sed -n 's/.*<time@plt> (File Offset: \(0x[0-9a-f]*\)):$/\1/p')
	expect_status 0 perf-bpf record -e "uprobe/./program:$stub" ./program
	ours report -q -n -s dso,sym >table
	expect_match '100.00% +20 +program +\[\.\] time@plt$' table
}

test_names_stay_text() {
	local shown='a;<b&"\\\\x1b\[2J'
	needs jq xmllint
	export LC_ALL=C
	mkdir tmp
	stock_record --buildid-all -g -e "$GETPRIORITY,task:task_rename" -- "$WORKLOADS/odd-names" .

	ours script --symfs . >script.txt
	expect_match "^$shown.\\\\x0a +[0-9]+ .*$GETPRIORITY" script.txt
	expect_match "newcomm=$shown.\\\\x0a oom_score_adj" script.txt
	expect_match " jit $shown.\+0x[0-9a-f]+ \(/tmp/perf-[0-9]+\.map\)\$" script.txt
	ours report --symfs . -s comm,pid,sym,newcomm,trace >report.txt
	expect_match "\[\.\] jit $shown" report.txt

	ours report --symfs . --folded >folded.txt
	expect_no_match 'a;<' folded.txt
	expect_match ';jit a\\x3b<b.*\\xff;.* 1$' folded.txt

	ours script --symfs . --json >samples.json
	expect_equal 'comm in JSON' "$(jq -ac 'select(.fields.which == 0) | .comm' samples.json)" \
		'"a;<b&\"\\\u001b[2J\ufffd\n"'
	ours report --symfs . --flamegraph graph.svg
	xmllint --xpath "string(//*[starts-with(text(), 'jit ')])" graph.svg >title.txt
	expect_match "^jit $shown\\\\xff \(1 sample" title.txt

	cat script.txt report.txt folded.txt samples.json graph.svg >all
	expect_no_match $'[\e\r]' all
}

# Both builds have their function at one address, and run in one process.
test_a_sample_has_the_names_of_its_own_time() {
	local name
	cat >program.c <<-'EOF'
		#include <unistd.h>
		void NAME(long page) { static char pages[9][8192]; pages[page][4096] = 1; }
		int main(int argc, char **argv) {
			for (int page = 0; page < CALLS; page++) NAME(page);
			return argc > 1 && execv(argv[1], argv + 1);
		}
	EOF
	for name in early=5 later=3; do
		cc -no-pie "-DNAME=${name%=*}" "-DCALLS=${name#*=}" -o "${name%=*}" program.c
	done
	stock_record -e faults:u -c 1 -- ./early ./later
	ours report -q -n -s sym >table
	expect_match ' 5 +\[\.\] early$' table
	expect_match ' 3 +\[\.\] later$' table
}

# The recording is given another kernel's build ID, and that kernel has one function.
test_vmlinux_by_build_id() {
	local own other=0123456789abcdef0123456789abcdef01234567
	needs root perf
	expect_status 0 perf-bpf record -N -e sched:sched_process_exec true
	own=$(stock buildid-list | awk '$2 == "[kernel.kallsyms]" { print $1 }')
	od -An -v -tx1 perf.data | tr -d ' \n' | sed "s/$own/$other/g" | tr a-f A-F | basenc -d --base16 >other.data
	mkdir -p "root/usr/lib/debug/.build-id/01"
	printf '%s\n' '.globl _text, _stext' '_text: _stext: nop' 'all: nop' '.type all, @function' \
		'.size all, 0x10000000' | cc -x assembler -nostdlib -static -Wl,-e,_text,--build-id=0x$other \
		-o "root/usr/lib/debug/.build-id/01/${other:2}.debug" -
	expect_equal function "$(ours script -i other.data --symfs root -F trace:ip,sym | awk '{ print $2 }')" all
}
