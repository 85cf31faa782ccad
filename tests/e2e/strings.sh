# shellcheck shell=bash
# :string fields that the kernel has no room for.
# shellcheck source=tests/points-lib.sh
. "$TOP/tests/points-lib.sh"

build_strings() {
	needs uprobes perf
	cc -O0 -g -o strings "$POINTS/strings.c"
	filter a.o 'exec=./strings;' 'p=query first:string number second:string' 1
}

test_a_long_string_keeps_its_start() {
	build_strings
	record -e a.o ./strings 1 0 0 5 4000 4095 1 3000 3000
	expect_no_match warning err
	expect_strings p '- -' 'c5 d4000' 'e4095 f1' 'g3000 h3000'
	expect_no_match SECRET perf.data
	record -e a.o ./strings 1 5000 5 1 1 3 4096 9000 9000 5000 4095 5000 null 2 null
	expect_match 'warning: perf_bpf_probe:p: in 6 samples a string is empty or cut short' err
	expect_no_match unexplained err
	expect_strings p 'a1024... b5' 'c1 d1' 'e3 f1024...' 'g1024... h1024...' 'i4083... j4095' \
		'k1024... -' 'm2 -'
	expect_no_match SECRET perf.data
}

test_strings_that_are_not_in_memory() {
	build_strings
	record -e a.o ./strings 1 cold7 cold9 cold7 5000 cold5000 5
	expect_match 'in 2 samples a string is empty or cut short' err
	expect_equal 'the short ones' "$(strings_of p | head -n 2)" $'a7 b9\nc7 d1024...'
	strings_of p | tail -n 1 >last
	expect_match '^e[0-9]+\.\.\. f5$' last
}

test_each_sample_gets_its_own_strings() {
	build_strings
	record -e a.o --filter 'number == 1 || number == 3' ./strings 1 5000 1 5000 2 5000 3 null 4 5000 5
	expect_strings p 'c1024... d2' '- h4'
	record -e a.o sh -c './strings 500 5000 5000 & ./strings 500 5000 5000; wait'
	expect_equal samples "$(strings_of p | sort)" "$(awk 'BEGIN {
		for (i = 0; i < 1000; i++)
			printf "%c1024... %c1024...\n", 97 + i % 500 * 2 % 26, 98 + i % 500 * 2 % 26
	}' | sort)"
}

# The ring has room for the first hit's copy and never for the second's.
test_a_copy_that_found_no_room_is_not_replaced_by_another() {
	build_strings
	record -m 1 -e a.o --filter 'number == 1' ./strings 1 5000 1 4000 5000
	expect_match 'in 1 sample a string is empty or cut short' err
	expect_strings p 'c4000 -'
}

test_call_graphs_stay() {
	local mode
	build_strings
	for mode in fp dwarf dwarf,65528; do
		record --call-graph "$mode" -e a.o ./strings 1 5000 5
		expect_strings p 'a1024... b5'
		stock script -F ip,sym >frames
		expect_match ' query$' frames
		[[ $mode == fp ]] || expect_match ' main$' frames
	done
}

test_a_result_on_another_clock_in_a_pipe() {
	build_strings
	# shellcheck disable=SC2016
	filter a.o 'exec=./strings;' 'p=make%return $retval:string' 1
	perf-bpf record -k monotonic_raw -e a.o -o - ./strings 1 5000 5000 >perf.data 2>err
	expect_equal strings "$(strings_of p__return | sort)" $'a1024...\nb1024...'
}

test_a_full_file_counts_only_what_it_has() {
	local kept
	build_strings
	perf-bpf record --max-size 100K -e a.o ./strings 200 5000 3 2>err
	kept=$(perf-bpf script 2>/dev/null | grep -c '\.\.\." number=')
	expect_match ": $kept samples kept, [1-9][0-9]* lost" err
	expect_match "in $kept samples a string is empty or cut short" err
}

test_eight_strings_and_more() {
	local eight='a=first:string b=second:string c=first:string d=second:string'
	eight+=' e=first:string f=second:string g=first:string h=second:string'
	build_strings
	filter a.o 'exec=./strings;' "p=query $eight" 1
	record -e a.o ./strings 1 5000 6000
	expect_strings p "$(echo 'a1024... b1024...'{,,,})"
	filter a.o 'exec=./strings;' "p=query $eight i=first:string" 1
	record -e a.o ./strings 1 5000 6000
	expect_match 'in 1 sample a string is empty or cut short' err
	expect_strings p '- - - - - - - - -'
}

test_another_licence_still_records() {
	build_strings
	compile_bpf a.o <<-'EOF'
		__attribute__((section("exec=./strings;p=query %di:string"))) int f(void *c) { return 1; }
		char licence[] __attribute__((section("license"))) = "Proprietary";
	EOF
	record -e a.o ./strings 1 5 0 5000 0
	expect_match 'in 1 sample a string is empty or cut short' err
	expect_no_match gate err
	expect_strings p a5 -
}
