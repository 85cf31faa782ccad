# shellcheck shell=bash
# ARG types on kprobes, and on each kernel's uprobes.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

guest_typed_arguments() {
	record -e 'kprobe/write_null text=buf:string(count) file->f_op->write:symbol' \
		-e 'kprobe/write_null text=buf:string(count)' --slower-than 0 --filter 'text == "hello"' \
		-e 'kretsyscall/chdir $retval:errno' --filter 'retval == -ENOTDIR' \
		-e "uprobe/$WORKLOADS/values:on_peer addr6:ipv6" --filter 'addr6 ~ "2001:*"' \
		sh -c 'printf hello >/dev/null; cd /; cd /dev/null; "$0"' "$WORKLOADS/values"
}
check_typed_arguments() {
	local reader
	for reader in stock perf-bpf; do
		$reader script -F trace:trace >lines
		expect_equal "fields by $reader" "$(sed -E 's/^\([^)]*\) //; s/ duration=.*//' lines)" \
			$'text="hello" write=write_null+0x0\ntext="hello" retval=5\nretval=-ENOTDIR\naddr6=2001:db8::1'
	done
}
