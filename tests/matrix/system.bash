# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A Debian system to install the packages in: a chroot over a cached root, whose
# changes last for one test. Its mounts end with each command.

# shellcheck source=tests/packaging/common.bash
. "$(dirname "${BASH_SOURCE[0]}")/../packaging/common.bash"

# What the tests use in Debian 12, besides the packages' own dependencies.
test_tools=(ccache ethtool iproute2 openssl)

# dependencies DEB...: those that Debian has, and so not our own.
dependencies() {
	local deb

	for deb; do
		dpkg-deb -f "$deb" Depends
	done | tr , '\n' | awk '$1 !~ /qcycles/ { print $1 }'
}

# prepare_system bookworm|newest: builds the packages, and a root for them.
prepare_system() {
	local packages

	[ "$(id -u)" = 0 ] || { echo "installing Debian in a chroot needs root" && false; }
	export debs=$BATS_FILE_TMPDIR/debs base kernel_release
	"$root/packaging/make-deb" "$debs"
	rm "$debs"/*-dbgsym_*
	mapfile -t packages < <(
		if [ "$1" = bookworm ]; then
			dependencies "$debs"/*.deb
			printf '%s\n' "${test_tools[@]}"
		else
			dependencies "$debs"/qcycles-dkms_*.deb
		fi | sort -u
	)
	base=$("$root/tests/matrix/make-root" "$1" "${packages[@]}")
	kernel_release=$(ls "$base/lib/modules")
}

# with_system COMMAND...: runs here, with the system mounted on $system. A file
# /keys in it stands in for /proc/keys.
with_system() {
	local layers=${layers:-$BATS_TEST_TMPDIR}

	mkdir -p "$layers"/{upper,work,system}
	# shellcheck disable=SC2016 # for the inner shell
	system=$layers/system unshare --mount sh -ec '
		mount -t overlay -o "lowerdir=$base,upperdir=$0/upper,workdir=$0/work" none "$system"
		mkdir -p "$system/debs" "$system/ccache" "$base.ccache"
		mount --bind -o ro "$debs" "$system/debs"
		mount --bind "$base.ccache" "$system/ccache"
		mount -t proc proc "$system/proc"
		[ ! -e "$system/keys" ] || mount --bind "$system/keys" "$system/proc/keys"
		exec "$@"' "$layers" "$@"
}

# Most tests compile the same files, so ccache serves all but the first.
system_environment=(
	DEBIAN_FRONTEND=noninteractive CCACHE_DIR=/ccache
	"CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime"
)

# inside SCRIPT: in which $k is the kernel's release.
inside() {
	# shellcheck disable=SC2016 # for the inner shell
	with_system sh -c 'exec chroot "$system" env -i "$@"' sh \
		PATH=/usr/lib/ccache:/usr/sbin:/usr/bin "${system_environment[@]}" \
		k="$kernel_release" bash -eo pipefail -c "$1"
}

# configure LINE...: as a user would before installing.
configure() {
	printf '%s\n' "$@" | inside 'mkdir -p /etc/qcycles; cat >/etc/qcycles/drivers.conf'
}

# unpack_drivers: the least that SOURCE=/usr/src/tree needs.
unpack_drivers() {
	grep -hv '^#' "$root"/driver-patches/*/sources | inside '
		mkdir /usr/src/tree
		sed "s|^|linux-source-6.1/|; 1i linux-source-6.1/Makefile" |
			tar -xf /usr/src/linux-source-6.1.tar.xz -C /usr/src/tree --strip-components=1 -T -'
}

# Whatever becomes of the drivers, this must succeed and bring the two modules.
install_dkms() {
	run -0 inside 'dpkg --force-confold -i /debs/qcycles-dkms_*.deb'
	[[ $(module_path qcycles) == */updates/dkms/* ]]
	[[ $(module_path capmod) == */updates/dkms/* ]]
}

module_path() {
	inside "modinfo -k \$k -n $1"
}

is_patched() {
	[[ ,$(inside "modinfo -k \$k -F depends $1"), == *,qcycles,* ]]
}

is_stock() {
	[[ $(module_path "$1") == */kernel/drivers/net/* ]]
}

# in_initramfs REGEX: the matching modules, from the release's directory down.
in_initramfs() {
	# shellcheck disable=SC2016 # for the inner shell
	inside 'lsinitramfs /boot/initrd.img-$k' |
		sed -nE "s,.*/modules/[^/]*/(.*/($1))\.ko.*,\1,p" | sort | xargs
}
