# shellcheck shell=bash disable=SC2016
# Probe points and arguments in programs, as each compiler builds them.
# shellcheck source=tests/points-lib.sh
. "$TOP/tests/points-lib.sh"

line_of() {
	grep -n -m 1 -F "$1" "$POINTS/main.c" | cut -d : -f 1
}

check_points() {
	local line first
	line=$(line_of 'one in five')
	first=$(line_of 'void branching(')
	filter points.o 'exec=./points;' \
		'twins=twin number' 'a % 7UL == 0' \
		'one_twin=twin@other.c' 1 \
		'inlined=folded number' 'a % 7UL == 0' \
		'loop=looping turns' 'a == 3 || a == 4' \
		"line=points/main.c:$line doubled number" 'a == 2 * b && b % 5UL == 0' \
		"relative=branching:$((line - first))" 1 \
		'glob=paged_* number' 'a % 7UL == 0'
	record -e points.o ./points 70
	if [[ $1 == -O0 ]]; then
		expect_no_match warning err
		expect_counts loop 70
	else
		expect_equal warnings "$(grep -c warning err)" 1
		expect_match 'warning: looping seems to jump back to its first instruction' err
		expect_counts loop 105
	fi
	expect_counts twins 22 one_twin 70 inlined 20 line 14 relative 14 glob 20
	expect_fields inlined number=63 2
	expect_fields line 'doubled=130 number=65' 1
	expect_fields glob number=63 2
}

check_arguments() {
	filter args.o 'exec=./points;' \
		'narrow=narrow $params' 'a == -7 && b == 200 && c % 7UL == 0' \
		'result=narrow%return $retval' 'a <= -60' \
		'members=serve req->delta req->next->id req->grid[1][2] req->path:string n=req->name:string' \
		'a == -7 && b == -c' \
		'bits=serve req->low req->high req->negative' 'a == 5 && b == 300 && c == -3' \
		'far=serve hidden->secret rounds_done other_global' 'a == b && c == 41' \
		'passed=crowded pair.second on_stack big.words[3] pair.third' 'a == -2 && b < 7 && c == 9'
	record -e args.o ./points 70
	expect_counts narrow 10 result__return 10 members 70 bits 70 far 70 passed 7
	expect_fields narrow 'small=-7 byte=0xc8 number=63 fourth=252' 1
	expect_fields result__return retval=-69 1
	expect_fields members 'delta=-7 id=-69 grid=69 path="/some/path" n="eight"' 1
	expect_fields bits 'low=5 high=300 negative=-3' 70
	expect_status 0 perf-bpf script
	expect_match 'small=-7 byte=0xc8' out
	expect_match 'high=300 negative=-3$' out
	expect_fields far 'secret=69 rounds_done=69 other_global=41' 1
	expect_fields passed 'second=-2 on_stack=6 words=9 third=6' 1
}

check_build() {
	needs uprobes perf "$1"
	build_points "$@"
	check_points "$2"
	check_arguments
}

test_gcc_o2() {
	check_build gcc -O2 -g
}

test_gcc_o0() {
	needs slow
	check_build gcc -O0 -g
}

test_clang_o2() {
	needs slow
	check_build clang -O2 -g
}

test_clang_o0() {
	needs slow
	check_build clang -O0 -g
}

test_fixed_executable_with_dwarf_4() {
	needs slow
	check_build gcc -O2 -gdwarf-4 -no-pie
}

test_registers_types_and_failed_reads() {
	needs uprobes perf slow
	local first=di second=si
	[[ $(uname -m) == aarch64 ]] && first=x0 second=x1
	build_points gcc -O0 -g
	filter args.o 'exec=./points;' \
		"regs=narrow %$first:s16 b=%$second:u8 small:u16" 'a == -7 && b == 200 && c == 65529' \
		'wider=narrow small:s64 small:x16 byte:s8' 'a == -7 && c == -56' \
		'null=serve req->next->next->id' 'err && a == 0' \
		'text=serve req->name:string req' 'a == b + 9' \
		'result=serve%return $retval->delta' 'a == -7' \
		"vars=main.c:$(line_of 'one in five') \$vars" 'b == 2 * a'
	record -e args.o ./points 10
	expect_counts regs 10 wider 10 null 10 text 10 result__return 10 vars 2
	expect_fields regs "$first=-7 b=200 small=65529" 10
	expect_fields wider 'small=-7 small_2=0xfff9 byte=-56' 10
	expect_fields vars 'number=5 doubled=10' 1
}

