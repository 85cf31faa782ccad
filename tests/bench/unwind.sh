# shellcheck shell=bash
# The group "unwind": --call-graph unwind beside perf's dwarf and samply.

readonly UNWINDING=("${OURS[@]}" --call-graph unwind)
readonly SAMPLY=(samply record --save-only -o samply.json)

# samply refuses to run, even for root, while the sysctl is above 1.
has_samply() {
	command -v samply >/dev/null && (($(</proc/sys/kernel/perf_event_paranoid) <= 1))
}

megabytes() {
	calculate "$(stat -c %s "$1") / 1e6"
}

# own_cost NAME COMMAND... -- WORK...: its figures are the whole run's, less the workload's CPU time.
own_cost() {
	local name=$1 command=()
	while shift && [[ $1 != -- ]]; do
		command+=("$1")
	done
	rm -f work.figures whole.figures
	measure whole "${command[@]}" -- "$WORKLOADS/measure" work.figures "${@:2}"
	paste -d ' ' whole.figures work.figures | awk '{ print $1, $2 - $5, $3 }' >>"$name.figures"
}

# percent_whole FILE: the share of user stacks that stock perf shows down to a program's start.
percent_whole() {
	perf script -i "$1" --no-inline --max-stack 2000 -F comm,ip,sym 2>/dev/null | awk '
		/^\t/ { user = user || $1 !~ /^ffff............$/; started = started || $2 ~ /^(__libc_start_|_start|_dl_start_user)/ }
		!NF { all += user; whole += started; user = started = 0 }
		END { print 100 * whole / all }'
}

# samply leaves names for later. The outermost frame of a whole stack is in a program or in ld.so.
samply_percent_whole() {
	python3 - <<-'END'
		import json
		profile = json.load(open("samply.json"))
		whole = total = 0
		for thread in profile["threads"]:
		    roots = []
		    for prefix, frame in zip(thread["stackTable"]["prefix"], thread["stackTable"]["frame"]):
		        roots.append(frame if prefix is None else roots[prefix])
		    def entry_distance(frame):
		        resource = thread["funcTable"]["resource"][thread["frameTable"]["func"][frame]]
		        if resource < 0:
		            return -1
		        with open(profile["libs"][thread["resourceTable"]["lib"][resource]]["path"], "rb") as elf:
		            header = elf.read(32)
		        base = 0x400000 if header[16] == 2 else 0
		        return thread["frameTable"]["address"][frame] + base - int.from_bytes(header[24:], "little")
		    starts = {root for root in set(roots) if thread["frameTable"]["address"][root] > 0 and 0 <= entry_distance(root) < 128}
		    stacks = [stack for stack in thread["samples"]["stack"] if stack is not None]
		    total += len(stacks)
		    whole += sum(roots[stack] in starts for stack in stacks)
		print(100 * whole / total)
	END
}

unwind_at_full_rate() {
	local run ours=0 peer=0 work=(-e "$SYSCALL" "$TREE" 66667 "$SHAPES" 200000)
	for ((run = 0; run < RUNS; run++)); do
		forget
		measure peer "${PERFS[@]}" --call-graph dwarf "${work[@]}"
		peer=$((peer + 200001 - $(samples_in perf.data)))
		rm perf.data
		measure ours "${UNWINDING[@]}" "${work[@]}"
		ours=$((ours + 200001 - $(samples_in ours.data)))
	done
	row "lost at 200,000 a second, unwind against dwarf, $RUNS runs" % \
		"$(calculate "$peer / $RUNS / 2000.01")" "$(calculate "$ours / $RUNS / 2000.01")"
	record -g -o plain.data "${work[@]}"
	row "the size of that recording, against our -g" MB "$(megabytes plain.data)" "$(megabytes ours.data)"
}

unwind_a_compiler() {
	local work=(sh -c 'g++ -O2 -c "$1"/workloads/templates.cc && gcc -O2 -D_GNU_SOURCE -c "$1"/workloads/*.c' sh "$TOP/tests")
	local rate=(-F 4000 -e cpu-clock)
	forget
	own_cost ours "${UNWINDING[@]}" "${rate[@]}" -- "${work[@]}"
	own_cost peer "${PERFS[@]}" --call-graph dwarf "${rate[@]}" -- "${work[@]}"
	row "gcc's stacks that are whole, against dwarf" % "$(percent_whole perf.data)" "$(percent_whole ours.data)"
	row "the size of that recording" MB "$(megabytes perf.data)" "$(megabytes ours.data)"
	compare "the recorder's CPU time for it" s "$CPU"
	has_samply || return 0
	own_cost samply "${SAMPLY[@]}" -r 4000 -- "${work[@]}"
	row "the stacks that are whole, against samply" % "$(samply_percent_whole)" "$(percent_whole ours.data)"
	row "the recorder's CPU time, against samply" s "$(median samply "$CPU")" "$(median ours "$CPU")"
}

unwind_many_processes() {
	# shellcheck disable=SC2016
	local work=(sh -c 'for i in $(seq "$1"); do /bin/true; done' sh) rate=(-F 1000 -e cpu-clock)
	forget
	measure few "${UNWINDING[@]}" "${rate[@]}" "${work[@]}" 2000
	measure ours "${UNWINDING[@]}" "${rate[@]}" "${work[@]}" 20000
	measure peer perf record -o perf.data --call-graph dwarf "${rate[@]}" "${work[@]}" 20000
	row "peak memory over 2,000 processes" MiB - "$(median few "$MEMORY")"
	compare "over 20,000, against dwarf" MiB "$MEMORY"
	has_samply || return 0
	measure samply "${SAMPLY[@]}" -r 1000 -- "${work[@]}" 20000
	row "the same, against samply" MiB "$(median samply "$MEMORY")" "$(median ours "$MEMORY")"
}

bench_unwind() {
	has_samply || echo "bench: no rows for samply, which has to be on PATH and needs kernel.perf_event_paranoid=1" >&2
	unwind_at_full_rate
	unwind_a_compiler
	unwind_many_processes
}
