# shellcheck shell=bash
# Helpers for the tests of probe points and arguments.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

readonly POINTS=$TOP/tests/workloads/points

# filter FILE PREFIX [SECTION CONDITION]...: like "object", but the programs take the parameters
# err, a, b and c, and PREFIX goes before each SECTION. A CONDITION also requires err to be 0,
# unless it is just 1 or mentions err itself.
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

# build_points COMPILER FLAG...: builds the workload ./points.
build_points() {
	"$@" -o points "$POINTS/main.c" "$POINTS/other.c"
}

# expect_counts [NAME COUNT]...: stock perf must find COUNT samples of each probe NAME. It reads
# $DATA, or perf.data by default.
expect_counts() {
	stock script -i "${DATA:-perf.data}" -F trace:event,trace >fields.txt
	while (($#)); do
		expect_equal "samples of $1" "$(grep -c "perf_bpf_probe:$1: " fields.txt)" "$2"
		(($2 != 0)) || expect_event "perf_bpf_probe:$1" "${DATA:-perf.data}"
		shift 2
	done
}

# expect_fields NAME REGEX COUNT: COUNT samples of the probe NAME must have fields that match REGEX.
# Call expect_counts first.
expect_fields() {
	local got
	got=$(grep -cE "perf_bpf_probe:$1: +\([^)]*\) $2\$" fields.txt) || true
	[[ $got == "$3" ]] || fail "$got samples of $1 have '$2', not $3:"$'\n'"$(grep -m 5 ":$1: " fields.txt)"
}

# refused SECTION REGEX [OPTION]...: recording a program in SECTION must fail with the error REGEX.
refused() {
	filter bad.o '' "$1" 1
	expect_error "$2" perf-bpf record "${@:3}" -e bad.o true
}

# strings_of NAME: prints a line for each sample of the probe NAME in workloads/points/strings.c.
# Each string is shown as its repeated letter and its length, as in "a1024...", or as "-" if empty.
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

# expect_strings NAME LINE...: strings_of NAME must print these lines.
expect_strings() {
	expect_equal "strings of $1" "$(strings_of "$1")" "$(printf '%s\n' "${@:2}")"
}
