# shellcheck shell=bash
# Helpers for the tests of script, report and evlist, which compare their output with stock perf's.

readonly GETPRIORITY=syscalls:sys_enter_getpriority

# stock_record ARG...: records with stock perf, with ring buffers large enough to lose nothing.
stock_record() {
	needs root perf
	"${PERF:-perf}" record -q -m 2048 --no-bpf-event "$@" </dev/null 2>record.err ||
		fail "perf record $*: $(cat record.err)"
}

# record_tree [OPTION]...: records 600 samples, 200 each from call-tree, its child and its thread.
record_tree() {
	stock_record -e "$GETPRIORITY" "$@" -- "$WORKLOADS/call-tree" 200
}

# record_compiler [OPTION]...: records cpu-clock samples of a real g++ run.
record_compiler() {
	needs g++
	stock_record -e cpu-clock "$@" -- g++ -O2 -o templates "$TOP/tests/workloads/templates.cc"
}

# expect_no_warning FILE: FILE must hold no warnings, except those that depend on the machine.
# System programs may be stripped or lack frame pointers, and the samples that fall into them differ
# from run to run. Without frame pointers, the kernel's stack walk may also loop until its frame
# limit.
expect_no_warning() {
	local stripped=': /(usr|lib|bin)/.* is stripped, and its debug file is missing$|^hint: install the debug package'
	local shallow='as they do without frame pointers$|^hint: --call-graph unwind needs no'
	local circle="cut at the kernel's limit of frames$|raise kernel.perf_event_max_stack$"
	! grep -avE "$stripped|$shallow|$circle" "$1" >&2 || fail "there were warnings in $1"
}

# ours ARG...: runs perf-bpf, which must succeed without warnings.
ours() {
	perf-bpf "$@" </dev/null 2>ours.err || fail "perf-bpf $* failed: $(cat ours.err)"
	expect_no_warning ours.err
}

# The output of perf-bpf follows perf 6.1.
is_perf_6_1() {
	[[ $("${PERF:-perf}" version) == 'perf version 6.1.'* ]]
}

# Filters output for comparison with a perf later than 6.1. Those widen some columns, print a
# frame's address in its process rather than in its file, and miss names in the vDSO. So the filter
# drops extra spaces, the page number of each address, and vDSO names.
as_printed() {
	if is_perf_6_1; then
		cat
	else
		sed -E -e 's/^\t *[0-9a-f]*([0-9a-f]{3})\b/\t\1/; s/[^ ]+ \(\[vdso\]\)$/vdso/' \
			-e 's/ +/ /g; s/^ | $//g; s/\.{3,}/.../g'
	fi
}

# Filters out the names of PLT stubs. perf has no names for some stubs, and wrong ones for others.
# Newer perfs name the PLT's first entry, which is not a function's stub, after the section: ".plt".
without_plt_names() {
	awk 'NR == FNR { stub[FNR] = /@plt\+/; next } { print stub[FNR] ? "stub" : $0 }' ours.raw - |
		sed -E 's/ \.plt\+0x[0-9a-f] / [unknown] /' | as_printed
}

# expect_same FILTER ARG...: perf and perf-bpf must print the same for ARG..., after FILTER.
expect_same() {
	local filter=$1
	shift
	if is_perf_6_1 || [[ $1 != @(script|report) ]]; then
		stock "$@" </dev/null >theirs.raw
	else
		# Later perfs add the parameters to a C++ name.
		stock "$1" --no-demangle "${@:2}" </dev/null | c++filt --no-params --no-verbose >theirs.raw
	fi
	ours "$@" >ours.raw
	# perf ends a report with a tip between two empty comment lines. Remove those.
	[[ $1 != report ]] || sed -i -z -E 's/#\n# \([^\n]*\)\n#\n$//' theirs.raw
	"$filter" <theirs.raw >theirs.txt
	"$filter" <ours.raw >ours.txt
	[[ -s ours.txt ]] || fail "$*: there is nothing to compare"
	diff theirs.txt ours.txt >differences || fail "$*:"$'\n'"$(head -n 20 differences)"
}

# Makes a report's call graph independent of order. perf prints rows and branches of equal weight in
# no fixed order, which also changes the lines drawn to them. This filter prefixes each graph line
# with its row and its path, and sorts the result.
in_any_order() {
	awk '/^ +[0-9.]+%  / { row = $0; top = 0; print; next }
		!/^            / { print row, $0; next }
		{
			match($0, /^[ |]*(---|--[0-9.%]+--)?/)
			name = substr($0, RLENGTH + 1)
			if (name == "") next
			value = substr($0, 1, RLENGTH)
			gsub(/[ |]/, "", value)
			column = RLENGTH - length(value) + (value == "" ? -1 : 0)
			while (value != "" && top && columns[top] >= column) top--
			if (value != "") { top++; columns[top] = column; paths[top] = paths[top - 1] value }
			paths[top] = paths[top] name ";"
			print row, paths[top]
		}' | as_printed | LC_ALL=C sort
}