test_a_glob_with_other_parameters_makes_more_events() {
	needs uprobes perf slow
	build_points gcc -O2 -g
	filter glob.o 'exec=./points;' 'host=*_host $params' 'a == 3 || b == 4'
	record -e glob.o ./points 10
	expect_counts host 1 host_1 1
	expect_match '\) number=3$' fields.txt
	expect_match '\) unused=-1 number=4$' fields.txt
}

test_the_prologue_keeps_subprograms_and_constants() {
	needs uprobes perf slow
	build_points gcc -O2 -g
	compile_bpf sub.o <<-'EOF'
		#include <linux/bpf.h>
		#include <bpf/bpf_helpers.h>
		char LICENSE[] SEC("license") = "GPL";
		const volatile long every = 7;
		static __noinline int keep(unsigned long id) { return id % every == 0; }
		SEC("exec=./points;sub=serve req->id")
		int sub(void *ctx, int err, long id) { return !err && keep(id); }
	EOF
	record -e sub.o ./points 70
	expect_counts sub 10
}

test_offsets_and_addresses() {
	needs uprobes perf slow
	local address second
	build_points gcc -O0 -g -no-pie
	address=0x$(nm points | awk '$3 == "branching" { print $1 }')
	second=$(objdump --dwarf=decodedline points |
		awk -v line="$(line_of 'long doubled')" '$1 == "main.c" && $2 == line && !found++ { print $3 }')
	filter at.o 'exec=./points;' "address=$address number" 'a % 7UL == 0' \
		"file=$(printf %#x $((address - 0x400000)))%return" 1 "offset=branching+$((second - address))" 1
	record -e at.o ./points 70
	expect_no_match warning err
	expect_counts address 10 file__return 70 offset 70
	refused 'exec=./points;x=branching+2' 'branching\+2 is not (known to start|the start of) an instruction'
	refused "exec=./points;x=$(printf %#x $((address + 2)))" 'an instruction'
	refused "exec=./points;x=$second%return" "must be at a function's start"
	refused 'exec=./points;x=branching+4000' 'branching is only [0-9]+ bytes long'
	refused 'exec=./points;x=0x10000000' 'has no code at 0x10000000'
}

# The second instruction of an unoptimised function follows a push of one byte.
test_an_offset_that_no_line_table_shows() {
	needs uprobes perf slow
	[[ $(uname -m) == x86_64 ]] || skip "instructions have one length here"
	build_points gcc -O0 -g -fcf-protection=none
	filter forced.o 'exec=./points;' 'force=yes;x=branching+1' 1
	record -e forced.o ./points 7
	expect_counts x 7
	strip -g points
	filter plain.o 'exec=./points;' 'x=branching+1' 1
	record -e plain.o ./points 7
	expect_match 'warning: branching\+1 must be the start of an instruction' err
	expect_counts x 7
}

test_bad_points_and_arguments() {
	needs uprobes slow
	local section message
	build_points gcc -O0 -g
	expect_error 'folded exists only as inlined copies' perf-bpf check uprobe/./points:folded
	expect_match "^hint: .*perf's dialect: .*NAME=folded$" err
	while IFS='|' read -r section message; do
		refused "exec=./points;$section" "$message"
	done <<-'EOF'
		x=narow|the nearest name is narrow$
		x=twin@nowhere.c|has no function twin in nowhere.c
		x=nowhere.c:3|has no code from a file nowhere.c
		x=main.c:2|line 2 of main.c has no code
		x=narrow:40|has no code in narrow
		x=folded%return|folded exists only as inlined copies
		inlines=no;x=folded|folded exists only as inlined copies
		inlines=maybe;x=folded|inlines= takes yes or no
		x=narrow nmber|it has small, byte, number, fourth$
		x=narrow %zz|there is no register zz
		x=narrow $retval|only a return probe has
		x=narrow%return small|a return probe cannot read small
		x=narrow small:string|short int is neither a pointer nor an array
		x=narrow a=small a=byte|has a field a already
		x=serve req.id|struct request \* is a pointer, so write ->id
		x=serve req->di|struct request has no member di
		x=serve req->name|add :string or an index
		x=serve req->grid[2][0]|the array has only 2 elements
		x=crowded real|is in a floating-point register
		x=branching doubled|has no value yet on entry
		x=looping%return $retval|the function returns nothing
		x=[ns][ae]r*%return $retval|return different types
	EOF
	strip -g points
	refused 'exec=./points;x=narrow small' 'an argument by name needs DWARF'
	refused 'exec=./points;x=main.c:50' 'a line needs DWARF'
}

test_too_wide_a_glob_is_refused() {
	needs uprobes
	refused 'exec=c;x=*' 'matches more than 1000 places'
}
