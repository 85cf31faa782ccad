# shellcheck shell=bash disable=SC2016
# Probed files that are replaced, and names and paths as tools print them.
# shellcheck source=tests/points-lib.sh
. "$TOP/tests/points-lib.sh"

# build_service: ./service calls work() of libwork.so.1 50 times, once the file "go" exists.
build_service() {
	needs uprobes perf
	echo 'int work(int n) { return n; }' | cc -O1 -shared -fPIC -Wl,-soname,libwork.so.1 -xc -o libwork.so.1.2 -
	ln -s libwork.so.1.2 libwork.so.1
	cc -xc -o service - -xnone libwork.so.1 "-Wl,-rpath,$PWD" <<-'EOF'
		#include <fcntl.h>
		#include <unistd.h>
		int work(int n);
		void step(int n) { work(n); }
		int main(void) {
			for (creat("ready", 0600); access("go", F_OK); usleep(10000)) {}
			for (int i = 0; i < 50; i++)
				step(i);
		}
	EOF
}

upgrade_library() {
	cp libwork.so.1.2 libwork.so.1.3
	ln -sf libwork.so.1.3 libwork.so.1
	rm libwork.so.1.2
}

test_a_running_target_is_probed_in_its_own_copy() {
	build_service
	./service &
	target=$!
	eventually 60 test -e ready
	upgrade_library
	cp service new && mv new service
	object a.o 'exec=work;short=work' 1 "exec=$PWD/libwork.so.1;link=work" 1 \
		'exec=./libwork.so.1.2;gone=work' 1 'exec=./service;path=step' 1 'exec=service;name=step' 1
	start_record -e a.o -p "$target"
	touch go
	expect_exit "$recorder" 0
	expect_counts short 50 link 50 gone 50 path 50 name 50
	expect_match "/service has been replaced or deleted, so the copy that process $target still runs" err
	expect_no_match 'during the run' err
}

test_a_change_during_the_run_is_reported() {
	build_service
	touch go
	object a.o 'exec=./service;own=step' 1 'exec=./libwork.so.1;lib=work' 1
	record -e a.o ./service
	expect_no_match 'during the run' err
	export -f upgrade_library
	record -e a.o bash -c './service; upgrade_library; cp service new; mv new service; ./service'
	expect_counts own 50 lib 50
	expect_match 'warning: .*/service was replaced during the run' err
	expect_match 'warning: .*/libwork.so.1 was replaced during the run' err
	record -e a.o sh -c 'cp service new; sleep 0.02; cat new >service'
	expect_match 'warning: .*/service was written to during the run' err
}

test_functions_that_lto_has_numbered() {
	needs uprobes perf
	cc -O1 -xc -o numbered - <<-'EOF'
		#define FUNCTION(name, symbol) void name(void) __asm__(symbol); \
			__attribute__((noinline)) void name(void) { __asm__ volatile(""); }
		FUNCTION(a, "helper") FUNCTION(b, "helper.1") FUNCTION(c, "helper.23.llvm.4")
		FUNCTION(d, "helper.1x") FUNCTION(e, "main.init") FUNCTION(f, "main.init.0")
		int main(void) { a(); b(); c(); d(); e(); f(); }
	EOF
	object a.o 'exec=./numbered;all=helper' 1 'exec=./numbered;one=helper.1' 1 'exec=./numbered;go=main.init' 1
	record -e a.o ./numbered
	expect_counts all 3 one 1 go 1
}

test_every_name_that_tools_print() {
	needs uprobes g++
	local folder='a:b;c d+1=e' name number=0 sections=()
	mkdir "$folder"
	g++ -O0 -xc++ -o "$folder/names" - <<-'EOF'
		#include <iostream>
		#include <string>
		namespace probed {
		std::string label(int n) { return {}; }
		template <class T> unsigned long weigh(T) { return 1; }
		struct box {
			int get(std::ostream &) const & { return [](int n) { return n; }(1); }
			operator unsigned long() const { return 1; }
		};
		template <class T> box operator+(box b, T) { return b; }
		}
		int main() {
			probed::box b;
			probed::label(probed::weigh((char *)0) + probed::weigh((const char *)0) + b.get(std::cout));
			return (unsigned long)(b + 'c');
		}
	EOF
	nm "$folder/names" | awk '/ _Z.*probed/ && $2 ~ /[TtW]/ { print $3 }' >symbols
	while read -r name; do
		sections+=("uprobe/./$folder/names:$name" 1 "exec=./$folder/names;p$((number++))=$name %di" 1)
	done < <(cat symbols && c++filt <symbols && c++filt -i <symbols && c++filt -ip <symbols)
	expect_equal names "$number" 28
	[[ $(uname -m) == x86_64 ]] || sections=("${sections[@]/\%di/%x0}")
	object a.o "${sections[@]}"
	expect_status 0 perf-bpf check a.o
	expect_equal sites "$(grep -cE '^ +site' out)" 56
}
