# shellcheck shell=bash
# Fetches from any Debian release into a cache, without touching this machine's own packages.
# The mirror is the one that this machine's apt uses. $PERF_BPF_CACHE moves the cache.

# The newest release, which also has the newest backports.
export STABLE=trixie

# The status of a script that cannot get what it needs on this machine.
readonly UNAVAILABLE=77

# Tests have a $HOME of their own, so they are told where the cache is.
export PERF_BPF_CACHE=${PERF_BPF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/perf-bpf}

unavailable() {
	echo "$*" >&2
	exit "$UNAVAILABLE"
}

# cached NAME COMMAND...: runs it in the empty folder $PERF_BPF_CACHE/NAME, unless it has succeeded
# there before. Whoever else wants that folder waits.
cached() {
	mkdir -p "$PERF_BPF_CACHE/$1"
	(
		cd "$PERF_BPF_CACHE/$1" || exit
		exec 8<.
		flock 8
		[[ ! -e ready ]] || exit 0
		rm -rf --one-file-system ./*
		"${@:2}"
		touch ready
	)
}

# mirror LABEL: the address of the archive "Debian" or "Debian-Security", if apt has one.
mirror() {
	# shellcheck disable=SC2016
	env -u APT_CONFIG apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n 1p
}

# sources SUITE: a sources.list. Backports come with the release that they are for.
sources() {
	local main security release=${1%-backports}
	main=$(mirror Debian) security=$(mirror Debian-Security)
	[[ -n $main ]] || unavailable "this machine's apt has no Debian mirror to fetch $1 from"
	echo "deb $main $release main"
	[[ -z $security ]] || echo "deb $security $release-security main"
	[[ $1 == "$release" ]] || echo "deb $main $1 main"
}

# use_suite SUITE ARCHITECTURE: from here on, apt sees that suite and no installed package.
# Mirrors drop old versions, so the lists are fetched anew, into the folder "apt".
use_suite() {
	mkdir -p apt/{lists,archives}/partial apt/empty
	sources "$1" >apt/sources.list
	touch apt/status
	cat >apt/config <<-CONFIG
		Dir::Etc::SourceList "$PWD/apt/sources.list";
		Dir::Etc::SourceParts "$PWD/apt/empty";
		Dir::Etc::PreferencesParts "$PWD/apt/empty";
		Dir::State "$PWD/apt";
		Dir::State::Status "$PWD/apt/status";
		Dir::Cache "$PWD/apt";
		APT::Architecture "$2";
		APT::Architectures { "$2"; };
		APT::Default-Release "$([[ $1 != *-backports ]] || echo "$1")";
		APT::Install-Recommends "false";
		APT::Sandbox::User "$(id -un)";
	CONFIG
	export APT_CONFIG=$PWD/apt/config
	apt-get -qq update
}

# unpack FOLDER PACKAGE...: only their files. No script of theirs runs.
unpack() {
	local package
	apt-get -qq -o APT::Sandbox::User="$(id -un)" download "${@:2}"
	for package in ./*.deb; do
		dpkg-deb --fsys-tarfile "$package" | tar -C "$1" -x --keep-directory-symlink
		rm "$package"
	done
}

# unpack_root SUITE ARCHITECTURE PACKAGE...: those, with all that they need, in the folder "root".
unpack_root() {
	local packages
	use_suite "$1" "$2"
	packages=$(apt-get -qq --simulate install "${@:3}" | awk '$1 == "Inst" { print $2 }')
	mkdir -p root/usr/{bin,sbin,lib}
	ln -s usr/bin usr/sbin usr/lib root
	# shellcheck disable=SC2086
	unpack root $packages
}
