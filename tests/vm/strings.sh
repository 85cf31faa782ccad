# shellcheck shell=bash
# :string fields that the kernel has no room for.
# shellcheck source=tests/points-lib.sh
. "$TOP/tests/points-lib.sh"

before_long_strings() {
	cc -O0 -g -o strings "$POINTS/strings.c"
	filter a.o '' 'exec=./strings;u=query first:string number second:string' 1 \
		'k=sys_symlinkat oldname:string newname:string' 1
}
guest_long_strings() {
	record -e a.o ./strings 1 5000 5 1 2 3 5000 5000 5000
	expect_match 'perf_bpf_probe:u: in 3 samples a string is empty or cut short' err
	expect_match 'perf_bpf_probe:k: in 2 samples a string is empty or cut short' err
	expect_match 'perf_bpf_probe:k: the kernel took no sample of 1 hit whose strings' err
}
check_long_strings() {
	expect_strings u 'a1024... b5' 'c1 d2' 'e3 f1024...' 'g1024... h1024...'
	expect_strings k 'a4095... b5' 'c1 d2' 'e3 f4095...'
	expect_no_match SECRET perf.data
}
