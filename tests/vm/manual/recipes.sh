# shellcheck shell=bash
# The commands of Documentation/recipes.md that need kprobes and the whole machine.
# shellcheck source=tests/page-lib.sh
. "$TOP/tests/page-lib.sh"

# Under emulation, copying 32 MiB takes far more than 10 ms. The slow reads of /dev/zero must not show.
guest_slow_file_io() {
	in_guest recipes 'Which processes wait for file I/O?' 'dd if=/dev/zero of=/run/big.img bs=32M count=3 status=none
		dd if=/run/big.img of=/dev/null bs=32M count=2 status=none; rm /run/big.img'
}
check_slow_file_io() {
	run_command 2
	expect_equal 'slow reads and writes' "$(awk '$3 == "dd" && $4 == "big.img" { print $2 }' 2.out | xargs)" '2 3'
	expect_no_match ' dd +zero *$' 2.out
}

# Nothing listens on the guest's loopback.
guest_tcp_connects() {
	/run/busybox ip link set lo up
	in_guest recipes 'Who opens TCP connections?' \
		'exec 2>/dev/null; : </dev/tcp/127.0.0.1/5432; : </dev/tcp/127.0.0.2/443; true'
	expect_equal connections "$(grep -o ' to=.*' out | xargs)" 'to=127.0.0.1 port=5432 to=127.0.0.2 port=443'
}
