# shellcheck shell=bash
# Names from each source beyond a file's own symbols, for probes and readers, and what is said of
# those that are missing.

# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"
# shellcheck source=tests/reading-lib.sh
. "$TOP/tests/reading-lib.sh"

# build [FLAG]...: ./program, in which main() calls mid() 5 times, and that through an inlined
# function the static leaf(), which touches a new page.
build() {
	cat >program.c <<-'SOURCE'
		static volatile char pages[8][65536];
		static __attribute__((noinline)) int leaf(int n) { pages[n][32768] = 1; return pages[n][32768]; }
		static inline __attribute__((always_inline)) int folded(int k) { pages[0][0] = k; return leaf(k) + 1; }
		__attribute__((noinline)) int mid(int n) { return folded(n) * 2; }
		int main(void) { volatile int n = 6; for (int i = 1; i < n; i++) mid(i); return 0; }
	SOURCE
	"${CC:-gcc}" -O1 -g "$@" -c program.c
	"${CC:-gcc}" "$@" -o program program.o
}

# probe SECTION: probe.o, which keeps every hit.
probe() {
	needs uprobes clang perf
	object probe.o "$1" 1
}

# own_names [OPTION]...: how many samples were taken in each function. Messages go to "err".
own_names() {
	perf-bpf script -i perf.data -G -F ip,sym "$@" 2>err | awk '{ print $2 }' | sort | uniq -c | xargs
}

build_id() {
	readelf -n "$1" | awk '/Build ID/ { print $3 }'
}

test_minidebuginfo() {
	build
	objcopy --only-keep-debug program mini
	objcopy -S -K leaf -K main mini
	xz mini
	objcopy --strip-all --add-section .gnu_debugdata=mini.xz program
	probe uprobe/./program:leaf
	record -e probe.o ./program
	expect_equal names "$(own_names)" '5 leaf'
	expect_equal warnings "$(cat err)" ''

	head -c 200 mini.xz >cut.xz
	objcopy --update-section .gnu_debugdata=cut.xz program
	expect_error 'has no function leaf' perf-bpf check probe.o
}

test_stripped_go() {
	needs go
	cat >shop.go <<-'SOURCE'
		package main
		var total int
		//go:noinline
		func weigh(n int) { total += n }
		func main() { for i := 0; i < 5; i++ { weigh(i) } }
	SOURCE
	probe uprobe/./shop:main.weigh
	GOCACHE=$BUILD/go-cache go build -ldflags='-s -w' -o shop shop.go
	record -e probe.o ./shop
	expect_equal names "$(own_names -F ip,sym,symoff)" '5 main.weigh+0x0'
	probe uretprobe/./shop:main.weigh
	expect_error ' Go ' perf-bpf check probe.o
}

inlined_stacks() {
	perf-bpf report -i perf.data --folded 2>err | sed 's/.*;main;/main;/'
}

test_split_dwarf() {
	local compiler words
	probe 'exec=./program;p=leaf'
	for compiler in gcc 'gcc -gdwarf-4' clang; do
		read -ra words <<<"$compiler"
		CC=${words[0]} build "${words[@]:1}" -gsplit-dwarf
		record -N --call-graph dwarf -e probe.o ./program
		expect_equal "stacks of $compiler" "$(inlined_stacks)" 'main;mid;folded;leaf 5'
		expect_equal warnings "$(cat err)" ''
		expect_equal "lines of $compiler" \
			"$(ours script -F ip,sym,srcline | awk '/^ +program.c:/ && n++ < 4 { print $1 }' | xargs)" \
			'program.c:2 program.c:3 program.c:4 program.c:5'
	done
	rm program.dwo
	expect_equal 'stacks without it' "$(inlined_stacks)" 'main;mid;leaf 5'
	expect_match 'program has split DWARF, and .*program.dwo is missing' err
	expect_status 0 perf-bpf check probe.o
	expect_match 'program has split DWARF, and .*program.dwo is missing' err
}

