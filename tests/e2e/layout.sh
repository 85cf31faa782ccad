# shellcheck shell=bash
# Includes run one way, and folders stay small. The table is the one in Documentation/architecture.md.

may_include() {
	case $1 in
	base | spec | sys | sym) echo ;;
	data) echo spec ;;
	annex) echo data sym ;;
	names) echo data sym annex ;;
	rewrite) echo data annex names unwind analyze tables event ;;
	code) echo sym ;;
	image) echo spec sys sym ;;
	fetch) echo spec sys sym image ;;
	probe) echo spec sys sym code image fetch ;;
	btf) echo spec ;;
	clang) echo spec ;;
	object) echo spec sys btf clang ;;
	tables) echo spec btf object analyze print data ;;
	infer) echo sym btf ;;
	insn) echo sys object fetch probe scope ;;
	scope) echo sys data ;;
	event) echo spec sys sym data btf infer object probe insn scope ;;
	attach) echo sys sym object fetch probe insn scope event ;;
	loader) echo object fetch probe insn scope event attach ;;
	offcpu) echo spec sys object scope event ;;
	sink) echo sys sym data event analyze print tables annex object ;;
	ring) echo sys data scope event offcpu sink stacks ;;
	compat) echo sys data scope event ring ;;
	run) echo sys sym btf object probe event attach loader offcpu sink stacks ring compat ;;
	list) echo spec sys sym image fetch probe event print ;;
	unwind) echo data sym ;;
	stacks) echo sys sym data probe event sink unwind analyze ;;
	weigh) echo data ;;
	export) echo sym data weigh analyze print ;;
	compare) echo image print ;;
	analyze) echo data sym unwind weigh annex names ;;
	print) echo analyze data weigh annex ;;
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

# circles FOLDER...: the modules that include each other. NAME.c and NAME.h are one module.
circles() {
	grep -rH --include='*.[ch]' '^#include "' "$@" |
		sed -E 's/^(.*)\.[ch]:#include "(.*)\.h".*/\1 \2/' >includes
	tsort includes 2>&1 >/dev/null | sed 's/^tsort: //' || true
}

test_no_modules_include_each_other() {
	ln -s "$TOP"/{util,builtin} .
	circles util/ builtin/ >found
	expect_match '^util/base/buf util/base/types$' includes
	[[ ! -s found ]] || fail "$(cat found)"
}

test_a_circle_is_noticed() {
	mkdir -p util/{one,two}
	printf '#include "%s"\n' util/one/a.h util/one/b.h util/two/c.h >util/one/a.c
	printf '#include "%s"\n' util/two/c.h >util/one/b.h
	printf '#include "%s"\n' util/two/d.h >util/two/c.c
	expect_equal 'without a circle' "$(circles util/)" ''
	echo '#include "util/one/b.h" /* for a type */' >util/two/d.c
	expect_equal 'a circle of three' "$(circles util/ | grep ^util/ | sort | xargs)" \
		'util/one/b util/two/c util/two/d'
}

# large_folders UTIL_FOLDER
large_folders() {
	find "$1" -name '*.c' -printf '%h\n' | sort | uniq -c | awk '$1 > 20 { print $2 " has " $1 }'
}

test_no_folder_has_over_twenty_c_files() {
	expect_equal 'large folders' "$(large_folders "$TOP/util")" ''
}

test_a_large_folder_is_noticed() {
	mkdir -p util/{full,over}
	touch util/full/{1..20}.{c,h} util/over/{1..21}.c
	expect_equal 'large folders' "$(large_folders util)" 'util/over has 21'
}
