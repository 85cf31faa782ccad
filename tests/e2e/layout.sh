# shellcheck shell=bash
# Includes run one way. The table is the one in Documentation/architecture.md.

may_include() {
	case $1 in
	base | spec | sys | sym) echo ;;
	data) echo spec ;;
	image) echo spec sys sym ;;
	fetch) echo spec sys sym image ;;
	probe) echo spec sys sym image fetch ;;
	btf) echo spec ;;
	object) echo spec sys btf ;;
	tables) echo spec btf object analyze print ;;
	infer) echo sym btf ;;
	insn) echo sys object fetch probe ;;
	scope) echo sys data ;;
	event) echo spec sys sym data btf infer object probe scope ;;
	attach) echo spec sys sym btf object image probe insn scope event ;;
	sink) echo sys sym data event print tables ;;
	ring) echo sys scope event sink ;;
	compat) echo sys data scope event ring ;;
	run) echo sys sym btf object probe event attach sink ring compat ;;
	analyze) echo data sym ;;
	print) echo analyze data ;;
	*) fail "util/$1 is not in the table" ;;
	esac
}

# stray_includes UTIL_FOLDER
stray_includes() {
	local path folder allowed
	for path in "$1"/*/; do
		folder=$(basename "$path")
		allowed=$(may_include "$folder")
		grep -rHn '^#include "' "$path" |
			grep -vE "\"util/(base|$folder|${allowed// /|})/[^/]+\"" || true
	done
}

test_includes_run_one_way() {
	stray_includes "$TOP/util" >strays
	[[ ! -s strays ]] || fail "$(cat strays)"
}

test_a_stray_include_is_noticed() {
	mkdir -p util/sym
	printf '#include "%s"\n' util/base/log.h util/event/evsel.h ../bpf/x.h >util/sym/a.c
	expect_equal strays "$(stray_includes util | wc -l)" 2
}
