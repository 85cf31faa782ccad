# shellcheck shell=bash
# Installing, from a clone that is then deleted.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# make_in_clone TARGET...: the working tree goes through a repository, so ignored files stay behind.
make_in_clone() {
	needs slow git lowdown man
	git init -q origin
	git --git-dir origin/.git --work-tree "$TOP" add -A
	git -C origin -c user.name=test -c user.email=test@localhost commit -qm tree
	git clone -q "file://$PWD/origin" clone
	make -s -C clone -j"$(nproc)" CFLAGS=-O0 LIBPERF_DIR="$BUILD/libperf-src" "$@" >make.log
}

# expect_working PREFIX
expect_working() {
	PATH=$1/bin:${PATH#"$BUILD":}
	expect_equal "the binary" "$(command -v perf-bpf)" "$1/bin/perf-bpf"
	cmp "$1/include/perf-bpf.h" "$TOP/include/perf-bpf.h"
	[[ -f $1/share/perf-bpf/examples/fork.bpf.c ]]

	perf bpf --help >page
	expect_match '^PERF-BPF\(1\)' page
	perf bpf record --help >page
	expect_match '^PERF-BPF-RECORD\(1\)' page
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

# One test, since the build is what takes the time.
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

test_every_option_is_on_its_commands_page() {
	local command option checked=()
	for command in $(perf-bpf -h | sed -n 's/^   \([a-z]*\) .*/\1/p' | grep -v version); do
		for option in $(perf-bpf "$command" -h | sed -n 's/^  ....\(--[a-z-]*\).*/\1/p'); do
			expect_match "\`$option\b" "$TOP/Documentation/perf-bpf-$command.md"
			checked+=("$command$option")
		done
	done
	[[ ${checked[*]} == *record--event*stat--hist* ]] || fail "the usage gave only: ${checked[*]}"
}
