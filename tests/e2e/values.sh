# shellcheck shell=bash
# Symbols, errors, IP addresses, big-endian numbers and strings with a length: as ARGs, in payloads
# and in maps.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

readonly VALUES=$WORKLOADS/values
readonly ON=uprobe/$VALUES:on_
readonly LONG_V6=fe80:1111:2222:3333:4444:5555:6666:7777

# expect_lines READER LINE...: the fields of all samples, as that command prints them.
expect_lines() {
	"$1" script -F trace:trace >lines
	expect_equal "fields by $1" "$(sed -E 's/^\([^)]*\) //' lines)" "$(printf '%s\n' "${@:2}")"
}

newest() {
	PERF=$NEWEST_PERF stock "$@"
}

expect_from_every_reader() {
	local reader
	for reader in perf-bpf stock newest; do
		expect_lines $reader "$@"
	done
}

# expect_json LINE...: the same in JSON, without the probe's address.
expect_json() {
	perf-bpf script --json >lines
	expect_equal "fields in JSON" \
		"$(sed -E 's/.*"fields":\{("__probe_ip":"[^"]*",)?([^}]*)\}.*/\2/' lines)" "$(printf '%s\n' "$@")"
}

test_addresses_and_byte_order() {
	needs uprobes newest-perf
	record -N -e "${ON}peer addr:ipv4 peer->v4.sin_addr:ipv4 port=peer->v4.sin_port:be16 addr6:ipv6 \
		in=peer->v6.sin6_addr:ipv6 n=addr:be32 wide:be64" "$VALUES"
	expect_from_every_reader \
		'addr=192.168.1.200 sin_addr=192.168.1.200 port=443 addr6=2001:db8::1 in=2001:db8::1 n=3232235976 wide=4294967739' \
		'addr=10.0.0.1 sin_addr=10.0.0.1 port=8080 addr6=::ffff:10.0.0.1 in=::ffff:10.0.0.1 n=167772161 wide=4294975376' \
		"addr=255.255.255.255 sin_addr=255.255.255.255 port=256 addr6=$LONG_V6 in=$LONG_V6 n=4294967295 wide=4294967552"
	perf-bpf script --json >lines
	expect_match '"addr":"10.0.0.1",.*"port":8080,"addr6":"::ffff:10.0.0.1"' lines
}

test_errors() {
	needs uprobes newest-perf
	record -N -e "${ON}error error:errno result:errno as_result=error:result" "$VALUES"
	expect_from_every_reader 'error=ENOENT result=-EAGAIN as_result=2' \
		'error=-EPERM result=2 as_result=-EPERM' 'error=0 result=-ERESTARTSYS as_result=0' \
		'error=-1000 result=-EPERM as_result=-1000' 'error=41 result=1099511627776 as_result=41'
	expect_json '"error":"ENOENT","result":"-EAGAIN","as_result":2' \
		'"error":"-EPERM","result":2,"as_result":"-EPERM"' '"error":0,"result":"-ERESTARTSYS","as_result":0' \
		'"error":-1000,"result":"-EPERM","as_result":-1000' '"error":41,"result":1099511627776,"as_result":41'
}

# Each process has the function at another address.
test_symbols() {
	needs uprobes perf
	record -N -e "${ON}callback callback:symbol" sh -c '"$0"; "$0"' "$VALUES"
	expect_lines perf-bpf callback={on_error+0x0,0x0,on_error+0x0,0x0}
	expect_json '"callback":"'{on_error+0x0,0x0,on_error+0x0,0x0}'"'
	perf-bpf report -n -s callback >report.txt
	expect_match '50.00% +2 +on_error\+0x0$' report.txt
	stock script >script.txt
	expect_match 'callback=0x[0-9a-f]{6,}$' script.txt
}

test_strings_with_lengths() {
	needs uprobes newest-perf
	local most
	most=$(printf 'x%.0s' {1..512})
	record -N --call-graph dwarf -e "${ON}text text:string number other:string" \
		-e "${ON}buffer buf:string(len) two=\$arg1:string(2)" "$VALUES"
	expect_match 'on_buffer: in 1 sample a string is empty or cut short' err
	expect_from_every_reader 'text="hello" number=1 other="world"' 'text="end" number=2 other=""' \
		'buf="hell" two="he"' 'buf="a\x00b" two="a\x00"' 'buf="" two="a\x00"' \
		"buf=\"$most\" two=\"xx\"" "buf=\"$most...\" two=\"xx\""
	expect_no_match 'hello, world' perf.data
}

test_a_program_keeps_its_arguments_in_order() {
	needs uprobes clang perf
	c_source filter.c <<-EOF
		SEC("exec=$VALUES;text=on_text text:string other->data:string(other->len) number")
		int text(void *ctx, int err, const char *text, const char *other, int number)
		{
			return !err && number == 1 && other == text + 7;
		}
	EOF
	record -N -e filter.c "$VALUES"
	expect_lines stock 'text="hello" data="world" number=1'
}

