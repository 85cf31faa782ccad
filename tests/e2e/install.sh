# shellcheck shell=bash
# Installing perf-bpf, and whether its man pages and bash completion cover every command and option.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# make_in_clone TARGET...: runs make in a fresh clone of the working tree, which has no ignored files.
make_in_clone() {
	needs slow git lowdown man
	git init -q origin
	git --git-dir origin/.git --work-tree "$TOP" add -A
	git -C origin -c user.name=test -c user.email=test@localhost commit -qm tree
	git clone -q "file://$PWD/origin" clone
	make -s -C clone -j"$(nproc)" CFLAGS=-O0 LIBPERF_DIR="$BUILD/libperf-src" "$@" >make.log
}

# expect_working PREFIX: the binary, header, man pages and completion installed there all work.
expect_working() {
	PATH=$1/bin:${PATH#"$BUILD":}
	expect_equal "the binary" "$(command -v perf-bpf)" "$1/bin/perf-bpf"
	cmp "$1/include/perf-bpf.h" "$TOP/include/perf-bpf.h"
	[[ -f $1/share/perf-bpf/examples/fork.bpf.c ]]
	# The guides link to the examples by this path.
	[[ -f $1/share/doc/perf-bpf/examples/README.md ]]

	perf bpf --help >page
	expect_match '^PERF-BPF\(1\)' page
	perf bpf record --help >page
	expect_match '^PERF-BPF-RECORD\(1\)' page
	perf bpf help stacks >page
	expect_match '^PERF-BPF-STACKS\(1\)' page
	perf bpf --version >version
	expect_match '^libbpf 1\.[0-9]+$' version

	# shellcheck source=scripts/completion.bash
	. "$1/share/bash-completion/completions/perf-bpf"
	COMP_WORDS=(perf-bpf rep) COMP_CWORD=1
	_perf_bpf perf-bpf rep perf-bpf
	expect_equal commands "${COMPREPLY[*]}" "report repair"
	COMP_WORDS=(perf-bpf record --max-s) COMP_CWORD=2
	_perf_bpf perf-bpf --max-s record
	expect_equal options "${COMPREPLY[*]}" --max-size

	cat >filter.c <<-SOURCE
		#include <perf-bpf.h>
		SEC("$ON_HIT") int hit(struct pt_regs *regs) { return $HIT_1_IN_7; }
		char LICENSE[] SEC("license") = "GPL";
	SOURCE
	expect_status 0 perf bpf record -e filter.c "$CALLS" 700
	expect_samples perf_bpf_probe:hit 100
}

# Both ways of installing share one test, so that the slow build runs only once.
test_make_install_and_the_package() {
	needs uprobes dpkg-shlibdeps
	make_in_clone install deb DESTDIR="$PWD/staged dir" PREFIX=/opt/tools
	cp -a 'staged dir/opt/tools' installed
	make -s -C clone uninstall DESTDIR="$PWD/staged dir" PREFIX=/opt/tools
	expect_equal "files left" "$(find 'staged dir' ! -type d)" ""
	mv clone/build/perf-bpf_*.deb package.deb
	rm -rf clone origin

	(expect_working "$PWD/installed")
	dpkg-deb -f package.deb Depends >depends
	expect_match 'libbpf1.*libdw1.*libtracefs1' depends
	dpkg-deb -x package.deb unpacked
	(expect_working "$PWD/unpacked/usr")
}

# The commands in main.c's table. "version" has no options, and is described in perf-bpf(1).
commands_with_options() {
	sed -n 's/^\t{ "\([a-z]*\)", cmd_.*/\1/p' "$TOP/builtin/main.c" | grep -vx version
}

# options_of COMMAND: its short and long options, one per line, from the start of each line of -h.
options_of() {
	perf-bpf "$1" -h | grep -oP '^ +\K(-., )?--?[a-zA-Z][a-z-]*' | tr -s ', ' '\n'
}

# options_on_page COMMAND: the options that its man page defines, one per line.
options_on_page() {
	grep -B 1 '^: ' "$TOP/Documentation/perf-bpf-$1.md" | grep '^`-' |
		grep -oP '`\K--?[a-zA-Z][a-z-]*(?=`)'
}

# completions WORD...: what bash offers for the last word, one per line.
completions() {
	COMP_WORDS=(perf-bpf "$@") COMP_CWORD=$#
	_perf_bpf perf-bpf "${*: -1}" "${COMP_WORDS[-2]}"
	printf '%s\n' "${COMPREPLY[@]}"
}

test_every_command_and_option_is_in_the_manual() {
	local command option page checked=()
	for command in $(commands_with_options); do
		page=$TOP/Documentation/perf-bpf-$command.md
		expect_match "^perf-bpf-$command - " "$page"
		expect_match "^\`$command\`\$" "$TOP/Documentation/perf-bpf.md"
		sed -n '/^# OPTIONS/,/^# [^O]/p' "$page" >"$command-options"
		for option in $(options_of "$command"); do
			expect_match "\`$option\`" "$command-options"
			checked+=("$command$option")
		done
	done
	[[ ${checked[*]} == *record--event*record-g*stat--hist* ]] || fail "-h gave only: ${checked[*]}"
}

test_every_option_in_the_manual_exists() {
	local command option checked=()
	for command in $(commands_with_options); do
		options_of "$command" >"$command-options"
		for option in $(options_on_page "$command"); do
			expect_match "^$option\$" "$command-options"
			checked+=("$command$option")
		done
	done
	[[ ${checked[*]} == *record--event*stat--hist* ]] || fail "the pages gave only: ${checked[*]}"
}

test_every_command_and_option_is_completed() {
	local command
	# shellcheck source=scripts/completion.bash
	. "$TOP/scripts/completion.bash"
	expect_equal commands "$(completions '' | sort)" \
		"$({ commands_with_options && printf '%s\n' help version; } | sort)"
	for command in $(commands_with_options); do
		expect_equal "help $command" "$(completions help "$command")" "$command"
		expect_equal "options of $command" "$(completions "$command" -- | sort)" \
			"$(options_of "$command" | grep '^--' | sort)"
	done
}

test_values_of_options_are_completed() {
	# shellcheck source=scripts/completion.bash
	. "$TOP/scripts/completion.bash"
	expect_equal "record's modes" "$(completions record --call-graph f)" fp
	expect_equal "report's styles" "$(completions report --call-graph f | xargs)" 'flat folded'
	expect_equal "an option after -g" "$(completions report -g --inv)" --inverted
	expect_equal clocks "$(completions trace -k b)" boottime
	expect_equal formats "$(completions export --format p | xargs)" 'pprof perfetto'
}
