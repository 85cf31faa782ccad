# shellcheck shell=bash
# bash completion for perf-bpf. Commands and options are read from the output of -h, and events from
# "perf-bpf list", so new ones need no change here.

# _perf_bpf_offer PREFIX: offers each line of standard input that starts with PREFIX, unquoted.
_perf_bpf_offer() {
	local line
	while IFS= read -r line; do
		[[ $line == "$1"* ]] && COMPREPLY+=("$line")
	done
	return 0
}

# _perf_bpf_commands PROGRAM: prints the names of the commands.
_perf_bpf_commands() {
	"$1" -h 2>/dev/null | sed -n 's/^   \([a-z]*\) .*/\1/p'
}

# _perf_bpf_events PROGRAM WORD: prints the events, or prefixes of events, that may complete WORD.
_perf_bpf_events() {
	local word=$2 list=("$1" list --raw-dump) i
	for ((i = 2; i + 1 < ${#COMP_WORDS[@]}; i++)); do
		[[ ${COMP_WORDS[i]} != @(-p|--pid) || ${COMP_WORDS[i + 1]} != +([0-9]) ]] ||
			list+=(-p "${COMP_WORDS[i + 1]}")
	done
	case $word in
	usdt/*:*) "${list[@]}" "${word%%:*}" ;;
	u*probe*/*:* | k*probe*/* | k*syscall/* | fentry/* | fexit/* | tp_btf/* | raw_tp/*) "${list[@]}" "$word*" ;;
	u*probe*/* | usdt/*)
		{
			compgen -d -S / -- "${word#*/}"
			compgen -f -- "${word#*/}" | while IFS= read -r i; do [[ -d $i ]] || echo "$i:"; done
			[[ -z ${word#*/} || $word == */*/* ]] || compgen -c -S : -- "${word#*/}"
		} | while IFS= read -r i; do echo "${word%%/*}/$i"; done
		;;
	*:*) "${list[@]}" "$word*" ;;
	*)
		printf '%s/\n' {k,u}{,ret}probe ksyscall usdt fentry fexit tp_btf raw_tp
		"${list[@]}" hw sw cache pmu
		"${list[@]}" "$word*:*" | sed 's/:.*/:/' | uniq
		;;
	esac 2>/dev/null
}

# _perf_bpf_event PROGRAM WORD WHOLE: completes the event WHOLE. bash replaces only WORD, the part
# of WHOLE after its last colon, so the rest is removed from each candidate.
_perf_bpf_event() {
	local kept=${3%"$2"} i
	_perf_bpf_offer "$3" < <(
		_perf_bpf_events "$1" "$3"
		[[ ${COMP_WORDS[1]} == list ]] || compgen -f -- "$3" | grep -E '\.(c|o|obj)$'
		[[ ${COMP_WORDS[1]} == list ]] || compgen -d -S / -- "$3"
	)
	[[ ${COMPREPLY[*]} != *[:/] ]] || compopt -o nospace 2>/dev/null
	for i in "${!COMPREPLY[@]}"; do
		COMPREPLY[i]=${COMPREPLY[i]#"$kept"}
		# Symbol names come from untrusted files, so escape them to suit the quotes that are open.
		if [[ ${COMP_WORDS[COMP_CWORD]} == \'* ]]; then
			COMPREPLY[i]=${COMPREPLY[i]//\'/\'\\\'\'}
		elif [[ ${COMP_WORDS[COMP_CWORD]} == \"* ]]; then
			[[ ${COMPREPLY[i]} != *[\"\$\`\\!]* ]] || unset 'COMPREPLY[i]'
		elif [[ ${COMPREPLY[i]} ]]; then
			printf -v 'COMPREPLY[i]' %q "${COMPREPLY[i]}"
		fi
	done
}

_perf_bpf() {
	local word=$2 whole=$2 before=$3 command=${COMP_WORDS[1]} first=$COMP_CWORD
	COMPREPLY=()
	# bash splits words at colons. Join the pieces of the current argument again.
	while ((first > 2)) && [[ ${COMP_WORDS[first]} == +(:) || ${COMP_WORDS[first - 1]} == +(:) ]]; do
		[[ $first != "$COMP_CWORD" || ${COMP_WORDS[first]} != +(:) ]] || whole=${COMP_WORDS[first]}
		first=$((first - 1))
		whole=${COMP_WORDS[first]}$whole before=${COMP_WORDS[first - 1]}
	done
	if [[ $COMP_CWORD == 1 && $word == -* ]]; then
		_perf_bpf_offer "$word" < <(printf '%s\n' --help --version)
	elif ((COMP_CWORD == 1)); then
		_perf_bpf_offer "$word" < <(_perf_bpf_commands "$1" && echo help)
	elif [[ $command == @(help|--help) ]]; then
		_perf_bpf_offer "$word" < <(_perf_bpf_commands "$1")
	elif [[ $command == report && $before == @(-g|--call-graph) && $word != -* ]]; then
		_perf_bpf_offer "$word" < <(printf '%s\n' graph flat folded none caller callee)
	elif [[ $command != report && $before == --call-graph ]]; then
		_perf_bpf_offer "$word" < <(printf '%s\n' fp unwind dwarf)
	elif [[ $before == @(-k|--clockid) ]]; then
		_perf_bpf_offer "$word" < <(printf '%s\n' monotonic monotonic_raw realtime boottime tai)
	elif [[ $before == --on-file ]]; then
		_perf_bpf_offer "$word" < <(compgen -c -- "$word")
	elif [[ $before == --format ]]; then
		_perf_bpf_offer "$word" < <(printf '%s\n' pprof firefox perfetto)
	elif [[ $before == --payload ]]; then
		_perf_bpf_offer "$word" <<<auto
	elif [[ $before == @(-e|--event|--switch-output-event) || ($command == @(list|check) && $whole != -* && $before != -*) ]]; then
		_perf_bpf_event "$1" "$word" "$whole"
	elif [[ $word == -* ]]; then
		_perf_bpf_offer "$word" < <("$1" "$command" -h 2>/dev/null |
			sed -n 's/^  ....\(--[a-z-]*\).*/\1/p')
	fi
}

complete -o default -F _perf_bpf perf-bpf