test_compressed_dwarf() {
	local start
	build -Wl,--compress-debug-sections=zstd
	probe 'exec=./program;p=leaf'
	record -N --call-graph dwarf -e probe.o ./program
	# libelf reads zstd since 0.189.
	if grep -q zstd err; then
		expect_match 'the DWARF of .*program is compressed with zstd' err
		expect_equal stacks "$(inlined_stacks)" 'main;mid;leaf 5'
		expect_match 'the DWARF of .*program is compressed with zstd' err
	else
		expect_equal stacks "$(inlined_stacks)" 'main;mid;folded;leaf 5'
	fi
	start=$(readelf -SW program | sed -n 's/.* \.debug_info  *PROGBITS  *[0-9a-f]* \([0-9a-f]*\) .*/\1/p')
	printf c | dd of=program bs=1 seek=$((0x$start)) conv=notrunc status=none
	expect_equal 'stacks with another method' "$(inlined_stacks)" 'main;mid;leaf 5'
	expect_match 'program is compressed by method 99, which' err
}

# Starts a debuginfod server of the folder "server", and makes it the only one. Its log is "asked".
start_server() {
	mkdir -p server
	env -C server "$WORKLOADS/file-server" >asked &
	eventually 60 test -s asked
	DEBUGINFOD_URLS=http://127.0.0.1:$(head -n 1 asked)
	export DEBUGINFOD_URLS DEBUGINFOD_CACHE_PATH=$PWD/downloads no_proxy=127.0.0.1
}

test_debuginfod() {
	local id
	build
	id=$(build_id program)
	mkdir -p "server/buildid/$id"
	objcopy --only-keep-debug program "server/buildid/$id/debuginfo"
	strip program
	cp program "server/buildid/$id/executable"
	probe 'exec=./program;p=leaf n'
	expect_error 'has no function leaf' perf-bpf check probe.o

	start_server
	record -N --call-graph dwarf -e probe.o ./program
	expect_match '^perf-bpf: downloading the debug file of .*/program$' err
	expect_equal arguments "$(ours script -G -F trace | grep -o 'n=.*' | xargs)" 'n=1 n=2 n=3 n=4 n=5'

	rm -r program downloads
	expect_equal stacks "$(inlined_stacks)" 'main;mid;folded;leaf 5'
	expect_match '^perf-bpf: downloading /.*/program$' err
	expect_match '^perf-bpf: downloading the debug file of .*/program$' err
	expect_equal 'stacks from its cache' "$(inlined_stacks)" 'main;mid;folded;leaf 5'
	expect_equal messages "$(cat err)" ''
	expect_equal downloads "$(grep -c "$id" asked)" 3

	rm -r downloads
	cp "$CALLS" "server/buildid/$id/executable"
	expect_equal "names with another build's file" "$(own_names)" '5 [unknown]'
	expect_match 'is not of the build that the server was asked for' err

	kill $!
	wait $! || true
	rm -r downloads
	expect_equal 'names without the server' "$(own_names)" '5 [unknown]'
	expect_match 'warning: cannot download .*/program: ' err
}

test_libdebuginfod_is_loaded_only_for_a_download() {
	needs strace
	build
	probe uprobe/./program:leaf
	start_server
	ASAN_OPTIONS=detect_leaks=0 strace -f -o calls -e trace=openat perf-bpf record -q -e probe.o ./program
	expect_match /program calls
	expect_no_match libcurl calls
	expect_equal requests "$(tail -n +2 asked)" ''
	kill $!
}

test_missing_files_are_named() {
	local id
	build
	id=$(build_id program)
	probe uprobe/./program:leaf
	record -N -e probe.o -e sched:sched_process_exit ./program
	strip program
	own_names >names
	expect_equal 'of a stripped file' "$(cat err)" "perf-bpf: warning: 83.3% of the samples have frames \
without names: $PWD/program (build ID $id) is stripped, and its debug file is missing
hint: install the debug package, or set DEBUGINFOD_URLS"
	rm program
	perf-bpf report -i perf.data >out 2>err
	expect_match "^perf-bpf: warning: 83.3% of .*: $PWD/program \(build ID $id\) is missing$" err
	expect_match '^hint: .*--symfs' err
	expect_equal 'with -q' "$(perf-bpf report -q -i perf.data 2>&1 >out)" ''
}

