# shellcheck shell=bash
# bash completion for perf-bpf. The commands and options come from its own -h.

# Offers the lines on stdin that start with $1, as they are.
_perf_bpf_offer() {
	local line
	while IFS= read -r line; do
		[[ $line == "$1"* ]] && COMPREPLY+=("$line")
	done
	return 0
}

_perf_bpf() {
	local word=$2 before=$3 command=${COMP_WORDS[1]}
	COMPREPLY=()
	if ((COMP_CWORD == 1)); then
		_perf_bpf_offer "$word" < <("$1" -h 2>/dev/null | sed -n 's/^   \([a-z]*\) .*/\1/p')
	elif [[ $before == --call-graph ]]; then
		_perf_bpf_offer "$word" < <(printf '%s\n' fp dwarf)
	elif [[ $before == --payload ]]; then
		_perf_bpf_offer "$word" <<<auto
	elif [[ $before == -e || $before == --event ]]; then
		compopt -o filenames 2>/dev/null
		_perf_bpf_offer "$word" < <(
			compgen -f -- "$word" | grep -E '\.(c|o|obj)$'
			compgen -d -- "$word"
			printf '%s\n' cpu-clock task-clock page-faults context-switches cycles instructions
		)
	elif [[ $word == -* ]]; then
		_perf_bpf_offer "$word" < <("$1" "$command" -h 2>/dev/null |
			sed -n 's/^  ....\(--[a-z-]*\).*/\1/p')
	fi
}

complete -o default -F _perf_bpf perf-bpf
