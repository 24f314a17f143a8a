# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Finds the source of the kernel $kernelver, whose headers are in $headers.
# A function that fails has printed why.

# package_field FIELD FILE: of the installed package that holds it.
package_field() {
	local owner

	owner=$(dpkg-query -S "$2" 2>/dev/null) &&
		dpkg-query -W -f "\${$1}" "${owner%%: *}"
}

source_version() {
	package_field source:Version "$1"
}

# refuse REASON
refuse() {
	echo "$*"
	return 1
}

# The headers of one release name can be of another update than the kernel.
check_headers() {
	local image found

	image=$(package_field Version "/boot/vmlinuz-${kernelver:?}") || return 0
	found=$(package_field Version "$(realpath "${headers:?}")/Module.symvers") || return 0
	[ "$found" = "$image" ] ||
		refuse "the headers are version $found but the kernel is $image; install linux-headers-$kernelver=$image"
}

# Debian's revisions of one release share a Makefile, but not their fixes.
# check_package PACKAGE
check_package() {
	local wanted found

	wanted=$(source_version "$(realpath "${headers:?}")/Module.symvers") ||
		refuse "this kernel is not from a package; set SOURCE in ${settings:?}" || return
	found=$(source_version "/usr/src/$1.tar.xz") ||
		refuse "there is no source; install $1=$wanted, or set SOURCE in $settings" || return
	[ "$found" = "$wanted" ] ||
		refuse "$1 is version $found but the kernel is $wanted; install $1=$wanted"
}

# unpack_package PACKAGE TO: only the chosen drivers.
unpack_package() {
	local driver

	mkdir -p "$2"
	for driver in "${chosen[@]:?}"; do
		echo Makefile
		driver_sources "$driver"
	done | sort -u | sed "s|^|$1/|" |
		tar -xf "/usr/src/$1.tar.xz" -C "$2" --strip-components=1 --no-same-owner -T - ||
		refuse "cannot unpack the drivers from /usr/src/$1.tar.xz"
}

# find_source SCRATCH: prints the tree.
find_source() {
	local package

	check_headers || return
	if [ -n "${SOURCE-}" ]; then
		[ -e "$SOURCE/Makefile" ] ||
			refuse "SOURCE '$SOURCE' in $settings is no kernel source tree" || return
		echo "$SOURCE"
	else
		package=linux-source-$(grep -oE '^[0-9]+\.[0-9]+' <<<"${kernelver:?}")
		check_package "$package" && unpack_package "$package" "$1" && echo "$1"
	fi
}
