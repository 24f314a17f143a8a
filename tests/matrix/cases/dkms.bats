# SPDX-License-Identifier: GPL-2.0
# qcycles-dkms on Debian 12, in a chroot.
# shellcheck disable=SC2016 # "inside" expands its script

load ../system

setup_file() {
	prepare_system bookworm
}

# For the tests that would only wait for it to be rebuilt.
drop_initramfs() {
	inside 'rm /boot/initrd.img-$k'
}

@test "installing patches every driver, and removing brings the stock ones back" {
	install_dkms
	for driver in bnx2 ixgbe virtio_net; do
		is_patched $driver
		run -0 inside "modinfo -k \$k -F sig_key qcycles $driver | uniq -c"
		[[ $output =~ ^\ +2\ [0-9A-F:]+$ ]]
	done
	[ "$(in_initramfs 'ixgbe|qcycles')" = "updates/dkms/qcycles updates/qcycles/ixgbe" ]

	inside 'dpkg --remove qcycles-dkms'
	for driver in bnx2 ixgbe virtio_net; do
		is_stock $driver
	done
	[ "$(in_initramfs 'ixgbe|qcycles')" = kernel/drivers/net/ethernet/intel/ixgbe/ixgbe ]
	[ -z "$(inside 'find /lib/modules /usr/src /var/lib -name "qcycles*" ! -path "*/dpkg/*"')" ]
}

@test "without the source, the stock drivers stay and the package is named" {
	inside 'dpkg --purge linux-source linux-source-6.1'
	install_dkms
	says "the stock ixgbe stays"
	says "there is no source; install linux-source-6.1=6.1."
	is_stock ixgbe
}

@test "another Debian revision of the same source is refused" {
	inside 'sed -i "/^Package: linux-source-6.1$/,/^$/ s/^Version: .*/&+other1/" /var/lib/dpkg/status'
	install_dkms
	says "+other1 but the kernel is 6.1."
	is_stock ixgbe
}

@test "a named tree of another release is refused" {
	unpack_drivers
	inside 'sed -i "s/^SUBLEVEL = .*/SUBLEVEL = 1/" /usr/src/tree/Makefile'
	configure SOURCE=/usr/src/tree
	install_dkms
	says "the source is Linux 6.1.1 but the headers are 6.1."
	is_stock ixgbe
}

@test "a named tree that does not exist is reported" {
	configure 'SOURCE=/usr/src/linux-$kernelver'
	install_dkms
	says "SOURCE '/usr/src/linux-${kernel_release:?}' in /etc/qcycles/drivers.conf"
	is_stock ixgbe
}

@test "a driver that fails to patch or to build does not hold up the others" {
	drop_initramfs
	unpack_drivers
	inside 'cd /usr/src/tree/drivers/net
		echo "#error planted" >>ethernet/broadcom/bnx2.c
		sed -i s/ixgbe_rx_skb/ixgbe_renamed/ ethernet/intel/ixgbe/ixgbe_main.c'
	configure SOURCE=/usr/src/tree
	install_dkms
	grep 'stock bnx2 stays.*error: #error planted' <<<"$output"
	grep 'stock ixgbe stays.*does not fit.*ixgbe_main.c' <<<"$output"
	is_stock bnx2
	is_stock ixgbe
	is_patched virtio_net
}

@test "DRIVERS chooses, and dpkg-reconfigure or dkms applies a change" {
	drop_initramfs
	configure 'DRIVERS="e1000 bnx2"'
	install_dkms
	says "no patch for 'e1000'"
	is_patched bnx2
	is_stock ixgbe

	configure 'DRIVERS=""'
	inside 'dpkg-reconfigure qcycles-dkms'
	is_stock bnx2

	configure DRIVERS=bnx2
	inside 'dkms install --force "$(dkms status qcycles | cut -d, -f1)" -k $k'
	is_patched bnx2
}

@test "another package's driver is left in place" {
	inside 'install -Dt /lib/modules/$k/updates "$(modinfo -k $k -n ixgbe)"'
	configure DRIVERS=ixgbe
	install_dkms
	says "updates/ixgbe.ko already takes its place"
	run ! is_patched ixgbe
}

@test "where signatures are enforced, a driver with an unknown key is left out" {
	inside 'install -D <(echo Y) /sys/module/module/parameters/sig_enforce
		openssl req -new -x509 -nodes -subj /CN=never-enrolled -outform DER \
			-keyout /var/lib/dkms/mok.key -out /var/lib/dkms/mok.pub'
	configure DRIVERS=bnx2
	install_dkms
	says "the kernel would refuse its signature"
	is_stock bnx2
}

# with_key IDENTIFIER: builds again, as if the kernel knew a key of DKMS's name.
with_key() {
	inside "echo '1f I------ 1 perm 1f010000 0 0 asymmetri DKMS module signing key: $1: X509.rsa 0a []' >/keys"
	inside 'dpkg-reconfigure qcycles-dkms'
}

@test "an enrolled key counts only if it is the one that signs" {
	drop_initramfs
	inside 'install -D <(echo Y) /sys/module/module/parameters/sig_enforce'
	configure DRIVERS=bnx2
	install_dkms
	with_key 00112233445566778899aabbccddeeff00112233
	is_stock bnx2
	with_key "$(inside 'openssl x509 -in /var/lib/dkms/mok.pub -noout -ext subjectKeyIdentifier' |
		tail -n 1 | tr -d ' :' | tr A-F a-f)"
	is_patched bnx2
}

@test "an update that keeps the release name leaves no driver of the old kernel" {
	drop_initramfs
	configure DRIVERS=bnx2
	install_dkms
	hooks='run-parts --exit-on-error --regex=dkms --arg=$k /etc/kernel/postinst.d'
	run -0 inside "$hooks"
	[[ $output != *"built again"* ]]

	inside 'echo >>/boot/vmlinuz-$k'
	run -0 inside "$hooks"
	says "installed the patched bnx2"
	is_patched bnx2

	inside 'echo >>/boot/vmlinuz-$k
		sed -i "/^Package: linux-image-$k$/,/^$/ s/^Version: .*/&+update1/" /var/lib/dpkg/status'
	run -0 inside "$hooks"
	says "but the kernel is"
	is_stock bnx2
	[[ $(module_path capmod) == */updates/dkms/* ]]
}

@test "a kernel's own hooks remove the driver, and build it for a new initramfs" {
	drop_initramfs
	configure DRIVERS=bnx2
	install_dkms
	inside 'run-parts --exit-on-error --arg=$k /etc/kernel/prerm.d'
	is_stock bnx2

	# DKMS forgets a module along with its last kernel.
	inside 'dkms add /usr/src/qcycles-*
		run-parts --exit-on-error --arg=$k /etc/kernel/postinst.d'
	[ "$(in_initramfs 'bnx2|qcycles')" = "updates/dkms/qcycles updates/qcycles/bnx2" ]
}