test_filters_see_what_is_shown() {
	needs uprobes perf
	local peer="${ON}peer addr:ipv4 port=peer->v4.sin_port:be16"
	record -N -e "$peer" --filter 'port > 300 && addr ~ "1*.1"' -e "${ON}error error:errno" \
		--filter 'error == -EPERM || error == ENOENT' -e "${ON}text text:string number/nr=1/" \
		--filter 'text == "end"' -e "${ON}buffer buf:string(len)" --filter 'buf == "hel"' "$VALUES"
	expect_no_match warning err
	expect_match 'on_buffer: 0 samples kept.*--filter matched none' err
	expect_lines stock 'addr=10.0.0.1 port=8080' error=ENOENT error=-EPERM 'text="end" number=2'
	expect_status 0 perf-bpf stat -e "$peer" --filter 'port <= 443' "$VALUES"
	expect_match '^ +2  perf_bpf_probe:on_peer$' out
	expect_error 'only the kernel knows comm' perf-bpf check -e "$peer" --filter 'port == 1 && comm == "a"'
}

test_slow_calls() {
	needs uprobes perf
	record -N -e "${ON}peer addr:ipv4 port=peer->v4.sin_port:be16 addr6:ipv6" --slower-than 0 --filter 'addr ~ "10.*"' \
		-e "${ON}text text:string other:string" --slower-than 0 "$VALUES"
	expect_no_match warning err
	stock script -F trace:period,trace >lines
	expect_equal "fields, where the period is the duration" \
		"$(sed -E 's/^ *([0-9]+) +\([^)]*\) (.*) duration=\1$/\2/' lines)" \
		$'addr=10.0.0.1 port=8080 addr6=::ffff:10.0.0.1\ntext="hello" other="world"\ntext="end" other=""'
	record -N -e "${ON}buffer buf:string(len)" --slower-than 0 -e "uprobe/$VALUES:refuse \$retval:errno" --slower-than 0 "$VALUES"
	expect_match 'on_buffer: in 1 sample a string is empty or cut short' err
	stock script >lines
	expect_match ' retval=-EBUSY duration=' lines
}

# The kernel leaves the value of an earlier hit in such a field, and says nothing.
test_arguments_that_cannot_be_read_are_counted() {
	needs uprobes
	record -N -e "${ON}link link->value" -e "${ON}link link->next->value link:string(0) link:string" \
		-e "${ON}link link->next->value" --slower-than 0 -e "${ON}link link" "$VALUES"
	expect_equal warnings "$(sed -nE 's/.*probe:(.*): in (.*) hits? an ARG was behind a null .*/\1 \2/p' err | xargs)" \
		'on_link 1 on_link_1 2 on_link_2 2'
}

test_types_that_do_not_fit() {
	needs uprobes
	expect_error 'points at more than an address' perf-bpf check -e "${ON}peer peer:ipv6"
	expect_error 'is neither the 4 bytes of an address' perf-bpf check -e "${ON}peer peer->v4.sin_port:ipv4"
	expect_error 'int is too narrow' perf-bpf check -e "${ON}error error:symbol"
	expect_error 'has no variable size' perf-bpf check -e "${ON}buffer buf:string(size)"
	expect_error 'write string\(LENGTH\)' perf-bpf check -e "${ON}buffer buf:string()"
	expect_error 'no \$retval' perf-bpf check -e "${ON}buffer buf:string(\$retval)"
	expect_error '4 strings with a length at most' perf-bpf check -e "${ON}buffer $(printf 'buf:string(%d) ' 1 2 3 4 5)"
}

test_go_and_cxx() {
	needs uprobes perf go g++
	cat >greet.go <<-'EOF'
		package main
		type request struct { id int; path string }
		//go:noinline
		func greet(n int, name string, data []byte, r *request) int { return n + len(name) + len(data) + len(r.path) }
		type subrequest struct{ id int }
		//go:noinline
		func (r *request) reset() { r.id = 0 }
		//go:noinline
		func (r *subrequest) reset() { r.id = 0 }
		func main() { new(request).reset(); new(subrequest).reset(); println(greet(1, "alice", []byte("bytes"), &request{1, "/index"})) }
	EOF
	GOCACHE=$BUILD/go-cache go build -o greet greet.go
	g++ -std=c++17 -O2 -g -x c++ -o views - <<-'EOF'
		#include <string>
		[[gnu::noipa]] int show(std::string_view view, const std::string &owned) { return view.size() != owned.size(); }
		int main() { return show(std::string_view("alice bob", 5), "owned"); }
	EOF
	record -N -e 'uprobe/./greet:main.greet name:string data:string r->path:string' \
		-e 'uprobe/./views:show view:string owned:string' sh -c './greet && ./views'
	# A goroutine that is preempted on a function's entry enters it again.
	stock script -F trace:trace >lines
	expect_equal fields "$(sed -E 's/^\([^)]*\) //' lines | uniq)" $'name="alice" data="bytes" path="/index"\nview="alice" owned="owned"'
	# The * of a receiver is no wildcard, so a method alone has no retval as a glob has.
	expect_status 0 perf-bpf list --raw-dump 'uprobe/./greet:main.(*request).*'
	expect_equal methods "$(cat out)" 'uprobe/./greet:main.(*request).reset'
	expect_status 0 perf-bpf check 'uprobe/./greet:main.(*request).reset' --slower-than 0
	expect_match duration out
	expect_no_match retval out
}

