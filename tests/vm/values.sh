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
	expect_no_match 'means nothing' err
	local reader
	for reader in stock perf-bpf; do
		$reader script -F trace:trace >lines
		expect_equal "fields by $reader" "$(sed -E 's/^\([^)]*\) //; s/ duration=.*//' lines)" \
			$'text="hello" write=write_null+0x0\ntext="hello" retval=5\nretval=-ENOTDIR\naddr6=2001:db8::1'
	done
}

# /dev/null does not read what it is given. Only the first of the two pages is in memory.
before_text_that_is_not_in_memory() {
	gcc -xc -o untouched - <<-'EOF'
		#include <fcntl.h>
		#include <sys/mman.h>
		#include <unistd.h>
		int main(void) {
			char *second = (char *)mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0) + 4096;
			int fd = open("/dev/null", O_WRONLY);
			second[-1] = 'a';
			return write(fd, second - 1, 1) + write(fd, second, 0) + write(fd, second - 1, 2) + write(fd, second, 4) != 7;
		}
	EOF
}
guest_text_that_is_not_in_memory() {
	record -e 'kprobe/write_null buf:string(count)' ./untouched
	expect_match 'write_null: in 2 hits an ARG was behind a null pointer or not in memory' err
}
