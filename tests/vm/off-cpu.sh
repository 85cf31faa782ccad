# shellcheck shell=bash
# --off-cpu on each kernel, and for the targets that take a whole machine.
# shellcheck source=tests/off-cpu-lib.sh
. "$TOP/tests/off-cpu-lib.sh"

# The first block was there before the run, and the others begin within it.
guest_all_cpus() {
	start_blocks read 3 20
	record --off-cpu=10ms -e dummy:u -a sh -c 'rm go; until [ -s bounds ]; do sleep 0.1; done'
}
check_all_cpus() {
	list_blocks
	expect_blocks "$IN_READ" 3 20
	expect_equal "blocks that began in the run" "$(grep -cE "^[0-9 ]+ __schedule .*$IN_READ" blocks)" 2
	expect_no_match ' kthread ' blocks
}

guest_a_cgroup_by_dwarf() {
	echo +pids >/sys/fs/cgroup/cgroup.subtree_control
	mkdir /sys/fs/cgroup/blocks
	start_blocks fault 3 20
	echo "$target" >/sys/fs/cgroup/blocks/cgroup.procs
	record --off-cpu=10ms --call-graph dwarf -e dummy:u -G blocks \
		sh -c 'rm go; until [ -s bounds ]; do sleep 0.1; done'
	wait "$target"
	rmdir /sys/fs/cgroup/blocks
}
check_a_cgroup_by_dwarf() {
	list_blocks
	expect_blocks 'handle_userfault .* fault_here outer main .*_start ' 3 20
	stock script -G -F comm >names
	expect_equal commands "$(tr -d ' ' <names | sort -u)" blocks
}
