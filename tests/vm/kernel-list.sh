# shellcheck shell=bash
# The kernel's functions, as perf bpf list shows them.

guest_kernel_functions() {
	perf-bpf list 'kprobe/*_lseek' ksyscall/close fentry/vfs_read >list.txt
}
check_kernel_functions() {
	expect_match '^kprobe/null_lseek  \(struct file \*file, loff_t offset, int orig\) -> loff_t$' list.txt
	expect_match '^kprobe/__x64_sys_lseek  \(unsigned int fd, off_t offset, unsigned int whence\)' list.txt
	expect_match '^ksyscall/close  \(unsigned int fd\)' list.txt
	expect_match '^fentry/vfs_read  \(struct file \*file, char \*buf, size_t count, loff_t \*pos\) -> ssize_t$' list.txt
}
