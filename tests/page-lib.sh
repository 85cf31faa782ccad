# shellcheck shell=bash
# Runs the commands that a page of the manual shows, so that the page and its tests cannot drift apart.

# open_section PAGE HEADING: takes the console blocks below that heading. The Nth command goes to N.sh,
# and the output that the page shows for it to N.shown. An assignment is put before each later command.
open_section() {
	awk -v heading="$2" '
		/^```/ { in_console = $0 == "```console"; in_block = !in_block; next }
		!in_block && sub(/^#+ /, "") { in_section = $0 == heading }
		!in_section || !in_console { next }
		sub(/^\$ (sudo )?/, "") {
			if (/^[A-Z]+=/) { variables = variables $0 "\n"; next }
			printf "%s", variables >(++n ".sh")
			printf "" >(n ".shown")
			continued = 1
		}
		{ print >(n (continued ? ".sh" : ".shown")); continued = continued && /\\$/ }' "$1"
	[[ -s 1.sh ]] || fail "$1 has no command under '$2'"
}

# The shape of each line: what is left without numbers, units, folders, symbol versions and alignment.
shapes() {
	sed -E 's/@+GLIBC_[0-9.]+//; s,[^ :"]*/,,g; s/[ |]+/ /g; s/^ | $//g
		s/\b(0x)?[0-9a-f]{6,}\b|0x[0-9a-f]+|[0-9]+(\.[0-9]+)*( ([mun]?s|[KMG]i?B)\b)?/N/g' "$1"
}

# expect_shown N: the Nth command has printed, in N.out, a line of the shape of each that the page shows.
expect_shown() {
	shapes "$1.out" >"$1.shapes"
	shapes "$1.shown" | { grep -vxFf "$1.shapes" -e ... -e '' || true; } >missing
	[[ ! -s missing ]] || fail "the page shows:"$'\n'"$(cat missing)"$'\n'"but $(cat "$1.sh") printed:"$'\n'"$(head -n 40 "$1.out")"
}

# run_command N: runs the Nth command to its end.
run_command() {
	bash -eo pipefail "$1.sh" >"$1.out" 2>&1 || fail "$(cat "$1.sh" "$1.out")"
	expect_shown "$1"
}

# start_command N: starts the Nth command, in a process group of its own as a shell at a terminal
# does, and waits until its events are enabled. Sets $group.
start_command() {
	set -m
	# "perf bpf" would die of Ctrl-C before perf-bpf has finished, and so would a shell.
	bash -ec "$(sed 's/^perf bpf /exec perf-bpf /' "$1.sh")" >"$1.out" 2>&1 3>&- &
	group=$!
	set +m
	eventually 120 is_enabled "$1"
}

# A run says that it has begun, or else it starts its COMMAND.
is_enabled() {
	kill -0 "$group" 2>/dev/null || fail "$(cat "$1.sh" "$1.out")"
	grep -qE ': (Tracing|Keeping the newest)' "$1.out" || pgrep -g "$group" -x sleep >/dev/null
}

# finish_command N: waits for the command of start_command, whose target has exited.
finish_command() {
	wait "$group" || fail "status $?: $(cat "$1.sh" "$1.out")"
	expect_shown "$1"
}

# in_guest PAGE HEADING WORK: runs that section's first command of ours, with the shell command WORK in
# the place of its "sleep". The output is in the file "out". It calls perf-bpf directly, since perf is
# slow to start under emulation, and takes FILE.o for FILE.c, since clang is slower still.
in_guest() {
	local first
	open_section "$TOP/Documentation/$1.md" "$2"
	first=$(grep -l '^perf bpf ' [0-9].sh | sed -n '1s/\.sh$//p')
	# shellcheck disable=SC2016
	sed -i -E 's/^perf bpf /perf-bpf /; s/ sleep [0-9]+$/ bash -c "$WORK"/; s/(-e \w+)\.c /\1.o /' "$first.sh"
	WORK=$3 run_command "$first"
	cp "$first.out" out
}
