# shellcheck shell=bash
# For the tests of script, report and evlist, which compare their output with stock perf's.

readonly GETPRIORITY=syscalls:sys_enter_getpriority

# stock_record ARG...: a recording by stock perf, with rings large enough to lose nothing.
stock_record() {
	needs root perf
	"${PERF:-perf}" record -q -m 2048 --no-bpf-event "$@" </dev/null 2>record.err ||
		fail "perf record $*: $(cat record.err)"
}

# record_tree [OPTION]...: 600 samples, a third from each of call-tree, child and thread.
record_tree() {
	stock_record -e "$GETPRIORITY" "$@" -- "$WORKLOADS/call-tree" 200
}

# A real compiler run, sampled by time.
record_compiler() {
	needs g++
	stock_record -e cpu-clock "$@" -- g++ -O2 -o templates "$TOP/tests/workloads/templates.cc"
}

# expect_no_warning FILE: which of the system's programs are stripped or lack frame pointers, and how
# many samples fall into them, differs from run to run. So the readers may say that. Without frame
# pointers, the kernel's walk may also go round in a circle until its limit.
expect_no_warning() {
	local stripped=': /(usr|lib|bin)/.* is stripped, and its debug file is missing$|^hint: install the debug package'
	local shallow='as they do without frame pointers$|^hint: --call-graph unwind needs no'
	local circle="cut at the kernel's limit of frames$|raise kernel.perf_event_max_stack$"
	! grep -avE "$stripped|$shallow|$circle" "$1" >&2 || fail "there were warnings in $1"
}

# ours ARG...: perf-bpf, which must succeed and have nothing to warn of.
ours() {
	perf-bpf "$@" </dev/null 2>ours.err || fail "perf-bpf $* failed: $(cat ours.err)"
	expect_no_warning ours.err
}

# We print what perf 6.1 does.
is_perf_6_1() {
	[[ $("${PERF:-perf}" version) == 'perf version 6.1.'* ]]
}

# Later perfs widen some columns, give a frame's address in its process rather than in its file, and
# miss names in the vDSO. So against those, spaces, the number of the page and those names do not count.
as_printed() {
	if is_perf_6_1; then
		cat
	else
		sed -E -e 's/^\t *[0-9a-f]*([0-9a-f]{3})\b/\t\1/; s/[^ ]+ \(\[vdso\]\)$/vdso/' \
			-e 's/ +/ /g; s/^ | $//g; s/\.{3,}/.../g'
	fi
}

# perf has no names for some PLT stubs, and wrong ones for others. Newer ones call the table's own
# first entry, which is no function's stub, by the name of its section.
without_plt_names() {
	awk 'NR == FNR { stub[FNR] = /@plt\+/; next } { print stub[FNR] ? "stub" : $0 }' ours.raw - |
		sed -E 's/ \.plt\+0x[0-9a-f] / [unknown] /' | as_printed
}

# expect_same FILTER ARG...: both readers print the same, once that has passed through FILTER.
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
	# perf ends a report with a tip between two empty comments.
	[[ $1 != report ]] || sed -i -z -E 's/#\n# \([^\n]*\)\n#\n$//' theirs.raw
	"$filter" <theirs.raw >theirs.txt
	"$filter" <ours.raw >ours.txt
	[[ -s ours.txt ]] || fail "$*: there is nothing to compare"
	diff theirs.txt ours.txt >differences || fail "$*:"$'\n'"$(head -n 20 differences)"
}

# Rows or branches of equal weight have no fixed order in perf, and so neither have the lines that
# lead to them. This gives each line of a graph its row and its path, and sorts.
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
