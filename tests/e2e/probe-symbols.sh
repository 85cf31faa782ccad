# shellcheck shell=bash disable=SC2016
# Finding the file and the function that a section names.
# shellcheck source=tests/points-lib.sh
. "$TOP/tests/points-lib.sh"

# build_library FOLDER [FLAG]...: makes libdemo-2.0.so.1 there, and ./user.
build_library() {
	mkdir -p "$1"
	echo 'V1 { global: work; picked; local: *; }; V2 { global: work; } V1;' >versions
	gcc -O2 -g -shared -fPIC -Wl,--version-script=versions,-soname=libdemo-2.0.so.1 "${@:2}" \
		-o "$1/libdemo-2.0.so.1" "$POINTS/library.c"
	gcc -o user "$POINTS/library-user.c" "$1/libdemo-2.0.so.1" -Xlinker -rpath="$PWD/$1"
}

test_short_names_and_versions() {
	needs uprobes perf
	build_library 'odd, dir'
	filter names.o '' 'exec=demo-2.0;new=work' 1 'exec=libdemo-2.0.so;old=work@V1' 1 \
		'exec=odd, dir/libdemo-2.0.so.1;both=work@@V2 number' 'a % 7UL == 0' 'exec=user;main=main' 1
	mkdir bin
	mv user bin
	PATH=$PWD/bin:$PATH LD_LIBRARY_PATH="$PWD/odd, dir" record -v -e names.o user
	expect_counts new 70 old 5 both 10 main 1
	expect_equal 'times the library was opened' "$(grep -c 'opened .*libdemo' err)" 1
	cp 'odd, dir'/libdemo-2.0.so.{1,2}
	LD_LIBRARY_PATH="$PWD/odd, dir" refused 'exec=demo-2.0;x=work' 'demo-2.0 could be .* or '
	refused 'exec=no-such-thing;x=f' 'no program on PATH and no library'
	refused 'exec=odd, dir/libdemo-2.0.so.1;x=work@V3' 'nearest names are work@V., work@V.'
}

# The C library calls strlen too, so the same run without any rounds is the baseline.
test_an_ifunc_in_the_c_library() {
	needs uprobes perf
	local name base
	build_points gcc -O2
	for name in c libc.so.6; do
		filter strlen.o '' "exec=$name;strlen=strlen" 1
		record -e strlen.o ./points 0
		stock script -F event >events.txt
		base=$(wc -l <events.txt)
		record -v -e strlen.o ./points 1000
		expect_no_match 'debug file' err
		expect_counts strlen $((base + 1000))
	done
}

test_another_ifunc_is_not_run() {
	needs uprobes
	build_library lib
	refused 'exec=lib/libdemo-2.0.so.1;x=picked' 'picked is an IFUNC'
	expect_match '^hint: .*such as picked_plain$' err
}

check_debug_file() {
	filter debug.o 'exec=lib/libdemo-2.0.so.1;' 'static=inner' 1 'arg=work number' 'a % 7UL == 0'
	record -e debug.o ./user
	expect_counts static 70 arg 10
}

test_debug_link() {
	needs uprobes perf slow
	build_library lib -Wl,--build-id=none
	objcopy --only-keep-debug lib/libdemo-2.0.so.1 lib/demo.debug
	objcopy --strip-all --add-gnu-debuglink=lib/demo.debug lib/libdemo-2.0.so.1
	check_debug_file
	echo >>lib/demo.debug
	refused 'exec=lib/libdemo-2.0.so.1;x=inner' 'it is stripped'
}

test_debug_file_by_build_id() {
	needs uprobes perf slow
	build_library lib -Wl,--build-id=0xabcdef0123456789abcdef0123456789abcdef01
	mkdir -p debug/.build-id/ab
	objcopy --only-keep-debug --compress-debug-sections lib/libdemo-2.0.so.1 \
		debug/.build-id/ab/cdef0123456789abcdef0123456789abcdef01.debug
	strip lib/libdemo-2.0.so.1
	# On an overlay, since /usr/lib/debug may not exist.
	mkdir top && mv debug top
	unshare -m true || skip "cannot make a mount namespace"
	filter debug.o 'exec=lib/libdemo-2.0.so.1;' 'static=inner number' 'a % 7UL == 0'
	expect_status 0 unshare -m sh -c \
		'mount -t overlay -o lowerdir=top:/usr/lib none /usr/lib && perf-bpf record -e debug.o ./user'
	expect_counts static 10
}

