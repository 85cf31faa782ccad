# shellcheck shell=bash disable=SC2016
# Helpers for the tests of --slower-than, on this machine and in the VMs.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

export SPANS=$WORKLOADS/spans

# fields EVENT [FILE]: prints the fields of each sample of EVENT, without the address and the
# duration. Samples are separated by commas.
fields() {
	payloads "$@" | sed -E 's/^\([0-9a-f]+\) ?//; s/ ?duration=[1-9][0-9]*$//' | paste -sd,
}

record_calls_that_end_oddly() {
	record -o deep.data -e "uprobe/$SPANS:descend depth" --slower-than 0 "$SPANS" deep 69
	expect_match 'descend: 64 samples kept, 0 lost, 6 unfinished \]' err
	record -o tails.data -e "uprobe/$SPANS:step_* index=%$1:s64" --slower-than 0 "$SPANS" tails 2
	expect_match 'step: 4 samples kept, 0 lost, 2 unfinished \]' err
}

expect_calls_that_end_oddly() {
	expect_equal recursion "$(fields perf_bpf_probe:descend deep.data)" \
		"$(for depth in {6..69}; do echo "depth=$depth retval=$depth"; done | paste -sd,)"
	payloads perf_bpf_probe:descend deep.data | sed 's/.*duration=//' | sort -nc
	expect_equal "tail calls" "$(fields perf_bpf_probe:step tails.data)" \
		'index=1000 retval=1000,index=0 retval=1000,index=1001 retval=1001,index=1 retval=1001'
}

# Builds ./pool. Its 20 goroutines recurse on stacks that grow and move, and sleep in the deepest
# call. One more goroutine panics.
build_goroutines() {
	cat >pool.go <<-'EOF'
		package main
		import _ "unsafe"
		//go:linkname sleep time.Sleep
		func sleep(ns int64)
		//go:noinline
		func dig(id, depth int) int {
			var room [200]int
			if room[depth] = id; id < 0 { panic(id) }
			if depth == 0 { sleep(3e6); return id }
			return dig(id, depth-1) + room[0] + 100
		}
		func main() {
			done := make(chan int)
			go func() { defer func() { recover(); done <- 0 }(); dig(-1, 0) }()
			for id := 0; id < 20; id++ { go func(id int) { done <- dig(id, 9) }(id) }
			for id := 0; id < 21; id++ { <-done }
		}
	EOF
	GOCACHE=$BUILD/go-cache go build -gcflags=-complete=false -o pool pool.go
}

record_goroutines() {
	record -g -e 'uprobe/./pool:main.dig id depth' --slower-than 3ms ./pool
	expect_match 'main_dig: 200 samples kept, 0 lost, 1 unfinished \]' err
	expect_no_match warning err
}

expect_goroutines() {
	expect_equal calls "$(fields perf_bpf_probe:main_dig | tr , '\n' | sort)" \
		"$(for n in {0..199}; do echo "id=$((n / 10)) depth=$((n % 10)) retval=$((n / 10 + n % 10 * 100))"; done | sort)"
}

# Records the workload's clock_nanosleep calls that take 20 ms or more, and then all its calls of
# the kernel function null_lseek().
record_kernel_calls() {
	record -g -e 'ksyscall/clock_nanosleep which_clock' --slower-than 20ms "$SPANS" naps 30
	expect_match 'clock_nanosleep: 3 samples kept, 0 lost' err
	record -o seek.data -e 'kprobe/null_lseek name=file->f_path.dentry->d_name.name:string offset' \
		--slower-than 0 "$CALLS" -k 1 2
}

# expect_kernel_calls [SCRIPT_ARG]...
# shellcheck disable=SC2120
expect_kernel_calls() {
	expect_equal sleeps "$(fields perf_bpf_probe:sys_clock_nanosleep | tr , '\n' | uniq -c | xargs)" '3 which_clock=0 retval=0'
	stock script -F ip,sym "$@" >stacks.txt
	expect_equal "innermost frames" "$(awk -v RS= '{ print $2 }' stacks.txt | uniq -c | xargs | sed 's/__.*_sys/sys/')" \
		'3 sys_clock_nanosleep'
	expect_equal callers "$(grep -c ' serve_half$' stacks.txt)" 3
	expect_equal seeks "$(fields perf_bpf_probe:null_lseek seek.data)" \
		"$(printf 'name="null" offset=%d retval=0\n' 0 1 0 1 | paste -sd,)"
}