# The callers of the JIT workload's outer(), with their numbers of samples.
jit_names() {
	perf-bpf report --folded "${@:--iperf.data}" 2>err | sed -E 's/.*;([^;]*);outer;.* /\1 /' | sort | paste -sd ,
}

record_jit() {
	needs root
	record -g -e "$GETPRIORITY" "${@:2}" "$WORKLOADS/jit" "$1"
}

test_jit_names_outlive_their_files() {
	local how
	for how in map memfd dump; do
		record_jit $how
		rm "$(cat out)"
		expect_equal "names by $how" "$(jit_names)" 'first 3,second one 5'
		expect_equal warnings "$(cat err)" ''
	done
	perf-bpf record -q -z -g -e "$GETPRIORITY" -o - sh -c "'$WORKLOADS/jit' map >path" >pipe.data
	expect_equal 'names from a live pipe' "$(jit_names -i - < <(cat pipe.data))" 'first 3,second one 5'
	rm "$(cat path)"
	expect_equal 'names from a saved pipe' "$(jit_names -i pipe.data)" 'first 3,second one 5'
}

test_a_jitdump_names_reused_memory_by_the_time() {
	record_jit reuse -k monotonic
	expect_equal 'names in report' "$(jit_names)" 'first 3,second one 5'
	expect_equal 'names in script' "$(ours script -F ip,sym | grep -oE 'first|second' | uniq -c | xargs)" \
		'3 first 5 second'
	record_jit reuse
	expect_equal 'names by another clock' "$(jit_names)" 'second one 8'
}

test_jit_names_in_recordings_of_perf() {
	local how
	for how in map memfd dump; do
		stock_record -g -e "$GETPRIORITY" "$WORKLOADS/jit" $how >path
		expect_equal "names by $how" "$(jit_names)" 'first 3,second one 5'
		rm "$(cat path)"
	done
}

test_a_jit_without_names_gets_a_hint() {
	local runtime
	for runtime in 'jit:perf-PID.map or a jitdump' 'node:--perf-basic-prof' 'libjvm.so:DumpPerfMapAtExit'; do
		cp "$WORKLOADS/jit" "${runtime%:*}"
		needs root
		record -g -e "$GETPRIORITY" "./${runtime%:*}" none
		mkdir -p "root$PWD"
		cp "${runtime%:*}" "root$PWD"
		jit_names -i perf.data --symfs root >names
		expect_match '100.0% of .*: process [0-9]+ has JIT code, and no perf map or jitdump' err
		expect_match "^hint: .*${runtime#*:}" err
	done
}

# start_container COMMAND...: runs it with the folder "root" as its root, and the PID 1. It must
# wait at the gate /go. Sets $target.
start_container() {
	needs root
	mkdir -p root/{tmp,old}
	unshare --mount --pid --fork --kill-child sh -c \
		'mount --bind root root && mount -t tmpfs none root/tmp && cd root && pivot_root . old && exec "$@"' \
		sh "$@" >container.out &
	eventually 60 test -e root/go
	read -r target <"/proc/$!/task/$!/children" || true
}

test_a_container_that_has_gone() {
	local id
	mkdir root
	gcc -D_GNU_SOURCE -O1 -g -static -fno-omit-frame-pointer -o root/jit "$TOP/tests/workloads/jit.c"
	id=$(build_id root/jit)
	mkdir -p "root/usr/lib/debug/.build-id/${id:0:2}"
	objcopy --only-keep-debug root/jit "root/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
	strip root/jit
	start_container /jit map /go
	start_record -g -e "$GETPRIORITY" -p "$target"
	rm root/go
	expect_exit "$recorder" 0
	rm -r root
	expect_equal names "$(jit_names)" 'first 3,second one 5'
	expect_equal warnings "$(cat err)" ''
}

