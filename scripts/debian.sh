# shellcheck shell=bash
# Functions that fetch packages from any Debian release into a cache. They use the same mirror as
# this machine's apt, and do not touch its installed packages. $PERF_BPF_CACHE sets the cache's
# path.

# The newest Debian release, which also has the newest backports.
export STABLE=trixie

# The exit status of a script that cannot get what it needs on this machine.
readonly UNAVAILABLE=77

# This is exported because each test has its own $HOME, and could not find the cache from that.
export PERF_BPF_CACHE=${PERF_BPF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/perf-bpf}

unavailable() {
	echo "$*" >&2
	exit "$UNAVAILABLE"
}

# cached NAME COMMAND...: runs COMMAND in the emptied folder $PERF_BPF_CACHE/NAME, unless it has
# succeeded there before. A lock makes other callers with the same NAME wait.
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

# mirror LABEL: prints apt's URL for the archive "Debian" or "Debian-Security", if it has one.
mirror() {
	# shellcheck disable=SC2016
	env -u APT_CONFIG apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n 1p
}

# sources SUITE: prints a sources.list. For a backports suite it also lists the base release.
sources() {
	local main security release=${1%-backports}
	main=$(mirror Debian) security=$(mirror Debian-Security)
	[[ -n $main ]] || unavailable "this machine's apt has no Debian mirror to fetch $1 from"
	echo "deb $main $release main"
	[[ -z $security ]] || echo "deb $security $release-security main"
	[[ $1 == "$release" ]] || echo "deb $main $1 main"
}

# use_suite SUITE ARCHITECTURE: makes later apt commands see only SUITE, and no installed packages.
# The package lists are fetched again into ./apt, because mirrors drop old package versions.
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

# unpack FOLDER PACKAGE...: extracts the packages into FOLDER. No maintainer script runs.
unpack() {
	local package
	apt-get -qq -o APT::Sandbox::User="$(id -un)" download "${@:2}"
	for package in ./*.deb; do
		dpkg-deb --fsys-tarfile "$package" | tar -C "$1" -x --keep-directory-symlink
		rm "$package"
	done
}

# unpack_root SUITE ARCHITECTURE PACKAGE...: extracts the packages and their dependencies to ./root.
unpack_root() {
	local packages
	use_suite "$1" "$2"
	packages=$(apt-get -qq --simulate install "${@:3}" | awk '$1 == "Inst" { print $2 }')
	mkdir -p root/usr/{bin,sbin,lib}
	ln -s usr/bin usr/sbin usr/lib root
	# shellcheck disable=SC2086
	unpack root $packages
}