# Rust promises no calling convention, and its DWARF for -O0 has no place for a parameter on entry.
test_rust_parameters() {
	needs uprobes perf rustc
	# rustup looks for its compilers in $HOME, which is the test's own.
	export RUSTUP_HOME=${RUSTUP_HOME:-~root/.rustup}
	cat >shop.rs <<-'EOF'
		fn keep<T>(value: T) -> T { unsafe { std::ptr::read_volatile(&*std::mem::ManuallyDrop::new(value)) } }
		#[inline(never)] fn order(small: i16, name: &str, price: f64, last: u64) { keep((small, name, price, last)); }
		#[inline(never)] fn label(number: u32, bytes: &[u8]) -> String { format!("{number}{}", keep(bytes).len()) }
		fn main() {
			order(keep(-2), keep(&"tea pot"[..3]), keep(1.5), keep(7));
			keep(label(keep(9), keep(&b"cup"[..])));
		}
	EOF
	local level
	for level in 0 2; do
		rustc -g -C "opt-level=$level" shop.rs
		record -N -e 'uprobe/./shop:shop::order small name:string last' \
			-e 'uprobe/./shop:shop::label number bytes:string' ./shop
		expect_lines stock 'small=-2 name="tea" last=0x7' 'number=0x9 bytes="cup"'
	done
	expect_status 0 perf-bpf list uprobe/./shop:shop::label
	expect_match ' &\[u8\] bytes\)' out
}

marked_object() {
	c_source marked.c <<-EOF
		struct name {
			char text[8] PERF_BPF_COUNTED_BY(len);
			u32 len;
		};
		struct seen {
			perf_bpf_ipv4 v4;
			perf_bpf_be16 port[2];
			const perf_bpf_symbol at;
			struct name name;
			perf_bpf_errno error;
			perf_bpf_result result;
			perf_bpf_ipv6 v6;
		};
		struct { __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY); } out SEC(".maps");
		$1
		struct {
			__uint(type, BPF_MAP_TYPE_PERCPU_HASH);
			__uint(max_entries, 8);
			__type(key, struct seen);
			__type(value, perf_bpf_be32);
		} by_peer SEC(".maps");
		perf_bpf_ipv4 last;

		SEC("exec=$VALUES;peer=on_peer addr peer->v4.sin_port addr6")
		int peer(struct pt_regs *ctx, int err, u32 addr, u16 port, const void *addr6)
		{
			struct seen seen = { addr, { port, bpf_htons(1) }, PT_REGS_IP(ctx), { "abcdefg", 3 }, 2, 2 };
			const u32 count = bpf_htonl(7);

			bpf_probe_read_user(seen.v6, sizeof(seen.v6), addr6);
			last = addr;
			if (port != bpf_htons(443))
				return 0;
			bpf_perf_event_output(ctx, &out, BPF_F_CURRENT_CPU, &seen, sizeof(seen));
			bpf_map_update_elem(&by_peer, &seen, &count, BPF_ANY);
			return 0;
		}
	EOF
}

readonly MARKED_JSON='"v4":"192.168.1.200","port_0":443,"port_1":1,"at":"on_peer+0x0","name_text":"abc","name_len":3,"error":"ENOENT","result":2,"v6":"2001:db8::1"'

test_marks_in_payloads() {
	needs uprobes clang perf
	local start='v4=192.168.1.200 port_0=443 port_1=1' end='name_text=abc name_len=3 error=ENOENT result=2 v6=2001:db8::1'
	marked_object 'PERF_BPF_PAYLOAD(out, struct seen);'
	record -N -e marked.c "$VALUES"
	expect_lines perf-bpf "$start at=on_peer+0x0 $end"
	expect_json "$MARKED_JSON"
	stock script >script.txt
	expect_match "$start at=0x[0-9a-f]+ $end\$" script.txt
	marked_object ''
	record -N -e marked.c --payload auto "$VALUES"
	expect_json "$MARKED_JSON"
}

test_marks_in_maps() {
	needs uprobes clang
	marked_object ''
	expect_status 0 perf-bpf stat -e marked.c "$VALUES"
	expect_match '^ +192.168.1.200 +443 +1 +on_peer\+0x0 +abc +3 +ENOENT +2 +2001:db8::1 +7$' out
	expect_match '^ +last +255.255.255.255$' out
	expect_status 0 perf-bpf stat --json -e marked.c "$VALUES"
	grep -qF "\"key\":{$MARKED_JSON},\"value\":7" out || fail "$(cat out)"
}