test_a_planted_or_leftover_map_is_not_kept() {
	local kind tmp
	mkdir root
	gcc -D_GNU_SOURCE -O1 -static -fno-omit-frame-pointer -o root/jit "$TOP/tests/workloads/jit.c"
	for kind in own link foreign old; do
		start_container /jit none /go
		tmp=/proc/$target/root/tmp
		echo '0 ffffffffffff planted' >"$tmp/perf-1.map"
		case $kind in
		link) mv "$tmp/perf-1.map" "$tmp/other" && ln -s other "$tmp/perf-1.map" ;;
		foreign) chown 12345 "$tmp/perf-1.map" ;;
		old) touch -d yesterday "$tmp/perf-1.map" ;;
		esac
		start_record -g -e "$GETPRIORITY" -p "$target"
		rm root/go
		expect_exit "$recorder" 0
		[[ $kind != @(link|foreign) ]] || expect_match 'the perf map of process [0-9]+ is left out' err
		jit_names -i perf.data --symfs . >names
		perf-bpf script -i perf.data --symfs . >out 2>err
		expect_equal "frames named by the $kind map" "$(grep -c planted out)" "$([[ $kind == own ]] && echo 8 || echo 0)"
	done
}

has_opened() {
	[[ -n $(find "/proc/$(worker_pid)/fd" -lname "$1*") ]]
}

test_a_library_that_is_deleted_once_loaded() {
	needs root
	echo 'int getpriority(int, int); int native(void) { return getpriority(0, 0) + 1; }' |
		gcc -x c - -shared -fPIC -o unpacked.so
	gcc -x c - -o loader <<-'SOURCE'
		#include <dlfcn.h>
		#include <unistd.h>
		int main(void) {
			void *library = dlopen("./unpacked.so", RTLD_NOW);
			unlink("unpacked.so");
			((int (*)(void))dlsym(library, "native"))();
			while (access("end", F_OK)) usleep(2000);
		}
	SOURCE
	start_record --call-graph dwarf -e "$GETPRIORITY" ./loader
	eventually 60 has_opened "$PWD/unpacked.so"
	touch end
	expect_exit "$recorder" 0
	ours report --folded >stacks
	expect_match ';main;native;' stacks
}

# Debian 12 has no Python with trampolines. This program has the interpreter's entry, no frame
# pointers, and the trampolines of Python 3.12.
test_python_trampolines() {
	local mode
	[[ $MACHINE == x86_64 ]] || skip 'other trampolines have frame records'
	needs root
	cat >python.c <<-'SOURCE'
		#include <stdio.h>
		#include <string.h>
		#include <sys/mman.h>
		#include <sys/resource.h>
		#include <unistd.h>
		static char *code;
		int _PyEval_EvalFrameDefault(int depth) {
			int (*through)(int, int, int, void *) = (void *)(code + 16 * depth);
			asm volatile("mov $1, %%ebp" : : : "rbp");
			if (depth == 3) return getpriority(0, 0) + 1;
			return (code ? through(depth + 1, 0, 0, _PyEval_EvalFrameDefault) : getpriority(0, 0)) + 1;
		}
		int main(int argc, char **argv) {
			char path[32];
			if (argc > 1) {
				sprintf(path, "/tmp/perf-%d.map", getpid());
				puts(path);
				FILE *map = fopen(path, "w");
				code = mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
				for (int i = 0; i < 3; i++) {
					memcpy(code + 16 * i, "\x48\x83\xec\x08\xff\xd1\x48\x83\xc4\x08\xc3", 11);
					fprintf(map, "%p b py::f%d:a.py\n", code + 16 * i, i);
				}
				fclose(map);
			}
			return !_PyEval_EvalFrameDefault(0);
		}
	SOURCE
	gcc -O1 -fno-inline -rdynamic -o python python.c
	for mode in dwarf unwind; do
		record --call-graph $mode -e "$GETPRIORITY" ./python -Xperf
		rm "$(cat out)"
		expect_equal "frames by $mode" "$(ours report --folded | grep -oE ';main;|py::f.' | xargs)" \
			';main; py::f0 py::f1 py::f2'
	done
	record --call-graph unwind -e "$GETPRIORITY" ./python
	expect_status 0 perf-bpf report -i perf.data
	expect_match '^hint: Python 3.12 and later .* -X perf' err
}