# Outside, the same path leads to another build, in which the function lies elsewhere.
test_a_target_in_another_mount_namespace() {
	needs uprobes perf slow
	unshare -m true || skip "cannot make a mount namespace"
	build_library inside -O0
	build_library lib
	ln -s "$PWD/lib/libdemo-2.0.so.1" inside/link
	unshare -m sh -c 'mount --bind inside lib && exec ./user go' &
	target=$!
	eventually 60 test -e go
	filter ns.o '' "exec=$PWD/lib/libdemo-2.0.so.1;path=work number" 'a % 7UL == 0' \
		"exec=$PWD/lib/link;link=inner" 1 'exec=demo-2.0;short=work@V1' 1
	start_record -e ns.o -p "$target"
	rm go
	expect_exit "$recorder" 0
	expect_counts path 10 link 70 short 5
}

test_clones_count_each_call_once() {
	needs uprobes perf slow
	# Threading jumps, GCC 14 copies the start of an inlined call and leaves the copy out of DWARF.
	gcc -O2 -fno-thread-jumps -g -o clones "$POINTS/clones.c"
	nm clones >symbols
	expect_match ' cloned\.constprop\.0' symbols
	expect_match ' split\.part\.0' symbols
	expect_match ' chilly\.cold' symbols
	filter clones.o 'exec=./clones;' 'clone=cloned fixed number' 'a == 3 && b % 7UL == 0' \
		split=split 1 'cold=chill*' 1 'inlines=no;own=split' 1 'back=split%return' 1
	record -e clones.o ./clones
	expect_counts clone 10 split 210 cold 70 own 70 back__return 70
	expect_match 'warning: cloned is compiled as cloned.constprop.0' err
	expect_match 'split is inlined in 2 places' err
	expect_match 'warning: split is also inlined in 2 places, where a return probe cannot see it' err
	refused 'exec=./clones;x=chilly.cold' 'is no function'

	object entry.o uprobe/./clones:split 1
	record -e entry.o ./clones
	expect_counts program0 70
	strip -g clones
	filter bare.o 'exec=./clones;' split=split 1
	record -e bare.o ./clones
	expect_match 'warning: split.part.0 may be called straight from inlined copies' err
	expect_counts split 70
}

check_cxx() {
	needs uprobes perf slow "$1"
	"$@" -g -o names "$POINTS/names.cc"
	filter names.o 'exec=./names;' 'all=shop::cart::add this->id' 'a == 77' \
		'one=shop::cart::add(char const*, long) name:string count' 'b == 3' \
		'mangled=_ZN4shop4cart3addEi' 1 'operator=shop::cart::operator+= other.id' 'a == 77' \
		'template=shop::weigh' 1 'instance=shop::weigh<long>' 1 'inlined=shop::folded' 1
	record -e names.o ./names
	expect_counts all 30 one 2 mangled 10 operator 10 template 20 instance 10 inlined 10
	refused 'exec=./names;x=refuse' 'the nearest name is shop::refuse'
}

test_cxx_names_gcc() {
	check_cxx g++ -O2
}

test_cxx_names_clang() {
	check_cxx clang++ -O0
}

test_a_return_probe_on_cxx_warns_first() {
	needs uprobes perf slow g++
	g++ -O2 -o names "$POINTS/names.cc"
	filter back.o 'exec=./names;' 'back=shop::refuse%return' 1
	record -e back.o ./names
	expect_match 'warning: an exception that passes through shop::refuse will abort the program' err
	expect_counts back__return 1
}

# Go's linker marks its programs with this section.
test_a_return_probe_on_go_must_be_forced() {
	needs uprobes perf slow
	echo go >mark
	objcopy --add-section .go.buildinfo=mark "$CALLS" go-like
	refused 'exec=./go-like;x=hit%return' 'is a Go program'
	filter forced.o 'exec=./go-like;' 'force=yes;x=hit%return' 1
	record -e forced.o ./go-like 7
	expect_counts x__return 7
}
