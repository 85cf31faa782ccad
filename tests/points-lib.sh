# shellcheck shell=bash
# What the tests of probe points and arguments share.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

readonly POINTS=$TOP/tests/workloads/points

# filter FILE PREFIX [SECTION CONDITION]...: as "object", for programs that take err, a, b and c.
# A condition with ARGs also needs err to be 0, unless it speaks of err itself.
filter() {
	local file=$1 prefix=$2 number=0 condition
	shift 2
	while (($#)); do
		condition=$2
		[[ $2 == 1 || $2 == *err* ]] || condition="!err && ($2)"
		printf 'SEC("%s") int program%d(void *ctx, int err, long a, long b, long c)\n' \
			"$prefix$1" $((number++))
		printf '{ return %s; }\n' "$condition"
		shift 2
	done | uapi_object "$file"
}

# build_points COMPILER FLAG...: makes ./points.
build_points() {
	"$@" -o points "$POINTS/main.c" "$POINTS/other.c"
}

# expect_counts [NAME COUNT]...: the samples of each probe, as stock perf reads them from $DATA.
expect_counts() {
	stock script -i "${DATA:-perf.data}" -F trace:event,trace >fields.txt
	while (($#)); do
		expect_equal "samples of $1" "$(grep -c "perf_bpf_probe:$1: " fields.txt)" "$2"
		(($2 != 0)) || expect_event "perf_bpf_probe:$1" "${DATA:-perf.data}"
		shift 2
	done
}

# expect_fields NAME REGEX COUNT: how many samples end in those fields. Follows expect_counts.
expect_fields() {
	local got
	got=$(grep -cE "perf_bpf_probe:$1: +\([^)]*\) $2\$" fields.txt) || true
	[[ $got == "$3" ]] || fail "$got samples of $1 have '$2', not $3:"$'\n'"$(grep -m 5 ":$1: " fields.txt)"
}

# refused SECTION REGEX [OPTION]...
refused() {
	filter bad.o '' "$1" 1
	expect_error "$2" perf-bpf record "${@:3}" -e bad.o true
}

# strings_of NAME: a line for each sample that workloads/points/strings.c gave that probe. A string
# is shown as its letter and its length, as in "a1024...", or else as "-" if it is empty.
strings_of() {
	stock script -G -F trace:event,trace | awk -F '"' -v event="perf_bpf_probe:$1:" 'index($1, event) {
		line = ""
		for (i = 2; i < NF; i += 2) {
			rest = $i
			letter = substr(rest, 1, 1)
			count = letter ~ /[a-z]/ ? gsub(letter, "", rest) : 0
			line = line " " ($i == "" ? "-" : letter count rest)
		}
		print substr(line, 2)
	}'
}

# expect_strings NAME LINE...
expect_strings() {
	expect_equal "strings of $1" "$(strings_of "$1")" "$(printf '%s\n' "${@:2}")"
}
